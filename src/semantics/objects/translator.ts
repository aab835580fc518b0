import type { Statement } from '../../system/system';
import { FALSE, TRUE, type Term } from '../../system/term';
import type { BehaviourAccess } from '../data/scope';
import type { SymbolicValue } from '../data/value';
import type { Message } from '../facts/message';
import type { CodeSite } from '../facts/solver';
import type { LoweredObject } from '../lowered';
import type { Mailbox } from './mailbox';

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

/** Statements for the start of a step that may wait, for each time that it does, and for its end. */
export interface HeldView {
  hold: Statement[];
  update: Statement[];
  release: Statement[];
}

export type Outline = Pick<LoweredObject, 'behaviours' | 'places' | 'edges' | 'mayRest' | 'waits'>;

/**
 * Translates what drives an object: a chart, an activity or an interaction. Its constructor only declares variables, since
 * other objects may not exist yet. The commands that dequeue and the environment's are built around it.
 */
export interface BehaviourTranslator extends BehaviourAccess {
  /**
   * Evaluates, for the analysis, every piece of code that `start`, `build` and `reactions` compile. A site may run
   * many times, so it must not go through `builder.call`, which makes a body only once.
   */
  codeSites(): CodeSite[];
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
  /** The ports that its triggers tell apart for the event. */
  portsOf?(event: string): string[];
  /** The data that the event can have when it comes from outside, where the model lists the cases. */
  outsideData?(event: string): SymbolicValue[] | undefined;
  /** Each becomes a command. Where no guard is true the event is dropped. With no `port` it may come through any. */
  reactions(event: string, port?: string): Reaction[];
  /** True when the event, with some data, would fire something. */
  wouldReact?(event: string): Term;
  /** True while the event must stay in the queue, whatever its data. */
  defers?(event: string, port?: string): Term;
  /** The same for the data of one occurrence, which the term reads from the event's variables. */
  defersOccurrence?(event: string, port?: string): Term;
  /** True in the states that defer the event, even where a transition might take it. */
  mayDefer?(event: string): Term;
  /** The same for those in which a guard decides that. */
  defersUnlessGuarded?(event: string): Term;
  /** Variables other than the event's data that `beforeEvent` sets. */
  eventVariables?(): number[];
  /** Runs for each event from outside or from the queue, before the reaction. */
  beforeEvent?(message: Message, from?: Mailbox): Statement[];
  /** Runs at the end of each of its steps. */
  afterStep?(): Statement[];
  /** What properties see of its states while a step waits for a call. */
  viewDuring?(waiting: Term): HeldView;
  /** How many parameters its triggers name for the event. */
  arityOf?(event: string): number;
  outline(): Outline;
}

/** An object that only holds attributes. */
export const PASSIVE: BehaviourTranslator = {
  codeSites: () => [],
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
