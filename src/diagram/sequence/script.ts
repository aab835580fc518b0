import type { ElementId } from '../../model/element';
import type {
  CombinedFragment,
  InteractionUse,
  Lifeline,
  Message,
  Occurrence,
  Operand,
} from '../../model/interaction';

/** An interaction, with what only the picture of a run needs. Every Interaction is one. */
export interface Script {
  lifelines: Lifeline[];
  /** A `timer` message has no sender. A `waiting` one is still in its receiver's queue when the run ends. */
  messages: (Message & { timer?: boolean; waiting?: boolean; fault?: 'lost' | 'dropped' | 'copy' })[];
  fragments: ScriptItem[];
}

export type ScriptFrame = Omit<CombinedFragment, 'operands'> & {
  operands: (Omit<Operand, 'fragments'> & { fragments: ScriptItem[] })[];
};

export type ScriptItem =
  | Occurrence
  | InteractionUse
  | ScriptFrame
  /** The states that lifelines are in from here on. */
  | { kind: 'states'; states: { id: ElementId; lifeline: ElementId; text: string }[] }
  /** A step of a run begins. */
  | { kind: 'step' };

/** All items at any depth, from top to bottom. */
export function itemsOf(items: ScriptItem[]): ScriptItem[] {
  return items.flatMap((item) =>
    item.kind === 'combined'
      ? [item, ...item.operands.flatMap((operand) => itemsOf(operand.fragments))]
      : item,
  );
}

export function messageText({ name, arguments: values, fault }: Script['messages'][number]): string {
  const text = values.length > 0 && !name.includes('(') ? `${name}(${values.join(', ')})` : name;
  return fault ? `${text} [${fault}]` : text;
}

export function operatorText({ operator, iterations, messageNames }: ScriptFrame): string {
  if (messageNames?.length) return `${operator} {${messageNames.join(', ')}}`;
  if (!iterations || (iterations.min === 0 && iterations.max === undefined)) return operator;
  const { min, max = '*' } = iterations;
  return min === max ? `${operator} (${min})` : `${operator} (${min}, ${max})`;
}

export function lifelineText({ name, className }: Lifeline): string {
  return className && className !== name ? `${name} : ${className}`.trim() : name;
}
