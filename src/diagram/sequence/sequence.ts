import type { Box, ElementId } from '../../model/element';
import type { InteractionUse, Occurrence } from '../../model/interaction';
import type { Link, Shape, ShapeKind } from '../diagram';
import { boxAround } from '../geometry';
import { textAt, textBlock } from '../text';
import { Lettering, placeColumns, type Column } from './columns';
import { EXECUTION_WIDTH, linkOf, SELF_DROP, spanOf, type Arrow } from './messages';
import {
  itemsOf,
  lifelineText,
  messageText,
  operatorText,
  type Script,
  type ScriptFrame,
  type ScriptItem,
} from './script';

const TAB_HEIGHT = 22;
const FRAME_PADDING = 12;
const ACTOR_HEIGHT = 40;
const LEAST_STEP = 22;

/** From left to right. */
type Extent = [number, number];
const NOTHING: Extent = [Infinity, -Infinity];
const joined = (a: Extent, b: Extent): Extent => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

export interface SequencePicture {
  shapes: Shape[];
  links: Link[];
  /** The height at which each step of a run begins, and last the height at which the picture ends. */
  stops: number[];
}

function shape(id: ElementId, kind: ShapeKind, box: Box, more: Partial<Shape> = {}): Shape {
  return { id, kind, box, name: '', place: false, texts: [], dividers: [], ...more };
}

/** Goes down the script once, giving each item the next free row. */
class SequenceLayout {
  private readonly lettering = new Lettering();
  private readonly columns: Map<ElementId, Column>;
  private readonly arrows = new Map<ElementId, Arrow>();
  private readonly frames: Shape[] = [];
  private readonly marks: Shape[] = [];
  private readonly stops: number[] = [];
  private readonly calls: Arrow[] = [];
  private readonly executions = new Map<Column, Box[]>();
  private readonly creations = new Map<Column, Arrow>();
  private readonly touched = new Set<Column | undefined>();
  private readonly waiting = new Map<Column | undefined, number>();
  private readonly headHeight: number;
  private y: number;

  constructor(
    private readonly script: Script,
    private readonly nameOf: (id: ElementId) => string | undefined,
  ) {
    this.columns = placeColumns(script, this.lettering);
    for (const message of script.messages) {
      const [from, to] = [message.from, message.to].map((id) => this.columns.get(id ?? ''));
      this.arrows.set(message.id, {
        message,
        from,
        to,
        label: this.lettering.of(messageText(message), 'label'),
        behind: 0,
      });
    }
    this.headHeight = Math.max(0, ...[...this.columns.values()].map((column) => this.headOf(column)));
    this.y = this.headHeight + 12;
  }

  run(): SequencePicture {
    const ordered = new Set(
      itemsOf(this.script.fragments).map((item) => ('message' in item ? item.message : '')),
    );
    const rest = this.script.messages.filter(({ id }) => !ordered.has(id));
    this.place([
      ...this.script.fragments,
      ...rest.map(({ id }): Occurrence => ({ kind: 'send', message: id })),
    ]);
    this.stops.push(this.endStep());
    this.y += 16;
    const bars = this.executionBars();
    const barsOf = (column: Column): Box[] => this.executions.get(column) ?? [];
    const links = [...this.arrows.values()].map((arrow) =>
      linkOf(arrow, barsOf, this.creations.get(arrow.to!) === arrow),
    );
    const lifelines = [...this.columns.values()].map((column) => this.lifeline(column));
    return { shapes: [...lifelines, ...bars, ...this.frames, ...this.marks], links, stops: this.stops };
  }

  private headOf({ lifeline, title }: Column): number {
    return Math.max(title.box.height, 17) + (lifeline.actor ? ACTOR_HEIGHT + 6 : 19);
  }

  private endStep(): number {
    this.y = Math.max(this.y, (this.stops.at(-1) ?? -Infinity) + LEAST_STEP);
    return this.y;
  }

  private place(items: ScriptItem[]): Extent {
    let extent = NOTHING;
    items.forEach((item, index) => {
      extent = joined(extent, this.placeItem(item, items[index - 1]));
    });
    return extent;
  }

  private placeItem(item: ScriptItem, previous: ScriptItem | undefined): Extent {
    switch (item.kind) {
      case 'send':
      case 'receive':
        return this.occurrence(item, previous);
      case 'combined':
        return this.frame(item);
      case 'ref':
        return this.reference(item);
      case 'states':
        return this.states(item);
      case 'step':
        this.stops.push(this.endStep());
        return NOTHING;
    }
  }

