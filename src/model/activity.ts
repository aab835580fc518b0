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
  route?: Point[];
  labelAt?: Point;
}

export interface Partition extends Element {
  nodes: ElementId[];
  bounds?: Box;
}
