import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isFalse, isTrue, read, variablesIn, type Term } from '../../system/term';
import type { Owner } from '../emit/owner';
import { joined, type Possibilities } from '../facts/shape';
import { entryOf } from '../maps';
import { exitsOf, withoutJumps, type Label, type Piece } from './jumps';
import type { Slot } from './slot';

/** What slots hold at one point of the code, where that is less than all that they can hold. */
export type Known = Map<Slot, Possibilities>;

/** What is known whichever way a run came. */
function merged(ways: Known[]): Known {
  if (ways.length === 1) return ways[0];
  const common: Known = new Map();
  ways[0].forEach((first, slot) => {
    let held = first;
    for (let way = 1; way < ways.length; way++) {
      const other = ways[way].get(slot);
      if (!other) return;
      if (other !== held) held = joined(held, other);
    }
    common.set(slot, held);
  });
  return common;
}

function mayChange(pieces: Piece[], variables: Set<number>): boolean {
  return pieces.some((piece) => {
    if (piece.kind === 'branch' || piece.kind === 'if')
      return mayChange(piece.then, variables) || mayChange(piece.otherwise, variables);
    if (piece.kind === 'labelled') return mayChange(piece.body, variables);
    return piece.kind === 'call' || ('variable' in piece && variables.has(piece.variable));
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

  /** The analysis needs only the facts that an effect adds, and none of its statements. */
  constructor(
    private readonly owner: Owner,
    readonly keepsStatements: boolean,
  ) {}

  /** Every run of the block comes by here. */
  get isUnconditional(): boolean {
    return this.reachable && this.openBranches === 0 && this.arrivals.size === 0;
  }

  get isEmpty(): boolean {
    return this.top.length + this.pieces.length === 0;
  }

  emit(statements: Statement[]): void {
    if (this.reachable && this.keepsStatements)
      for (const statement of statements) this.pieces.push(statement);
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
    this.pieces = [];
    this.known = known;
    this.reachable = true;
    const result = compile();
    const { pieces } = this;
    this.pieces = outer;
    return this.reachable
      ? { pieces, result, known: this.known }
      : { pieces, result: undefined, known: undefined };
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
    const inside = sides[0].pieces.concat(sides[1].pieces);
    const goOn = [sides[0].known, sides[1].known].filter((known) => known !== undefined);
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
      if (this.keepsStatements)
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
    if (this.keepsStatements) this.pieces.push({ kind: 'jump', exits: [label] });
    entryOf(this.arrivals, label, () => []).push(this.known);
    this.goOnFrom([]);
  }

  statements(): Statement[] {
    return withoutJumps(this.top, () => this.temporary('a jump', 'boolean'));
  }
}
