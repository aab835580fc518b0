import { expect, test } from 'vitest';
import { corpusFile, hasCorpus } from '../formats/testing/corpus';
import { openSmv } from './smv-source';
import { checked, sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';

const text = `MODULE main
VAR n : 0..2; low : watcher(n);
ASSIGN init(n) := 0; next(n) := (n + 1) mod 3;
LTLSPEC F G n = 0
MODULE watcher(value)
INVARSPEC value < 2
`;
const counter = sourceOf(textFile('counter.smv', text));
const valuesOf = ({ steps }) => steps.map(({ objects }) => objects[0].attributes[0].value);

test("a file's own properties come with their lines and instances, and there are no automatic checks", async () => {
  const { results, reachableStates } = await checked(counter);
  expect(results).toMatchObject([
    { kind: 'property', subject: 'F G n = 0', verdict: 'fails', engine: 'symbolic', line: 4 },
    { kind: 'property', subject: 'value < 2', verdict: 'fails', line: 6, instance: 'low' },
  ]);
  expect(reachableStates).toBe('3');
  const lasso = results[0].trace;
  expect(valuesOf(lasso).at(-1)).toBe(valuesOf(lasso)[lasso.loopStart]);
  expect(valuesOf(results[1].trace)).toEqual(['0', '1', '2']);
});

test('typed properties follow, and move no line', async () => {
  const { results } = await checked(counter, ['AG EF n == 0', '[] (n = 0 -> X n = 2)', 'n < 3 && n >= 0']);
  expect(results.map(({ subject, verdict, line }) => [line ?? subject, verdict])).toEqual([
    [4, 'fails'],
    [6, 'fails'],
    ['AG EF n == 0', 'holds'],
    ['[] (n = 0 -> X n = 2)', 'fails'],
    ['n < 3 && n >= 0', 'holds'],
  ]);
});

test('a fault in the file or in a typed property is named', async () => {
  const { diagnostics } = openSmv(textFile('bad.smv', 'MODULE main\nVAR n : ;'));
  expect(diagnostics).toMatchObject([{ code: 'smv-refused', position: { file: 'bad.smv', line: 2 } }]);
  expect(await checked(counter, ['G m = 0'])).toMatchObject({
    results: [],
    diagnostics: [{ message: expect.stringMatching(/typed property.*\bm\b/) }],
  });
});

test('a dropped trace is played only if it is a run of the model', async () => {
  const printed = (...values) =>
    `Trace Type: Counterexample\n${values.map((n, index) => `  -> State: 1.${index + 1} <-\n    n = ${n}\n`).join('')}`;
  const imported = (output) => sessionOf(counter).importTrace([], output, 'out.txt');
  expect(valuesOf((await imported(printed(0, 1, 2))).value)).toEqual(['0', '1', '2']);
  expect((await imported(printed(0, 2))).diagnostics).toMatchObject([{ code: 'foreign-trace' }]);
});

test
  .skipIf(!hasCorpus)
  .each([
    'msv-farmer_crossing_alt.stdout.txt',
    'nusmv-mutex.stdout.txt',
    'nusmv-semaphore.stdout.txt',
    'pynusmv-counters-fair.line35.trace.xml',
  ])("NuSMV's own output %s is a run of its model", async (name) => {
  const output = new TextDecoder().decode(corpusFile(`smv/output/${name}`).bytes);
  const source = sourceOf(corpusFile(`smv/${name.split('.')[0]}.smv`));
  const { value } = await sessionOf(source).importTrace([], output, name);
  const firstTrace = output.match(name.endsWith('.xml') ? /<node>/g : /-> State: 1\.\d+ <-/g);
  expect(value.steps).toHaveLength(firstTrace.length);
});
