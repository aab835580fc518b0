import { expect, test } from 'vitest';
import { checked } from '../../checks/testing/pipeline';

/** One test: the verdicts in `holds` and `fails` rest on nothing, and those in `qualified` list an assumption. */
export function verdicts(title, model, { holds = [], fails = [], qualified = [], settings }) {
  test(title, async () => {
    const { results } = await checked({ kind: 'model', model }, [...holds, ...fails, ...qualified], {
      engine: 'explicit',
      settings,
      propertiesOnly: true,
    });
    const shown = results.map(
      ({ subject, verdict, reason, assumptions }) =>
        `${subject}: ${assumptions.length > 0 ? 'qualified' : (reason ?? verdict)}`,
    );
    const expected = Object.entries({ holds, fails, qualified }).flatMap(([verdict, texts]) =>
      texts.map((text) => `${text}: ${verdict}`),
    );
    expect(shown, results.flatMap(({ assumptions }) => assumptions).join('\n')).toEqual(expected);
  });
}
