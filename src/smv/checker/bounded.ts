import type { Bdd } from '../bdd/kernel';
import { FALSE } from '../bdd/manager';
import type { BoundedFormula } from './existential';
import type { Machine } from './machine';
import type { Walk } from './walk';

/** A trace of a bounded formula stops after so many steps. */
const LONGEST_TRACE = 10_000;

/** The fair states from which a bounded formula can still be met, for each number of steps already taken. */
export class BoundedLayers {
  /** From the window's last step backwards, and on from its first. A list ends early where it stops changing. */
  private readonly inside: Bdd[];
  private readonly before: Bdd[];

  constructor(
    private readonly machine: Machine,
    private readonly formula: BoundedFormula,
    private readonly sets: Record<'fair' | 'hold' | 'goal', Bdd>,
    held: Bdd[],
  ) {
    const { bdds } = machine.space;
    const { first, last } = formula.window;
    const isUntil = formula.op === 'EBU';
    const onward = (next: Bdd): Bdd =>
      bdds[isUntil ? 'and' : 'or'](sets.hold, machine.step(next, 'backward', sets.fair));
    const layers = (start: Bdd, steps: number, earlier: (next: Bdd) => Bdd): Bdd[] => {
      const found = [start];
      while (found.length <= steps) {
        const layer = bdds.discarding(() => earlier(found.at(-1)!));
        if (layer === found.at(-1)) break;
        found.push(layer);
        held.push(layer);
      }
      return found;
    };
    this.inside = layers(sets.goal, last - first, (next) =>
      bdds[isUntil ? 'or' : 'and'](sets.goal, onward(next)),
    );
    this.before = first > last ? [isUntil ? FALSE : sets.fair] : layers(this.inside.at(-1)!, first, onward);
  }

  after(steps: number): Bdd {
    const { first, last } = this.formula.window;
    const [layers, index] = steps <= first ? [this.before, first - steps] : [this.inside, last - steps];
    return layers[Math.min(index, layers.length - 1)];
  }

  /** Walks to where the formula is settled, and says which operand settles it, if one does. */
  follow(walk: Walk): 'hold' | 'goal' | undefined {
    const { machine, sets, formula } = this;
    const { first, last } = formula.window;
    const isIn = (set: Bdd): boolean => machine.space.bdds.intersects(walk.here(), set);
    for (let steps = 0; first <= last && steps <= LONGEST_TRACE; steps++) {
      if (formula.op === 'EBR' && isIn(sets.hold)) return 'hold';
      if (steps === last || (formula.op === 'EBU' && steps >= first && isIn(sets.goal))) return 'goal';
      walk.stepInto(machine, this.after(steps + 1));
    }
    return undefined;
  }
}
