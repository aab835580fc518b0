import { parseDuration } from '../../code/duration';
import { LONGEST_DURATION } from '../../system/time/timers';

/** The least and the most milliseconds that something takes. */
export interface Delay {
  earliest: number;
  latest: number;
  /** It was written as a bare number. */
  lacksUnit?: boolean;
}

/** From `3s`, `1s..2s` or `1..2s`. */
export function parseDelay(text: string): Delay | undefined {
  const ends = text.split('..').map((end) => end.trim());
  const unit =
    ends.length === 2 && /^[\d.]+$/.test(ends[0]) ? (/^[\d.]+\s*(\p{L}+)$/u.exec(ends[1])?.[1] ?? '') : '';
  const [earliest, latest] = [parseDuration(ends[0] + unit), parseDuration(ends.at(-1)!)];
  if (ends.length > 2 || earliest === undefined || latest === undefined) return undefined;
  if (earliest > latest || latest > LONGEST_DURATION) return undefined;
  return { earliest, latest, ...(latest > 0 && !/\p{L}/u.test(text) && { lacksUnit: true }) };
}
