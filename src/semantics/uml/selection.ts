// Transition selection (UML 2.5.1, 14.2.3.9): inner transitions win, and other conflicts are a free choice.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, isFalse, not, read, type Term } from '../../system/term';
import { concurrently } from '../chart/regions';
import {
  ancestorsOf,
  anyOrthogonal,
  canCoincide,
  commonRegion,
  contains,
  isActive,
  type ChartNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import type { Condition } from '../data/condition';
import { eitherOr } from '../emit/choice';
import { addTo } from '../maps';
import { readsEventData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';
import type { Compound } from './compounds';
import { withWayOut } from './decisions';
import { meetingAt } from './pseudostates';

export interface Candidate {
  compound: Compound;
  /** Its sources are active, and its guards let it through. */
  enabled: Condition;
  fire: Statement[];
}

export interface Occasion {
  /** Such as `on start`, for messages. */
  name: string;
  /** Unreadable guards always leave a way out. */
  branchPoint?: boolean;
  /** Several ways on are what the author means. */
  choiceIntended?: boolean;
  /** The states that defer the event, unless a transition from them or from inside them takes it. */
  deferring?: StateNode[];
  /** Entering a state may lead out of one around it. */
  entryMayLeave?: boolean;
}

/** The outermost state that it is sure to leave. */
function scopeOf(instance: ObjectInstance, { sources, target, segments }: Compound): StateNode {
  const [source] = sources;
  if (!target || (segments[0].element.kind === 'local' && ancestorsOf(target).includes(source)))
    return source;
  const path = new Set<ChartNode>([...sources, target]);
  for (const node of path) {
    if (meetingAt(instance, node)) {
      path.delete(node);
      continue;
    }
    const onward =
      node.kind === 'pseudo' && (node.outgoing.length === 1 || node.element.kind === 'fork')
        ? node.outgoing
        : [];
    for (const further of onward.flatMap(({ targets }) => targets)) path.add(further);
  }
  const region = commonRegion([...path]);
  return [source, ...ancestorsOf(source)].find((state) => state.region === region)!;
}

export function startsIn(state: StateNode, { sources }: Compound): boolean {
  return sources.some((source) => contains(state, source));
}

/** Arranges statements by the states that they leave: those of one region exclude each other, and regions are concurrent. */
function byRegion(instance: ObjectInstance, bodies: Map<StateNode, Statement[]>): Statement[] {
  const involved = new Set([...bodies.keys()].flatMap((state) => [state, ...ancestorsOf(state)]));
  const statesOf = new Map<RegionNode | undefined, StateNode[]>();
  for (const state of [...involved].sort((a, b) => a.order - b.order)) addTo(statesOf, state.region, state);
  const inRegion = (region: RegionNode | undefined): Statement[] => {
    const alternatives = statesOf.get(region)!.flatMap((state) => {
      const regions = state.regions.filter((inner) => statesOf.has(inner));
      const threads = regions.map((inner) => ({ region: inner.variable, body: inRegion(inner) }));
      return [...(bodies.get(state) ?? []), ...concurrently(instance, threads)];
    });
    return instance.builder.concurrency.oneOf('a transition', alternatives);
  };
  return inRegion(undefined);
}

/** For each of the states, the options that start in it or inside it. */
function startingWithin(states: StateNode[], options: Candidate[]): Map<StateNode, Candidate[]> {
  const within = new Map<StateNode, Candidate[]>(states.map((state) => [state, []]));
  for (const option of options) {
    const enclosing = new Set(option.compound.sources.flatMap((source) => [source, ...ancestorsOf(source)]));
    for (const state of enclosing) within.get(state)?.push(option);
  }
  return within;
}

function conflictMark(
  instance: ObjectInstance,
  occasion: Occasion,
  first: Compound,
  second: Compound,
): Statement[] {
  if (occasion.choiceIntended) return [];
  const { id, position } = first.segments[0].element;
  const subject = `In ${instance.name}, ${first.name} and ${second.name} are both enabled ${occasion.name}, and either may fire.`;
  return [
    instance.builder.mark({
      kind: 'warning',
      object: instance.name,
      code: 'conflict',
      subject,
      element: id,
      position,
    }),
  ];
}

export function reactionsOf(instance: ObjectInstance, occasion: Occasion, given: Candidate[]): Reaction[] {
  const options = given.filter(({ enabled }) => !isFalse(enabled.may));
  const sources = options.flatMap(({ compound }) => compound.sources);
  const within = startingWithin(sources, options);
  const inner = ({ compound }: Candidate): Candidate[] =>
    compound.sources.flatMap((source) =>
      within.get(source)!.filter((other) => !other.compound.sources.includes(source)),
    );
  const plain = options.every(
    ({ enabled }) => enabled.prepare.length === 0 && !readsEventData(instance, enabled.value),
  );
  if (options.length === 0) return [];
  if (!plain || (options.length > 1 && anyOrthogonal(sources)))
    return [together(instance, occasion, options, inner)];

  return options.map((option) => {
    const { compound, enabled, fire } = option;
    const rivals = within
      .get(compound.sources[0])!
      .filter((other) => other.compound.sources[0] === compound.sources[0]);
    const conflicts = rivals
      .slice(rivals.indexOf(option) + 1)
      .flatMap((rival) =>
        when(rival.enabled.value, conflictMark(instance, occasion, compound, rival.compound)),
      );
    const guard = and(enabled.value, ...inner(option).map((other) => not(other.enabled.value)));
    return { name: compound.name, guard, body: () => [...conflicts, ...fire] };
  });
}

/** One reaction that picks a maximal set of transitions with no conflict, and fires them. */
function together(
  instance: ObjectInstance,
  occasion: Occasion,
  options: Candidate[],
  inner: (option: Candidate) => Candidate[],
): Reaction {
  const { builder } = instance;
  const flags = new Map(
    options.map((option) => [
      option,
      builder.flag(instance.name, `takes ${option.compound.name}`, 'scratch'),
    ]),
  );
  const taken = (option: Candidate): Term => read(flags.get(option)!);
  const drop = (option: Candidate): Statement => assign(flags.get(option)!, FALSE);
  const conditions = options.map(({ enabled }) => enabled);
  const open = occasion.branchPoint ? withWayOut(instance, conditions) : conditions.map(({ value }) => value);
  const enable = options.map((option, index) => assign(flags.get(option)!, open[index]));
  const defer = (occasion.deferring ?? []).flatMap((state) => {
    const overriding = options.filter(({ compound }) => startsIn(state, compound));
    return when(and(isActive(state), not(anyOf(overriding.map(taken)))), options.map(drop));
  });
  const outermostFirst = options.toSorted(
    (a, b) => a.compound.sources[0].order - b.compound.sources[0].order,
  );
  const prioritise = outermostFirst.flatMap((option) =>
    when(anyOf(inner(option).map(taken)), [drop(option)]),
  );

  // Widest first: one that gives way then always does so to a transition that it conflicts with.
  const scopes = new Map(options.map((option) => [option, scopeOf(instance, option.compound)]));
  const widestFirst = options.toSorted((a, b) => scopes.get(a)!.order - scopes.get(b)!.order);
  const rank = new Map(widestFirst.map((option, index) => [option, index]));
  const within = startingWithin([...scopes.values()], options);
  const settle = widestFirst.flatMap((option) => {
    const { compound } = option;
    const rivals = within
      .get(scopes.get(option)!)!
      .filter(
        (other) =>
          rank.get(other)! > rank.get(option)! && canCoincide(other.compound.sources[0], compound.sources[0]),
      );
    if (rivals.length === 0) return [];
    const isCertain = ({ enabled }: Candidate): boolean => enabled.prepare.length === 0;
    const conflicts = rivals
      .filter((rival) => isCertain(option) && isCertain(rival))
      .flatMap((rival) => when(taken(rival), conflictMark(instance, occasion, compound, rival.compound)));
    return when(and(taken(option), anyOf(rivals.map(taken))), [
      ...conflicts,
      ...eitherOr(instance, compound.name, rivals.map(drop), [drop(option)]),
    ]);
  });

  // A transition in another region may, by way of a pseudostate, have left this one's source.
  const mayLeaveMore =
    options.length > 1 &&
    (occasion.entryMayLeave || options.some(({ compound }) => compound.target?.kind === 'pseudo'));
  const bodies = new Map<StateNode, Statement[]>();
  for (const option of widestFirst) {
    const stillThere = allOf(mayLeaveMore ? option.compound.sources.map(isActive) : []);
    for (const statement of when(and(taken(option), stillThere), option.fire))
      addTo(bodies, scopes.get(option)!, statement);
  }
  const fire = byRegion(instance, bodies);
  const body = [
    ...conditions.flatMap(({ prepare }) => prepare),
    ...enable,
    ...defer,
    ...prioritise,
    ...settle,
    ...fire,
  ];
  const call = builder.call(`react ${flags.get(options[0])}`, `react ${occasion.name}`, () => body);
  return {
    name: options.length === 1 ? options[0].compound.name : undefined,
    guard: anyOf(conditions.map(({ may }) => may)),
    body: (unhandled) => [call, ...when(not(anyOf(options.map(taken))), unhandled)],
  };
}
