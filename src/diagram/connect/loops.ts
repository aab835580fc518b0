import type { Point } from '../../model/element';
import { bottom, centre, right } from '../geometry';
import type { GraphNode } from '../graph/graph';

/** Lines from a shape back to itself, the neatest first. */
export function loopsOf({ box }: GraphNode): Point[][] {
  const middle = centre(box);
  const loops: Point[][] = [];
  for (const reach of [22, 40, 60]) {
    for (const slide of [0, -1, 1, -2, 2]) {
      for (const [level, edge, outwards] of [
        [true, box.y, -1],
        [false, right(box), 1],
        [true, bottom(box), 1],
        [false, box.x, -1],
      ] as const) {
        const room = (level ? box.width : box.height) / 2;
        const half = Math.min(level ? 14 : 10, room * 0.6) + (reach - 22) / 6;
        if (Math.abs(slide) * 38 + half > Math.max(room - 4, half * Number(slide === 0 && reach === 22)))
          continue;
        const at = (offset: number, depth: number): Point =>
          level
            ? { x: middle.x + slide * 38 + offset, y: edge + outwards * depth }
            : { x: edge + outwards * depth, y: middle.y + slide * 38 + offset };
        loops.push([at(-half, 0), at(-half, reach), at(half, reach), at(half, 0)]);
      }
    }
  }
  return loops;
}
