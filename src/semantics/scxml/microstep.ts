// One microstep, after the algorithm in appendix D of the SCXML Recommendation.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
import { describeLink, type Configuration } from '../chart/configuration';
import {
  ancestorsOf,
  anyOrthogonal,
  canCoincide,
  contains,
  isActive,
  type Link,
  type StateNode,
} from '../chart/tree';
import { certain, conjunction, isFree, type Condition } from '../data/condition';
import { addTo } from '../maps';
import { readsEventData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';

/** A transition that the event matches. */
export interface Candidate {
  link: Link;
  source: StateNode;
  guard: Condition;
  /** Marks it as fired and runs its content. */
  content: Statement;
}

interface Selected extends Candidate {
  when: Term;
  domain?: StateNode;
}

/** getTransitionDomain. A transition with no target has none. */
function domainOf({ link, source }: Candidate): StateNode | undefined {
  if (link.targets.length === 0) return undefined;
  const holdsTargets = (state: StateNode): boolean =>
    link.targets.every((target) => target !== state && contains(state, target));
  if (link.element.kind === 'local' && !source.element.parallel && holdsTargets(source)) return source;
  return ancestorsOf(source).find((ancestor) => !ancestor.element.parallel && holdsTargets(ancestor));
}

/**
 * selectTransitions: each active atomic state takes the first enabled transition on its way outwards. `keep`
 * stores each condition. The result has inner states first, and otherwise document order.
 */
function selectTransitions(
  candidates: Candidate[],
  keep: (candidate: Candidate, condition: Condition) => Term,
): Selected[] {
  const own = new Map<StateNode, Candidate[]>();
  for (const candidate of candidates) addTo(own, candidate.source, candidate);
  const involved = new Set([...own.keys()].flatMap((state) => [state, ...ancestorsOf(state)]));
  const selected: Selected[] = [];
  // True when every active atomic state in this one has found its transition.
  const served = (state: StateNode): Term => {
    const regions = state.regions.map(({ states }) =>
      anyOf(states.filter((child) => involved.has(child)).map(served)),
    );
    let done = regions.length > 0 ? allOf(regions) : FALSE;
    for (const candidate of own.get(state) ?? []) {
      const when = keep(candidate, conjunction([certain(and(isActive(state), not(done))), candidate.guard]));
      selected.push({ ...candidate, when, domain: domainOf(candidate) });
      done = or(done, when);
    }
    return done;
  };
  if (candidates.length > 0) served(ancestorsOf(candidates[0].source).at(-1)!);
  return selected;
}

/** removeConflictingTransitions. With inner states first, of two whose exit sets meet the earlier always wins. */
function removeConflicts(selected: Selected[], flags: Map<Link, number>): Statement[] {
  const byDomain = new Map<StateNode, Selected[]>();
  const below = new Map<StateNode, Selected[]>();
  return selected.flatMap((transition) => {
    const { domain } = transition;
    if (!domain) return [];
    const outer = ancestorsOf(domain);
    const rivals = [
      ...(below.get(domain) ?? []),
      ...outer.flatMap((state) => byDomain.get(state) ?? []),
    ].filter(({ source }) => source !== transition.source && canCoincide(source, transition.source));
    addTo(byDomain, domain, transition);
    for (const state of [domain, ...outer]) addTo(below, state, transition);
    return when(anyOf(rivals.map((rival) => rival.when)), [assign(flags.get(transition.link)!, FALSE)]);
  });
}

/** exitStates, executeTransitionContent and enterStates. The domains of transitions that fire together are disjoint. */
function fire(configuration: Configuration, selected: Selected[]): Statement[] {
  const moving = selected.filter(({ domain }) => domain).sort((a, b) => a.domain!.order - b.domain!.order);
  const exit = ({ domain, source }: Selected): Statement[] => {
    const outermost = [source, ...ancestorsOf(source)].find((state) => state.region?.parent === domain);
    return outermost ? [configuration.exit(outermost)] : configuration.exitInside(domain!);
  };
  return [
    ...moving.toReversed().flatMap((transition) => when(transition.when, exit(transition))),
    ...selected.flatMap((transition) => when(transition.when, [transition.content])),
    ...moving.flatMap(({ when: chosen, domain, link }) =>
      when(chosen, configuration.enterInside(domain!, link.targets)),
    ),
  ];
}

/** Where no two sources are orthogonal at most one transition fires: the innermost, and then the first. */
function loneTransitions(configuration: Configuration, candidates: Candidate[]): Reaction[] {
  const inside = new Map<StateNode, Candidate[]>(candidates.map(({ source }) => [source, []]));
  for (const candidate of candidates) {
    for (const state of [candidate.source, ...ancestorsOf(candidate.source)])
      inside.get(state)?.push(candidate);
  }
  return candidates.map((candidate) => {
    const { source, guard, link } = candidate;
    const stronger = inside
      .get(source)!
      .filter((other) => other.source !== source || other.link.order < link.order);
    const yields = stronger.map((other) =>
      and(other.source === source ? TRUE : isActive(other.source), other.guard.value),
    );
    return {
      name: describeLink(link),
      guard: and(isActive(source), guard.value, ...yields.map(not)),
      body: () => fire(configuration, [{ ...candidate, when: TRUE, domain: domainOf(candidate) }]),
    };
  });
}

/** One reaction for each transition where at most one can fire and the guards are plain, and else one for them all. */
export function microsteps(
  instance: ObjectInstance,
  configuration: Configuration,
  name: string,
  candidates: Candidate[],
  flagOf: (link: Link) => number,
): Reaction[] {
  const plain = candidates.every(
    ({ guard }) => guard.prepare.length === 0 && !isFree(guard) && !readsEventData(instance, guard.value),
  );
  if (plain && !anyOrthogonal(candidates.map(({ source }) => source)))
    return loneTransitions(configuration, candidates);

  const { builder } = instance;
  const flags = new Map<Link, number>();
  const selection: Statement[] = [];
  const selected = selectTransitions(candidates, ({ link }, condition) => {
    const flag = flagOf(link);
    flags.set(link, flag);
    selection.push(...condition.prepare, assign(flag, condition.value));
    return read(flag);
  });
  const body = [...selection, ...removeConflicts(selected, flags), ...fire(configuration, selected)];
  const call = builder.call(`microstep ${instance.name} ${name}`, `react to ${name}`, () => body);
  const guard = anyOf(candidates.map(({ source, guard }) => and(isActive(source), guard.may)));
  return isFalse(guard)
    ? []
    : [
        {
          guard,
          body: (unhandled) => [call, ...when(not(anyOf(selected.map(({ when }) => when))), unhandled)],
        },
      ];
}
