import type { Arrow, Shape } from '../sketch/chart';

export interface Chart {
  title?: string;
  /** The outermost ones. */
  shapes: Shape[];
  arrows: Arrow[];
}

/**
 * draw.io has no regions, so parts that each have an initial arrow, and no arrow between them, are read as the
 * regions of their state. Outside any state they are charts of their own.
 */
export function chartsOf(owners: Map<Shape, Shape | undefined>, arrows: Arrow[]): Chart[] {
  const parts = new Map([...owners.keys()].map((shape) => [shape, [shape]]));
  const pathOf = (shape: Shape | undefined): Shape[] => (shape ? [...pathOf(owners.get(shape)), shape] : []);
  for (const { source, target } of arrows) {
    const [from, to] = [pathOf(source), pathOf(target)];
    const level = from.findIndex((shape, index) => shape !== to[index]);
    const [larger, smaller] = [from[level], to[level]]
      .map((shape) => parts.get(shape) ?? [])
      .sort((one, other) => other.length - one.length);
    if (larger === smaller) continue;
    for (const shape of smaller) parts.set(shape, larger).get(shape)!.push(shape);
  }

  const members = new Map<Shape | undefined, Shape[]>();
  for (const [shape, owner] of owners) {
    if (!members.has(owner)) members.set(owner, []);
    members.get(owner)!.push(shape);
  }
  const split = (shapes: Shape[]): Shape[][] => {
    const started = [
      ...new Set(shapes.filter(({ kind }) => kind === 'initial').map((shape) => parts.get(shape)!)),
    ];
    const groups: Shape[][] = started.length > 1 ? started.map(() => []) : [[]];
    for (const shape of shapes) groups[Math.max(0, started.indexOf(parts.get(shape)!))].push(shape);
    return groups;
  };
  for (const [owner, shapes] of members) if (owner) owner.regions = split(shapes);
  const charts = split(members.get(undefined) ?? []).map((shapes): Chart => ({ shapes, arrows: [] }));
  const homes = new Map(charts.flatMap((chart) => chart.shapes.map((shape) => [shape, chart])));
  for (const arrow of arrows) homes.get(pathOf(arrow.source)[0])!.arrows.push(arrow);
  return charts.filter((chart) => chart.arrows.length > 0);
}
