import type { ElementId } from '../model/element';

/** Something that a property can speak of. */
export interface Word {
  kind: 'state' | 'transition' | 'sent' | 'received' | 'called' | 'attribute' | 'builtin';
  /** The author's name, for lists. */
  label: string;
  /** What to write in a property, such as `in(ATM.idle)`. For an attribute it is the name alone. */
  text: string;
  /** For a sentence, such as `ATM is in idle`. */
  phrase: string;
  object?: string;
  /** For a state or a transition: what to match a click on the diagram against. */
  element?: ElementId;
  /** For an attribute that is no number: the values that it can be compared with. */
  values?: string[];
}
