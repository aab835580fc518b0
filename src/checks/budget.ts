// How long the searches may take that only sharpen verdicts which are known already.
import { shareOf } from '../engines/portfolio';

const BRIEF_MILLISECONDS = 5000;
const TIMES_THE_FIRST = 4;

export function briefly(deadline: number): number {
  return Math.min(shareOf(deadline, 0.4), Date.now() + BRIEF_MILLISECONDS);
}

/** For repeating a check that has run since `began`. */
export function forRepeats(began: number, deadline: number): number {
  const now = Date.now();
  return Math.min(deadline, now + BRIEF_MILLISECONDS + TIMES_THE_FIRST * (now - began));
}

/** Remedies hold up verdicts that are final, so they get no longer than the check `took`, or else a brief while. */
export function forRemedies(took: number): number {
  return Date.now() + Math.max(BRIEF_MILLISECONDS, took);
}
