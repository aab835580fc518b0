import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checked, sourceOf, textFile } from './testing/pipeline';

// Twelve voters and a coordinator, whose queue must hold all the votes. Far more than 10^7 states.
const commit = readFileSync(new URL('./testing/twopc-12.uml', import.meta.url), 'utf8');
const sourceWith = (text: string) => sourceOf(textFile('commit.uml', text));

test('a two-phase commit passes every automatic check, and keeps its voters in agreement', async () => {
  const { results, reachableStates } = await checked(sourceWith(commit), [
    'G !(in(P3.done) && in(P7.undone))',
  ]);
  expect(results.filter(({ verdict }) => verdict !== 'holds')).toEqual([]);
  expect(reachableStates).toBeNull();
});

test('if the coordinator forgets to tell one voter of an abort, that voter is stuck', async () => {
  const { results, diagnostics } = await checked(sourceWith(commit.replace('send abort to p5; ', '')));
  const stuck = results.filter(({ kind, verdict }) => kind === 'never-stuck' && verdict !== 'holds');
  expect(stuck).toMatchObject([{ subject: 'P5', verdict: 'fails', trace: expect.anything() }]);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});
