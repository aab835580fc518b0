import {
  ancestorsOf,
  contains,
  isHistory,
  parentOf,
  regionTowards,
  type Chart,
  type ChartNode,
  type PseudoNode,
  type RegionNode,
} from '../chart/tree';

/** The pseudostates that entering a region by default may come to first. */
function startsOf(region: RegionNode, from?: PseudoNode): PseudoNode[] {
  const initials = region.pseudostates.filter(
    ({ element, outgoing }) =>
      element.kind === 'initial' && outgoing.some(({ targets }) => targets.length > 0 && targets[0] !== from),
  );
  const histories = from
    ? []
    : region.pseudostates.filter((node) => isHistory(node) && node.incoming.length === 0);
  const inner = initials.length > 0 ? [] : region.states.flatMap(({ regions }) => regions);
  const { parent } = region;
  const points = initials.length > 0 || parent.region ? [] : parent.points.filter(isEntryPoint);
  return [...histories, ...initials, ...points, ...inner.flatMap((one) => startsOf(one))];
}

function isEntryPoint({ element }: PseudoNode): boolean {
  return element.kind === 'entryPoint';
}

function regionsBelow(region: RegionNode): RegionNode[] {
  return region.states.flatMap(({ regions }) => regions.flatMap((inner) => [inner, ...regionsBelow(inner)]));
}

/** The regions that a segment enters by default: those of its target, and those beside the way there. */
function enteredByDefault(source: PseudoNode, target: ChartNode): RegionNode[] {
  const crossed = ancestorsOf(target).filter(
    (state) => !contains(state, source) || regionTowards(state, source) !== regionTowards(state, target),
  );
  const beside = crossed.flatMap((state) => {
    const towards = regionTowards(state, target);
    return towards ? state.regions.filter((region) => region !== towards) : [];
  });
  const passed =
    target.element.kind === 'exitPoint' && !contains(parentOf(target)!, source)
      ? parentOf(target)
      : undefined;
  return [...beside, ...((target.kind === 'state' ? target : passed)?.regions ?? [])];
}

/** The pseudostates that a step may come to next, with no other in between. */
function successorsOf(node: PseudoNode): PseudoNode[] {
  const targets = node.outgoing.flatMap((transition) => transition.targets);
  const own = node.region ? [node.region] : node.owner!.regions;
  const entered = [
    ...targets.flatMap((target) => enteredByDefault(node, target)),
    ...(isHistory(node) ? own.flatMap(regionsBelow) : []),
    ...(isEntryPoint(node) && node.owner && !targets.some(({ region }) => region) ? own : []),
  ];
  return [
    ...targets.filter((target) => target.kind === 'pseudo'),
    ...(isHistory(node) && targets.length === 0 ? own.flatMap((region) => startsOf(region, node)) : []),
    ...entered.flatMap((region) => startsOf(region)),
  ];
}

/** Pseudostates that between them cut every loop that has no state in it: the targets of a search's back edges. */
export function loopHeadsOf(chart: Chart): PseudoNode[] {
  const [heads, onPath, seen] = [new Set<PseudoNode>(), new Set<PseudoNode>(), new Set<PseudoNode>()];
  const visit = (node: PseudoNode): void => {
    if (onPath.has(node)) heads.add(node);
    if (seen.has(node)) return;
    seen.add(node);
    onPath.add(node);
    successorsOf(node).forEach(visit);
    onPath.delete(node);
  };
  const fromStates = chart.transitions.flatMap(({ source, targets }) =>
    source.kind === 'state' ? targets : [],
  );
  const roots = [
    ...chart.root.regions.flatMap((region) => startsOf(region)),
    ...fromStates,
    ...chart.pseudostates,
  ];
  for (const node of roots) if (node.kind === 'pseudo') visit(node);
  return chart.pseudostates.filter((node) => heads.has(node));
}
