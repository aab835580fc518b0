import type { Formula, Question } from '../../../system/question';
import { assign } from '../../../system/statement';
import { arithmetic, compare, constant, read, type Term } from '../../../system/term';
import { SystemBuilder } from '../../testing/system-builder';

export const invariant = (condition: Term): Question => ({ kind: 'invariant', condition });
export const ltl = (formula: Formula): Question => ({ kind: 'ltl', formula });
export const below = (variable: number, limit: number) => compare('<', read(variable), constant(limit));
export const increment = (variable: number) => assign(variable, arithmetic('+', read(variable), constant(1)));

/** Independent counters that run from 0 to `max` and stop: `(max + 1) ** count` states. */
export function counters(count: number, max: number) {
  const builder = new SystemBuilder();
  for (let index = 0; index < count; index++) {
    const counter = builder.integer(`counter ${index}`, 0, max);
    builder.command(`count ${index}`, below(counter, max), [increment(counter)]);
  }
  return builder.system;
}
