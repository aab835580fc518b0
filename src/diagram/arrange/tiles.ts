import type { Size } from '../geometry';
import { headerSize } from '../graph/compartments';
import { moveTo, type GraphNode } from '../graph/graph';

/** Smaller is better: how far a picture must shrink to fit a screen, with a little weight on its area. */
export function bulk({ width, height }: Size): number {
  return Math.max(width / 1.45, height) + 0.35 * Math.sqrt(width * height);
}

const rowWidth = (row: GraphNode[]): number => row.reduce((sum, { box }) => sum + box.width, 0);
const rowHeight = (row: GraphNode[]): number => Math.max(...row.map(({ box }) => box.height));

function inRows(regions: GraphNode[], columns: number): GraphNode[][] {
  const count = Math.ceil(regions.length / columns);
  return Array.from({ length: count }, (_, row) => regions.slice(row * columns, (row + 1) * columns));
}

function sizeOf(rows: GraphNode[][]): Size {
  return {
    width: Math.max(...rows.map(rowWidth)),
    height: rows.reduce((sum, row) => sum + rowHeight(row), 0),
  };
}

/** Fills a state with its regions, which have their least sizes, and gives it its own size. */
export function tileRegions(state: GraphNode): void {
  const regions = state.children;
  const choices = Math.min(regions.length, Math.ceil(3 * Math.sqrt(regions.length)));
  const rows = Array.from({ length: choices }, (_, index) => inRows(regions, index + 1)).reduce(
    (best, next) => (bulk(sizeOf(next)) < bulk(sizeOf(best)) ? next : best),
  );
  const header = headerSize(state);
  const width = Math.max(sizeOf(rows).width, header.width);
  let y = header.height;
  rows.forEach((row, index) => {
    const [height, spare] = [rowHeight(row), (width - rowWidth(row)) / row.length];
    if (index > 0)
      state.dividers.push([
        { x: 0, y },
        { x: width, y },
      ]);
    let x = 0;
    for (const region of row) {
      if (x > 0)
        state.dividers.push([
          { x, y },
          { x, y: y + height },
        ]);
      moveTo(region, { x: x + spare / 2, y });
      region.box = { x, y, width: region.box.width + spare, height };
      x += region.box.width;
    }
    y += height;
  });
  state.box = { x: 0, y: 0, width, height: y };
}
