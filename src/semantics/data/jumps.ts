// The System has no jumps. This writes `return`, `break` and `throw` as conditions around what follows them.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, FALSE, not, read, TRUE, type Term } from '../../system/term';

/** The end of a stretch of code. Its flag is made only where the shape of the code cannot tell that a jump was taken. */
export interface Label {
  flag?: number;
}

export type Piece =
  | Statement
  | {
      kind: 'branch';
      test: Term;
      then: Piece[];
      otherwise: Piece[];
      exits: Label[];
      ends: [boolean, boolean];
    }
  | { kind: 'labelled'; label: Label; body: Piece[]; exits: Label[] }
  | { kind: 'jump'; exits: [Label] };

function isStatement(piece: Piece): piece is Statement {
  return piece.kind !== 'branch' && piece.kind !== 'labelled' && piece.kind !== 'jump';
}

/** The labels outside these pieces that they may jump to. */
export function exitsOf(pieces: Piece[]): Label[] {
  if (!pieces.some((piece) => !isStatement(piece) && piece.exits.length > 0)) return [];
  return [...new Set(pieces.flatMap((piece) => (isStatement(piece) ? [] : piece.exits)))];
}

/** `flagged` are the labels whose jumps something further out must know of. */
export function withoutJumps(pieces: Piece[], newFlag: () => number, flagged: Label[] = []): Statement[] {
  if (pieces.every(isStatement)) return pieces;
  const inner = (some: Piece[], labels = flagged): Statement[] => withoutJumps(some, newFlag, labels);
  const flagOf = (label: Label): number => (label.flag ??= newFlag());
  const parts: Statement[][] = [];
  for (const [index, piece] of pieces.entries()) {
    if (isStatement(piece)) {
      parts.push([piece]);
      continue;
    }
    if (piece.kind === 'jump') {
      const [label] = piece.exits;
      return [...parts.flat(), ...(flagged.includes(label) ? [assign(flagOf(label), TRUE)] : [])];
    }
    const rest = piece.exits.length > 0 ? pieces.slice(index + 1) : [];
    if (piece.kind === 'branch' && piece.ends.includes(true)) {
      const [then, otherwise] = [piece.then, piece.otherwise].map((side, at) =>
        inner(piece.ends[at] ? side : [...side, ...rest]),
      );
      return [...parts.flat(), ...when(piece.test, then, otherwise)];
    }
    const labels = rest.length > 0 ? [...flagged, ...piece.exits] : flagged;
    if (piece.kind === 'branch')
      parts.push(when(piece.test, inner(piece.then, labels), inner(piece.otherwise, labels)));
    else {
      const body = inner(piece.body, labels);
      parts.push(piece.label.flag === undefined ? body : [assign(piece.label.flag, FALSE), ...body]);
    }
    if (rest.length > 0)
      return [
        ...parts.flat(),
        ...when(allOf(piece.exits.map((label) => not(read(flagOf(label))))), inner(rest)),
      ];
  }
  return parts.flat();
}
