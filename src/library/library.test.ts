import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { chartText, textFile } from '../checks/testing/pipeline';
import { runCommand } from '../cli/run-command';
import { exampleFiles } from '../formats/testing/examples';
import { check, open } from './node';

const lamp = [
  textFile(
    'lamp.scxml',
    chartText('<state id="off"><transition event="press" target="on"/></state><state id="on"/>'),
  ),
];

test.each([['G !deadlock'], ['F in(nowhere)']])(
  'check gives what the command prints for %s',
  async (property) => {
    const path = fileURLToPath(new URL('../../static/examples/copier.scxml', import.meta.url));
    let printed = '';
    await runCommand(['check', path, '--property', property, '--json'], {
      out: (text) => (printed += text),
      error: () => {},
      pageFolder: new URL('file:///'),
    });
    expect(await check(exampleFiles('copier'), { properties: [property] })).toStrictEqual(
      JSON.parse(printed),
    );
  },
);

test.each([
  ['files', undefined, {}],
  ['files', [], {}],
  ['files.0.bytes', [{ name: 'lamp.scxml', bytes: '<scxml/>' }], {}],
  ['options.property', lamp, { property: ['G in(off)'] }],
  ['options.properties', lamp, { properties: 'G in(off)' }],
  ['options.engine', lamp, { engine: 'fast' }],
  ['options.timeoutSeconds', lamp, { timeoutSeconds: NaN }],
  ['validEnd', lamp, { settings: { validEnd: ['on'] } }],
])('a wrong %s is refused by name', async (name, files, options) => {
  expect(await check(files, options)).toMatchObject({
    results: [],
    diagnostics: [{ severity: 'error', message: expect.stringContaining(name) }],
  });
});

test('settings may be partial', async () => {
  const deadlock = async (settings) =>
    (await check(lamp, { settings })).results.find(({ kind }) => kind === 'deadlock-free').verdict;
  expect([await deadlock({}), await deadlock({ validEnds: ['on'] })]).toEqual(['fails', 'holds']);
});

test('an abort ends the stream with its reason, and the model can be checked again', async () => {
  const { value: model } = await open(lamp);
  const controller = new AbortController();
  const reports = model.check({ properties: ['F in(on)'], signal: controller.signal });
  expect((await reports.next()).value.results.map(({ kind }) => kind)).not.toContain('property');
  controller.abort(new Error('Enough.'));
  await expect(reports.next()).rejects.toThrow('Enough.');
  expect((await model.check().next()).value.reachableStates).toBe('2');
});

test('an abort from the progress callback stops a search that is under way', async () => {
  const toggles = Array.from(
    { length: 30 },
    (_, n) => `<state id="r${n}"><state id="a${n}"><transition event="e${n}" target="b${n}"/></state>
      <state id="b${n}"><transition event="e${n}" target="a${n}"/></state></state>`,
  );
  const files = [textFile('big.scxml', chartText(`<parallel id="p">${toggles.join('')}</parallel>`))];
  const controller = new AbortController();
  let reports = 0;
  const onProgress = () => controller.abort(new Error(`Enough after ${++reports}.`));
  const options = { engine: 'explicit', signal: controller.signal, onProgress };
  await expect(check(files, options)).rejects.toThrow('Enough after 1.');
  expect(reports).toBe(1);
});
