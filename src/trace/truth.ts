import type { Atom } from '../properties/atom';
import { formulaText, isQuantifier, operandsOf } from '../system/formula/formula';
import type { Property } from '../properties/resolve';
import type { Lowered } from '../semantics/lowered';
import { evaluate, type Step } from '../system/interpreter';
import type { Formula, TimeBound } from '../system/question';
import { addDurations } from '../system/time/timers';
import type { Replay } from './replay';
import type { TruthRow } from './trace';

// Kleene's logic, in which "and" is the minimum and "or" the maximum.
export const NO = 0;
export const OPEN = 0.5;
export const YES = 1;

/** Each part of a formula, with its truth at each step. */
export type Truths<T> = Map<Formula<T>, number[]>;

export function isWithin(elapsed: number, { milliseconds, isOpen }: TimeBound): boolean {
  return isOpen ? elapsed < milliseconds : elapsed <= milliseconds;
}

/** A bounded `F` is decided by a YES in time, and a `G` by a NO. `times` has that of each step, and then of the end. */
function truthsWithin(operand: number[], decisive: number, bound: TimeBound, times: number[]): number[] {
  const values = new Array<number>(operand.length);
  let [decided, doubted] = [operand.length, operand.length];
  for (let step = operand.length - 1; step >= 0; step--) {
    if (operand[step] === decisive) decided = step;
    if (operand[step] !== YES - decisive) doubted = step;
    const isInTime = (later: number): boolean =>
      isWithin(addDurations(times[later] ?? 0, -(times[step] ?? 0)), bound);
    values[step] =
      decided < operand.length && isInTime(decided) ? decisive : isInTime(doubted) ? OPEN : YES - decisive;
  }
  return values;
}

/**
 * Evaluates a formula on one path. With `loopStart`, the last position stands for that one again; without,
 * what comes after the end is open. A path can refute an `A` and prove an `E`, and leaves them open otherwise.
 */
export function truthsOnPath<T>(
  formula: Formula<T>,
  truthOf: (atom: T) => number[],
  loopStart: number | undefined,
  times: number[] = [],
): Truths<T> {
  const truths: Truths<T> = new Map();

  const unfold = (
    length: number,
    limit: number,
    step: (index: number, later: number) => number,
  ): number[] => {
    const values = new Array<number>(length);
    const sweep = (beyond: number): void => {
      for (let index = length - 1, later = beyond; index >= 0; index--)
        later = values[index] = step(index, later);
    };
    sweep(loopStart === undefined ? OPEN : limit);
    if (loopStart !== undefined) sweep(values[loopStart + 1]);
    return values;
  };

  const compute = (part: Formula<T>): number[] => {
    if (part.kind === 'atom') return truthOf(part.atom);
    const [left, right] = operandsOf(part).map(visit);
    const { length } = left;
    const { min, max } = Math;
    if ('bound' in part && part.bound)
      return truthsWithin(left, part.kind === 'F' ? YES : NO, part.bound, times);
    switch (part.kind) {
      case 'not':
        return left.map((value) => YES - value);
      case 'and':
        return left.map((value, index) => min(value, right[index]));
      case 'or':
        return left.map((value, index) => max(value, right[index]));
      case 'implies':
        return left.map((value, index) => max(YES - value, right[index]));
      case 'iff':
        return left.map((value, index) =>
          min(max(YES - value, right[index]), max(value, YES - right[index])),
        );
      case 'A':
        return left.map((value) => min(value, OPEN));
      case 'E':
        return left.map((value) => max(value, OPEN));
      case 'X':
        return [...left.slice(1), loopStart === undefined ? OPEN : left[loopStart + 1]];
      case 'F':
        return unfold(length, NO, (index, later) => max(left[index], later));
      case 'G':
        return unfold(length, YES, (index, later) => min(left[index], later));
      case 'U':
      case 'W':
        return unfold(length, part.kind === 'U' ? NO : YES, (index, later) =>
          max(right[index], min(left[index], later)),
        );
      case 'R':
        return unfold(length, YES, (index, later) => min(right[index], max(left[index], later)));
    }
  };

  function visit(part: Formula<T>): number[] {
    const values = truths.get(part) ?? compute(part);
    truths.set(part, values);
    return values;
  }

  visit(formula);
  return truths;
}

/** Events are read from the marks that a step passed, not from the pulses that the engines see. */
function atomTruth({ system, cut }: Lowered, atom: Atom, { state, marks }: Step): number {
  if (atom.kind === 'event' && marks.some(({ mark }) => atom.marks.includes(mark))) return YES;
  if (evaluate(system, cut, state)) return OPEN;
  return atom.kind === 'state' && evaluate(system, atom.term, state) ? YES : NO;
}

export function truthsAlong(lowered: Lowered, property: Property, { run, steps }: Replay): Truths<Atom> {
  const times = steps.map(({ move }) => move.at ?? 0);
  times.push(run.until ?? times[times.length - 1]);
  return truthsOnPath(
    property,
    (atom) => steps.map((step) => atomTruth(lowered, atom, step)),
    run.loopStart,
    times,
  );
}

export function truthAt<T>(truths: Truths<T>, part: Formula<T>, step: number): number {
  return truths.get(part)?.[step] ?? OPEN;
}

/** The first step after which the formula has this truth however the run goes on. */
export function settlingStep<T>(formula: Formula<T>, truths: Truths<T>, truth: number): number | undefined {
  const atoms = new Map(
    [...truths].flatMap(([part, values]) => (part.kind === 'atom' ? [[part.atom, values]] : [])),
  );
  const isSettled = (step: number): boolean => {
    const prefix = truthsOnPath(formula, (atom) => atoms.get(atom)?.slice(0, step + 1) ?? [], undefined);
    return truthAt(prefix, formula, 0) === truth;
  };
  let [low, high] = [0, (truths.get(formula)?.length ?? 1) - 1];
  if (!isSettled(high)) return undefined;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isSettled(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function truthRows(property: Property, truths: Truths<Atom>, depth = 0): TruthRow[] {
  const row = {
    text: formulaText(property, ({ text }) => text),
    depth,
    values: (truths.get(property) ?? []).map((value) => (value === OPEN ? null : value === YES)),
  };
  const operands = operandsOf(isQuantifier(property) ? operandsOf(property)[0] : property);
  return [row, ...operands.flatMap((operand) => truthRows(operand, truths, depth + 1))];
}
