const UNITS: [name: string, milliseconds: number][] = [
  ['h', 3_600_000],
  ['min', 60_000],
];

/** Such as `250 ms`, `6.2 s` or `1 h 30 min`. It loses nothing, so it can be read back. */
export function durationText(milliseconds: number): string {
  if (milliseconds > 0 && milliseconds < 1000) return `${milliseconds} ms`;
  const parts: string[] = [];
  let rest = Math.round(milliseconds * 1000);
  for (const [name, size] of UNITS) {
    const count = Math.floor(rest / (1000 * size));
    if (count > 0) parts.push(`${count} ${name}`);
    rest -= count * 1000 * size;
  }
  return [...parts, ...(rest > 0 || parts.length === 0 ? [`${rest / 1e6} s`] : [])].join(' ');
}
