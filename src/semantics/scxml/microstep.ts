// One microstep, after the algorithm in appendix D of the SCXML Recommendation.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, FALSE } from '../../system/term';
import type { Configuration } from '../chart/configuration';
import { ancestorsOf, canCoincide, contains, type TransitionNode, type StateNode } from '../chart/tree';
import { addTo } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';
import { reactionsOf, type Candidate, type Selected } from './selection';

interface Moving extends Selected {
  domain?: StateNode;
}

/** getTransitionDomain. A transition with no target has none. */
function domainOf({ transition, source }: Candidate): StateNode | undefined {
  if (transition.targets.length === 0) return undefined;
  const holdsTargets = (state: StateNode): boolean =>
    transition.targets.every((target) => target !== state && contains(state, target));
  if (transition.element.kind === 'local' && !source.element.parallel && holdsTargets(source)) return source;
  return ancestorsOf(source).find((ancestor) => !ancestor.element.parallel && holdsTargets(ancestor));
}

/** removeConflictingTransitions. With inner states first, of two whose exit sets meet the earlier always wins. */
function removeConflicts(selected: Moving[], flagOf: (transition: TransitionNode) => number): Statement[] {
  const byDomain = new Map<StateNode, Moving[]>();
  const below = new Map<StateNode, Moving[]>();
  return selected.flatMap((candidate) => {
    const { domain } = candidate;
    if (!domain) return [];
    const outer = ancestorsOf(domain);
    const rivals = [
      ...(below.get(domain) ?? []),
      ...outer.flatMap((state) => byDomain.get(state) ?? []),
    ].filter(({ source }) => source !== candidate.source && canCoincide(source, candidate.source));
    addTo(byDomain, domain, candidate);
    for (const state of [domain, ...outer]) addTo(below, state, candidate);
    return when(anyOf(rivals.map((rival) => rival.when)), [assign(flagOf(candidate.transition), FALSE)]);
  });
}

/** exitStates, executeTransitionContent and enterStates. The domains of transitions that fire together are disjoint. */
function fire(configuration: Configuration, selected: Moving[]): Statement[] {
  const moving = selected.filter(({ domain }) => domain).sort((a, b) => a.domain!.order - b.domain!.order);
  // Document order, as 3.13 requires. The appendix differs where a region takes a transition from around it.
  const acting = selected.toSorted((a, b) => a.transition.order - b.transition.order);
  const exit = ({ domain, source }: Moving): Statement[] => {
    const outermost = [source, ...ancestorsOf(source)].find((state) => state.region?.parent === domain);
    return outermost ? [configuration.exit(outermost)] : configuration.exitInside(domain!);
  };
  return [
    ...moving.toReversed().flatMap((transition) => when(transition.when, exit(transition))),
    ...acting.flatMap((transition) => when(transition.when, [transition.content])),
    ...moving.flatMap(({ when: chosen, domain, transition }) =>
      when(chosen, configuration.enterInside(domain!, transition.targets)),
    ),
  ];
}

export function microsteps(
  instance: ObjectInstance,
  configuration: Configuration,
  name: string,
  candidates: Candidate[],
  flagOf: (transition: TransitionNode) => number,
): Reaction[] {
  return reactionsOf(instance, name, candidates, {
    eachRegionAsks: true,
    flagOf,
    fire(selected) {
      const moving = selected.map((transition) => ({ ...transition, domain: domainOf(transition) }));
      return [...removeConflicts(moving, flagOf), ...fire(configuration, moving)];
    },
  });
}
