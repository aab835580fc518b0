import type { Declarations } from './declarations';
import type { Effect } from './execution';
import type { Expression, Expressions } from './expressions';

/** A command that writes no more variables than this spells them all out. */
const MOST_SPELT_OUT = 24;
/** Blocks make the symbolic search slower, so they are made only past this many updates for each variable and command. */
const MOST_UPDATES_EACH = 16;
/** A block has this many variables, or blocks of the next size down. */
const BLOCK = 4;

/** The next values of the variables that a command writes. */
export class Updates {
  /** By variable and value. */
  private readonly made: Map<Expression, Expression>[] = [];

  /** By size and place, the block that was made last. The next command is likely to have the same. */
  private readonly latest: { members: Expression[]; block: Expression }[][] = [];
  private readonly isQuadratic: boolean;

  constructor(
    private readonly expressions: Expressions,
    private readonly declarations: Declarations,
    effects: Effect[],
  ) {
    const { states } = declarations;
    const count = effects.reduce(
      (sum, { values }) => sum + [...values.keys()].filter((variable) => states[variable]).length,
      0,
    );
    this.isQuadratic = count > MOST_UPDATES_EACH * (states.length + effects.length);
  }

  /**
   * The variables must be in order. A long list is grouped in aligned blocks. Commands that do the same to a block, as
   * those that leave a nest of states do to its inner levels, then share that expression, and it is printed once.
   */
  of(variables: number[], values: Map<number, Expression>): Expression[] {
    const updates = variables.map((variable) => this.update(variable, values.get(variable)!));
    return this.isQuadratic && updates.length > MOST_SPELT_OUT
      ? this.inBlocks(variables, updates, 0)
      : updates;
  }

  private inBlocks(places: number[], parts: Expression[], level: number): Expression[] {
    if (parts.length <= BLOCK) return parts;
    const latest = (this.latest[level] ??= []);
    const blockPlaces: number[] = [];
    const blocks: Expression[] = [];
    for (let first = 0, end = 0; first < parts.length; first = end) {
      const place = Math.floor(places[first] / BLOCK);
      while (end < parts.length && places[end] < (place + 1) * BLOCK) end++;
      const members = parts.slice(first, end);
      const known = latest[place]?.members;
      if (known?.length !== members.length || members.some((member, index) => member !== known[index]))
        latest[place] = { members, block: this.expressions.all(members) };
      blockPlaces.push(place);
      blocks.push(latest[place].block);
    }
    return this.inBlocks(blockPlaces, blocks, level + 1);
  }

  private update(variable: number, value: Expression): Expression {
    const { expressions, declarations } = this;
    const known = (this.made[variable] ??= new Map());
    if (!known.has(value))
      known.set(
        value,
        expressions.compare('==', expressions.variable('next', declarations.states[variable]!), value),
      );
    return known.get(value)!;
  }
}