  private occurrence({ kind, message }: Occurrence, previous: ScriptItem | undefined): Extent {
    const arrow = this.arrows.get(message);
    if (!arrow) return NOTHING;
    const earlier = arrow.sentAt ?? arrow.receivedAt;
    const atOnce = previous !== undefined && 'message' in previous && previous.message === message;
    const y = earlier === undefined ? this.openRow(arrow) : atOnce ? earlier : this.y + 12;
    if (earlier !== undefined && !atOnce) this.y += 22;
    arrow[kind === 'send' ? 'sentAt' : 'receivedAt'] = y;
    if (earlier === undefined) arrow.behind = this.waiting.get(arrow.to) ?? 0;
    this.waiting.set(arrow.to, Math.max(0, (this.waiting.get(arrow.to) ?? 0) + (kind === 'send' ? 1 : -1)));
    const { left, right } = spanOf(arrow);
    const head = this.creations.get(arrow.to!) === arrow ? arrow.to!.width / 2 : 0;
    return [left - head, right + head];
  }

  /** Makes room for a message's label and line, and returns the line's height. */
  private openRow(arrow: Arrow): number {
    const { message, from, to, label } = arrow;
    const creates = message.sort === 'create' && from && to && from !== to && !this.touched.has(to);
    const half = creates ? this.headOf(to) / 2 : 0;
    const y = this.y + Math.max(label.box.height + 8, half + 4, 14);
    this.y = y + Math.max(half, from === to ? SELF_DROP : 0) + 9;
    this.touched.add(from).add(to);
    if (creates) this.creations.set(to, arrow);
    if (message.timer)
      this.marks.push(
        shape(
          `${message.id}#timer`,
          'timeEvent',
          boxAround({ x: spanOf(arrow).left, y }, { width: 14, height: 14 }),
        ),
      );
    if (message.sort === 'synchronous' || message.sort === 'reply') this.calls.push(arrow);
    return y;
  }

  /** A bar stands on a lifeline from each call to its reply. */
  private executionBars(): Shape[] {
    const open: Arrow[] = [];
    const pairs: [Arrow, Arrow][] = [];
    for (const arrow of this.calls) {
      const index = open.findLastIndex((call) => call.to === arrow.from && call.from === arrow.to);
      if (arrow.message.sort === 'synchronous') open.push(arrow);
      else if (index >= 0) pairs.unshift([open.splice(index, 1)[0], arrow]);
    }
    return pairs.flatMap(([call, reply]) => {
      const top = (call.receivedAt ?? call.sentAt ?? 0) + (call.from === call.to ? SELF_DROP : 0);
      const height = (reply.sentAt ?? reply.receivedAt ?? 0) - top;
      if (!call.to || height <= 0) return [];
      const bars = this.executions.get(call.to) ?? [];
      const depth = Math.min(2, bars.filter((bar) => bar.y < top && top < bar.y + bar.height).length);
      const box = {
        x: call.to.x + ((depth - 1) * EXECUTION_WIDTH) / 2,
        y: top,
        width: EXECUTION_WIDTH,
        height,
      };
      this.executions.set(call.to, [...bars, box]);
      return shape(`${call.message.id}#execution`, 'execution', box);
    });
  }

  private coverage(covered: ElementId[], inner: Extent): Extent {
    const named = covered.flatMap((id) => this.columns.get(id) ?? []);
    const columns = named.length > 0 || inner[0] <= inner[1] ? named : [...this.columns.values()];
    const [left, right] = columns.reduce((extent, { x }) => joined(extent, [x, x]), inner);
    if (left > right) return [0, 0];
    const xs = [...this.columns.values()].map(({ x }) => x);
    return [
      left - FRAME_PADDING * (xs.includes(left) ? 2.5 : 1),
      right + FRAME_PADDING * (xs.includes(right) ? 2.5 : 1),
    ];
  }

