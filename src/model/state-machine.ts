import type { Action, NamedValue, Trigger } from './action';
import type { Box, Code, Element, ElementId, Note, Omission, Point } from './element';
import type { Attribute } from './structure';
import type { XStateDetails } from './xstate';

export interface StateMachine extends Element {
  kind: 'stateMachine';
  /** `sketch` is UML in which an unlabelled transition is a free move (Umbrello). */
  semantics: 'uml' | 'sketch' | 'scxml' | 'xstate';
  xstate?: XStateDetails;
  /** In UML-RT a composite state has a deep history, and a transition may wait for an event at its entry or exit point. */
  profile?: 'uml-rt';
  owner?: ElementId;
  /** The machines that it redefines. What it inherits from them is among its own regions and transitions. */
  extends?: ElementId[];
  regions: Region[];
  /** All transitions at every depth, in document order. */
  transitions: Transition[];
  connectionPoints: Pseudostate[];
  /** The machine's own variables: SCXML's `<data>` at any depth, in document order. */
  attributes: Attribute[];
  /** Runs once before the first state is entered: SCXML's top-level `<script>`. */
  setup?: Action[];
  /** SCXML's `datamodel`, as written. */
  dataModel?: string;
  /** With SCXML's `binding="late"`: for each attribute's id, the state whose first entry gives it its value. */
  lateBinding?: Record<ElementId, ElementId>;
  /**
   * Typed or drawn with no model behind it, as in Mermaid. It exchanges events only by a `send` that names the
   * receiver, and a variable that it does not declare belongs to the host.
   */
  freehand?: boolean;
  omissions?: Omission[];
  notes?: Note[];
}

export interface Region extends Element {
  /** In document order. */
  vertices: Vertex[];
  bounds?: Box;
}

export type Vertex = State | Pseudostate;

/**
 * An SCXML compound state has one region, which always holds an initial pseudostate. A `<parallel>` is
 * `parallel`, with one region for each child state and no initial pseudostates; its `<history>` children
 * are among its connection points.
 */
export interface State extends Element {
  kind: 'state' | 'final';
  regions: Region[];
  parallel?: boolean;
  entry: Action[];
  exit: Action[];
  doActivity: Action[];
  deferred: Trigger[];
  /** Entry and exit points. On a submachine state, `refersTo` gives the submachine's own point. */
  connectionPoints: Pseudostate[];
  submachine?: ElementId;
  invokes?: Invoke[];
  doneData?: NamedValue[];
  /** The inside is in a file that is not at hand, such as a `src` or a missing submachine. */
  insideMissing?: boolean;
  /** The inside was drawn as a diagram of its own, so its geometry has another origin. */
  drawnApart?: boolean;
  /** Nobody drew this state: it holds the branches of a fork that was drawn among plain states. */
  implicit?: boolean;
  /** The id that a text gives it, where the diagram shows another name. Properties may use either. */
  alias?: string;
  /** Lines inside the state that mean nothing to a check. */
  description?: string[];
  /** A run may rest here for ever. */
  validEnd?: boolean;
  bounds?: Box;
}

export interface Pseudostate extends Element {
  kind:
    | 'initial'
    | 'choice'
    | 'junction'
    | 'fork'
    | 'join'
    | 'shallowHistory'
    | 'deepHistory'
    | 'entryPoint'
    | 'exitPoint'
    | 'terminate';
  refersTo?: ElementId;
  /** Nobody drew this initial pseudostate: it leads to where a sketch without one is taken to start. */
  implicit?: boolean;
  bounds?: Box;
}

export interface Transition extends Element {
  source: ElementId;
  /** Empty for an internal (targetless) transition. Only SCXML has several. */
  targets: ElementId[];
  /** SCXML's `type="internal"` with a target is `local`. */
  kind: 'external' | 'local' | 'internal';
  triggers: Trigger[];
  guard?: Code;
  effect: Action[];
  /** `reenters` is absent where the version's default applies. `relative`: a target begins with a dot. */
  xstate?: { reenters?: boolean; relative: boolean };
  /** The whole line, with both ends. */
  route?: Point[];
  labelAt?: Point;
}

/** SCXML's `<invoke>`. Its name is the `id` attribute. */
export interface Invoke extends Element {
  /** The child chart, among the Model's behaviours. Absent when a host supplies the service. */
  machine?: ElementId;
  /** The `type` and `src`, for messages. */
  description: string;
  idLocation?: string;
  /** It may fail or send events, but has no result. */
  neverFinishes?: boolean;
  autoforward: boolean;
  parameters: NamedValue[];
  finalize: Action[];
}

export function isState(vertex: Vertex): vertex is State {
  return vertex.kind === 'state' || vertex.kind === 'final';
}

/** Every vertex at any depth in document order, parents first. Submachines are not followed. */
export function verticesOf(owner: StateMachine | State): Vertex[] {
  const found: Vertex[] = [];
  const addInside = ({ connectionPoints, regions }: StateMachine | State): void => {
    for (const vertex of [...connectionPoints, ...regions.flatMap((region) => region.vertices)]) {
      found.push(vertex);
      if (isState(vertex)) addInside(vertex);
    }
  };
  addInside(owner);
  return found;
}
