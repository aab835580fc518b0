import type { Box, Point } from '../../model/element';
import type { Link, TextBlock } from '../diagram';
import { textAt } from '../text';
import { CLEARANCE, type Column } from './columns';
import { lifelineText, messageText, type Script } from './script';

export const EXECUTION_WIDTH = 10;
export const SELF_DROP = 16;

/** A message, with the heights of its ends once they are known. */
export interface Arrow {
  message: Script['messages'][number];
  from?: Column;
  to?: Column;
  label: TextBlock;
  sentAt?: number;
  receivedAt?: number;
  /** How many earlier messages to the same lifeline were on their way when this one was sent. */
  behind: number;
}

/** Where an arrow's label begins, and the stretch that the arrow covers. */
export function spanOf({ from, to, label }: Arrow): { labelX: number; left: number; right: number } {
  const { width } = label.box;
  if (from && to && from !== to) {
    const labelX = to.x > from.x ? from.x + CLEARANCE : from.x - CLEARANCE - width;
    return { labelX, left: Math.min(from.x, to.x), right: Math.max(from.x, to.x) };
  }
  const reach = Math.max(width, 16) + CLEARANCE + 10;
  if (from) return { labelX: from.x + CLEARANCE - 8, left: from.x, right: from.x + reach };
  const x = to?.x ?? 0;
  return { labelX: x - CLEARANCE + 4 - width, left: x - reach - 6, right: x };
}

/** Where an arrow meets a lifeline: at the side of an execution bar where there is one. */
function meeting(column: Column, y: number, side: number, bars: Box[]): Point {
  const over = bars.filter((bar) => bar.y <= y && y <= bar.y + bar.height);
  const reach = over.map((bar) => (side > 0 ? bar.x + bar.width - column.x : column.x - bar.x));
  return { x: column.x + side * Math.max(0, ...reach), y };
}

/** A message that is received later goes across at once, and then waits beside the receiver's lifeline. */
function pointsOf(arrow: Arrow, top: number, barsOf: (column: Column) => Box[], creates: boolean): Point[] {
  const { from, to, behind } = arrow;
  const { left, right } = spanOf(arrow);
  const low = arrow.receivedAt ?? top;
  if (!from) return [{ x: left + 6, y: low }, to ? meeting(to, low, -1, barsOf(to)) : { x: right, y: low }];
  const side = !to || to.x >= from.x ? 1 : -1;
  const start = meeting(from, top, side, barsOf(from));
  if (!to) return [start, { x: right - 6, y: top }];
  const self = from === to;
  const y = self && low === top ? top + SELF_DROP : low;
  const end = creates ? { x: to.x - (side * to.width) / 2, y } : meeting(to, y, self ? 1 : -side, barsOf(to));
  if (arrow.message.waiting) end.x += (self ? 1 : -side) * 12;
  if (y === top) return [start, end];
  const wait = 13 + 4 * Math.min(behind, 2);
  const x = self ? Math.max(start.x, end.x) + (y === top + SELF_DROP ? 30 : wait) : end.x - side * wait;
  return [start, { x, y: top }, { x, y }, end];
}

export function linkOf(arrow: Arrow, barsOf: (column: Column) => Box[], creates: boolean): Link {
  const { message, from, to, label } = arrow;
  const top = arrow.sentAt ?? arrow.receivedAt ?? 0;
  const ends = [from, to].map((column) =>
    column ? lifelineText(column.lifeline) : message.timer ? 'timer' : 'outside',
  );
  return {
    id: message.id,
    source: from?.lifeline.id,
    target: to?.lifeline.id,
    description: `${ends.join(' → ')}: ${messageText(message)}`,
    points: pointsOf(arrow, top, barsOf, creates),
    label:
      label.lines.length > 0
        ? textAt(
            { ...label, align: from && (!to || to.x >= from.x) ? 'start' : 'end' },
            spanOf(arrow).labelX,
            top - label.box.height - 3,
          )
        : undefined,
    dashed: message.sort === 'reply' || message.sort === 'create',
    head: message.sort === 'synchronous' ? 'filled' : 'open',
    dot: message.timer ? undefined : !from ? 'start' : !to || message.waiting ? 'end' : undefined,
  };
}
