import { existentialForm, hasWitness, type Existential } from '../../../system/formula/existential-form';
import type { Formula } from '../../../system/question';
import type { LtlContext } from '../graph/ltl';
import type { TimedStates } from './timed-states';
import type { ZoneSet, ZoneSets } from './zone-sets';

/** Checks CTL over the fair paths in dense time. A step of a path is a wait and then a command. */
export class TimedCtl {
  private readonly known = new WeakMap<Existential, ZoneSet>();
  private readonly all: ZoneSet;
  private readonly fair: ZoneSet;

  constructor(
    private readonly states: TimedStates,
    private readonly sets: ZoneSets,
    private readonly reading: Pick<LtlContext, 'atomAt' | 'fairness'>,
  ) {
    this.all = sets.where(() => true);
    this.fair = reading.fairness.justice.length > 0 ? this.forEver(this.all) : this.all;
  }

  /** The steps, from `start` on, explain the verdict as far as a finite path can. */
  check(formula: Formula): { holds: boolean; steps?: number[] } {
    const { sets } = this;
    const root = existentialForm(formula);
    const [failing] = sets.startsIn(sets.and(this.setOf({ kind: 'not', operand: root }), this.fair));
    if (failing) return { holds: false, steps: failing };
    const [witness] = hasWitness(root, true) ? sets.startsIn(this.setOf(root)) : [];
    return { holds: true, steps: witness?.length > 1 ? witness : undefined };
  }

  private setOf(formula: Existential): ZoneSet {
    if (!this.known.has(formula)) this.known.set(formula, this.compute(formula));
    return this.known.get(formula)!;
  }

  private compute(formula: Existential): ZoneSet {
    const { sets } = this;
    switch (formula.kind) {
      case 'atom':
        return sets.where(this.reading.atomAt(formula.atom));
      case 'true':
        return this.all;
      case 'not':
        return formula.operand.kind === 'not'
          ? this.setOf(formula.operand.operand)
          : sets.not(this.setOf(formula.operand));
      case 'and':
        return sets.and(this.setOf(formula.left), this.setOf(formula.right));
      case 'EX':
        return sets.before(sets.and(this.setOf(formula.operand), this.fair));
      case 'EU':
        return sets.until(this.setOf(formula.left), sets.and(this.setOf(formula.right), this.fair));
      case 'EG':
        return this.forEver(this.setOf(formula.operand));
    }
  }

  /** Emerson and Lei: shrinks the set until every point can meet each demand of fairness inside it. */
  private forEver(way: ZoneSet): ZoneSet {
    const { sets, states } = this;
    const { justice, compassion, groupsOfAction } = this.reading.fairness;
    const { steps, groups } = states;
    const weakDemands = states.system.fairness.map((_, index) => {
      const isOfGroup = (step: number): boolean =>
        groupsOfAction[steps.command.items[step] + 1].includes(index);
      const enabled = new Set<number>();
      for (let step = 0; step < steps.target.length; step++)
        if (isOfGroup(step)) enabled.add(groups.state.items[steps.group.items[step]]);
      const disabled = sets.where((state) => !enabled.has(state));
      return (core: ZoneSet): ZoneSet =>
        sets.until(core, sets.and(core, sets.or(disabled, sets.before(core, isOfGroup))));
    });
    const reaching = (core: ZoneSet, isMet: (state: number) => boolean): ZoneSet =>
      sets.until(core, sets.and(core, sets.where(isMet)));
    const demands = [
      (core: ZoneSet): ZoneSet => sets.and(core, sets.before(core)),
      ...weakDemands,
      ...justice.map((isMet) => (core: ZoneSet) => reaching(core, isMet)),
      ...compassion.map(
        ({ request, grant }) =>
          (core: ZoneSet) =>
            sets.or(
              sets.and(
                core,
                sets.where((state) => !request(state)),
              ),
              reaching(core, grant),
            ),
      ),
    ];
    for (let core = way; ;) {
      const smaller = demands.reduce((set, demand) => sets.forgetPaths(demand(set)), core);
      if (sets.includes(smaller, core)) return sets.forgetPaths(sets.until(way, core));
      core = smaller;
    }
  }
}
