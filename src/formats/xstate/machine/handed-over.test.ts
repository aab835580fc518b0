import { expect, test } from 'vitest';
import { propertyResult, sourceOf, textFile } from '../../../checks/testing/pipeline';
import { realRun } from '../../../semantics/xstate/testing/real-xstate';

/** Changes every object that it can reach. */
const SPOIL = `function spoil(given) {
  if (typeof given !== 'object') return false;
  for (const part of Object.values(given.context ?? given)) spoil(part);
  if ('v' in given) given.v = 2;
  return false;
}`;

/** Only a change to what `read` names leads to `bad`. No run comes to `away`. */
const machine = (
  definition,
  transition,
  read,
  away = '{}',
) => `import { createMachine, assign } from 'xstate';
  ${definition}
  const LIMITS = { v: 1 }, UNREAD = { v: 1 }, LIST = [{ v: 1 }];
  export const machine = createMachine({ types: {}, initial: 'a',
    context: { n: 0, v: 1, box: { v: 1 }, other: { v: 1 }, items: [{ v: 1 }], numbers: [1] },
    states: { a: { on: { A: { ${transition} }, B: { guard: ({ context }) => ${read}.v !== 1, target: 'bad' } } },
      bad: {}, away: { on: { A: ${away} } } } });`;

async function outcome(...parts) {
  const real = realRun(machine(SPOIL, ...parts), 5, ['A', 'B']).at(-1).configuration[0];
  const source = sourceOf(textFile('m.ts', machine("import { spoil } from './host';", ...parts)));
  const { verdict, assumptions } = await propertyResult(source, 'G !in(bad)', { engine: 'explicit' });
  return { real, verdict, isListed: assumptions.some((text) => /not in the files is given/.test(text)) };
}

const assigning = (code) => `actions: assign({ n: ({ context }) => (${code}, 0) })`;

test.each([
  [assigning('spoil(context)'), 'context'],
  [assigning('spoil(context.box)'), 'context.box'],
  [assigning('spoil({ ...context })'), 'context.box'],
  [assigning('spoil([...context.items])'), 'context.items[0]'],
  [assigning('spoil(context.items.find(Boolean))'), 'context.items[0]'],
  [assigning('context.items.forEach(spoil)'), 'context.items[0]'],
  [assigning('context.items.forEach((item) => spoil(item))'), 'context.items[0]'],
  [assigning('spoil(LIMITS)'), 'LIMITS'],
  [assigning('spoil(LIST.at(0))'), 'LIST[0]'],
  ['actions: assign({ n: spoil })', 'context.box'],
  ['actions: () => spoil(LIMITS)', 'LIMITS'],
  ['guard: ({ context }) => spoil(context.box) && false', 'context.box'],
  ['guard: () => spoil({ LIMITS })', 'LIMITS'],
  ['guard: spoil', 'context.box'],
])('an object that the host may change is an assumption: %s', async (...parts) => {
  expect(await outcome(...parts)).toEqual({ real: 'bad', verdict: 'holds', isListed: true });
});

test.each([
  [assigning('spoil(context.v)'), 'context'],
  [assigning('spoil(context.box.v)'), 'context.box'],
  [assigning('spoil(context.other)'), 'context.box'],
  [assigning('spoil({ ...context.box })'), 'context.other'],
  [assigning('context.numbers.concat(context.box)'), 'context.box'],
  [assigning('spoil(LIMITS.v)'), 'LIMITS'],
  ['guard: () => spoil(UNREAD)', 'LIMITS'],
  ['', 'context.box', '{ guard: ({ context }) => spoil(context) }'],
])('a scalar, what nothing reads, and code that no run meets need none: %s', async (...parts) => {
  expect(await outcome(...parts)).toEqual({ real: 'a', verdict: 'holds', isListed: false });
});
