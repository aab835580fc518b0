import type { Diagnostic } from '../source/diagnostic';
import type { Span } from '../source/span';
import type { ElementId } from '../model/element';
import type { Behaviour } from '../model/model';
import type { System } from '../system/system';
import type { Term } from '../system/term';

/** Among the mentions when a property has a time bound. */
export const TIME_BOUND = '[0,]';

export interface LoweringOptions {
  /** Every name and number in the properties. Such variables are kept, with room for the numbers, and such events are offered. */
  mentions?: string[];
  /** Lower only these objects: one of `independentGroups`. */
  only?: string[];
  /** Capacities for the queues that grow as needed, by `Bound.key`. */
  capacities?: Record<string, number>;
  /** Every copy of a deferred event from outside is kept, as following one given run needs. A search does with fewer. */
  keepsEveryDeferred?: boolean;
  /** For following a log: the data that each event from outside may come with, as JSON. Arguments are a list. */
  loggedData?: [event: string, cases: string[]][];
  /** A fragment of an interaction whose lifelines each choose an operand without hearing from the others. */
  choosingAlone?: ElementId;
  /** The ids of the open questions that are to get their other reading. */
  otherReadings?: string[];
}

/** A System, and what its parts mean in the author's terms. */
export interface Lowered {
  /** It has sliced variables: engines get `withoutSliced(system)`, in which every index is the same. */
  system: System;
  objects: LoweredObject[];
  /** One for each mark. */
  markMeanings: MarkMeaning[];
  /** One for each command. */
  commands: CommandMeaning[];
  /** One for each timer. */
  timers: TimerMeaning[];
  /** True once a step has passed a bound. No command is enabled then, and the rest of that state means nothing. */
  cut: Term;
  bounds: Bound[];
  /** Each has a mark, which the steps that rest on it pass. */
  assumptions: Assumption[];
  openQuestions: OpenQuestion[];
  /** Every event that some object reacts to, and whether the environment offers it. */
  events: { name: string; offered: boolean; sentByModel: boolean }[];
  /** For a signal that specialises others, their names. */
  generals: Map<string, string[]>;
  /** The names of all built-in fairness assumptions, those switched off too. */
  fairnessNames: string[];
  /** Names of objects that can affect each other. */
  independentGroups: string[][];
  diagnostics: Diagnostic[];
}

export interface LoweredObject {
  /** Unique. */
  name: string;
  className?: string;
  kind: Behaviour['kind'] | 'passive';
  /** The diagrams that show it: its own first, then submachines and called activities. */
  behaviours: ElementId[];
  places: Place[];
  edges: Edge[];
  /** Records and arrays are listed by leaf: `order.total`, `slots[2]`. */
  attributes: { name: string; value: Term; type: ValueType }[];
  /** Indices of System queues. Field 0 of an entry has the event's name as its label. */
  queues: number[];
  finished: Term;
  /** It may rest here: it is finished, in a state marked as a valid end, or a child chart that is not running. */
  mayRest: Term;
  /** The joins and decisions of its activities, where one token may be stuck while others go on. */
  waits?: WaitingPoint[];
}

export interface WaitingPoint {
  element: ElementId;
  /** Such as `the join before Ship`. */
  name: string;
  /** Why a token cannot go on. */
  obstacle: string;
  waiting: Term;
  /** Passed when a token goes on. */
  marks: number[];
  position?: Span;
}

export type ValueType =
  | { kind: 'boolean' }
  /** `labels` names values that are no numbers, such as `undefined`. `unknown` is the value that stands for any. */
  | { kind: 'integer'; labels?: Record<number, string>; unknown?: number }
  | { kind: 'enumeration'; labels: Record<number, string>; unknown?: number };

/** Where an object can be: a state, an activity's node, or a message or operand of an interaction. */
export interface Place {
  element: ElementId;
  /** The author's name, or a description where there is none. */
  name: string;
  /** The id that a text gives it, where that is not its name. */
  alias?: string;
  /** An index among the object's places. */
  parent?: number;
  atomic: boolean;
  active: Term;
  /** Passed on entry. */
  marks: number[];
  /** It gets a `reachable` result. */
  checked: boolean;
  position?: Span;
}

/** A transition, or an activity's edge. */
export interface Edge {
  element: ElementId;
  /** Such as `idle → busy on start`. */
  description: string;
  /** What `fired(...)` may call it: its name and its events. */
  names: string[];
  /** Indices among the object's places, where the ends are places. */
  sources: number[];
  targets: number[];
  /** The events that it waits for. */
  events: string[];
  marks: number[];
  /** It gets a `fires` result. */
  checked: boolean;
  position?: Span;
}

export const ENVIRONMENT = 'environment';

