// In the unit tests, time passes only when the clock is read. Engines read it after each fixed amount of work,
// so a deadline or a time slice ends at the same point on a slow machine as on a fast one.
const MILLISECONDS_PER_READ = 2;

let now = Date.now();
Date.now = () => (now += MILLISECONDS_PER_READ);

/** A deadline that passes once the clock has been read so many times. */
export function afterClockReads(count: number): number {
  return Date.now() + count * MILLISECONDS_PER_READ;
}
