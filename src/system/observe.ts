import { assign, rewriteStatements } from './statement';
import type { System, Variable } from './system';
import { TRUE } from './term';

export interface Observer {
  name: string;
  marks: number[];
}

/** Adds a pulse for each observer, true right after a step that passes one of its marks. */
export function observeMarks(system: System, observers: Observer[]): { system: System; pulses: number[] } {
  const pulses = observers.map((_, index) => system.variables.length + index);
  const pulsesByMark = new Map<number, number[]>();
  observers.forEach(({ marks }, index) => {
    for (const mark of marks) pulsesByMark.set(mark, [...(pulsesByMark.get(mark) ?? []), pulses[index]]);
  });
  const observed = rewriteStatements(system, (statement) => {
    const raised = statement.kind === 'mark' ? (pulsesByMark.get(statement.mark) ?? []) : [];
    return [statement, ...raised.map((pulse) => assign(pulse, TRUE))];
  });
  const added = observers.map(({ name }): Variable => ({
    name,
    type: 'boolean',
    min: 0,
    max: 1,
    initial: 0,
    lifetime: 'pulse',
  }));
  return { system: { ...observed, variables: [...system.variables, ...added] }, pulses };
}
