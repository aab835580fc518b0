import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import { describe, expect, test } from 'vitest';
import { chartText } from '../checks/testing/pipeline';
import { counterplay, folder, saved } from './testing/command';

const door = saved(
  'door.scxml',
  chartText(
    `<state id="shut"><transition event="open" target="wide"/></state>
    <state id="wide"><transition event="close" target="shut"/></state>`,
    {},
    'door',
  ),
);
const deadEnd = saved(
  'dead-end.scxml',
  chartText('<state id="a"><transition event="go" target="b"/></state><state id="b"/>'),
);

test('describe lists the diagrams and their states', async () => {
  expect(await counterplay('describe', door, '--json')).toMatchObject({
    code: 0,
    json: { diagrams: [{ kind: 'stateMachine', name: 'door', states: ['shut', 'wide'] }], diagnostics: [] },
  });
});

test('simulate gives a configuration at the start and after each event', async () => {
  const { code, json } = await counterplay('simulate', door, '--events', 'open, open,close', '--json');
  expect([code, json.configurations]).toEqual([0, [['shut'], ['wide'], ['wide'], ['shut']]]);
  expect((await counterplay('simulate', door, '--events', '')).out).toBe('(start)  shut\n');
});

describe('check', () => {
  test('exits with 0 when all holds, and its JSON has the promised shape', async () => {
    const { code, json } = await counterplay('check', door, '--property', 'AG EF  in(shut)', '--json');
    expect([code, json.reachableStates, json.diagnostics]).toEqual([0, '2', []]);
    expect(new Set(json.results.map(({ kind }) => kind))).toEqual(
      new Set([
        'reachable',
        'fires',
        'deadlock-free',
        'never-stuck',
        'livelock-free',
        'within-bounds',
        'property',
      ]),
    );
    expect(json.results.at(-1)).toMatchObject({
      subject: 'AG EF  in(shut)',
      verdict: 'holds',
      engine: 'explicit',
      assumptions: [],
    });
  });

  test('exits with 1 when something fails, and shows the run', async () => {
    const { code, out } = await counterplay('check', deadEnd);
    expect(code).toBe(1);
    expect(out).toMatch(/fails +Deadlock in chart[^]*1 {2}chart receives go and enters b/);
  });

  test('exits with 3 when nothing fails but something is unknown', async () => {
    const settings = saved('unfair.json', '{ "fairness": { "extra": ["in(shut) && in(wide)"] } }');
    expect((await counterplay('check', door, '--settings', settings, '--property', 'F in(wide)')).code).toBe(
      3,
    );
  });

  test('reads settings as an editor on Windows saves them', async () => {
    const settings = saved(
      'ends.json',
      Buffer.from('\ufeff{\r\n "version": 1, "validEnds": ["b"] }\r\n', 'utf16le'),
    );
    expect((await counterplay('check', deadEnd, '--settings', settings)).code).toBe(0);
  });

  test('writes JUnit in which any text stays text', async () => {
    const [path, property] = [join(folder, 'junit.xml'), '[] in("shut") && <> in(shut)'];
    const { json } = await counterplay('check', door, '--property', property, '--junit', path, '--json');
    const document = new DOMParser().parseFromString(readFileSync(path, 'utf8'), 'text/xml');
    expect(document.getElementsByTagName('testcase').length).toBe(json.results.length);
    const failures = [...document.getElementsByTagName('failure')];
    expect(failures.map(({ parentNode }) => parentNode.getAttribute('name'))).toEqual([property]);
  });
});

test('a report replaces an earlier report, but no input and no other model', async () => {
  const settings = saved('own-settings.json', '{}');
  const alias = join(folder, 'alias.xml');
  symlinkSync(settings, alias);
  for (const path of [door, settings, alias, deadEnd]) {
    const before = readFileSync(path, 'utf8');
    const { code, error } = await counterplay('check', door, '--settings', settings, '--junit', path);
    expect([code, error, readFileSync(path, 'utf8')]).toEqual([
      2,
      expect.stringContaining('overwrite'),
      before,
    ]);
  }
  const report = join(folder, 'twice.xml');
  await counterplay('check', deadEnd, '--junit', report);
  expect((await counterplay('check', door, '--junit', report)).code).toBe(0);
  expect(readFileSync(report, 'utf8')).toContain('shut');
});

test.each([
  ['smv', /MODULE main[^]*LTLSPEC/],
  ['promela', /proctype[^]*ltl /],
  ['scxml', /<scxml[^]*id="wide"/],
])('translate writes %s', async (language, expected) => {
  const { code, out } = await counterplay('translate', door, '--to', language, '--property', 'G F in(shut)');
  expect([code, out]).toEqual([0, expect.stringMatching(expected)]);
});

test.each([
  [[], 'The command must be one of'],
  [['chek', door], 'Did you mean "check"?'],
  [['describe'], 'needs a file'],
  [['check', door, '--engine', 'fast'], '--engine must be one of'],
  [['check', door, '--timeout', 'soon'], '--timeout'],
  [['check', door, '--to', 'smv'], 'check has no option --to'],
  [['translate', door], '--to must be one of'],
  [['check', join(folder, 'absent.scxml')], 'absent.scxml cannot be read'],
  [['check', saved('cut.scxml', '<scxml>\n<state id="a">')], 'cut.scxml:'],
  [
    ['check', door, '--property', 'F in(wode)'],
    ':1:6: error: The model has no state named "wode". Did you mean "wide"?',
  ],
  [
    ['check', door, '--settings', saved('typo.json', '{ "validEnd": [] }')],
    'at "validEnd": there is no such setting',
  ],
  [['check', door, '--settings', saved('new.json', '{ "version": 2 }')], 'newer Counterplay'],
  [['check', door, '--settings', saved('cut.json', '{ "version"')], 'cut.json is no valid settings file'],
  [['serve'], 'npm run build'],
])('refusal %# exits with 2 and names the cause', async (args, words) => {
  expect(await counterplay(...args)).toMatchObject({
    code: 2,
    out: '',
    error: expect.stringContaining(words),
  });
});

test('a refusal in JSON keeps the shape of an answer', async () => {
  const { code, json } = await counterplay('check', door, '--property', 'G (', '--json');
  expect([code, json]).toMatchObject([
    2,
    { results: [], reachableStates: null, diagnostics: [{ code: 'property-syntax' }] },
  ]);
});
