// When a compound transition is enabled, and what it does.
import type { Code } from '../../model/element';
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { isActive, type TransitionNode, type StateNode } from '../chart/tree';
import { certain, conjunction, disjunction, negation, type Condition } from '../data/condition';
import type { GuardUse } from '../data/free-guards';
import { analyseGuard, compileGuard, isElse } from '../data/guards';
import type { Scope } from '../data/scope';
import type { Owner } from '../emit/owner';
import type { CodeSite, Solver } from '../facts/solver';
import { entryOf } from '../maps';
import type { Completion } from './completion';
import type { Compound } from './compounds';
import type { Parameters } from './parameters';
import type { Paths } from './paths';
import type { Candidate } from './selection';

export class Firing {
  /** The segments into joins whose events have come. */
  private readonly arrivals = new Map<TransitionNode, number>();
  private readonly bodies = new Map<Compound, Statement[]>();
  /** Guards that are one term, and so the same wherever they are read. */
  private readonly plainGuards = new Map<Compound, Condition>();
  private readonly solver: Solver;

  constructor(
    { builder, name, context }: Owner,
    compounds: Compound[],
    private readonly paths: Paths,
    private readonly completion: Completion,
    private readonly parameters: Parameters,
    private readonly sketch: boolean,
  ) {
    this.solver = context.facts.solver;
    for (const { arrival, name: segment } of compounds)
      if (arrival) this.arrivals.set(arrival, builder.flag(name, `${segment} has arrived`));
  }

  options(compounds: Compound[]): Candidate[] {
    const hasElse = ({ segments }: Compound): boolean =>
      segments.length === 1 && isElse(segments[0].element.guard);
    const guardOf = (compound: Compound): Condition => {
      if (!hasElse(compound)) return this.guardOf(compound);
      const siblings = compounds.filter(
        (other) => other.sources[0] === compound.sources[0] && !hasElse(other),
      );
      return negation(disjunction(siblings.map(guardOf)));
    };
    return compounds.map((compound) => ({
      compound,
      enabled: conjunction([
        certain(this.isPoised(compound)),
        guardOf(compound),
        this.paths.decisions.passable(compound.target),
      ]),
      fire: entryOf(this.bodies, compound, () => this.fire(compound)),
    }));
  }

  private guardOf(compound: Compound): Condition {
    const known = this.plainGuards.get(compound);
    if (known) return known;
    const guard = conjunction(this.mapGuards(compound, compileGuard));
    if (guard.prepare.length === 0 && this.solver.isSolved) this.plainGuards.set(compound, guard);
    return guard;
  }

  guardSite(compound: Compound): CodeSite {
    return () => this.mapGuards(compound, analyseGuard);
  }

  private mapGuards<T>(compound: Compound, map: (guard: Code, scope: Scope, use: GuardUse) => T): T[] {
    const { segments, between = [], triggers, sources } = compound;
    const guards = [...segments.filter((transition) => this.isTakenBy(compound, transition)), ...between]
      .map(({ element }) => element.guard)
      .filter((guard) => guard !== undefined);
    if (guards.length === 0) return [];
    const scope = this.parameters.scopeFor(triggers);
    const use = { kept: triggers.length === 0, at: `${sources[0].order}` };
    return guards.map((guard) => map(guard, scope, use));
  }

  onExit(state: StateNode): Statement[] {
    return state.outgoing.flatMap((transition) =>
      this.arrivals.has(transition) ? [assign(this.arrivals.get(transition)!, FALSE)] : [],
    );
  }

  /** A segment that has arrived at a join has had its guard read and its effect run. */
  private isTakenBy({ arrival }: Compound, transition: TransitionNode): boolean {
    return arrival !== undefined || !this.arrivals.has(transition);
  }

  private isPoised({ sources, segments, triggers, arrival }: Compound): Term {
    if (arrival) return and(isActive(sources[0]), not(read(this.arrivals.get(arrival)!)));
    const mustBeComplete = segments.length > 1 || (this.sketch && triggers.length === 0);
    return allOf(
      sources.map((source, index) => {
        const arrived = this.arrivals.get(segments[index]);
        return and(
          isActive(source),
          arrived !== undefined ? read(arrived) : mustBeComplete ? this.completion.isComplete(source) : TRUE,
        );
      }),
    );
  }

  private fire(compound: Compound): Statement[] {
    const { paths } = this;
    const { sources, target, arrival, segments, between = [] } = compound;
    const effects = segments.map((transition) =>
      this.isTakenBy(compound, transition) ? [paths.effect(transition)] : [],
    );
    if (arrival)
      return [
        ...effects[0],
        assign(this.arrivals.get(arrival)!, TRUE),
        ...this.completion.announce(sources[0]),
      ];
    if (!target) return effects[0];
    if (segments.length === 1)
      return paths.travel(sources, effects[0], [target], { local: segments[0].element.kind === 'local' });
    const branches = sources.map((source, index) => ({ source, effect: effects[index] }));
    return paths.join(
      branches,
      between.map((transition) => paths.effect(transition)),
      target,
    );
  }
}
