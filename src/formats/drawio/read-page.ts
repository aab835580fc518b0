import type { Arrow, Shape } from '../sketch/chart';
import { readDirective } from '../sketch/directives';
import type { Excerpt } from '../sketch/excerpt';
import type { Sketch } from '../sketch/sketch';
import { isBehaviour, statementsOf } from '../sketch/state-lines';
import { area, encloses, smallest } from '../xmi/drawings/geometry';
import { Arrows, type Line } from './arrows';
import type { Cell } from './cells';
import { chartsOf, type Chart } from './regions';
import { roleOf, type Role } from './roles';

const TITLE_HEIGHT = 30;
const RULE = /^[-_=─—]{3,}$/;
const VIA = /\s*\bvia (entry|exit) (\w+)/g;

/** StateSmith numbers behaviours to order them. */
function unnumbered(text: Excerpt): Excerpt {
  return text.replace(/^\d+\. (?=[\w(, )]+(?:\[|\/))/gm, '');
}

function lookOf({ shape, style }: Cell): string {
  return `${shape} ${style.get('rounded') ?? 0}`;
}

class PageReader {
  private readonly roles: Map<Cell, Role>;
  private readonly arrows: Arrows;
  private readonly shapes = new Map<Cell, Shape>();
  private readonly owners = new Map<Shape, Shape | undefined>();
  /** The texts inside each state. */
  private readonly bodies = new Map<Cell, Excerpt[]>();
  private readonly sources = new Set<Cell | undefined>();
  private readonly targets = new Set<Cell>();

  constructor(
    private readonly sketch: Sketch,
    cells: Cell[],
  ) {
    this.roles = new Map();
    for (const cell of cells.filter(({ isEdge }) => !isEdge)) {
      const isInNote = cell.parent && this.roles.get(cell.parent) === 'note';
      this.roles.set(cell, isInNote ? 'note' : roleOf(cell));
    }
    this.arrows = new Arrows(sketch, cells, this.roles);
    for (const { from, to } of this.arrows.lines) {
      this.sources.add(from);
      this.targets.add(to);
    }
  }

  private withRole(...roles: Role[]): Cell[] {
    return [...this.roles].flatMap(([cell, role]) => (roles.includes(role) ? [cell] : []));
  }

  private isLinked(cell: Cell): boolean {
    return this.sources.has(cell) || this.targets.has(cell);
  }

  /** The state that a cell is a child of, or else the smallest that is drawn around it. */
  private holderOf(cell: Cell, states: Cell[]): Cell | undefined {
    let parent = cell.parent;
    while (parent && this.roles.get(parent) !== 'state') parent = parent.parent;
    const isBeside = (other: Cell): boolean => other.parent === cell.parent || (!parent && !other.parent);
    return (
      smallest(states, (other) =>
        isBeside(other) && encloses(other.box, cell.box) ? area(other.box) : Infinity,
      ) ?? parent
    );
  }

  private settleRoles(): void {
    const { roles } = this;
    for (const cell of this.withRole('dot', 'frame', 'fork')) {
      const role = roles.get(cell);
      if (!this.isLinked(cell)) roles.set(cell, 'frame');
      else if (role === 'frame') roles.set(cell, 'state');
      else if (role === 'dot')
        roles.set(cell, !this.targets.has(cell) ? 'initial' : this.sources.has(cell) ? 'junction' : 'final');
    }
    for (const cell of this.withRole('state'))
      if (/\bswimlane\b/.test(cell.shape) && cell.style.get('rounded') !== '1' && !this.isLinked(cell))
        roles.set(cell, 'lane');
    // A box with no arrow is a state if it looks like one or holds one, and otherwise a title or a legend.
    const states = this.withRole('state');
    const linked = [...roles.keys()].filter((cell) => this.isLinked(cell));
    const looks = new Set(linked.map(lookOf));
    const holders = new Set(linked.map((cell) => this.holderOf(cell, states)));
    for (const cell of holders) if (cell) holders.add(this.holderOf(cell, states));
    for (const cell of states)
      if (!this.isLinked(cell) && !holders.has(cell) && !looks.has(lookOf(cell))) roles.set(cell, 'text');
    for (const cell of this.withRole('choice', 'initial', 'final'))
      if (!this.isLinked(cell)) roles.set(cell, 'note');
  }

  /** Text is a state's body, an arrow's label or a note. */
  private placeTexts(): void {
    const { arrows, sketch } = this;
    const states = this.withRole('state');
    const composites = new Set(
      [...this.sources, ...this.targets].map((cell) => cell && this.holderOf(cell, states)),
    );
    const texts = this.withRole('text').filter((cell) => cell.label.text && !arrows.used.has(cell));
    const loose = texts.filter((text) => {
      const holder = this.holderOf(text, states);
      const isTitle = holder && !holder.label.text && text.box.y < holder.box.y + TITLE_HEIGHT;
      if (!holder || (composites.has(holder) && !isBehaviour(sketch, text.label) && !isTitle)) return true;
      this.bodies.set(holder, [...(this.bodies.get(holder) ?? []), text.label]);
      return false;
    });
    const isComment = ({ label }: Cell): boolean => label.text.startsWith('@') || label.text.length > 200;
    arrows.adoptLabels(loose.filter((text) => !isComment(text)));
    for (const { label, box } of [
      ...loose.filter((text) => !arrows.used.has(text)),
      ...this.withRole('note'),
    ]) {
      if (label.text) sketch.notes.push({ text: label.text.replace(/^\$NOTES\s*/i, ''), bounds: box });
      for (const line of label.lines()) readDirective(sketch, line);
    }
  }

  /** A state's name ends at a rule, or at the first line that says what it does. */
  private shapeOf(cell: Cell, kind: Shape['kind']): Shape {
    const [title, ...bodies] = [cell.label, ...(this.bodies.get(cell) ?? [])]
      .filter(({ text }) => text)
      .map((text) => statementsOf(unnumbered(text)));
    const lines = title ?? [];
    const end = lines.findIndex(
      (line, index) => index > 0 && (RULE.test(line.text) || isBehaviour(this.sketch, line)),
    );
    const name = lines
      .splice(0, end < 0 ? lines.length : end)
      .map((line) => line.oneLine().text)
      .join(' ');
    const isTerminal =
      /doubleEllipse/.test(cell.shape) || (!this.sources.has(cell) && /^(end|stop|finish|exit)$/i.test(name));
    return {
      key: cell.id,
      kind,
      name: kind === 'state' ? name : name.replace(/^\$\w+( ?: ?)?|^(entry|exit) ?: ?/, ''),
      position: cell.position,
      lines: [...lines, ...bodies.flat()].filter(({ text }) => !RULE.test(text)),
      regions: [],
      validEnd: isTerminal || undefined,
      drawnApart: cell.collapsed || undefined,
      bounds: cell.box,
    };
  }

  private arrowOf({ edge, from, to, label, route, labelAt }: Line): Arrow[] {
    const ends = { entry: this.shapes.get(to), exit: from && this.shapes.get(from) };
    const isPlain = !!from && !label?.text.match(VIA);
    if (!from && ends.entry) ends.exit = this.startBefore(ends.entry, edge);
    for (const [, side, name] of label?.text.matchAll(VIA) ?? []) {
      const key = side as keyof typeof ends;
      const isPoint = (shape: Shape): boolean => shape.kind === `${side}Point` && shape.name === name;
      ends[key] =
        [...this.owners].find(([shape, owner]) => owner === ends[key] && isPoint(shape))?.[0] ?? ends[key];
    }
    if (!ends.entry || !ends.exit) return [];
    const drawn = isPlain && edge.bends.length > 0 ? { route, labelAt } : {};
    return [
      {
        source: ends.exit,
        target: ends.entry,
        label: label && unnumbered(label.replace(VIA, '')),
        position: edge.position,
        ...drawn,
      },
    ];
  }

  /** An arrow from nowhere marks where its region starts. */
  private startBefore(target: Shape, { id, position }: Cell): Shape {
    const start: Shape = { key: `${id}/start`, kind: 'initial', name: '', position, lines: [], regions: [] };
    this.owners.set(start, this.owners.get(target));
    return start;
  }

  read(): Chart[] {
    const { shapes, owners } = this;
    this.settleRoles();
    this.placeTexts();
    const states = this.withRole('state');
    for (const [cell, role] of this.roles)
      if (role !== 'text' && role !== 'note' && role !== 'frame' && role !== 'lane' && role !== 'dot')
        shapes.set(cell, this.shapeOf(cell, role));
    for (const [cell, shape] of shapes) owners.set(shape, shapes.get(this.holderOf(cell, states)!));
    const arrows = this.arrows.lines.flatMap((line) => this.arrowOf(line));
    const frames = this.withRole('frame').filter(({ label }) => label.text);
    return chartsOf(owners, arrows).map((chart) => {
      const frame = frames.find(({ box }) =>
        chart.shapes.every(({ bounds }) => !bounds || encloses(box, bounds)),
      );
      return { ...chart, title: frame?.label.oneLine().text.replace(/^\$\w+ ?: ?/, '') };
    });
  }
}

/** Remarks on the page as a whole go to `sketch`. */
export function readPage(sketch: Sketch, cells: Cell[]): Chart[] {
  return new PageReader(sketch, cells).read();
}
