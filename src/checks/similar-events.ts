import type { Lowered } from '../semantics/lowered';
import type { Diagnostic } from '../source/diagnostic';

/** Shorter names differ by one letter all the time, as `tick` and `tock` do. */
const SHORTEST = 5;
const LONGEST = 64;
const MAX_WARNINGS = 10;

const LOWER_CASE = /^\p{Ll}+$/u;

/** Whether one name looks like a slip of the pen for the other, rather than the next of a series. */
function isSlip(first: string, second: string): boolean {
  if (first.toLowerCase() === second.toLowerCase()) return true;
  const [longer, shorter] = first.length < second.length ? [second, first] : [first, second];
  let [start, end] = [0, 0];
  while (start < shorter.length && longer[start] === shorter[start]) start++;
  while (start + end < shorter.length && longer.at(-end - 1) === shorter.at(-end - 1)) end++;
  const [own, other] = [longer.slice(start, longer.length - end), shorter.slice(start, shorter.length - end)];
  const isSwap = own.length === 2 && other === own[1] + own[0];
  // Neither `keyA` and `keyB`, nor `xAxis` and `yAxis`, nor `close` and `closed`.
  const isInWord =
    /\p{L}/u.test(longer.charAt(start - 1)) || LOWER_CASE.test(longer.charAt(start + own.length));
  const isPastTense = end === 0 && own === 'd' && other === '' && shorter.endsWith('e');
  const isOneLetter = (own.length === 1 || isSwap) && LOWER_CASE.test(own + other);
  return isOneLetter && isInWord && !isPastTense && longer.length >= SHORTEST;
}

/** Two names that are one edit apart have one of these in common. */
function variantsOf(name: string): Set<string> {
  const lower = name.toLowerCase();
  const length = lower.length > LONGEST ? 0 : lower.length;
  const shortened = Array.from({ length }, (_, at) =>
    /\p{L}/u.test(lower[at]) ? lower.slice(0, at) + lower.slice(at + 1) : lower,
  );
  return new Set([lower, ...shortened]);
}

/** Warns of two events whose names differ only by case or by one letter. */
export function similarEvents({ objects, events, markMeanings }: Lowered): Diagnostic[] {
  const edges = new Map(
    objects.flatMap(({ edges }) => edges.flatMap((edge) => edge.events.map((event) => [event, edge]))),
  );
  const sent = markMeanings.flatMap((meaning) => (meaning.kind === 'sent' ? [meaning.event] : []));
  const byVariant = new Map<string, string[]>();
  const warnings: Diagnostic[] = [];
  for (const name of new Set([...events.map(({ name }) => name), ...sent])) {
    const variants = [...variantsOf(name)];
    const twin = variants
      .flatMap((variant) => byVariant.get(variant) ?? [])
      .find((other) => isSlip(name, other));
    for (const variant of variants) if (!byVariant.get(variant)?.push(name)) byVariant.set(variant, [name]);
    if (twin === undefined) continue;
    const { element, position } = edges.get(name) ?? edges.get(twin) ?? {};
    const message = `The events "${twin}" and "${name}" look alike, but are different events. If one is misspelt, correct it.`;
    if (
      warnings.push({ severity: 'warning', code: 'similar-events', message, element, position }) ===
      MAX_WARNINGS
    )
      break;
  }
  return warnings;
}
