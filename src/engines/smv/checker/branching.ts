import { count, pick } from '../diagrams/assignments';
import { FALSE, not, TRUE } from '../diagrams/diagrams';
import type { Bdd } from '../diagrams/kernel';
import type { FlatModel } from '../language/flat-model';
import type { Claim, PathClaim } from './existential';
import type { Fairness } from './fairness';
import type { StateSpace } from './state-space';
import { Walk } from './walk';

/** The search for the last components of the state space gives up after so many strongly connected components. */
const COMPONENT_ATTEMPTS = 12;
/** That search pays once so many claims like `EF !EF p` have come. */
const TRAP_CLAIMS = 3;

/** The number of nodes up to which a condition is worth conjoining with every move. */
const SMALL_BOUND = 200;

/** What all claims about one model, under one set of fairness constraints, have in common. */
export class FairStates {
  readonly fairness: Fairness;
  readonly core: Bdd;
  /** The reachable states from which a fair path starts. */
  readonly all: Bdd;
  readonly initial: Bdd;
  readonly hasOneStart: boolean;
  private trapClaims = 0;
  private ends?: { components: Bdd[]; complete: boolean };

  constructor(
    readonly space: StateSpace,
    readonly compassion: FlatModel['compassion'],
  ) {
    const { diagrams, machine, held, reachable } = space;
    this.fairness = space.fairness(machine, held, [], compassion);
    this.core = this.fairness.core(reachable);
    this.all = machine.closure(this.core, 'backward', reachable);
    this.initial = diagrams.and(space.initial, this.all);
    held.push(this.core, this.all, this.initial);
    this.hasOneStart = count(diagrams, this.initial, machine.space.stateLevels) === 1n;
  }

  /**
   * Whether some state cannot reach the goal, if that is quickly told: it is so exactly when one of the components
   * that no path leaves misses the goal. Many such questions then share one search.
   */
  hasTrapFor(goal: () => Bdd): boolean | undefined {
    if (++this.trapClaims < TRAP_CLAIMS) return undefined;
    const { diagrams } = this.space;
    const { components, complete } = (this.ends ??= diagrams.discarding(() => this.findEnds()));
    const states = goal();
    if (components.some((component) => !diagrams.intersects(component, states))) return true;
    return complete ? false : undefined;
  }

  private findEnds(): { components: Bdd[]; complete: boolean } {
    const { diagrams, machine, held } = this.space;
    const components: Bdd[] = [];
    let [unexplained, region] = [this.all, this.all];
    for (let attempt = 0; attempt < COMPONENT_ATTEMPTS && unexplained !== FALSE; attempt++) {
      const seed = machine.singleton(pick(diagrams, region, machine.space.layout.blank()));
      const ahead = machine.closure(seed, 'forward', region);
      region = diagrams.and(ahead, not(machine.closure(seed, 'backward', ahead)));
      if (region !== FALSE) continue;
      components.push(ahead);
      held.push(ahead);
      region = unexplained = diagrams.and(unexplained, not(machine.closure(ahead, 'backward', unexplained)));
    }
    return { components, complete: unexplained === FALSE };
  }
}

export function offersPath(claim: Claim): boolean {
  if (claim.op === 'and' || claim.op === 'or') return claim.operands.some(offersPath);
  return claim.op !== 'atom' && claim.op !== 'none';
}

/** Decides and explains the claims of one property. What it keeps goes into `held`. */
export class Branching {
  private readonly space: StateSpace;
  private readonly known = new Map<Claim, Bdd>();
  private readonly loops = new Map<Claim, { fairness: Fairness; core: Bdd }>();

  constructor(
    private readonly fair: FairStates,
    private readonly held: Bdd[],
  ) {
    this.space = fair.space;
  }

  private isEventually(claim: Claim): claim is Claim & { op: 'EU' } {
    return claim.op === 'EU' && claim.hold.op === 'atom' && claim.hold.term === this.space.model.terms.true;
  }

  /** Whether the claim is true in some fair initial state. */
  holdsAtStart(claim: Claim): boolean {
    if (claim.op === 'or') return claim.operands.some((operand) => this.holdsAtStart(operand));
    if (!this.isEventually(claim))
      return this.space.diagrams.intersects(this.fair.initial, this.states(claim));
    // Every fair state lies ahead of a fair initial one, so no search backwards is needed.
    const { goal } = claim;
    const path = goal.op === 'none' && goal.path;
    const quick =
      path && this.isEventually(path) ? this.fair.hasTrapFor(() => this.states(path.goal)) : undefined;
    return quick ?? this.states(goal) !== FALSE;
  }

