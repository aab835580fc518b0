// A page's lines as arrows between shapes. Lines can look attached without being so, and labels are often loose text.
import type { Point } from '../../model/element';
import { Excerpt } from '../sketch/excerpt';
import { quoted, type Sketch } from '../sketch/sketch';
import { centre, distance, distanceToBox, nearestOnBorder, smallest } from '../xmi/drawings/geometry';
import type { Cell } from './cells';
import type { Role } from './roles';
import { distanceToRoute, routeOf } from './routes';

/** In pixels. */
const REACH = { end: 20, label: 40 };

export interface Line {
  edge: Cell;
  /** Absent for an arrow that comes from nowhere. */
  from?: Cell;
  to: Cell;
  label?: Excerpt;
  route: Point[];
  labelAt?: Point;
}

export class Arrows {
  lines: Line[] = [];
  /** The texts that have become labels. */
  readonly used = new Set<Cell>();
  private readonly solids: Cell[];

  constructor(
    private readonly sketch: Sketch,
    cells: Cell[],
    private readonly roles: Map<Cell, Role>,
  ) {
    this.solids = [...roles].flatMap(([cell, role]) =>
      role === 'text' || cell.shape.includes('group') ? [] : [cell],
    );
    const captions = new Map<Cell | undefined, Excerpt[]>();
    for (const cell of cells.filter(({ parent }) => parent?.isEdge)) {
      captions.set(cell.parent, [...(captions.get(cell.parent) ?? []), cell.label]);
      this.used.add(cell);
    }
    for (const edge of cells.filter(({ isEdge }) => isEdge)) {
      const parts = [edge.label, ...(captions.get(edge) ?? [])].filter(({ text }) => text);
      this.read(edge, parts.length > 0 ? Excerpt.join(parts, '\n') : undefined);
    }
    this.passThroughTexts();
  }

  /** A line that ends on another shares its end, and one that ends on a state's text ends on the state. */
  private endOf(edge: Cell, side: 'source' | 'target', depth = 0): Cell | undefined {
    const attached = edge[side];
    if (attached?.isEdge) return depth < 10 ? this.endOf(attached, side, depth + 1) : undefined;
    if (attached) {
      const { parent } = attached;
      const isBody =
        parent &&
        this.roles.get(attached) === 'text' &&
        this.roles.get(parent) === 'state' &&
        parent.style.has('childLayout');
      return isBody ? parent : attached;
    }
    const point = side === 'source' ? edge.start : edge.end;
    if (!point) return undefined;
    const gap = ({ box }: Cell): number => {
      const isSmall = Math.min(box.width, box.height) < 200;
      const apart = isSmall && distanceToBox(box, point) === 0 ? REACH.end / 2 : Infinity;
      return Math.min(apart, distance(point, nearestOnBorder(box, point)));
    };
    return smallest(this.solids, (cell) => (gap(cell) <= REACH.end ? gap(cell) : Infinity));
  }

  private read(edge: Cell, label: Excerpt | undefined): void {
    const { style, position } = edge;
    const [source, target] = [this.endOf(edge, 'source'), this.endOf(edge, 'target')];
    const roles = [source, target].map((cell) => cell && this.roles.get(cell));
    if (roles.includes('note') || (!source && !target)) return;
    const back = (style.get('startArrow') ?? 'none') !== 'none';
    const isPart = roles[1] === 'text' || roles[1] === 'dot';
    const forth = style.get('endArrow') !== 'none' || (!back && isPart && style.get('dashed') !== '1');
    const route = routeOf(edge, source?.box, target?.box);
    const beside = source?.label.text || target?.label.text;
    const name = label ? `The line ${quoted(label.text)}` : beside ? `A line at ${quoted(beside)}` : 'A line';
    const omit = (fault: string, advice: string): void =>
      this.sketch.omit(
        'loose-arrow',
        `${name} ${fault}, so it is left out. ${advice}`,
        `${name} ${fault}, and is taken to be no transition.`,
        position,
      );
    if (!forth && !back && source && target && style.get('dashed') !== '1')
      omit('has no arrowhead', 'Give it one.');
    const add = (from: Cell | undefined, to: Cell | undefined, points: Point[]): void => {
      if (to) this.lines.push({ edge, from, to, label, route: points });
      else if (roles.every((role) => role !== 'text')) omit('ends on no shape', 'Attach it in draw.io.');
    };
    if (forth) add(source, target, route);
    if (back) add(target, source, [...route].reverse());
  }

  /** Text that is dropped on a line splits it in two. */
  private passThroughTexts(): void {
    const ends = new Map<Cell, { into: Line[]; out: Line[] }>();
    for (const line of this.lines) {
      for (const [cell, side] of [
        [line.to, 'into'],
        [line.from, 'out'],
      ] as const) {
        if (!cell || this.roles.get(cell) !== 'text') continue;
        if (!ends.has(cell)) ends.set(cell, { into: [], out: [] });
        ends.get(cell)![side].push(line);
      }
    }
    const dropped = new Set<Line>();
    for (const [text, { into, out }] of ends) {
      const isLabel =
        out.length === 1 &&
        into.length > 0 &&
        into.every((line) => !dropped.has(line) && !line.label && line !== out[0]);
      if (into.length === 0)
        for (const line of out) Object.assign(line, { from: undefined, label: line.label ?? text.label });
      else if (!isLabel) this.roles.set(text, 'state');
      else {
        for (const line of into)
          Object.assign(line, { to: out[0].to, label: text.label, route: [...line.route, ...out[0].route] });
        dropped.add(out[0]);
      }
      if (into.length === 0 || isLabel) this.used.add(text);
    }
    this.lines = this.lines.filter((line) => !dropped.has(line));
  }

  /** Gives each arrow with no label the nearest free text, and says so once. */
  adoptLabels(texts: Cell[]): void {
    const bare = this.lines.filter(({ label }) => !label);
    const pairs = texts
      .flatMap((text) =>
        bare.flatMap((line) => {
          const gap = distanceToRoute(line.route, text.box);
          return gap <= REACH.label ? [{ text, line, gap }] : [];
        }),
      )
      .sort((one, other) => one.gap - other.gap);
    const adopted: Cell[] = [];
    for (const { text, line } of pairs) {
      if (line.label || this.used.has(text)) continue;
      Object.assign(line, { label: text.label, labelAt: centre(text.box) });
      this.used.add(text);
      adopted.push(text);
    }
    if (adopted.length === 0) return;
    const others = adopted.length > 1 ? `, and so are ${adopted.length - 1} more` : '';
    const message = `The loose text ${quoted(adopted[0].label.text)} is read as the label of the arrow beside it${others}.`;
    this.sketch.remark('loose-label', message, adopted[0].position);
  }
}