/** What passing a mark means. `object`, `from` and `to` are object names, or ENVIRONMENT. */
export type MarkMeaning = {
  object: string;
  /** In an interaction: the lifeline that acts. Then `from` and `to` are lifelines too. */
  lifeline?: string;
} & (
  | { kind: 'entered' | 'exited' | 'fired'; element: ElementId; name: string }
  /** The mark's values are the arguments. */
  | { kind: 'sent'; event: string; to: string; argumentTypes?: ValueType[] }
  /** `from` is absent when the event comes from the queue: the oldest such `sent` to this object matches it. */
  | { kind: 'received'; event: string; from?: string; argumentTypes?: ValueType[] }
  | { kind: 'timerStarted'; label: string; timer: number }
  | { kind: 'timedOut'; label: string }
  /** What the channel to the object does with a message. */
  | { kind: 'channel'; event: string; outcome: ChannelOutcome }
  /** Only strong fairness reads it. */
  | { kind: 'fairness' }
  | { kind: 'called'; name: string }
  /** The step rests on this assumption. For a free guard, the mark's value is the value taken for its part `claim`. */
  | { kind: 'assumed'; assumption: string; claim?: string }
  | { kind: 'cut'; bound: string }
  /** Each of these gets a result: `assertion` fails when the mark can be passed, and the others are warnings. */
  | {
      kind: 'assertion' | 'warning';
      /** Such as `assert`, `conflict`, `dropped-event`, `unreceived-signal`, `race`. */
      code: string;
      /** The asserted text, or a sentence that states the finding. */
      subject: string;
      element?: ElementId;
      position?: Span;
    }
);

/** A message that is not `lost` is `kept`. One that is `dropped` or `blocked` found the channel full. */
export type ChannelOutcome =
  'kept' | 'lost' | 'duplicated' | 'dropped' | 'blocked' | 'delivered' | 'overtook';

export interface CommandMeaning {
  object: string;
  /**
   * `internal`: a completion, eventless or self-sent event, so a cycle of these is a livelock.
   * `message`: an event from another object. `free`: a sketch's unlabelled transition, or a token's move.
   */
  cause: 'internal' | 'message' | 'timer' | 'free' | 'environment';
  event?: string;
  /** An event that fires nothing, offered only because it is named. It does not lift a deadlock. */
  inert?: boolean;
  /** Its first choice is among the event's `loggedData`, from 1. With 0, the data is not known. */
  choosesData?: boolean;
  /** The index of the System's timer that it fires. */
  timer?: number;
  /** Its message comes from an object outside its own family of charts. */
  fromPeer?: boolean;
  /** It is a step of the channel that leads to the object. */
  inChannel?: boolean;
}

export interface TimerMeaning {
  object: string;
  /** Such as `after 5s`. */
  label: string;
  /** The event that it sends. */
  event?: string;
  /** It is that of a message in the channel to the object. */
  inChannel?: boolean;
  /** The state that it belongs to. */
  element?: ElementId;
}

export interface Bound {
  key: string;
  /** Such as `count stays within 0..15`. */
  description: string;
  object: string;
  /** Passed by the step that is cut. */
  mark: number;
  limit:
    | { kind: 'range'; variable: string; min: number; max: number; declared: boolean }
    /** A queue that `grows` holds the object's own events: lower again with more, up to MAX_OWN_QUEUE. A `fitted` one holds other objects' events, and nobody has set its capacity. */
    | { kind: 'queue'; capacity: number; grows: boolean; fitted?: boolean }
    | { kind: 'tokens'; capacity: number };
}

export const MAX_OWN_QUEUE = 256;

/** A place where the System is not exact. */
export interface Assumption {
  id: string;
  /** Those of one kind fold into one line: `guard`, `value`, `host-call`, `effect`, `ill-formed`, `omission` and so on. */
  kind: string;
  /** A sentence for the user. */
  text: string;
  /** `adds-runs`: the real step is among the System's. `hides-runs`: the real step may be another. */
  effect: 'adds-runs' | 'hides-runs';
  /** The key in the settings' `guards` or `effects` that would replace it. */
  replaceable?: { kind: 'guard' | 'effect'; text: string };
  /** It may go away with more than this capacity, under this key of `LoweringOptions.capacities`. */
  room?: { key: string; capacity: number };
  element?: ElementId;
  position?: Span;
}

/** What the file leaves open. A verdict is plain only if the other reading gives the same. */
export interface OpenQuestion {
  id: string;
  kind: string;
  /** A sentence that states the default reading. */
  text: string;
  /** The other reading only adds runs, so all such questions can get it at once. */
  addsRuns?: boolean;
  object?: string;
  event?: string;
  /** It is open only if some transition of the object that waits for the event never fires. */
  onlyIfUnfired?: boolean;
  /** The other reading changes only steps that, by default, lead to a state where this is true. */
  mattersWhere?: Term;
  element?: ElementId;
  position?: Span;
}
