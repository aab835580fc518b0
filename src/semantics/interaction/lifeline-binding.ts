// Which objects play an interaction's lifelines, and which of their steps are its events.
import type { Signal } from '../../model/structure';
import { ENVIRONMENT, type MarkMeaning, type Lowered, type LoweredObject } from '../lowered';
import { allEvents } from './requirements';
import type { MessageEnd, InteractionTree } from './tree';

export interface Observation {
  end: MessageEnd['end'];
  lifeline: string;
  name: string;
  /** For a send: the lifeline that it goes to, where an object plays that. */
  to?: string;
}

export interface LifelineBinding {
  /** The objects that the events come from. */
  objects: string[];
  /** The calls and sends that no object mentions, which are taken to happen in their turn. */
  unmentioned: string[];
  /** Undefined for an event that no run shows, which may then happen whenever its turn has come. */
  ofEvent(event: MessageEnd): Observation | undefined;
  ofMark(markMeaning: MarkMeaning): Observation | undefined;
}

/** The interaction's own valid traces. */
export function ownBinding(object: string): LifelineBinding {
  return {
    objects: [object],
    unmentioned: [],
    ofEvent: ({ end, lifeline, use }) => ({
      end,
      lifeline,
      name: use.name,
      to: end === 'send' ? use.to : undefined,
    }),
    ofMark(markMeaning) {
      const { lifeline } = markMeaning;
      if (lifeline === undefined || (markMeaning.kind !== 'sent' && markMeaning.kind !== 'received'))
        return undefined;
      if (markMeaning.kind === 'received') return { end: 'receive', lifeline, name: markMeaning.event };
      return {
        end: 'send',
        lifeline,
        name: markMeaning.event,
        to: markMeaning.to === ENVIRONMENT ? undefined : markMeaning.to,
      };
    },
  };
}

/** A lifeline is played by the object of its name, or else by the next object of its class. */
function players({ lifelines, root }: InteractionTree, machines: LoweredObject[]): Map<string, string> {
  const same = (one: string | undefined, other: string | undefined): boolean =>
    Boolean(one) && one?.toLowerCase() === other?.toLowerCase();
  const lifelineOf = new Map<string, string>();
  const fits = [
    (name: string, object: LoweredObject): boolean => same(name, object.name),
    (name: string, object: LoweredObject): boolean =>
      [name, lifelines.get(name)?.className].some((type) => same(type, object.className ?? object.name)),
  ];
  // Where a class has more lifelines than objects, those that receive its events go first.
  const awaited = new Set(machines.flatMap(({ edges }) => edges.flatMap(({ events }) => events)));
  const receivers = new Set(allEvents(root).flatMap(({ use }) => (awaited.has(use.name) ? [use.to] : [])));
  const open = new Set(
    [...lifelines.keys()].sort((a, b) => Number(receivers.has(b)) - Number(receivers.has(a))),
  );
  for (const fit of fits) {
    for (const name of open) {
      const object = machines.find((machine) => !lifelineOf.has(machine.name) && fit(name, machine));
      if (object && open.delete(name)) lifelineOf.set(object.name, name);
    }
  }
  return lifelineOf;
}

/** Undefined unless some state machine plays a lifeline and knows one of its messages. */
export function machineBinding(
  tree: InteractionTree,
  whole: Lowered,
  signals: Signal[],
): LifelineBinding | undefined {
  const machines = whole.objects.filter(({ kind }) => kind === 'stateMachine');
  const lifelineOf = players(tree, machines);
  const played = new Set(lifelineOf.values());
  // A lost message may have gone to anyone, so its sender's messages of that name are not told apart.
  const lost = allEvents(tree.root).filter(({ use }) => use.to === undefined);
  const send = (lifeline: string, name: string, to: string | undefined): Observation => {
    const isLost = lost.some((event) => event.lifeline === lifeline && event.use.name === name);
    return { end: 'send', lifeline, name, to: isLost || !played.has(to!) ? undefined : to };
  };
  const drawn = new Set(allEvents(tree.root).map(({ use }) => use.name));
  const generals = new Map(signals.map((signal) => [signal.name, signal.generals ?? []]));
  /** A signal counts as the nearest of its generals that the diagram draws. */
  const asDrawn = (event: string): string =>
    [event, ...(generals.get(event) ?? [])].find((name) => drawn.has(name)) ?? event;
  const ofMark = (markMeaning: MarkMeaning): Observation | undefined => {
    const lifeline = markMeaning.lifeline === undefined ? lifelineOf.get(markMeaning.object) : undefined;
    if (lifeline === undefined) return undefined;
    if (markMeaning.kind === 'received')
      return { end: 'receive', lifeline, name: asDrawn(markMeaning.event) };
    if (markMeaning.kind === 'called') return { end: 'send', lifeline, name: markMeaning.name };
    return markMeaning.kind === 'sent'
      ? send(lifeline, asDrawn(markMeaning.event), lifelineOf.get(markMeaning.to))
      : undefined;
  };
  const observations = whole.markMeanings.flatMap((markMeaning) => ofMark(markMeaning) ?? []);
  const known = new Set([
    ...observations.map(({ name }) => name),
    ...machines
      .filter(({ name }) => lifelineOf.has(name))
      .flatMap(({ edges }) => edges.flatMap(({ events }) => events)),
  ]);
  const unreadable = new Set(
    whole.assumptions.filter(({ replaceable }) => replaceable?.kind === 'effect').map(({ id }) => id),
  );
  // Host code may send what the model does not.
  const runHostCode = new Set(
    whole.markMeanings
      .filter(
        (markMeaning) =>
          markMeaning.kind === 'called' ||
          (markMeaning.kind === 'assumed' && unreadable.has(markMeaning.assumption)),
      )
      .map(({ object }) => lifelineOf.get(object)),
  );
  const ofEvent = ({ end, lifeline, use }: MessageEnd): Observation | undefined => {
    // The machines say nothing of a call or a reply that none of them mentions.
    if (!played.has(lifeline) || (use.message.sort !== 'asynchronous' && !known.has(use.name)))
      return undefined;
    if (end === 'receive') return { end, lifeline, name: use.name };
    const isSent = observations.some(
      (one) => one.end === 'send' && one.lifeline === lifeline && one.name === use.name,
    );
    return isSent || !runHostCode.has(lifeline) ? send(lifeline, use.name, use.to) : undefined;
  };
  const meets = allEvents(tree.root).some((event) => ofEvent(event) && known.has(event.use.name));
  const unmatched = allEvents(tree.root).filter(
    (event) => played.has(event.lifeline) && event.use.message.sort !== 'reply' && !ofEvent(event),
  );
  const unmentioned = [...new Set(unmatched.map(({ use }) => use.name))];
  return meets ? { objects: [...lifelineOf.keys()], unmentioned, ofEvent, ofMark } : undefined;
}
