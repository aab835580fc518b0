import type { Code, Element, ElementId, Note, Omission } from './element';

export interface Interaction extends Element {
  kind: 'interaction';
  owner?: ElementId;
  /** From left to right. */
  lifelines: Lifeline[];
  messages: Message[];
  /** From top to bottom. */
  fragments: Fragment[];
  omissions?: Omission[];
  notes?: Note[];
}

export interface Lifeline extends Element {
  className?: string;
  actor?: boolean;
}

export interface Message extends Element {
  sort: 'asynchronous' | 'synchronous' | 'reply' | 'create' | 'delete';
  /** Absent for a found message. */
  from?: ElementId;
  /** Absent for a lost message. */
  to?: ElementId;
  arguments: string[];
}

export type Fragment = Occurrence | CombinedFragment | InteractionUse;

/** One end of a message. The two ends stand apart because messages may cross. */
export interface Occurrence {
  kind: 'send' | 'receive';
  message: ElementId;
}

export type InteractionOperator =
  | 'alt'
  | 'opt'
  | 'loop'
  | 'break'
  | 'seq'
  | 'strict'
  | 'par'
  | 'critical'
  | 'neg'
  | 'assert'
  | 'consider'
  | 'ignore';

export interface CombinedFragment extends Element {
  kind: 'combined';
  operator: InteractionOperator;
  operands: Operand[];
  /** Lifelines that the frame spans, where the file says so. */
  covered: ElementId[];
  /** For `loop`. With no `max` there is no upper bound. */
  iterations?: { min: number; max?: number };
  /** For `consider` and `ignore`. */
  messageNames?: string[];
}

export interface Operand extends Element {
  guard?: Code;
  fragments: Fragment[];
}

export interface InteractionUse extends Element {
  kind: 'ref';
  interaction?: ElementId;
  covered: ElementId[];
}
