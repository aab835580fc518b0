import fc from 'fast-check';
import { expect, it } from 'vitest';
import { activity, variables } from './testing/diagrams';
import { checkOf, machine } from './testing/verdicts';

const name = fc.constantFrom(...'A B C Take Call decide merge fork fork2 join object end stop'.split(' '));
const guard = fc.constantFrom('', '', '', '', '[n > 0]', '[else]', '[is ready]');
const flows = fc
  .array(fc.tuple(name, guard, name), { minLength: 2, maxLength: 8 })
  .map((edges) => [
    `start > ${edges[0][0]}`,
    ...edges.map(([source, text, target]) => `${source} ${text} > ${target}`),
  ]);
const details = {
  A: 'n = 1 - n',
  B: 'send go',
  Take: { kind: 'acceptEvent', triggers: [{ kind: 'event', name: 'go' }] },
  Call: { kind: 'call', callee: 'inner' },
};

it(
  'gives any tangle of nodes the same verdicts on two engines, however it is run',
  { timeout: 600_000 },
  async () => {
    await fc.assert(
      fc.asyncProperty(flows, fc.constantFrom('process', 'doActivity', 'entry'), async (lines, use) => {
        const parts = [
          activity('a', lines, details, variables({ n: 'int' })),
          activity('inner', ['start > X > end']),
        ];
        if (use !== 'process')
          parts.unshift(
            machine('m', ['s > t', 's > t: quit'], { s: { [use]: [{ kind: 'activity', activity: 'a' }] } }),
          );
        const verdicts = async (engine) => {
          const { results, reachableStates, diagnostics } = await checkOf(parts, [], { engine });
          expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
          return [reachableStates, ...results.map(({ id, verdict }) => `${id} ${verdict}`)];
        };
        const expected = await verdicts('explicit');
        expect(expected.join()).not.toContain(' unknown');
        expect(await verdicts('symbolic')).toEqual(expected);
      }),
      { seed: 2, numRuns: 20, endOnFailure: true },
    );
  },
);
