import type { System } from '../../system/system';
import type { Declarations } from './declarations';
import type { Expression, Expressions } from './expressions';

/** Shorter stretches are spelt out. */
const SHORTEST_NAMED = 3;

/** Conjunctions of stretches of one list of conditions. They share aligned halves, so the text stays near linear. */
class Stretches {
  readonly named = new Map<string, Expression>();

  constructor(
    private readonly expressions: Expressions,
    private readonly members: { variable: number; condition: Expression }[],
    private readonly nameOf: (first: number, last: number) => string,
    private readonly places = new Map(members.map(({ variable }, place) => [variable, place])),
  ) {}

  allBut(variables: number[]): Expression[] {
    const stretches: Expression[] = [];
    let first = 0;
    for (const variable of variables) {
      const place = this.places.get(variable);
      if (place === undefined) continue;
      if (place > first) stretches.push(...this.stretch(first, place));
      first = place + 1;
    }
    return [...stretches, ...this.stretch(first, this.members.length)];
  }

  /** A stretch at either end of the list is a shorter one and an aligned block, so it costs one new name. */
  private middleOf(first: number, end: number): number {
    const lowestBit = (value: number): number => value & -value;
    if (first === 0 && lowestBit(end) < end) return end - lowestBit(end);
    if (first > 0 && end === this.members.length && first + lowestBit(first) < end)
      return first + lowestBit(first);
    const highestDifference = 31 - Math.clz32(first ^ (end - 1));
    return ((end - 1) >> highestDifference) << highestDifference;
  }

  private stretch(first: number, end: number): Expression[] {
    if (end - first < SHORTEST_NAMED) return this.members.slice(first, end).map(({ condition }) => condition);
    const key = `${first} ${end}`;
    if (!this.named.has(key)) {
      const middle = this.middleOf(first, end);
      const halves = this.expressions.all([...this.stretch(first, middle), ...this.stretch(middle, end)]);
      this.named.set(key, this.expressions.named(this.nameOf(first + 1, end), halves));
    }
    return [this.named.get(key)!];
  }
}

/** What happens to the variables that a command does not write: pulses end, and the others stay. */
export class Frames {
  private readonly lists: Stretches[];

  constructor(system: System, expressions: Expressions, { states, names }: Declarations) {
    this.lists = (['state', 'pulse'] as const).map((lifetime) => {
      const members = states.flatMap((declaration, variable) => {
        if (!declaration || system.variables[variable].lifetime !== lifetime) return [];
        const value = lifetime === 'state' ? expressions.variable('state', declaration) : expressions.false;
        return [
          {
            variable,
            condition: expressions.compare('==', expressions.variable('next', declaration), value),
          },
        ];
      });
      const verb = lifetime === 'state' ? 'keep' : 'clear';
      return new Stretches(expressions, members, (first, last) => names.make(`${verb} ${first} to ${last}`));
    });
  }

  get definitions(): Expression[] {
    return this.lists.flatMap(({ named }) => [...named.values()]);
  }

  /** The variables must be in order. */
  allBut(variables: number[]): Expression[] {
    return this.lists.flatMap((list) => list.allBut(variables));
  }
}
