import type { ElementId } from '../model/element';
import { valueText } from '../properties/atom';
import type {
  Assumption,
  ChannelOutcome,
  MarkMeaning,
  Lowered,
  LoweredObject,
  LoweringOptions,
  Place,
  ValueType,
} from '../semantics/lowered';
import { evaluate, type PassedMark, type Step, type Valuation } from '../system/interpreter';
import { IDLE, type System } from '../system/system';
import { isLeftOut, LEFT_OUT } from './abridge';
import type { Replay } from './replay';
import { withTimes } from './times';
import type { ObjectSnapshot, Trace, TraceStep } from './trace';

type Happened = TraceStep['markMeanings'][number];

function happened({ markMeanings }: Lowered, { mark, values }: PassedMark): Happened {
  const markMeaning = markMeanings[mark];
  const typeOf = (index: number): ValueType | undefined => {
    if (markMeaning.kind === 'assumed') return { kind: 'boolean' };
    return 'argumentTypes' in markMeaning ? markMeaning.argumentTypes?.[index] : undefined;
  };
  return { ...markMeaning, mark, values: values.map((value, index) => valueText(value, typeOf(index))) };
}

/** The assumptions that these steps rest on, other than readings. */
export function assumptionsOn(lowered: Lowered, steps: Step[]): Assumption[] {
  const ids = new Set<string>();
  for (const { mark } of steps.flatMap(({ marks }) => marks)) {
    const markMeaning = lowered.markMeanings[mark];
    if (markMeaning.kind === 'assumed') ids.add(markMeaning.assumption);
  }
  return ids.size === 0 ? [] : lowered.assumptions.filter(({ id }) => ids.has(id));
}

function queuedEvents(system: System, queue: number, state: Valuation): string[] {
  const { length, slots } = system.queues[queue];
  return slots
    .slice(0, state[length])
    .map(([event]) => system.variables[event].labels?.[state[event]] ?? String(state[event]));
}

function areSame<T>(a: T[], b: T[], same: (a: T, b: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => same(item, b[index]));
}

/** An object that has not changed keeps its snapshot, so that a long trace of many objects stays small. */
function snapshot(
  system: System,
  object: LoweredObject,
  state: Valuation,
  before?: ObjectSnapshot,
): ObjectSnapshot {
  const active = object.places
    .filter((place) => evaluate(system, place.active, state))
    .map(({ element, name, atomic }) => ({ element, name, atomic }));
  const attributes = object.attributes.map(({ name, value: term, type }, index) => {
    const value = valueText(evaluate(system, term, state), type);
    return { name, value, changed: before !== undefined && before.attributes[index].value !== value };
  });
  const queue = object.queues.flatMap((index) => queuedEvents(system, index, state));
  const isUnchanged =
    before &&
    areSame(active, before.active, (a, b) => a.element === b.element) &&
    areSame(attributes, before.attributes, (a, b) => a.value === b.value && a.changed === b.changed) &&
    areSame(queue, before.queue, (a, b) => a === b);
  return isUnchanged ? before : { name: object.name, active, attributes, queue };
}

/** The other marks serve timers and fairness. */
function isTold(meaning: MarkMeaning): boolean {
  return meaning.kind === 'channel'
    ? meaning.outcome !== 'kept'
    : meaning.kind !== 'timerStarted' && meaning.kind !== 'fairness';
}

const CHANNEL_CLAUSES: Record<ChannelOutcome, (event: string) => string> = {
  kept: (event) => `keeps ${event}`,
  lost: (event) => `loses ${event}`,
  duplicated: (event) => `duplicates ${event}`,
  dropped: (event) => `is full and drops ${event}`,
  blocked: (event) => `is full, so ${event} must wait`,
  delivered: (event) => `delivers ${event}`,
  overtook: (event) => `delivers ${event} ahead of an earlier message`,
};

function channelClauses(markMeanings: Happened[]): string[] {
  return markMeanings.flatMap((meaning) =>
    meaning.kind === 'channel'
      ? `channel to ${meaning.object} ${CHANNEL_CLAUSES[meaning.outcome](meaning.event)}`
      : [],
  );
}

const MAX_NAMES = 3;
const PASSIVE: Happened['kind'][] = ['received', 'assumed', 'warning'];

