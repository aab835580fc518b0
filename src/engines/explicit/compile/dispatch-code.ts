import type { System } from '../../../system/system';
import type { Term } from '../../../system/term';
import { BODY_SIGNATURE } from './body-code';
import { conjunctsOf, type TermCode } from './term-code';
import {
  call,
  equal,
  flatten,
  ifThen,
  int,
  sizeOf,
  subtract,
  switchOn,
  type Code,
  type ModuleBuilder,
} from './wasm-encoder';

/** Small functions are optimised sooner, and one that is never run is never compiled. */
const FUNCTION_BYTES = 2000;
const WIDEST_SWITCH = 4096;
const DEEPEST_NESTING = 16;

interface Candidate {
  command: number;
  /** The conjuncts of its guard that are still to be tested. */
  conditions: Term[];
}

/** The variable and value that a condition insists on. */
function keyOf(system: System, condition: Term): [variable: number, value: number] | undefined {
  if (condition.kind === 'not' && condition.operand.kind === 'variable')
    return [condition.operand.variable, 0];
  if (condition.kind === 'variable' && system.variables[condition.variable].type === 'boolean')
    return [condition.variable, 1];
  if (condition.kind !== 'compare' || condition.operator !== '==') return undefined;
  const { left, right } = condition;
  return left.kind === 'variable' && right.kind === 'constant' ? [left.variable, right.value] : undefined;
}

/** Moves pieces that run in sequence into functions of their own, until what is left is small. */
export function outline(module: ModuleBuilder, pieces: Code[]): Code {
  const groups: Code[][] = [[]];
  let size = 0;
  for (const piece of pieces) {
    if (size > FUNCTION_BYTES) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)!.push(piece);
    size += sizeOf(piece);
  }
  if (groups.length === 1 && size <= FUNCTION_BYTES) return pieces;
  return groups.map((group) => call(module.define(BODY_SIGNATURE, group)));
}

/**
 * Runs `perform` for each enabled command. Guards are sorted into a tree of switches on the variables that most of
 * them compare with a constant, so a state pays only for the commands that leave its control states.
 */
export function dispatchCode(
  system: System,
  module: ModuleBuilder,
  terms: TermCode,
  perform: (command: number) => Code,
): Code {
  function branch(variable: number, byValue: Map<number, Candidate[]>, depth: number): Code {
    let cases = [...byValue].map(([value, group]): [number, Code] => [value, tree(group, depth + 1)]);
    if (sizeOf(cases.map(([, code]) => code)) > 4 * FUNCTION_BYTES)
      cases = cases.map(([value, code]) => [value, call(module.define(BODY_SIGNATURE, code))]);
    const least = Math.min(...byValue.keys());
    if (cases.length <= 2 || Math.max(...byValue.keys()) - least > WIDEST_SWITCH)
      return cases.map(([value, code]) => ifThen(equal(terms.variable(variable), int(value)), code));
    const selector = subtract(terms.variable(variable), int(least));
    return switchOn(selector, new Map(cases.map(([value, code]) => [value - least, code])));
  }

  function tree(candidates: Candidate[], depth: number): Code {
    const keys = candidates.map(({ conditions }) => conditions.map((term) => keyOf(system, term)));
    const uses = new Map<number, number>();
    for (const key of keys.flat()) if (key) uses.set(key[0], (uses.get(key[0]) ?? 0) + 1);
    const pieces: Code[] = [];
    const switches = new Map<number, Map<number, Candidate[]>>();
    candidates.forEach(({ command, conditions }, index) => {
      const counts = keys[index].map((key) => (key ? uses.get(key[0])! : 0));
      const most = Math.max(0, ...counts);
      if (most < 2 || depth >= DEEPEST_NESTING) {
        // As bytes, since each level of the tree measures all below it.
        pieces.push(flatten(terms.guarded(conditions, perform(command))));
        return;
      }
      const best = counts.indexOf(most);
      const [variable, value] = keys[index][best]!;
      const byValue = switches.get(variable) ?? new Map<number, Candidate[]>();
      const group = byValue.get(value) ?? [];
      group.push({ command, conditions: conditions.toSpliced(best, 1) });
      switches.set(variable, byValue.set(value, group));
    });
    for (const [variable, byValue] of switches) pieces.push(branch(variable, byValue, depth));
    return outline(module, pieces);
  }

  return tree(
    system.commands.map(({ guard }, command) => ({ command, conditions: conjunctsOf(guard) })),
    0,
  );
}
