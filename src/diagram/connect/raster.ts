import type { Box, Point } from '../../model/element';
import {
  between,
  bottom,
  clamp,
  distance,
  grow,
  right,
  segmentsOf,
  sidesOf,
  type Segment,
} from '../geometry';
import type { GraphNode } from '../graph/graph';
import { headingsOf, isBackdrop } from './scene';

const MOST_CELLS = 3_000_000;

/** What a cell holds, as bits. */
export const LEVEL_LINE = 1;
export const UPRIGHT_LINE = 2;
export const NEAR_LEVEL_BORDER = 4;
export const NEAR_UPRIGHT_BORDER = 8;

/** A search's notes on each pair of a cell and a heading, kept between searches so that each pays only for what it visits. */
class Ledger {
  /** 0 where the search has not been, and -1 where it is done. */
  readonly costs: Float32Array;
  readonly previous: Int32Array;
  private readonly visited: number[] = [];

  constructor(states: number) {
    this.costs = new Float32Array(states);
    this.previous = new Int32Array(states);
  }

  note(state: number, from: number, cost: number): void {
    this.visited.push(state);
    this.costs[state] = cost;
    this.previous[state] = from;
  }

  cleared(): this {
    for (const state of this.visited) this.costs[state] = 0;
    this.visited.length = 0;
    return this;
  }
}

/** The picture as a grid of cells, on which lines are routed. */
export class Raster {
  readonly pitch: number;
  readonly columns: number;
  readonly rows: number;
  /** The innermost shape over each cell, as its index plus one. */
  readonly owners: Int32Array;
  readonly flags: Uint8Array;
  /** How many texts cover each cell. */
  readonly texts: Uint8Array;
  readonly ledger: Ledger;

  constructor(
    readonly area: Box,
    readonly nodes: GraphNode[],
    rules: (node: GraphNode) => Segment[],
    readonly size: 'small' | 'large',
  ) {
    this.pitch = Math.max(10, Math.ceil(Math.sqrt((area.width * area.height) / MOST_CELLS)));
    this.columns = Math.ceil(area.width / this.pitch) + 1;
    this.rows = Math.ceil(area.height / this.pitch) + 1;
    this.owners = new Int32Array(this.columns * this.rows);
    this.flags = new Uint8Array(this.owners.length);
    this.texts = new Uint8Array(this.owners.length);
    this.ledger = new Ledger(4 * this.owners.length);
    nodes.forEach((node, index) => {
      if (node.kind !== 'partition') {
        const margin = node.kind === 'region' ? 0 : 6;
        this.eachRow(grow(node.box, margin), (from, to) => this.owners.fill(index + 1, from, to));
      }
      for (const side of [...sidesOf(node.box), ...rules(node)]) this.addBorder(side);
      if (isBackdrop(node)) for (const box of headingsOf(node)) this.addText(box, 1);
    });
  }

  column(x: number): number {
    return clamp(Math.round((x - this.area.x) / this.pitch), 0, this.columns - 1);
  }

  row(y: number): number {
    return clamp(Math.round((y - this.area.y) / this.pitch), 0, this.rows - 1);
  }

  cellAt({ x, y }: Point): number {
    return this.row(y) * this.columns + this.column(x);
  }

  pointOf(cell: number): Point {
    return {
      x: this.area.x + (cell % this.columns) * this.pitch,
      y: this.area.y + Math.floor(cell / this.columns) * this.pitch,
    };
  }

  /** `change` is 1 to add the text, and -1 to take it away again. */
  addText(box: Box, change: 1 | -1): void {
    this.eachRow(grow(box, 3.5), (from, to) => {
      for (let cell = from; cell < to; cell++) this.texts[cell] += change;
    });
  }

  addLine(points: Point[]): void {
    for (const [a, b] of segmentsOf(points)) {
      const flag = Math.abs(a.x - b.x) > Math.abs(a.y - b.y) ? LEVEL_LINE : UPRIGHT_LINE;
      const steps = Math.ceil((2 * distance(a, b)) / this.pitch) || 1;
      const [dx, dy] = flag === LEVEL_LINE ? [0, 2.5] : [2.5, 0];
      for (let step = 0; step <= steps; step++) {
        const { x, y } = between(a, b, step / steps);
        this.flags[this.cellAt({ x: x - dx, y: y - dy })] |= flag;
        this.flags[this.cellAt({ x: x + dx, y: y + dy })] |= flag;
      }
    }
  }

  private addBorder([a, b]: Segment): void {
    const level = a.y === b.y;
    const box = {
      x: Math.min(a.x, b.x),
      y: Math.min(a.y, b.y),
      width: Math.abs(a.x - b.x),
      height: Math.abs(a.y - b.y),
    };
    this.eachRow(grow(box, 9), (from, to) => {
      for (let cell = from; cell < to; cell++)
        this.flags[cell] |= level ? NEAR_LEVEL_BORDER : NEAR_UPRIGHT_BORDER;
    });
  }

  /** Visits the cells whose middles lie in the box. */
  private eachRow(box: Box, visit: (from: number, to: number) => void): void {
    const half = this.pitch / 2;
    const [first, last] = [this.column(box.x + half), this.column(right(box) - half)];
    for (let row = this.row(box.y + half); row <= this.row(bottom(box) - half); row++) {
      visit(row * this.columns + first, row * this.columns + last + 1);
    }
  }
}
