import type { Size } from '../../diagram/geometry';

/** What a tile needs besides its diagram: margins, and a line for the caption. */
const FRAME = { width: 24, height: 50 };

const MOST_IN_ANY_ROWS = 6;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const heightOf = (row: Size[]): number => Math.max(...row.map(({ height }) => height));
const widthOf = (row: Size[]): number => sum(row.map(({ width }) => width));

function inRows(diagrams: Size[], columns: number): Size[][] {
  const count = Math.ceil(diagrams.length / columns);
  return Array.from({ length: count }, (_, row) => diagrams.slice(row * columns, (row + 1) * columns));
}

/** Every way to break a few diagrams into rows, and for more only those with rows of one length. */
function arrangementsOf(diagrams: Size[]): Size[][][] {
  if (diagrams.length > MOST_IN_ANY_ROWS) return diagrams.map((_, at) => inRows(diagrams, at + 1));
  if (diagrams.length === 0) return [[]];
  return diagrams.flatMap((_, at) =>
    arrangementsOf(diagrams.slice(at + 1)).map((rest) => [diagrams.slice(0, at + 1), ...rest]),
  );
}

function scaleOf(rows: Size[][], room: Size): number {
  const across = rows.map((row) => (room.width - row.length * FRAME.width) / widthOf(row));
  return Math.min(...across, (room.height - rows.length * FRAME.height) / sum(rows.map(heightOf)));
}

/** Each diagram's share of the room, in the rows that let all be drawn largest at one scale. */
export function tile(diagrams: Size[], room: Size): Size[] {
  const [rows] = arrangementsOf(diagrams).sort((a, b) => scaleOf(b, room) - scaleOf(a, room));
  const scale = Math.max(scaleOf(rows, room), 0);
  const framed = rows.map((row) =>
    row.map(({ width, height }) => ({
      width: width * scale + FRAME.width,
      height: height * scale + FRAME.height,
    })),
  );
  const total = sum(framed.map(heightOf));
  return framed.flatMap((row) =>
    row.map(({ width }) => ({ width: width / widthOf(row), height: heightOf(row) / total })),
  );
}
