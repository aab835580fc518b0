import type { Declarations } from './declarations';
import type { Expression, Expressions } from './expressions';

/** A command that writes no more variables than this spells them all out. */
const MOST_SPELT_OUT = 24;
/** A block has this many variables, or blocks of the next size down. */
const BLOCK = 4;

/** The next values of the variables that a command writes. */
export class Updates {
  /** By variable and value. */
  private readonly made: Map<Expression, Expression>[] = [];

  constructor(
    private readonly expressions: Expressions,
    private readonly declarations: Declarations,
  ) {}

  /**
   * The variables must be in order. A long list is grouped in aligned blocks. Commands that do the same to a block, as
   * those that leave a nest of states do to its inner levels, then share that expression, and it is printed once.
   */
  of(variables: number[], values: Map<number, Expression>): Expression[] {
    let parts = variables.map((variable) => ({
      place: variable,
      condition: this.update(variable, values.get(variable)!),
    }));
    if (parts.length <= MOST_SPELT_OUT) return parts.map(({ condition }) => condition);
    while (parts.length > BLOCK) {
      const blocks: { place: number; conditions: Expression[] }[] = [];
      for (const { place, condition } of parts) {
        const block = Math.floor(place / BLOCK);
        if (blocks.at(-1)?.place === block) blocks.at(-1)!.conditions.push(condition);
        else blocks.push({ place: block, conditions: [condition] });
      }
      parts = blocks.map(({ place, conditions }) => ({ place, condition: this.expressions.all(conditions) }));
    }
    return parts.map(({ condition }) => condition);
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
