import { didYouMean } from '../source/suggestion';

/** Offsets in a property's text. */
export interface TextRange {
  from: number;
  to: number;
}

export interface PropertyProblem extends TextRange {
  severity: 'error' | 'warning';
  code: string;
  message: string;
}

/** Unwinds the parser or the resolver. It never leaves this folder. */
export class Refusal extends Error {
  readonly problem: PropertyProblem;

  constructor(code: string, message: string, { from, to }: TextRange) {
    super(message);
    this.problem = { severity: 'error', code, message, from, to };
  }
}

export type PropertyOutcome<T> =
  { ok: true; value: T; problems: PropertyProblem[] } | { ok: false; problems: PropertyProblem[] };

export function reading<T>(read: (warnings: PropertyProblem[]) => T): PropertyOutcome<T> {
  const problems: PropertyProblem[] = [];
  try {
    return { ok: true, value: read(problems), problems };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, problems: [error.problem] };
    throw error;
  }
}

const MAX_LISTED_NAMES = 8;

/** A sentence, with a leading space, that offers the nearest name or else lists a few. */
export function suggestion(name: string, known: string[]): string {
  const names = [...new Set(known)];
  const nearest = didYouMean(name, names);
  if (nearest) return nearest;
  return names.length > 0 && names.length <= MAX_LISTED_NAMES ? ` The model has: ${names.join(', ')}.` : '';
}
