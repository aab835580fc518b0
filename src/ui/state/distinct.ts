import type { Diagnostic } from '../../source/diagnostic';

/** Each message at each place once, with errors first. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  const byContent = new Map(diagnostics.map((entry) => [`${entry.position?.line} ${entry.message}`, entry]));
  return [...byContent.values()].sort(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
}
