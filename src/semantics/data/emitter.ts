import { assign, forEachStatement } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isFalse, isTrue, read, variablesIn, type Term } from '../../system/term';
import type { Owner } from '../emit/owner';
import { MAX_TRACKED_NUMBERS, type Possibilities } from '../facts/shape';
import { exitsOf, withoutJumps, type Label, type Piece } from './jumps';
import type { Slot } from './slot';

/** What slots hold at one point of the code, where that is less than all that they can hold. */
export type Known = Map<Slot, Possibilities>;

function joined(one: Possibilities, other: Possibilities): Possibilities {
  if (one === other) return one;
  const numbers =
    one.numbers === 'many' || other.numbers === 'many'
      ? undefined
      : new Set([...one.numbers, ...other.numbers]);
  return {
    tags: [...new Set([...one.tags, ...other.tags])],
    numbers: numbers && numbers.size <= MAX_TRACKED_NUMBERS ? [...numbers] : 'many',
    boolean: one.boolean && other.boolean,
    sometimesBoolean: one.sometimesBoolean || other.sometimesBoolean,
  };
}

function merged([first, ...others]: Known[]): Known {
  if (others.length === 0) return first;
  const common = [...first].filter(([slot]) => others.every((known) => known.has(slot)));
  return new Map(
    common.map(([slot, held]) => [slot, others.map((known) => known.get(slot)!).reduce(joined, held)]),
  );
}

function mayChange(pieces: Piece[], variables: Set<number>): boolean {
  return pieces.some((piece) => {
    if (piece.kind === 'branch') return mayChange([...piece.then, ...piece.otherwise], variables);
    if (piece.kind === 'labelled') return mayChange(piece.body, variables);
    if (piece.kind === 'jump') return false;
    let changes = false;
    forEachStatement([piece], (statement) => {
      changes ||= statement.kind === 'call' || ('variable' in statement && variables.has(statement.variable));
    });
    return changes;
  });
}

/** Collects the statements of one block of code, with its branches and jumps. */
export class Emitter {
  known: Known = new Map();
  /** Code that no run reaches is still compiled, for its warnings and the events that it sends. It emits nothing. */
  reachable = true;
  /** Variables that only this block reads. */
  readonly temporaries = new Set<number>();
  /** Those of them that hold a free choice. */
  readonly choices = new Set<number>();
  private readonly top: Piece[] = [];
  private pieces = this.top;
  private openBranches = 0;
  private readonly arrivals = new Map<Label, Known[]>();

  constructor(private readonly owner: Owner) {}

  /** Every run of the block comes by here. */
  get isUnconditional(): boolean {
    return this.reachable && this.openBranches === 0 && this.arrivals.size === 0;
  }

  get isEmpty(): boolean {
    return this.top.length + this.pieces.length === 0;
  }

  emit(statements: Statement[]): void {
    if (this.reachable) for (const statement of statements) this.pieces.push(statement);
  }

  emitAtStart(statements: Statement[]): void {
    this.top.unshift(...statements);
  }

  temporary(name: string, type: 'boolean' | 'integer'): number {
    const variable = this.owner.builder.variable(this.owner.name, name, {
      type,
      lifetime: 'scratch',
      role: 'inferred',
    });
    this.temporaries.add(variable);
    return variable;
  }

  /** A term that keeps the value which this one has now. */
  keep(term: Term, type: 'boolean' | 'integer' = 'integer'): Term {
    if (term.kind === 'constant' || !this.reachable) return term;
    const variable = this.temporary('a value', type);
    this.emit([assign(variable, term)]);
    return read(variable);
  }

  /** A new free choice. It is false in the first of a step's outcomes. */
  choice(name: string): number {
    const variable = this.temporary(name, 'boolean');
    this.choices.add(variable);
    this.emit([{ kind: 'choose', variable, min: 0, max: 1 }]);
    return variable;
  }

  private unreached<T>(compile: () => T): undefined {
    const { reachable } = this;
    this.reachable = false;
    compile();
    this.reachable = reachable;
    return undefined;
  }

  private side<T>(known: Known, compile: () => T): { pieces: Piece[]; result?: T; known?: Known } {
    const outer = this.pieces;
    [this.pieces, this.known, this.reachable] = [[], known, true];
    const result = compile();
    const { pieces } = this;
    this.pieces = outer;
    return this.reachable ? { pieces, result, known: this.known } : { pieces };
  }

  /** A side has no result if no run comes out of it. The `test` that is returned can still be read afterwards. */
  branch<T>(
    test: Term,
    then: () => T,
    otherwise?: () => T,
  ): { test: Term; then?: T; otherwise?: T; emitted: boolean } {
    const other = otherwise ?? ((): undefined => undefined);
    if (!this.reachable)
      return { test, then: this.unreached(then), otherwise: this.unreached(other), emitted: false };
    if (isTrue(test)) return { test, then: then(), otherwise: this.unreached(other), emitted: false };
    if (isFalse(test)) return { test, then: this.unreached(then), otherwise: other(), emitted: false };
    const before = this.known;
    this.openBranches++;
    const sides = [this.side(new Map(before), then), this.side(before, other)];
    this.openBranches--;
    const inside = sides.flatMap(({ pieces }) => pieces);
    const goOn = sides.flatMap(({ known }) => (known ? [known] : []));
    this.reachable = true;
    const stable =
      inside.length > 0 && mayChange(inside, variablesIn(test)) ? this.keep(test, 'boolean') : test;
    if (inside.length > 0) {
      const ends: [boolean, boolean] = [!sides[0].known, !sides[1].known];
      this.pieces.push({
        kind: 'branch',
        test: stable,
        then: sides[0].pieces,
        otherwise: sides[1].pieces,
        exits: exitsOf(inside),
        ends,
      });
    }
    this.goOnFrom(goOn);
    return { test: stable, then: sides[0].result, otherwise: sides[1].result, emitted: inside.length > 0 };
  }

  private goOnFrom(states: Known[]): void {
    this.reachable = states.length > 0;
    this.known = this.reachable ? merged(states) : new Map();
  }

  /** Runs `body`, which may jump to its own end. */
  labelled<T>(body: (end: Label) => T): T {
    const label: Label = {};
    const outer = this.pieces;
    this.pieces = [];
    const result = body(label);
    const inside = this.pieces;
    this.pieces = outer;
    const arrived = this.arrivals.get(label);
    this.arrivals.delete(label);
    if (!arrived) for (const piece of inside) outer.push(piece);
    else {
      outer.push({
        kind: 'labelled',
        label,
        body: inside,
        exits: exitsOf(inside).filter((exit) => exit !== label),
      });
      this.goOnFrom(this.reachable ? [this.known, ...arrived] : arrived);
    }
    return result;
  }

  jumpsTo(label: Label): number {
    return this.arrivals.get(label)?.length ?? 0;
  }

  jump(label: Label): void {
    if (!this.reachable) return;
    this.pieces.push({ kind: 'jump', exits: [label] });
    this.arrivals.set(label, [...(this.arrivals.get(label) ?? []), this.known]);
    this.goOnFrom([]);
  }

  statements(): Statement[] {
    return withoutJumps(this.top, () => this.temporary('a jump', 'boolean'));
  }
}
