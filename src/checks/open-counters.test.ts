import { expect, test } from 'vitest';
import { checked, findingsOf, resultOf, sourceOf, textFile } from './testing/pipeline';

const counting = (state) =>
  sourceOf(
    textFile(
      'm.ts',
      `const up = assign({ n: ({ context }) => context.n + 1 });
      createMachine({ types: {}, context: { n: 0 }, initial: 'a', states: { a: ${state} } })`,
    ),
  );
const onEvents = counting(
  '{ on: { UP: { actions: up }, RESET: { guard: ({ context }) => context.n > 0, actions: assign({ n: 0 }) } } }',
);

test('a counter that events raise without end is a warning, and still qualifies the verdicts', async () => {
  const report = await checked(onEvents);
  expect(findingsOf(report)).toEqual([]);
  expect(report.warnings).toMatchObject([{ code: 'open-counter', trace: expect.anything() }]);
  expect(resultOf(report, 'deadlock-free').assumptions).toEqual([expect.stringContaining('n stays within')]);
  expect(resultOf(report, 'within-bounds')).toBeUndefined();
});

test('a range that the user gives it is a claim, which fails', async () => {
  const settings = { variables: [{ name: 'n', type: 'integer', min: 0, max: 3 }] };
  expect(findingsOf(await checked(onEvents, [], { settings }))).toEqual([
    'within-bounds n stays within 0..3',
  ]);
});

test('a counter that the machine raises by itself for ever is a finding', async () => {
  const spinning = counting('{ always: { guard: ({ context }) => context.n >= 0, actions: up } }');
  expect(findingsOf(await checked(spinning))).toEqual([expect.stringContaining('within-bounds n')]);
});
