import { count, pick } from '../bdd/assignments';
import { FALSE, not, TRUE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { FlatModel, Property } from '../language/flat-model';
import { BoundedLayers } from './bounded';
import type { ExistentialFormula, PathFormula } from './existential';
import type { Fairness } from './fairness';
import type { StateSpace } from './state-space';
import { Walk } from './walk';

/** The search for the last components of the state space gives up after so many strongly connected components. */
const COMPONENT_ATTEMPTS = 12;
/** That search pays where a model has so many properties like `AG EF p`. */
const RECOVERY_PROPERTIES = 3;

/** The number of nodes up to which a condition is worth conjoining with every move. */
const SMALL_BOUND = 200;

function isRecovery(property: Property): boolean {
  return (
    property.kind === 'CTLSPEC' && property.formula.op === 'AG' && property.formula.operands[0].op === 'EF'
  );
}

/** What all claims about one model, under one set of fairness constraints, have in common. */
export class FairStates {
  readonly fairness: Fairness;
  readonly core: Bdd;
  /** The reachable states from which a fair path starts. */
  readonly all: Bdd;
  readonly initial: Bdd;
  readonly hasOneStart: boolean;
  private readonly sharesEnds: boolean;
  private ends?: { components: Bdd[]; complete: boolean };

  constructor(
    readonly space: StateSpace,
    readonly compassion: FlatModel['compassion'],
  ) {
    const { bdds, machine, held, reachable } = space;
    this.fairness = space.fairness(machine, held, [], compassion);
    this.core = this.fairness.core(reachable);
    this.all = machine.closure(this.core, 'backward', reachable);
    this.initial = bdds.and(space.initial, this.all);
    held.push(this.core, this.all, this.initial);
    this.sharesEnds = space.model.properties.filter(isRecovery).length >= RECOVERY_PROPERTIES;
    this.hasOneStart = count(bdds, this.initial, machine.space.stateLevels) === 1n;
  }

  /**
   * Whether some state cannot reach the goal, if that is quickly told: it is so exactly when one of the components
   * that no path leaves misses the goal. Many such questions then share one search.
   */
  hasTrapFor(goal: () => Bdd): boolean | undefined {
    if (!this.sharesEnds) return undefined;
    const { bdds } = this.space;
    const { components, complete } = (this.ends ??= bdds.discarding(() => this.findEnds()));
    const states = goal();
    if (components.some((component) => !bdds.intersects(component, states))) return true;
    return complete ? false : undefined;
  }

  private findEnds(): { components: Bdd[]; complete: boolean } {
    const { bdds, machine, held } = this.space;
    const components: Bdd[] = [];
    let [unexplained, region] = [this.all, this.all];
    for (let attempt = 0; attempt < COMPONENT_ATTEMPTS && unexplained !== FALSE; attempt++) {
      const seed = machine.singleton(pick(bdds, region, machine.space.layout.blank()));
      const ahead = machine.closure(seed, 'forward', region);
      region = bdds.and(ahead, not(machine.closure(seed, 'backward', ahead)));
      if (region !== FALSE) continue;
      components.push(ahead);
      held.push(ahead);
      region = unexplained = bdds.and(unexplained, not(machine.closure(ahead, 'backward', unexplained)));
    }
    return { components, complete: unexplained === FALSE };
  }
}

export function offersPath(existential: ExistentialFormula): boolean {
  if (existential.op === 'and' || existential.op === 'or') return existential.operands.some(offersPath);
  return existential.op !== 'atom' && existential.op !== 'none';
}

/** Decides and explains the claims of one property. What it keeps goes into `held`. */
export class Branching {
  private readonly space: StateSpace;
  private readonly known = new Map<ExistentialFormula, Bdd>();
  private readonly loops = new Map<ExistentialFormula, { fairness: Fairness; core: Bdd }>();
  private readonly layers = new Map<ExistentialFormula, BoundedLayers>();

  constructor(
    private readonly fair: FairStates,
    private readonly held: Bdd[],
  ) {
    this.space = fair.space;
  }

  private isEventually(existential: ExistentialFormula): existential is ExistentialFormula & { op: 'EU' } {
    return (
      existential.op === 'EU' &&
      existential.hold.op === 'atom' &&
      existential.hold.term === this.space.model.terms.true
    );
  }

  /** Whether the claim is true in some fair initial state. */
  holdsAtStart(existential: ExistentialFormula): boolean {
    if (existential.op === 'or') return existential.operands.some((operand) => this.holdsAtStart(operand));
    if (!this.isEventually(existential))
      return this.space.bdds.intersects(this.fair.initial, this.states(existential));
    // Every fair state lies ahead of a fair initial one, so no search backwards is needed.
    const { goal } = existential;
    const path = goal.op === 'none' && goal.path;
    const quick =
      path && this.isEventually(path) ? this.fair.hasTrapFor(() => this.states(path.goal)) : undefined;
    return quick ?? this.states(goal) !== FALSE;
  }

  /** The fair states in which the claim is true. */
  states(existential: ExistentialFormula): Bdd {
    if (!this.known.has(existential)) {
      const states = this.space.bdds.discarding(() => this.compute(existential));
      this.held.push(states);
      this.known.set(existential, states);
    }
    return this.known.get(existential)!;
  }

  private compute(existential: ExistentialFormula): Bdd {
    const { bdds, machine, compiler } = this.space;
    const { all } = this.fair;
    switch (existential.op) {
      case 'atom':
        return bdds.and(all, compiler.condition(existential.term));
      case 'and':
        return existential.operands.reduce(
          (set, each) => (set === FALSE ? set : bdds.and(set, this.states(each))),
          all,
        );
      case 'or':
        return existential.operands.reduce(
          (set, each) => (set === all ? set : bdds.or(set, this.states(each))),
          FALSE,
        );
      case 'none':
        return bdds.and(all, not(this.states(existential.path)));
      case 'EX':
        return machine.step(this.states(existential.operand), 'backward', all);
      case 'EU':
        return machine.closure(this.states(existential.goal), 'backward', this.corridor(existential));
      case 'EG':
        return this.staying(existential);
      case 'EBU':
      case 'EBR': {
        const sets = { fair: all, hold: this.states(existential.hold), goal: this.states(existential.goal) };
        const layers = new BoundedLayers(machine, existential, sets, this.held);
        this.layers.set(existential, layers);
        return layers.after(0);
      }
    }
  }

  private corridor({ hold, goal }: ExistentialFormula & { op: 'EU' }): Bdd {
    return this.space.bdds.or(this.states(hold), this.states(goal));
  }

  private staying(existential: ExistentialFormula & { op: 'EG' }): Bdd {
    const { space, fair, held } = this;
    const restricted =
      existential.steps && space.machine.restrictedTo(space.compiler.stepCondition(existential.steps), held);
    const fairness = restricted ? space.fairness(restricted, held, [], fair.compassion) : fair.fairness;
    const region = this.states(existential.operand);
    const bound =
      existential.operand.op === 'atom' ? space.compiler.condition(existential.operand.term) : TRUE;
    const core = fairness.narrowCore(region, space.bdds.size(bound) <= SMALL_BOUND ? bound : TRUE);
    held.push(core);
    this.loops.set(existential, { fairness, core });
    return fairness.machine.closure(core, 'backward', region);
  }

  /** A path from a fair initial state that shows as much of the claim as one path can. */
  explain(existential: ExistentialFormula): Walk {
    const walk = new Walk(this.space.machine, this.fair.initial);
    let chosen = existential;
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
  lasso(existential: ExistentialFormula): Walk {
    const walk = this.explain(existential);
    if (walk.loopStart === undefined) this.fair.fairness.loop(walk, this.fair.all, this.fair.core);
    return walk;
  }

  private extend(walk: Walk, existential: ExistentialFormula): void {
    const { bdds } = this.space;
    walk.narrow(this.states(existential));
    switch (existential.op) {
      case 'atom':
        return;
      case 'none':
        walk.impossible = existential.text();
        return;
      case 'or':
        return this.extend(
          walk,
          existential.operands.find((each) => bdds.intersects(walk.here(), this.states(each)))!,
        );
      case 'and': {
        const telling =
          existential.operands.find(offersPath) ?? existential.operands.find(({ op }) => op !== 'atom');
        return telling && this.extend(walk, telling);
      }
      default:
        return this.travel(walk, existential);
    }
  }

  private travel(walk: Walk, existential: PathFormula): void {
    const { machine } = this.space;
    if ('window' in existential) {
      const settling = this.layers.get(existential)!.follow(walk);
      return settling && this.extend(walk, existential[settling]);
    }
    if (existential.op === 'EG') {
      const { fairness, core } = this.loops.get(existential)!;
      return fairness.loop(walk, this.states(existential), core);
    }
    if (existential.op === 'EX') walk.stepInto(machine, this.states(existential.operand));
    else walk.goTo(machine, this.states(existential.goal), this.corridor(existential));
    this.extend(walk, existential.op === 'EX' ? existential.operand : existential.goal);
  }
}
