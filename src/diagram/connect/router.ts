import FlatQueue from 'flatqueue';
import type { Point } from '../../model/element';
import { bottom, centre, clamp, contains, distance, grow, pointBox, right, simplified } from '../geometry';
import { isSymbol } from '../graph/compartments';
import { homeOf, isPoint, isWithin, lineage, type GraphEdge, type GraphNode } from '../graph/graph';
import { LEVEL_LINE, NEAR_LEVEL_BORDER, NEAR_UPRIGHT_BORDER, UPRIGHT_LINE, type Raster } from './raster';

/** Right, down, left, up. */
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const COSTS = {
  bend: 6,
  crossing: 3,
  alongLine: 14,
  alongBorder: 4,
  otherRegion: 1.5,
  astray: 20,
  shape: 70,
  text: 90,
  nextPort: 6,
  nearLine: 2,
  flank: 5,
  upstream: 40,
};
/** How much to trust the distance left, and how many cells to try. */
interface Effort {
  greed: number;
  cells: number;
}

/** Efforts in turn: first for a good line, then for any. A large chart gets a fixed, small effort for each line. */
const EFFORTS: Record<Raster['size'], Effort[]> = {
  small: [
    { greed: 1.2, cells: 20_000 },
    { greed: 2.5, cells: 20_000 },
    { greed: 8, cells: 100_000 },
  ],
  large: [
    { greed: 1.8, cells: 2_500 },
    { greed: 5, cells: 5_000 },
    { greed: 25, cells: 5_000 },
  ],
};
const STUB = 15;
/** No state: what comes before a start, and what an arrival is called in the frontier. */
const NONE = -1;

/** A place where a line may begin or end, with the direction away from it. */
export interface Port {
  point: Point;
  direction: number;
  cell: number;
  cost: number;
  /** The line may meet the shape a little to either side. */
  sliding: boolean;
}

export function portAt(raster: Raster, point: Point, direction: number, stub = STUB): Port {
  const [dx, dy] = STEPS[direction];
  return {
    point,
    direction,
    cell: raster.cellAt({ x: point.x + dx * stub, y: point.y + dy * stub }),
    cost: 0,
    sliding: false,
  };
}

export function directionOf(from: Point, to: Point): number {
  if (Math.abs(to.x - from.x) >= Math.abs(to.y - from.y)) return to.x >= from.x ? 0 : 2;
  return to.y > from.y ? 1 : 3;
}

/** The ports of a shape that suit a line to `other`, which lies at `towards`. */
export function portsOf(raster: Raster, edge: GraphEdge, end: 'source' | 'target', towards: Point): Port[] {
  const [node, other] = end === 'source' ? [edge.source, edge.target] : [edge.target, edge.source];
  const onward = end === 'source' ? 1 : 3;
  return portsRound(raster, node, other, towards).map((port) => {
    const { cell, direction } = port;
    const [line, stride] = direction % 2 === 0 ? [LEVEL_LINE, raster.columns] : [UPRIGHT_LINE, 1];
    const crowded = (raster.flags[cell - stride] | raster.flags[cell + stride]) & line ? COSTS.nextPort : 0;
    const against =
      !edge.downward || direction === onward ? 0 : direction % 2 === 0 ? COSTS.flank : COSTS.upstream;
    return { ...port, cost: port.cost + crowded + against };
  });
}

function portsRound(raster: Raster, node: GraphNode, other: GraphNode, towards: Point): Port[] {
  const { box, kind } = node;
  const middle = centre(box);
  const inwards = isWithin(other, node) && !isPoint(other);
  return [0, 1, 2, 3].flatMap((side) => {
    const level = side % 2 === 0;
    const edge = [right(box), bottom(box), box.x, box.y][side];
    const at = (offset: number): Point => (level ? { x: edge, y: offset } : { x: offset, y: edge });
    const [from, to, mid] = level ? [box.y, bottom(box), middle.y] : [box.x, right(box), middle.x];
    if (kind === 'bar' && to - from < 20) return [];
    if (isSymbol(kind)) return [portAt(raster, at(mid), side)];
    const aim = clamp(level ? towards.y : towards.x, from, to);
    const origin = level ? raster.area.y : raster.area.x;
    const ports: Port[] = [];
    const first = Math.ceil((Math.max(from + 9, aim - 300) - origin) / raster.pitch) * raster.pitch + origin;
    for (let offset = first; offset <= Math.min(to - 9, aim + 300); offset += raster.pitch) {
      const cost =
        node.children.length > 0 || kind === 'bar'
          ? inwards && side === 3
            ? 20
            : 0
          : (1.1 * Math.abs(offset - mid)) / raster.pitch;
      ports.push({ ...portAt(raster, at(offset), inwards ? (side + 2) % 4 : side), cost, sliding: true });
    }
    return ports.length > 0 ? ports : [portAt(raster, at(mid), side)];
  });
}

