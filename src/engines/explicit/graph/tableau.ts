import type { Formula } from '../../../system/question';
import type { Term } from '../../../system/term';
import type { Budget } from '../../budget';

/** A subformula in negation normal form. Its parts are indices of other subformulas. */
type Subformula =
  | { kind: 'true' | 'false' }
  | { kind: 'literal'; atom: number; truth: boolean }
  | { kind: 'X'; operand: number }
  | { kind: 'and' | 'or' | 'U' | 'R'; left: number; right: number };

/** One way to satisfy formulas at a state. Both are sets of subformulas, a bit for each. */
interface Obligation {
  /** What must hold from the next state on. */
  next: bigint;
  /** The untils whose goal is put off. */
  postponed: bigint;
}

const NOTHING: Obligation[] = [{ next: 0n, postponed: 0n }];

const bitOf = (subformula: number): bigint => 1n << BigInt(subformula);

function asksNoMore(first: Obligation, second: Obligation): boolean {
  return (first.next & ~second.next) === 0n && (first.postponed & ~second.postponed) === 0n;
}

/**
 * A generalised Büchi automaton for the runs that break an LTL formula, built only as far as the model drives it.
 * It reads whole states, so it needs no reasoning about propositions. State 0 is the initial one.
 */
export class Tableau {
  readonly atoms: Term[] = [];
  private readonly subformulas: Subformula[] = [];
  private readonly subformulaIndices = new Map<string, number>();
  private readonly states: Obligation[] = [];
  private readonly stateIndices = new Map<string, number>();

  constructor(
    formula: Formula,
    private readonly budget: Budget,
  ) {
    this.stateOf({ next: bitOf(this.normalise(formula)[1]), postponed: 0n });
  }

  /** An accepting run has, for each of these, infinitely many states that meet it. */
  acceptance(): ((state: number) => boolean)[] {
    const everPostponed = this.states.reduce((all, { postponed }) => all | postponed, 0n);
    return this.subformulas.flatMap((_, index) => {
      if ((everPostponed & bitOf(index)) === 0n) return [];
      const met = this.states.map(({ postponed }) => (postponed & bitOf(index)) === 0n);
      return [(state: number) => met[state]];
    });
  }

  /** The states that follow on reading these truth values of the atoms. */
  successors(state: number, truths: boolean[]): number[] {
    const known = new Map<number, Obligation[]>();
    const ways = (index: number): Obligation[] => {
      if (!known.has(index)) known.set(index, this.waysToSatisfy(index, truths, ways));
      return known.get(index)!;
    };
    const due = [...this.subformulas.keys()].filter((index) => this.states[state].next & bitOf(index));
    return due.reduce((all, index) => this.both(all, ways(index)), NOTHING).map((way) => this.stateOf(way));
  }

  private waysToSatisfy(
    index: number,
    truths: boolean[],
    ways: (index: number) => Obligation[],
  ): Obligation[] {
    const formula = this.subformulas[index];
    switch (formula.kind) {
      case 'true':
        return NOTHING;
      case 'false':
        return [];
      case 'literal':
        return truths[formula.atom] === formula.truth ? NOTHING : [];
      case 'X':
        return [{ next: bitOf(formula.operand), postponed: 0n }];
      case 'and':
        return this.both(ways(formula.left), ways(formula.right));
      case 'or':
        return this.weakest([...ways(formula.left), ...ways(formula.right)]);
      case 'U': {
        const later = this.both(ways(formula.left), [{ next: bitOf(index), postponed: bitOf(index) }]);
        return this.weakest([...ways(formula.right), ...later]);
      }
      case 'R':
        return this.both(ways(formula.right), [...ways(formula.left), { next: bitOf(index), postponed: 0n }]);
    }
  }

  private both(firsts: Obligation[], seconds: Obligation[]): Obligation[] {
    return this.weakest(
      firsts.flatMap((first) =>
        seconds.map(({ next, postponed }) => ({
          next: first.next | next,
          postponed: first.postponed | postponed,
        })),
      ),
    );
  }

  private weakest(ways: Obligation[]): Obligation[] {
    let kept: Obligation[] = [];
    for (const way of ways) {
      this.budget.spend(kept.length);
      if (!kept.some((other) => asksNoMore(other, way)))
        kept = [...kept.filter((other) => !asksNoMore(way, other)), way];
    }
    return kept;
  }

  private stateOf(obligation: Obligation): number {
    const key = `${obligation.next} ${obligation.postponed}`;
    if (!this.stateIndices.has(key)) this.stateIndices.set(key, this.states.push(obligation) - 1);
    return this.stateIndices.get(key)!;
  }

  private add(subformula: Subformula): number {
    const key = Object.values(subformula).join();
    if (!this.subformulaIndices.has(key))
      this.subformulaIndices.set(key, this.subformulas.push(subformula) - 1);
    return this.subformulaIndices.get(key)!;
  }

  /** The formula and its negation. */
  private normalise(formula: Formula): Pair {
    const truth: Pair = [this.add({ kind: 'true' }), this.add({ kind: 'false' })];
    const not = ([positive, negative]: Pair): Pair => [negative, positive];
    const and = (left: Pair, right: Pair): Pair => [
      this.add({ kind: 'and', left: left[0], right: right[0] }),
      this.add({ kind: 'or', left: left[1], right: right[1] }),
    ];
    const or = (left: Pair, right: Pair): Pair => not(and(not(left), not(right)));
    const until = (left: Pair, right: Pair): Pair => [
      this.add({ kind: 'U', left: left[0], right: right[0] }),
      this.add({ kind: 'R', left: left[1], right: right[1] }),
    ];
    const release = (left: Pair, right: Pair): Pair => not(until(not(left), not(right)));

    if (formula.kind === 'atom') {
      if (!this.atoms.includes(formula.atom)) this.atoms.push(formula.atom);
      const atom = this.atoms.indexOf(formula.atom);
      return [
        this.add({ kind: 'literal', atom, truth: true }),
        this.add({ kind: 'literal', atom, truth: false }),
      ];
    }
    const left = this.normalise('operand' in formula ? formula.operand : formula.left);
    const right = 'right' in formula ? this.normalise(formula.right) : left;
    switch (formula.kind) {
      case 'not':
        return not(left);
      case 'X':
        return [this.add({ kind: 'X', operand: left[0] }), this.add({ kind: 'X', operand: left[1] })];
      case 'F':
        return until(truth, left);
      case 'G':
        return release(not(truth), left);
      case 'and':
        return and(left, right);
      case 'or':
        return or(left, right);
      case 'implies':
        return or(not(left), right);
      case 'iff':
        return or(and(left, right), and(not(left), not(right)));
      case 'U':
        return until(left, right);
      case 'W':
        return release(right, or(left, right));
      case 'R':
        return release(left, right);
      case 'A':
      case 'E':
        throw new Error('LTL has no path quantifiers.');
    }
  }
}

type Pair = [positive: number, negative: number];
