import type { ElementId } from '../../model/element';
import type { Lifeline } from '../../model/interaction';
import type { TextBlock, TextStyle } from '../diagram';
import { textBlock } from '../text';
import { itemsOf, lifelineText, messageText, type Script } from './script';

export interface Column {
  lifeline: Lifeline;
  index: number;
  x: number;
  title: TextBlock;
  /** Of the head. */
  width: number;
}

/** How far a label keeps from a lifeline. */
export const CLEARANCE = 24;
const LEAST_GAP = 90;
const LIMITS = { width: 220, lines: 2 };

/** Measures each text once: a long run repeats a few. */
export class Lettering {
  private readonly known = new Map<string, TextBlock>();

  of(text: string, style: TextStyle): TextBlock {
    const key = `${style} ${text}`;
    if (!this.known.has(key))
      this.known.set(key, textBlock(text, style, style === 'label' ? LIMITS : { width: 170, lines: 2 }));
    return this.known.get(key)!;
  }
}

/** Spaces the lifelines so that each message's label fits in the gap next to its sender. */
export function placeColumns(script: Script, lettering: Lettering): Map<ElementId, Column> {
  const list = script.lifelines.map((lifeline, index): Column => {
    const title = textBlock(lifelineText(lifeline), 'name', { width: 160, lines: 3 });
    return { lifeline, index, x: 0, title, width: Math.max(title.box.width + 28, 72) };
  });
  const columns = new Map(list.map((column) => [column.lifeline.id, column]));
  // `gaps[i]` lies to the left of column i.
  const gaps = list.map(({ width }, index) =>
    Math.max(LEAST_GAP, (width + (list[index - 1]?.width ?? 0)) / 2 + 20),
  );
  const widen = (index: number, width: number): void => {
    gaps[index] = Math.max(gaps[index] ?? 0, width);
  };
  for (const message of script.messages) {
    const [from, to] = [message.from, message.to].map((id) => columns.get(id ?? ''));
    const width = lettering.of(messageText(message), 'label').box.width + 2 * CLEARANCE;
    if (from && to && from !== to)
      widen(
        from.index + Number(to.index > from.index),
        width + (message.sort === 'create' ? to.width / 2 : 0),
      );
    else if (from) widen(from.index + 1, width + CLEARANCE);
    else if (to) widen(to.index, width + CLEARANCE);
  }
  const marks = list.map(() => 0);
  for (const item of itemsOf(script.fragments)) {
    for (const { lifeline, text } of item.kind === 'states' ? item.states : []) {
      const index = columns.get(lifeline)?.index ?? 0;
      marks[index] = Math.max(marks[index], lettering.of(text, 'detail').box.width + 20);
    }
  }
  list.forEach((column, index) => {
    if (index > 0)
      column.x = list[index - 1].x + Math.max(gaps[index], (marks[index] + marks[index - 1]) / 2 + 12);
  });
  return columns;
}
