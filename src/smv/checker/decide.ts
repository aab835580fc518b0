import { FALSE, TRUE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { CtlOperator, Distance, Formula, LtlOperator, Property } from '../language/flat-model';
import type { Source } from '../language/source';
import { isStateTerm, READS_NEXT, type Term, type Variable } from '../language/term';
import { Branching, FairStates, offersPath } from './branching';
import { greatestDistance, leastDistance } from './distance';
import { ctlToExistential, ltlToExistential } from './existential';
import { findAccepted } from './product';
import type { SmvDistance } from './result';
import type { StateSpace } from './state-space';
import { Tableau } from './tableau';
import { Walk } from './walk';

export interface Decision {
  holds: boolean;
  distance?: SmvDistance;
  /** Makes the counterexample or the witness. The diagrams that it needs are in the list that `decide` was given. */
  explain?: () => Walk;
}

/** With fewer events than this, observers would cost more than the locality that they keep. */
const EVENTS_FOR_OBSERVERS = 8;

/** Decides the properties of one state space, sharing what they have in common. */
export class Decider {
  noFairInitialState = false;
  private underJustice?: FairStates;
  private underCompassion?: FairStates;
  private readonly spareBooleans: Variable[] = [];

  constructor(
    private readonly space: StateSpace,
    private readonly source: Source,
  ) {}

  decide(property: Property, held: Bdd[]): Decision {
    switch (property.kind) {
      case 'INVARSPEC':
        return this.invariant(property.condition, held);
      case 'CTLSPEC':
        return this.ctl(property.formula, held);
      case 'COMPUTE':
        return { holds: true, distance: this.distance(property, held) };
      case 'LTLSPEC':
        return this.ltl(property.formula, held);
    }
  }

  private fairStates(heedsCompassion: boolean): FairStates {
    const { space } = this;
    const fair =
      heedsCompassion && space.model.compassion.length > 0
        ? (this.underCompassion ??= new FairStates(space, space.model.compassion))
        : (this.underJustice ??= new FairStates(space, []));
    if (fair.initial === FALSE) this.noFairInitialState = true;
    return fair;
  }

  private invariant(condition: Term, held: Bdd[]): Decision {
    const { bdds, compiler, machine, model, initial, reachable, fromInitial } = this.space;
    const violation = model.terms.not(condition);
    const walkTo = (target: Bdd): Walk => {
      const walk = new Walk(machine, initial);
      walk.follow(machine, fromInitial.pathTo(target));
      return walk;
    };
    if (isStateTerm(condition)) {
      const bad = compiler.condition(violation);
      held.push(bad);
      return bdds.intersects(reachable, bad) ? { holds: false, explain: () => walkTo(bad) } : { holds: true };
    }
    const bad = compiler.stepCondition(violation);
    held.push(bad);
    const fails =
      condition.flags & READS_NEXT
        ? machine.restrictedTo(bad, held).canLeave(reachable)
        : bdds.intersects(reachable, bad) && machine.canLeave(bdds.and(reachable, bad));
    const explain = (): Walk => {
      const offending = machine.restrictedTo(bad, held);
      const walk = walkTo(offending.step(reachable, 'backward', reachable));
      walk.stepInto(offending, TRUE);
      return walk;
    };
    return fails ? { holds: false, explain } : { holds: true };
  }

  private ctl(formula: Formula<CtlOperator>, held: Bdd[]): Decision {
    const fair = this.fairStates(false);
    if (fair.initial === FALSE) return { holds: true };
    const branching = new Branching(fair, held);
    const claimOf = ctlToExistential(this.space.model.terms, this.source);
    const [existential, denial] = [claimOf(formula, true), claimOf(formula, false)];
    const holds =
      fair.hasOneStart && existential.op === 'EU'
        ? branching.holdsAtStart(existential)
        : !branching.holdsAtStart(denial);
    if (!holds) return { holds, explain: () => branching.explain(denial) };
    return offersPath(existential) && !offersPath(denial)
      ? { holds, explain: () => branching.explain(existential) }
      : { holds };
  }

  private distance({ extreme, start, final }: Distance, held: Bdd[]): SmvDistance {
    const fair = this.fairStates(false);
    const branching = new Branching(fair, held);
    const existential = ctlToExistential(this.space.model.terms, this.source);
    const [from, to] = [start, final].map((formula) => branching.states(existential(formula, true)));
    return (extreme === 'MIN' ? leastDistance : greatestDistance)(this.space.machine, fair.all, from, to);
  }

  private ltl(formula: Formula<LtlOperator>, held: Bdd[]): Decision {
    const { space } = this;
    const { model, machine } = space;
    const hasPlainPremises = model.compassion.every(({ premise }) => isStateTerm(premise));
    const denial = hasPlainPremises && ltlToExistential(model.terms, formula, false);
    if (denial) {
      const branching = new Branching(this.fairStates(true), held);
      return branching.holdsAtStart(denial)
        ? { holds: false, explain: () => branching.lasso(denial) }
        : { holds: true };
    }
    const refute = (refuted: Formula<LtlOperator>): (() => Walk) | undefined =>
      findAccepted(
        space,
        new Tableau(
          model,
          refuted,
          this.spareBooleans,
          machine.moves.length >= space.bdds.threshold(EVENTS_FOR_OBSERVERS),
        ),
        held,
      );
    const explain = refute(formula);
    if (explain) return { holds: false, explain };
    if (hasPlainPremises) this.fairStates(true);
    else if (!refute({ op: 'atom', term: model.terms.false, at: 0, end: 0 })) this.noFairInitialState = true;
    return { holds: true };
  }
}
