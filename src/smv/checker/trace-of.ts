import type { Value, Variable } from '../language/term';
import type { ConcretePath } from './confirm-trace';
import type { SmvTrace, SmvValue } from './result';

function spell(value: Value, { type }: Variable): SmvValue {
  if (typeof value !== 'bigint' || type.kind !== 'word') return value as SmvValue;
  return `${value < 0 ? '-' : ''}0${type.signed ? 's' : 'u'}d${type.width}_${value < 0 ? -value : value}`;
}

/** A path in the form that callers get. */
export function traceOf(
  variables: Variable[],
  { steps, loopStart }: ConcretePath,
  impossible?: string,
): SmvTrace {
  const state = variables.filter(({ role }) => role !== 'input');
  const inputs = variables.filter(({ role }) => role === 'input');
  const project = (step: Value[], chosen: Variable[]): SmvValue[] =>
    chosen.map((each) => spell(step[each.index], each));
  return {
    stateVariables: state.map(({ name }) => name),
    inputVariables: inputs.map(({ name }) => name),
    steps: steps.map((step, index) => ({
      state: project(step, state),
      ...((index + 1 < steps.length || loopStart !== undefined) && { input: project(step, inputs) }),
    })),
    ...(loopStart !== undefined && { loopStart }),
    ...(impossible && { impossible }),
  };
}
