import type { Statement } from '../../system/system';
import { FALSE, TRUE, type Term } from '../../system/term';
import type { EventAction } from '../data/actions';
import type { Scope } from '../data/evaluation';
import type { Value } from '../data/value';
import type { LoweredObject } from '../lowered';
import type { Mailbox, Message } from './mailbox';

/** Stands for every event that only a wildcard matches. */
export const OTHER_EVENT = '(other)';

/** One way to answer an event. Its guard may read the event's data. */
export interface Reaction {
  /** Such as `idle → busy`, where it is a single transition. */
  name?: string;
  guard: Term;
  /** `unhandled` is for when, against what the guard promised, nothing fires. */
  body(unhandled: Statement[]): Statement[];
}

export type Outline = Pick<LoweredObject, 'behaviours' | 'places' | 'edges' | 'mayRest' | 'waits'>;

/**
 * What drives an object: a chart, an activity or an interaction. Its constructor only declares variables, since
 * other objects may not exist yet. The commands that dequeue and the environment's are built around it.
 */
export interface Conduct {
  /** True when it can take the next event. */
  ready(): Term;
  finished(): Term;
  /** Sets the variables' first values and enters the first states. */
  start(): Statement[];
  /** Adds the commands for its own moves. */
  build(): void;
  /** Whether it can ever react to the event, or defer it. */
  handles(event: string): boolean;
  /** The events that it waits for, which the environment offers unless the model sends them. */
  awaited(): string[];
  /** Whether the environment may send the event now, where that is not up to the settings: a host's `done` events. */
  hostEvent?(event: string): Term | undefined;
  /** Each becomes a command. Where no guard is true the event is dropped. */
  reactions(event: string): Reaction[];
  /** True when the event, with some data, would fire something. */
  wouldReact?(event: string): Term;
  /** True while the event must stay in the queue. */
  defers?(event: string): Term;
  /** True in the states that defer the event, even where a transition might take it. */
  mayDefer?(event: string): Term;
  /** Variables other than the event's data that `beforeEvent` sets. */
  eventVariables?(): number[];
  /** Runs for each event from outside or from the queue, before the reaction. */
  beforeEvent?(message: Message, from?: Mailbox): Statement[];
  /** Runs at the end of each of its steps. */
  afterStep?(): Statement[];
  /** What a name that stands for the current event, or for one of its parameters, holds. */
  eventValue?(name: string, scope: Scope): Value | undefined;
  /** SCXML's `raise`, `send` and `cancel`. */
  eventAction?(action: EventAction, scope: Scope): Statement[];
  inState(name: string): Term | undefined;
  stateNames(): string[];
  outline(): Outline;
}

/** An object that only holds attributes. */
export const PASSIVE: Conduct = {
  ready: () => TRUE,
  finished: () => FALSE,
  start: () => [],
  build: () => {},
  handles: () => false,
  awaited: () => [],
  reactions: () => [],
  inState: () => undefined,
  stateNames: () => [],
  outline: () => ({ behaviours: [], places: [], edges: [], mayRest: TRUE }),
};
