import type { Span } from '../source/span';

/** Unique in a Model, and the same each time that the same files are read. */
export type ElementId = string;

export interface Element {
  id: ElementId;
  /** As the author wrote it; empty when there is none. */
  name: string;
  position?: Span;
}

/** Guard, effect or value text, unparsed. */
export interface Code {
  text: string;
  language?: string;
  /** Where a reader has written the text: what to call a condition in it, since the author has never seen it. */
  shownAs?: string;
  /** Where the text only names an XState guard: ECMAScript for its value, and for when it throws. */
  meaning?: { text: string; throwsIf?: string };
  position?: Span;
}

/** Part of a file that may bear on a behaviour and is left out of it. Every verdict on that behaviour rests on it. */
export interface Omission {
  /** The assumption, as a sentence for the user. */
  text: string;
  position?: Span;
  /** The state, transition, node or edge that it belongs to. Runs that never come there do not rest on it. */
  element?: ElementId;
  /** It could only rule runs out, as a constraint does. */
  onlyRestricts?: boolean;
}

/** Geometry is in absolute diagram pixels, never relative to a parent. */
export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A comment or free text on a diagram. */
export interface Note {
  text: string;
  bounds?: Box;
}
