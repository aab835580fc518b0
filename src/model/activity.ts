import type { Action, Trigger } from './action';
import type { Box, Code, Element, ElementId, Note, Omission, Point } from './element';
import type { Attribute } from './structure';

export interface Activity extends Element {
  kind: 'activity';
  owner?: ElementId;
  nodes: ActivityNode[];
  /** An edge that ends on a pin is moved to the pin's action. */
  edges: ActivityEdge[];
  partitions: Partition[];
  interruptibleRegions?: InterruptibleRegion[];
  /** It is the inside of a structured node, which needs no initial node. */
  structured?: boolean;
  attributes: Attribute[];
  /** Tagged values, such as `spin.process`. */
  tags: Record<string, string>;
  /** As for a state machine. */
  freehand?: boolean;
  omissions?: Omission[];
  notes?: Note[];
}

export interface ActivityNode extends Element {
  kind:
    | 'initial'
    | 'action'
    | 'call'
    | 'sendSignal'
    | 'acceptEvent'
    | 'object'
    | 'decision'
    | 'merge'
    | 'fork'
    | 'join'
    | 'flowFinal'
    | 'activityFinal';
  body: Action[];
  /** For `call`: the activity called, where the Model has it. */
  callee?: ElementId;
  /** For `sendSignal`. */
  signal?: string;
  /** For `sendSignal`: the reference or port that it goes to. */
  addressee?: Code;
  /** An `object` that is a parameter of its activity, or a pin of its structured node. */
  parameter?: boolean;
  /** The value that an action puts on its object flows, or that a decision compares with its guards. */
  result?: Code;
  /** The action raises an exception. These are the names of its type and supertypes, or none if that is unknown. */
  raises?: string[];
  /** For `acceptEvent`. */
  triggers?: Trigger[];
  /** The notation treats several incoming edges as a merge, and several guarded outgoing ones as a decision (UML 1, sketches). */
  implicitMerge?: boolean;
  tags: Record<string, string>;
  bounds?: Box;
}

export interface ActivityEdge extends Element {
  source: ElementId;
  target: ElementId;
  kind: 'control' | 'object' | 'exception';
  guard?: Code;
  /** The least number of tokens that cross it together, where that is above 1. */
  weight?: number;
  /** Edges from one pin compete for its token, and edges into one pin are alternatives. */
  sourcePin?: string;
  targetPin?: string;
  /** It brings the value that its decision tests, and not the token that goes on. */
  decisionInput?: boolean;
  /** The interruptible region that is emptied when a token crosses it. */
  interrupts?: ElementId;
  /**
   * An exception edge to a handler, which takes these types of exception, or all if there are none.
   * When the handler ends, the flow goes on from the source.
   */
  catches?: string[];
  route?: Point[];
  labelAt?: Point;
}

export interface InterruptibleRegion extends Element {
  nodes: ElementId[];
}

export interface Partition extends Element {
  nodes: ElementId[];
  bounds?: Box;
}
