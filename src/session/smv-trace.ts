import type { SmvTrace } from '../smv/checker/result';
import type { Trace, TraceStep } from '../trace/trace';

const MAX_NAMED_CHANGES = 3;

/** The trace of an SMV file: one object, with each step's inputs beside the state that they lead to. */
export function tableTrace({ stateVariables, inputVariables, steps, loopStart }: SmvTrace): Trace {
  const names = [...stateVariables, ...inputVariables];
  const path = loopStart === undefined ? steps : [...steps, steps[loopStart]];
  const rows = path.map(({ state }, index) => {
    const inputs = index > 0 ? path[index - 1].input : undefined;
    return [...state, ...inputVariables.map((_, input) => inputs?.[input] ?? '')].map((value) =>
      typeof value === 'boolean' ? String(value).toUpperCase() : String(value),
    );
  });
  const told = rows.map((row, index): TraceStep => {
    const attributes = names.map((name, column) => ({
      name,
      value: row[column],
      changed: index > 0 && rows[index - 1][column] !== row[column],
    }));
    const changes = attributes.slice(0, stateVariables.length).filter(({ changed }) => changed);
    const named = changes.slice(0, MAX_NAMED_CHANGES).map(({ name, value }) => `${name} = ${value}`);
    const more = changes.length > named.length ? ` and ${changes.length - named.length} more` : '';
    return {
      summary: index === 0 ? 'Start' : named.join(', ') + more || 'Nothing changes',
      cause: index === 0 ? 'start' : 'free',
      markMeanings: [],
      objects: [{ name: 'main', active: [], attributes, queue: [] }],
      assumptions: [],
    };
  });
  return { steps: told, loopStart };
}
