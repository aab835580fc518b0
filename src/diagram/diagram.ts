import type { Box, ElementId, Point } from '../model/element';
import type { Behaviour } from '../model/model';

/** A finished picture as plain data. Coordinates are absolute, within `width` and `height`. */
export interface Diagram {
  behaviour: ElementId;
  kind: Behaviour['kind'];
  name: string;
  width: number;
  height: number;
  /** In painting order: a parent comes before what it holds. */
  shapes: Shape[];
  links: Link[];
  /** `author` when any position comes from the file. */
  arrangement: Arrangement;
  /** Whether the file has positions, used or not. */
  hasGeometry: boolean;
  /** For each element inside a folded state: its name, and the drawn state that stands for it. */
  hidden: { id: ElementId; name: string; within: ElementId }[];
  /** Which way each automatically arranged region flows. */
  directions?: Record<ElementId, Direction>;
  /** It was made by patching an earlier picture, so a fresh one may be tidier. */
  patched?: boolean;
}

export type Direction = 'RIGHT' | 'DOWN';

export type Arrangement = 'author' | 'automatic';

export interface LayoutOptions {
  /** Composite states whose inside is left out. */
  folded?: ElementId[];
  /** `author`, the default, keeps the file's positions where they can be used. */
  arrangement?: Arrangement;
  /** The picture from before an edit, of which as much as possible stays where it is. */
  earlier?: Diagram;
  /** A region that has its plan here is drawn without ELK. */
  plans?: Plans;
}

/** Where ELK put one region's vertices and edges, in their order. */
export interface Plan {
  size: [width: number, height: number];
  boxes: [x: number, y: number, width: number, height: number][];
  /** The place of the label, and then the corners. */
  lines: [x: number, y: number][][];
}

/** By the form of the region. */
export type Plans = Record<string, Plan>;

export type ShapeKind =
  | 'state'
  | 'region'
  | 'final'
  | 'initial'
  | 'choice'
  | 'junction'
  | 'bar'
  | 'shallowHistory'
  | 'deepHistory'
  | 'entryPoint'
  | 'exitPoint'
  | 'terminate'
  | 'note'
  | 'action'
  | 'sendSignal'
  | 'acceptEvent'
  | 'timeEvent'
  | 'object'
  | 'flowFinal'
  | 'partition'
  | 'lifeline'
  | 'actor'
  | 'execution'
  | 'fragment'
  | 'operand'
  | 'reference'
  | 'stateMark';

export interface Shape {
  id: ElementId;
  kind: ShapeKind;
  /** The author's name, in full; empty when there is none. */
  name: string;
  /** The author gave it as a state or an action, so it can be searched for and be active. */
  place: boolean;
  parent?: ElementId;
  box: Box;
  /** The height of the name compartment, a lifeline's head or a fragment's tab. */
  header?: number;
  /** The width of a fragment's tab. */
  tab?: number;
  texts: TextBlock[];
  /** Lines between compartments (solid) and between regions (dashed). */
  dividers: { from: Point; to: Point; dashed: boolean }[];
  /** It holds other shapes. */
  container?: boolean;
  /** Set on every second level of nested states, which are shaded in turn. */
  inset?: boolean;
  /** Present on a state that can be folded. */
  fold?: 'folded' | 'unfolded';
  /** The behaviour that a submachine state, a call or a reference stands for. */
  opens?: ElementId;
  icon?: 'submachine' | 'call';
  /** A region with an outline of its own, where it does not fill a part of its state. */
  outlined?: boolean;
}

export interface Link {
  /** The model's element. A transition with several targets has a link for each. */
  id: ElementId;
  source?: ElementId;
  target?: ElementId;
  /** Such as `idle → busy: start`. */
  description: string;
  points: Point[];
  label?: TextBlock;
  dashed?: boolean;
  head: 'open' | 'filled' | 'none';
  /** A dot marks the loose end of a found or lost message. */
  dot?: 'start' | 'end';
}

export type TextStyle = 'name' | 'body' | 'detail' | 'label';

export interface TextBlock {
  lines: string[];
  style: TextStyle;
  align: 'start' | 'middle' | 'end';
  /** How far the lines after the first are indented. */
  hanging?: number;
  box: Box;
  /** The whole text, where `lines` shortens it. */
  full?: string;
  /** The internal transition that this text shows. */
  element?: ElementId;
}

/** A kind of shape in words, such as `deep history`. */
export function kindName(kind: ShapeKind): string {
  return kind === 'bar' ? 'fork or join' : kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}
