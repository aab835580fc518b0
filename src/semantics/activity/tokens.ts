import type { Activity } from '../../model/activity';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, arithmetic, compare, constant, equals, FALSE, read, type Term } from '../../system/term';
import type { ObjectInstance } from '../objects/instance';

/** Somewhere that tokens rest. */
export interface Spot {
  held: Term;
  put(): Statement[];
  take(): Statement[];
  clear(): Statement[];
}

export interface Tokens {
  /** It counts as `held` with `weight` tokens, and `take` takes that many. */
  spot(name: string, weight?: number): Spot;
  none(): Term;
  clear(): Statement[];
}

/** For an activity that never has two tokens: one variable says where the token is. */
export function singleToken(instance: ObjectInstance, name: string): Tokens {
  const { builder } = instance;
  const labels: Record<number, string> = { 0: 'nowhere' };
  const variable = builder.variable(instance.name, name, { labels });
  const clear = (): Statement[] => [assign(variable, constant(0, labels[0]))];
  return {
    spot(label) {
      const code = ++builder.variables[variable].max;
      labels[code] = label;
      return {
        held: equals(variable, code, label),
        put: () => [assign(variable, constant(code, label))],
        take: clear,
        clear: () => when(equals(variable, code, label), clear()),
      };
    },
    none: () => equals(variable, 0, labels[0]),
    clear,
  };
}

/** A counter for each spot. A token beyond the capacity cuts the run. */
export function countedTokens(instance: ObjectInstance, activity: Activity, capacity: number): Tokens {
  const { builder } = instance;
  const counters: number[] = [];
  return {
    spot(name, weight = 1) {
      const counter = builder.variable(instance.name, `tokens at ${name}`, { max: capacity });
      counters.push(counter);
      const step = (operator: '+' | '-', count: number): Statement[] => [
        assign(counter, arithmetic(operator, read(counter), constant(count))),
      ];
      const overflow = (): Statement[] =>
        builder.passBound({
          key: `tokens ${instance.name} ${activity.name}`,
          description: `tokens do not pile up in ${activity.name || instance.name} (at most ${capacity} in one place)`,
          object: instance.name,
          limit: { kind: 'tokens', capacity },
        });
      return {
        held: compare('>', read(counter), constant(weight - 1)),
        put: () => when(compare('<', read(counter), constant(capacity)), step('+', 1), overflow()),
        take: () => step('-', weight),
        clear: () => [assign(counter, FALSE)],
      };
    },
    none: () => allOf(counters.map((counter) => equals(counter, 0))),
    clear: () => counters.map((counter) => assign(counter, FALSE)),
  };
}