function cellCosts(
  raster: Raster,
  { source, target, aloof }: GraphEdge,
): (cell: number, direction: number) => number {
  const open = new Set([...lineage(source), ...lineage(target)]);
  for (const [end, other] of [
    [source, target],
    [target, source],
  ])
    if (!isWithin(other, end)) open.delete(end);
  const home = homeOf(source, target);
  const room = home && grow(home.box, -2);
  return (cell, direction) => {
    const owner = raster.owners[cell] > 0 ? raster.nodes[raster.owners[cell] - 1] : undefined;
    const flags = raster.flags[cell];
    const level = direction % 2 === 0;
    let cost = room && !contains(room, pointBox(raster.pointOf(cell))) ? COSTS.astray : 1;
    if (owner && !(open.has(owner) && owner.children.length > 0)) {
      cost += owner.kind === 'region' && open.has(owner.parent!) ? COSTS.otherRegion : COSTS.shape;
    }
    for (let reach = aloof ? 3 : 0; reach > 0; reach--) {
      const stride = reach * (level ? raster.columns : 1);
      if ((raster.flags[cell - stride] | raster.flags[cell + stride]) & (level ? LEVEL_LINE : UPRIGHT_LINE))
        cost += COSTS.nearLine;
    }
    if (raster.texts[cell]) cost += COSTS.text;
    if (flags & (level ? LEVEL_LINE : UPRIGHT_LINE)) cost += COSTS.alongLine;
    if (flags & (level ? UPRIGHT_LINE : LEVEL_LINE)) cost += COSTS.crossing;
    if (flags & (level ? NEAR_LEVEL_BORDER : NEAR_UPRIGHT_BORDER)) cost += COSTS.alongBorder;
    return cost;
  };
}

interface Path {
  start: Port;
  end: Port;
  cells: number[];
}

/** A* over pairs of a cell and a heading, numbered `cell * 4 + direction`. */
function search(
  raster: Raster,
  edge: GraphEdge,
  starts: Port[],
  ends: Port[],
  effort: Effort,
): Path | undefined {
  const { columns, rows } = raster;
  const costOf = cellCosts(raster, edge);
  const [xs, ys] = [
    ends.map(({ cell }) => cell % columns),
    ends.map(({ cell }) => Math.floor(cell / columns)),
  ];
  const [left, far, top, low] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const goals = new Map(ends.map((port) => [port.cell, port]));
  const { costs, previous } = raster.ledger.cleared();
  let arrival: { cost: number; state: number; end: Port } | undefined;
  const frontier = new FlatQueue<number>();
  const reach = (state: number, from: number, cost: number): void => {
    if (costs[state] !== 0 && cost >= costs[state]) return;
    raster.ledger.note(state, from, cost);
    const x = (state >> 2) % columns;
    const y = ((state >> 2) - x) / columns;
    const dx = Math.max(left - x, x - far, 0);
    const dy = Math.max(top - y, y - low, 0);
    frontier.push(state, cost + effort.greed * (dx + dy) + (dx && dy ? COSTS.bend : 0));
  };
  for (const { cell, direction, cost } of starts)
    reach(cell * 4 + direction, NONE, cost + 2 * costOf(cell, direction));

  for (
    let state = frontier.pop(), tried = 0;
    state !== undefined && state !== NONE && tried < effort.cells;
    state = frontier.pop()
  ) {
    const cost = costs[state];
    if (cost < 0) continue;
    costs[state] = -1;
    tried++;
    const cell = state >> 2;
    const heading = state & 3;
    const end = goals.get(cell);
    if (end && heading !== end.direction) {
      const total =
        cost +
        end.cost +
        2 * costOf(cell, end.direction) +
        (heading === (end.direction + 2) % 4 ? 0 : COSTS.bend);
      if (!arrival || total < arrival.cost) arrival = { cost: total, state, end };
      frontier.push(NONE, total);
    }
    for (let direction = 0; direction < 4; direction++) {
      const x = (cell % columns) + STEPS[direction][0];
      const y = Math.floor(cell / columns) + STEPS[direction][1];
      if (direction === (heading + 2) % 4 || x < 0 || y < 0 || x >= columns || y >= rows) continue;
      const next = y * columns + x;
      reach(
        next * 4 + direction,
        state,
        cost + costOf(next, direction) + (direction === heading ? 0 : COSTS.bend),
      );
    }
  }
  if (!arrival) return undefined;
  const states: number[] = [];
  for (let at = arrival.state; at !== NONE; at = previous[at]) states.push(at);
  const start = starts.find(({ cell, direction }) => cell * 4 + direction === states[states.length - 1])!;
  return { start, end: arrival.end, cells: states.reverse().map((each) => each >> 2) };
}

/** Turns cells into corners, and moves the first and last stretches off the grid to meet their ports. */
function corners(raster: Raster, { start, end, cells }: Path): Point[] {
  const sideways = (port: Port): 'x' | 'y' => (port.direction % 2 === 0 ? 'y' : 'x');
  const onGrid = (port: Port): Point => ({
    ...port.point,
    [sideways(port)]: raster.pointOf(port.cell)[sideways(port)],
  });
  const points = simplified([onGrid(start), ...cells.map((cell) => raster.pointOf(cell)), onGrid(end)]);
  const [from, to] = [start.point, end.point];
  if (points.length === 2) {
    const axis = sideways(start);
    if (start.sliding || Math.abs(from[axis] - to[axis]) < 0.5) return [{ ...from, [axis]: to[axis] }, to];
    if (end.sliding) return [from, { ...to, [axis]: from[axis] }];
    return [from, to];
  }
  points[1][sideways(start)] = from[sideways(start)];
  points[points.length - 2][sideways(end)] = to[sideways(end)];
  return simplified([from, ...points.slice(1, -1), to]);
}

/** A line of level and upright stretches that keeps clear of shapes, text and other lines as far as it can. */
export function route(raster: Raster, edge: GraphEdge, starts: Port[], ends: Port[]): Point[] {
  for (const effort of EFFORTS[raster.size]) {
    const path = search(raster, edge, starts, ends, effort);
    if (path) return corners(raster, path);
  }
  const nearest = (ports: Port[], to: Point): Point =>
    ports.reduce((a, b) => (distance(a.point, to) <= distance(b.point, to) ? a : b)).point;
  const from = nearest(starts, ends[0].point);
  return [from, nearest(ends, from)];
}