  private frame(frame: ScriptFrame): Extent {
    const top = this.y + 6;
    const operator = textBlock(operatorText(frame), 'name', { width: 260, lines: 1 }, 'start');
    const tab = operator.box.width + 24;
    const slot = this.frames.length;
    let inner = NOTHING;
    this.y = top;
    const operands = frame.operands.map((operand, index) => {
      const y = this.y;
      const text = operand.guard?.text.trim().replace(/^\[(.*)\]$/s, '$1');
      const guard = textBlock(text ? `[${text}]` : '', 'label', { width: 300, lines: 2 }, 'start');
      this.y += Math.max(index === 0 ? TAB_HEIGHT : 0, guard.box.height + 4);
      inner = joined(inner, this.place(operand.fragments));
      this.y = Math.max(this.y + 6, y + 36);
      return { id: operand.id, guard, indent: index === 0 ? tab + 8 : 10, y, height: this.y - y };
    });
    this.y = Math.max(this.y, top + 44);
    const [x, reach] = this.coverage(frame.covered, inner);
    const width = Math.max(
      reach - x,
      tab + 20,
      ...operands.map(({ guard, indent }) => indent + guard.box.width + 10),
    );
    const own = shape(
      frame.id,
      'fragment',
      { x, y: top, width, height: this.y - top },
      {
        name: operatorText(frame),
        header: TAB_HEIGHT,
        tab,
        container: true,
        texts: [textAt(operator, x + 9, top + 2.5)],
        dividers: operands
          .slice(1)
          .map(({ y }) => ({ from: { x, y }, to: { x: x + width, y }, dashed: true })),
      },
    );
    const parts = operands.map(({ id, guard, indent, y, height }) =>
      shape(
        id,
        'operand',
        { x, y, width, height },
        {
          name: guard.full ?? guard.lines.join(' '),
          parent: frame.id,
          container: true,
          texts: guard.lines.length > 0 ? [textAt(guard, x + indent, y + 4)] : [],
        },
      ),
    );
    this.frames.splice(slot, 0, own, ...parts);
    this.y += 8;
    return [x, x + width];
  }

  private reference({ id, name: ownName, interaction, covered }: InteractionUse): Extent {
    const name = this.nameOf(interaction ?? '') || ownName;
    const [tabText, title] = [
      textBlock('ref', 'name', { width: 40, lines: 1 }, 'start'),
      textBlock(name, 'body', { width: 240, lines: 2 }),
    ];
    const [left, right] = this.coverage(covered, NOTHING);
    const width = Math.max(right - left, title.box.width + 32, 90);
    const box = {
      x: (left + right - width) / 2,
      y: this.y + 6,
      width,
      height: TAB_HEIGHT + title.box.height + 12,
    };
    const texts = [
      textAt(tabText, box.x + 9, box.y + 2.5),
      textAt(title, box.x + (width - title.box.width) / 2, box.y + TAB_HEIGHT + 2),
    ];
    this.frames.push(
      shape(id, 'reference', box, {
        name,
        texts,
        header: TAB_HEIGHT,
        tab: tabText.box.width + 24,
        opens: interaction,
      }),
    );
    this.y += box.height + 14;
    return [box.x, box.x + width];
  }

  private states({ states }: Extract<ScriptItem, { kind: 'states' }>): Extent {
    const top = this.y + 3;
    let extent = NOTHING;
    for (const { id, lifeline, text } of states) {
      const block = this.lettering.of(text, 'detail');
      const [width, height] = [block.box.width + 20, block.box.height + 6];
      const x = (this.columns.get(lifeline)?.x ?? 0) - width / 2;
      this.marks.push(
        shape(
          id,
          'stateMark',
          { x, y: top, width, height },
          { name: text, texts: [textAt(block, x + 10, top + 3)] },
        ),
      );
      this.y = Math.max(this.y, top + height + 6);
      extent = joined(extent, [x, x + width]);
    }
    return extent;
  }

  private lifeline(column: Column): Shape {
    const { lifeline, title, x, width } = column;
    const header = this.headOf(column);
    const creation = this.creations.get(column);
    const top = creation
      ? (creation.receivedAt ?? creation.sentAt ?? 0) - header / 2
      : this.headHeight - header;
    const own = [...this.arrows.values()].filter(({ from, to }) => from === column || to === column);
    const heightOf = ({ receivedAt, sentAt }: Arrow): number => receivedAt ?? sentAt ?? 0;
    const deletion = own.findLast(({ message, to }) => message.sort === 'delete' && to === column);
    const ends = deletion && own.every((arrow) => heightOf(arrow) <= heightOf(deletion));
    const deletedAt = deletion ? heightOf(deletion) + (deletion.from === column ? SELF_DROP : 0) : 0;
    if (deletion)
      this.marks.push(
        shape(`${lifeline.id}#end`, 'terminate', boxAround({ x, y: deletedAt }, { width: 18, height: 18 })),
      );
    const textTop = top + (lifeline.actor ? ACTOR_HEIGHT + 2 : (header - title.box.height) / 2);
    const box = { x: x - width / 2, y: top, width, height: (ends ? deletedAt : this.y) - top };
    const texts = [textAt(title, x - title.box.width / 2, textTop)];
    return shape(lifeline.id, lifeline.actor ? 'actor' : 'lifeline', box, {
      name: lifelineText(lifeline),
      header,
      texts,
    });
  }
}

/** `nameOf` gives the name of a referenced interaction. The first lifeline is at x = 0, and the heads begin at y = 0. */
export function layoutSequence(
  script: Script,
  nameOf: (id: ElementId) => string | undefined = () => undefined,
): SequencePicture {
  return new SequenceLayout(script, nameOf).run();
}
