import type { Span } from '../source/span';
import type { Code, ElementId } from './element';

export interface NamedValue {
  name: string;
  value: Code;
  /** It must name a variable, or a part of one: SCXML's `location` and `namelist`. */
  isLocation?: boolean;
}

/** SCXML's `<send>`. A literal attribute is a string, and its `...expr` twin is Code. */
export interface SendAction {
  kind: 'send';
  event: string | Code;
  target?: string | Code;
  type?: string | Code;
  delay?: string | Code;
  id?: string;
  idLocation?: string;
  /** `<param>` and `namelist`; a `<content>` is one value with an empty name. */
  payload: NamedValue[];
  position?: Span;
}

/** An XState action: the words that the author knows it by, and what it does. */
export interface ActionGroup {
  kind: 'group';
  label: string;
  /** The name by which the machine refers to it, if it has one. */
  name?: string;
  /** Names that its actions may read. They get their values before any action runs. */
  constants: NamedValue[];
  actions: Action[];
  /** It is an `assign`, which XState treats apart from other actions even when it changes nothing. */
  assigns?: boolean;
  position?: Span;
}

export type Action = {
  position?: Span;
  /** It is the first of a further `<onentry>` or `<onexit>`, which runs even if an earlier one fails. */
  startsBlock?: boolean;
} & (
  | { kind: 'code'; code: Code }
  | { kind: 'activity'; activity: ElementId }
  | { kind: 'assign'; location: Code; value: Code }
  | { kind: 'raise'; event: string }
  | SendAction
  | ActionGroup
  | { kind: 'cancel'; sendId: string | Code }
  | { kind: 'if'; branches: { condition?: Code; actions: Action[] }[] }
  | { kind: 'foreach'; array: Code; item: string; index?: string; actions: Action[] }
  | { kind: 'log'; text: string; label?: string; value?: Code }
  /** A custom element, or anything else that only a host program understands. */
  | {
      kind: 'foreign';
      text: string;
      /** How it is taken, where the reader has more to say than that it is the host's. */
      assumption?: {
        /** Those of one kind fold into one line. */
        kind?: string;
        text: string;
        /** It matters only if one of these is read. */
        variables?: string[];
      };
    }
);

export type Trigger =
  /**
   * A signal or call event, or an SCXML event descriptor. `parameters` are the names in `event(a, b)`.
   * With `ports`, only a message that arrives through one of them matches.
   */
  | { kind: 'event'; name: string; parameters?: string[]; ports?: string[] }
  | { kind: 'any'; ports?: string[] }
  | { kind: 'time'; delay: Code; absolute?: boolean }
  | { kind: 'change'; condition: Code };

/** An error ends only the block in which it happens. */
export function blocksOf(actions: Action[]): Action[][] {
  const blocks: Action[][] = [];
  for (const action of actions) {
    if (action.startsBlock || blocks.length === 0) blocks.push([]);
    blocks.at(-1)!.push(action);
  }
  return blocks;
}
