import type { Box, Point } from '../../model/element';
import type { TextBlock } from '../diagram';
import {
  along,
  bottom,
  boxAround,
  centre,
  crosses,
  distance,
  gapToLine,
  grow,
  lengthOf,
  nearestOn,
  right,
  segmentsOf,
  type Size,
} from '../geometry';
import { isAtHome, LABEL_LIMITS, type GraphEdge, type GraphNode } from '../graph/graph';
import { textAt, textBlock } from '../text';
import type { Scene } from './scene';

const GAP = 5;
const MOST_STOPS = 40;

/** Places beside a line, nearest to the wished place first. */
function spotsBeside(points: Point[], size: Size, wish: Point | undefined): Box[] {
  const length = lengthOf(points);
  const segments = segmentsOf(points);
  const count = Math.min(MOST_STOPS, 2 * Math.ceil(length / 20) || 2);
  const spots = Array.from({ length: count - 1 }, (_, index) => {
    const { point, segment } = along(segments, (length * (index + 1)) / count);
    const span = distance(...segment) || 1;
    const [nx, ny] = [(segment[1].y - segment[0].y) / span, (segment[0].x - segment[1].x) / span];
    const reach = (Math.abs(nx) * size.width + Math.abs(ny) * size.height) / 2 + GAP;
    return [reach, -reach].map((offset) => {
      const middle = { x: point.x + nx * offset, y: point.y + ny * offset };
      // Beside a slanting line a wide label drifts away from it, so level and upright stretches come first.
      const slant = 40 * Math.abs(nx * ny);
      const cost = wish
        ? distance(middle, wish)
        : Math.abs((index + 1) / count - 0.5) * length + (offset < 0 ? 6 : 0);
      return { box: boxAround(middle, size), cost: cost + slant };
    });
  });
  return spots
    .flat()
    .sort((a, b) => a.cost - b.cost)
    .map(({ box }) => box);
}

/** A place beside the line that touches nothing, with the text wrapped more narrowly if it must be. */
export function clearLabel(edge: GraphEdge, points: Point[], scene: Scene): TextBlock | undefined {
  const own = segmentsOf(points);
  const blocks = [LABEL_LIMITS, { width: 130, lines: 4 }, { width: 90, lines: 4 }]
    .map((limits) => textBlock(edge.text, 'label', limits))
    .filter((block, index, all) => {
      const splitsWord = block.lines
        .slice(0, -1)
        .some((line) => /\p{L}$/u.test(line) && !edge.text.includes(`${line} `));
      return (
        index === 0 ||
        !(splitsWord || (block.full && !all[0].full) || block.box.width === all[index - 1].box.width)
      );
    });
  // A label that is nearer to its own line than to any other cannot be misread.
  for (const margin of [GAP + 5, 2]) {
    for (const block of blocks) {
      const spot = spotsBeside(points, block.box, edge.sketch?.label).find(
        (box) =>
          scene.hasRoom(grow(box, margin / 3)) &&
          isAtHome(box, edge.source, edge.target) &&
          !scene.hasLine(grow(box, margin), points) &&
          !own.some((segment) => crosses(segment, grow(box, 2))),
      );
      if (spot) return textAt(block, spot.x, spot.y);
    }
  }
  return undefined;
}

/** Text beside an upright line leans against it. */
export function leaning(label: TextBlock, points: Point[]): TextBlock {
  const middle = centre(label.box);
  const [nearest] = segmentsOf(points).sort((a, b) => gapToLine(label.box, a) - gapToLine(label.box, b));
  const { x } = nearestOn(nearest, middle);
  const upright = Math.abs(nearest[0].y - nearest[1].y) > Math.abs(nearest[0].x - nearest[1].x);
  const isBeside = x < label.box.x || x > right(label.box);
  return upright && isBeside ? { ...label, align: x < middle.x ? 'start' : 'end' } : label;
}

/** The last resort: shortened, and then over other lines. Where it would cover text or a shape, only the tooltip is left. */
export function crowdedLabel(edge: GraphEdge, points: Point[], scene: Scene): TextBlock | undefined {
  const choices = [110, 70, 40].flatMap((width) => {
    const block = textBlock(edge.text, 'label', { width, lines: 1 });
    return spotsBeside(points, block.box, undefined).map(({ x, y }) => textAt(block, x, y));
  });
  const roomy = choices.filter(({ box }) => scene.hasRoom(box) && isAtHome(box, edge.source, edge.target));
  return roomy.find(({ box }) => !scene.hasLine(box)) ?? roomy[0];
}

/** A clear place for the name of a small shape. Without one, the name shows only as a tooltip. */
export function placeCaption(node: GraphNode, scene: Scene): TextBlock | undefined {
  const { box, caption } = node;
  if (!caption) return undefined;
  const middle = boxAround(centre(box), caption.box);
  const [before, after] = [box.x - GAP - middle.width, right(box) + GAP];
  const [above, below] = [box.y - GAP + 1 - middle.height, bottom(box) + GAP - 1];
  const spots = [
    [middle.x, below],
    [after, middle.y],
    [middle.x, above],
    [before, middle.y],
    ...[after, after - 8, before, before + 8].flatMap((x) => [above, below].map((y) => [x, y])),
    ...[after, before].flatMap((x) =>
      [centre(box).y - 4 - middle.height, centre(box).y + 4].map((y) => [x, y]),
    ),
  ].map(([x, y]) => textAt(caption, x, y));
  return spots.find(
    (spot) => scene.hasRoom(spot.box) && isAtHome(spot.box, node) && !scene.hasLine(grow(spot.box, 1)),
  );
}