function brief(names: string[]): string {
  const distinct = [...new Set(names.filter(Boolean))];
  const more = distinct.length - MAX_NAMES;
  return distinct.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function withArguments({ event, values }: { event: string; values: string[] }): string {
  return values.length > 0 ? `${event}(${values.join(', ')})` : event;
}

const atomicByPlaces = new WeakMap<Place[], Set<ElementId>>();

function atomicElements(places: Place[]): Set<ElementId> {
  const elements =
    atomicByPlaces.get(places) ?? new Set(places.flatMap(({ atomic, element }) => (atomic ? [element] : [])));
  atomicByPlaces.set(places, elements);
  return elements;
}

function actionsOf(lowered: Lowered, command: number, markMeanings: Happened[]): string[] {
  const { object, event, cause } = lowered.commands[command];
  const own = markMeanings.filter((markMeaning) => markMeaning.object === object);
  const { places = [], kind } = lowered.objects.find(({ name }) => name === object) ?? {};
  const entered = own.flatMap((markMeaning) => (markMeaning.kind === 'entered' ? [markMeaning] : []));
  const innermost = entered.filter(({ element }) => atomicElements(places).has(element));
  const timer = own.find((markMeaning) => markMeaning.kind === 'timedOut');
  const received = own.find((markMeaning) => markMeaning.kind === 'received');
  const [fired] = own.flatMap((markMeaning) => (markMeaning.kind === 'fired' ? [markMeaning] : []));
  const sent = brief(
    own.flatMap((markMeaning) => (markMeaning.kind === 'sent' ? [withArguments(markMeaning)] : [])),
  );
  const trigger = received ? withArguments(received) : cause === 'environment' && event;
  const target = brief((innermost.length > 0 ? innermost : entered).map(({ name }) => name));
  const isIgnored =
    trigger && kind === 'stateMachine' && own.every((markMeaning) => PASSIVE.includes(markMeaning.kind));
  return [
    timer ? `times out (${timer.label})` : trigger && `receives ${trigger}`,
    isIgnored && 'takes no transition',
    sent && `sends ${sent}`,
    target
      ? `enters ${target}`
      : fired && !trigger && !timer && !sent && `takes ${fired.name || 'a transition'}`,
  ].flatMap((action) => (action ? [action] : []));
}

/** What a step found its free guards to be, for a step that did nothing else. */
function guardFindings({ assumptions }: Lowered, markMeanings: Happened[]): string {
  const found = markMeanings.flatMap((markMeaning) => {
    const assumption =
      markMeaning.kind === 'assumed' && assumptions.find(({ id }) => id === markMeaning.assumption);
    const guard = assumption && assumption.replaceable?.kind === 'guard' && assumption.replaceable.text;
    return guard && markMeaning.values.length > 0 ? [`[${guard}] ${markMeaning.values[0]}`] : [];
  });
  return found.length > 0 ? `finds ${brief(found)}` : '';
}

/** `a, b and c`. */
export function listed(items: string[], conjunction = 'and'): string {
  return items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** All of a step but the state after it. */
export function describeStep(lowered: Lowered, step: Step, isStart: boolean): Omit<TraceStep, 'objects'> {
  const markMeanings = step.marks.map((mark) => happened(lowered, mark)).filter(isTold);
  const assumptions = assumptionsOn(lowered, [step]).map(({ text }) => text);
  const cut = markMeanings.find((markMeaning) => markMeaning.kind === 'cut');
  const bound = cut && lowered.bounds.find(({ key }) => key === cut.bound);
  const ending = bound ? `, which breaks the bound "${bound.description}"` : '';
  const { command } = step.move;
  if (isStart)
    return {
      summary: `${['Start', ...channelClauses(markMeanings)].join('; the ')}${ending}`,
      cause: 'start',
      markMeanings,
      assumptions,
    };
  if (command === IDLE) return { summary: 'Nothing happens', cause: 'idle', markMeanings, assumptions };
  const { object, cause, inChannel } = lowered.commands[command];
  const mover = markMeanings.find(({ lifeline }) => lifeline)?.lifeline ?? object;
  const actions = listed(actionsOf(lowered, command, markMeanings)) || guardFindings(lowered, markMeanings);
  const faults = channelClauses(markMeanings).join('; the ');
  const deed = inChannel
    ? `The ${faults}`
    : `${mover} ${actions || 'takes a step'}${faults && `; the ${faults}`}`;
  const summary = `${deed}${ending}`;
  return {
    summary,
    cause,
    object,
    command: lowered.system.commands[command].name,
    markMeanings,
    assumptions,
  };
}

export function narrate(lowered: Lowered, loweringOptions: LoweringOptions, { run, steps }: Replay): Trace {
  const { system, objects, cut } = lowered;
  let shown: Valuation | undefined;
  let snapshots: ObjectSnapshot[] = [];
  const told = steps.map((step, index): TraceStep => {
    if (isLeftOut(steps, index)) return LEFT_OUT;
    // The state after a cut means nothing, so the one before it stays on show.
    const state = shown && evaluate(system, cut, step.state) ? shown : step.state;
    shown = state;
    snapshots = objects.map((object, place) => snapshot(system, object, state, snapshots.at(place)));
    return { ...describeStep(lowered, step, index === 0), objects: snapshots };
  });
  return { steps: withTimes(lowered, told, { run, steps }), loopStart: run.loopStart, run, loweringOptions };
}
