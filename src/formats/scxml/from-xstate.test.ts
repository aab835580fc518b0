import { expect, test } from 'vitest';
import { propertyResult, sourceOf, textFile } from '../../checks/testing/pipeline';
import { writeScxml } from './write-scxml';

const written = (source) => writeScxml(sourceOf(textFile('m.ts', source)).model);

test('an XState machine keeps its verdicts as SCXML', async () => {
  const { value, diagnostics } =
    written(`setup({}).createMachine({ id: 'm', context: { a: 1, b: 2, visits: 0 }, initial: 'idle',
    on: { QUIT: '.gone' },
    states: {
      idle: { entry: assign({ visits: ({ context }) => context.visits + 1 }), on: {
        STAY: 'idle',
        SWAP: { actions: [assign(({ context }) => ({ a: context.b, b: context.a })), raise({ type: 'save.draft' })] },
        save: { guard: ({ context }) => context.a === 5, target: 'saved' },
        'save.draft': { guard: ({ context }) => context.a === 2, target: 'drafted' } } },
      saved: {}, drafted: {}, gone: { type: 'final' } } })`);
  expect(diagnostics).toEqual([]);
  const chart = sourceOf(textFile('m.scxml', value));
  for (const property of [
    'G visits <= 1',
    'G (in(drafted) -> a == 2 && b == 1)',
    'EF in(drafted)',
    'G !in(saved)',
    'EF in(done)',
  ])
    expect((await propertyResult(chart, property)).verdict, property).toBe('holds');
});

test('what only the host knows is listed as lost', () => {
  const { diagnostics } = written(
    `createMachine({ initial: 'a', states: { a: { on: { GO: { guard: 'is ready', actions: 'save' } } } } })`,
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('is_ready()'),
    expect.stringContaining('"save"'),
  ]);
});
