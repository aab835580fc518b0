import type { Action } from './action';
import type { Code, Element, ElementId, Omission } from './element';

export interface Attribute extends Element {
  /** A name: a primitive (`int`, `Boolean`, `byte`), a range (`0..3`), or an enumeration or class of the Model. */
  type?: string;
  /** The initial value, or the defining expression of a derived attribute. */
  value?: Code;
  derived?: boolean;
  /** All objects of its class share one value. */
  static?: boolean;
  /** The upper multiplicity, where it is not 1: an array's length, or a reference to many. */
  count?: number | 'many';
  port?: boolean;
  /** A parameter through which an operation writes its caller's variable. */
  out?: boolean;
  /** A composite part: its owner brings the object with it. */
  part?: boolean;
}

export interface Operation extends Element {
  parameters: Attribute[];
  /** The type of its result. */
  returns?: string;
  /** In lower case. `signal`: the class receives it (as with a Reception); `send`: the class sends it. */
  stereotypes: string[];
  body: Action[];
}

/** One end of a connector: a part of the owning class, a port on a part, or the owner's own port. */
export interface ConnectorEnd {
  part?: string;
  port?: string;
}

export interface Class extends Element {
  superclasses: ElementId[];
  /** Navigable association ends are attributes too. */
  attributes: Attribute[];
  operations: Operation[];
  connectors: [ConnectorEnd, ConnectorEnd][];
  abstract?: boolean;
  /** The classifier behaviour, where the file names one. */
  behaviour?: ElementId;
  omissions?: Omission[];
}

export interface Enumeration extends Element {
  literals: string[];
  /** For each literal, the number that the model gives it, if any has one. */
  values?: (string | undefined)[];
}

export interface Signal extends Element {
  /** The inherited ones first. */
  parameters: Attribute[];
  /** The names of all the signals that it specialises, directly or not. */
  generals?: string[];
  abstract?: boolean;
}

/** An instance specification. Links between instances appear as slots at both ends. */
export interface Instance extends Element {
  class: ElementId;
  /** A reference slot's values are the names of other instances. */
  slots: { attribute: string; values: Code[] }[];
}
