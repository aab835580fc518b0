const UNITS: [RegExp, number][] = [
  [/^(us|[µμ]s|microseconds?)$/, 0.001],
  [/^(|ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(weeks?)$/, 604_800_000],
];

/** Milliseconds, from `3s`, `500ms`, `2 min`, `1h 30min` or a bare number of milliseconds. */
export function parseDuration(text: string): number | undefined {
  const bare = text
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .toLowerCase();
  const parts = [...bare.matchAll(/(\d+(?:\.\d*)?|\.\d+)\s*(\p{L}*)\s*/guy)];
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== bare) return undefined;
  let total = 0;
  for (const [, amount, unit] of parts) {
    const scale = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
    if (scale === undefined || (unit === '' && parts.length > 1)) return undefined;
    total += Number(amount) * scale;
  }
  // Rounded, so that 1.1s and 1100ms are the same deadline.
  return Math.round(total * 1000) / 1000;
}