  /** The fair states in which the claim is true. */
  private states(claim: Claim): Bdd {
    if (!this.known.has(claim)) {
      const states = this.space.diagrams.discarding(() => this.compute(claim));
      this.held.push(states);
      this.known.set(claim, states);
    }
    return this.known.get(claim)!;
  }

  private compute(claim: Claim): Bdd {
    const { diagrams, machine, compiler } = this.space;
    const { all } = this.fair;
    switch (claim.op) {
      case 'atom':
        return diagrams.and(all, compiler.condition(claim.term));
      case 'and':
        return claim.operands.reduce(
          (set, each) => (set === FALSE ? set : diagrams.and(set, this.states(each))),
          all,
        );
      case 'or':
        return claim.operands.reduce(
          (set, each) => (set === all ? set : diagrams.or(set, this.states(each))),
          FALSE,
        );
      case 'none':
        return diagrams.and(all, not(this.states(claim.path)));
      case 'EX':
        return machine.step(this.states(claim.operand), 'backward', all);
      case 'EU':
        return machine.closure(this.states(claim.goal), 'backward', this.corridor(claim));
      case 'EG':
        return this.staying(claim);
    }
  }

  private corridor({ hold, goal }: Claim & { op: 'EU' }): Bdd {
    return this.space.diagrams.or(this.states(hold), this.states(goal));
  }

  private staying(claim: Claim & { op: 'EG' }): Bdd {
    const { space, fair, held } = this;
    const restricted =
      claim.steps && space.machine.restrictedTo(space.compiler.stepCondition(claim.steps), held);
    const fairness = restricted ? space.fairness(restricted, held, [], fair.compassion) : fair.fairness;
    const region = this.states(claim.operand);
    const bound = claim.operand.op === 'atom' ? space.compiler.condition(claim.operand.term) : TRUE;
    const core = fairness.narrowCore(region, space.diagrams.size(bound) <= SMALL_BOUND ? bound : TRUE);
    held.push(core);
    this.loops.set(claim, { fairness, core });
    return fairness.machine.closure(core, 'backward', region);
  }

  /** A path from a fair initial state that shows as much of the claim as one path can. */
  explain(claim: Claim): Walk {
    const walk = new Walk(this.space.machine, this.fair.initial);
    let chosen = claim;
    while (chosen.op === 'or') chosen = chosen.operands.find((operand) => this.holdsAtStart(operand))!;
    if (this.isEventually(chosen)) {
      walk.follow(this.space.machine, this.space.fromInitial.pathTo(this.states(chosen.goal)));
      chosen = chosen.goal;
    }
    this.extend(walk, chosen);
    walk.settle();
    return walk;
  }

  /** As `explain`, continued to a fair loop. */
  lasso(claim: Claim): Walk {
    const walk = this.explain(claim);
    if (walk.loopStart === undefined) this.fair.fairness.loop(walk, this.fair.all, this.fair.core);
    return walk;
  }

  private extend(walk: Walk, claim: Claim): void {
    const { diagrams } = this.space;
    walk.narrow(this.states(claim));
    switch (claim.op) {
      case 'atom':
        return;
      case 'none':
        walk.impossible = claim.text();
        return;
      case 'or':
        return this.extend(
          walk,
          claim.operands.find((each) => diagrams.intersects(walk.here(), this.states(each)))!,
        );
      case 'and': {
        const telling = claim.operands.find(offersPath) ?? claim.operands.find(({ op }) => op !== 'atom');
        return telling && this.extend(walk, telling);
      }
      default:
        return this.travel(walk, claim);
    }
  }

  private travel(walk: Walk, claim: PathClaim): void {
    const { machine } = this.space;
    if (claim.op === 'EG') {
      const { fairness, core } = this.loops.get(claim)!;
      return fairness.loop(walk, this.states(claim), core);
    }
    if (claim.op === 'EX') walk.stepInto(machine, this.states(claim.operand));
    else walk.goTo(machine, this.states(claim.goal), this.corridor(claim));
    this.extend(walk, claim.op === 'EX' ? claim.operand : claim.goal);
  }
}
