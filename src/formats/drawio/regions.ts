import type { Arrow, Shape } from '../sketch/chart';

/**
 * Fills each state's regions, and gives the outermost. draw.io has no regions, so parts of a state that each have
 * an initial arrow, and no arrow between them, are read as such.
 */
export function regionsOf(owners: Map<Shape, Shape | undefined>, arrows: Arrow[]): Shape[][] {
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
  for (const [owner, shapes] of members) {
    if (!owner) continue;
    const started = [
      ...new Set(shapes.filter(({ kind }) => kind === 'initial').map((shape) => parts.get(shape)!)),
    ];
    owner.regions = started.length > 1 ? started.map(() => []) : [[]];
    for (const shape of shapes) owner.regions[Math.max(0, started.indexOf(parts.get(shape)!))].push(shape);
  }
  return [members.get(undefined) ?? []];
}
