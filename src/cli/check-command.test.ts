import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { DOMParser } from '@xmldom/xmldom';
import { describe, expect, test } from 'vitest';
import { chartText, textFile } from '../checks/testing/pipeline';
import { examples } from '../formats/testing/examples';
import { writeConfig } from '../project/config';
import { configJsonSchema } from '../project/config-json-schema';
import { decodeLink } from '../project/link';
import { newProject } from '../project/project';
import { writeProjectFile } from '../project/project-file';
import { ProgressLine } from './progress';
import { counterplay, folder, saved } from './testing/command';

const sarifRequire = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const Ajv = sarifRequire('ajv');

const GUARD = chartText(
  `
<state id="armed"><transition event="pat" target="armed"/><transition event="bite" cond="false" target="tripped"/></state>
<state id="tripped"><transition event="reset" target="armed"/></state>`,
  {},
  'guard',
);
const HOSTILE = '{0}[x](y)&lt;b&gt;';
const TRAP = chartText(
  `\n<state id="a">\n<transition event="go" target="${HOSTILE}"/></state>\n<state id="${HOSTILE}"/>`,
  {},
  'trap',
);
const guard = saved('charts/guard.scxml', GUARD);
const trap = saved('charts/my trap.scxml', TRAP);
const tripped = { kind: 'reachable', subject: 'tripped', reason: 'It must never trip' };

const configOf = (...models) => saved('counterplay.json', JSON.stringify({ version: 1, models }, null, 2));
const checkModels = (models, ...more) => counterplay('check', '--config', configOf(...models), ...more);
const guardWith = (more) => [{ files: ['charts/guard.scxml'], accept: [tripped], ...more }];

describe('a config', () => {
  test('accepts a finding with all that belongs to it', async () => {
    expect((await checkModels(guardWith({ accept: [] }))).code).toBe(1);
    const { code, out, error } = await checkModels(guardWith());
    expect([code, error]).toEqual([0, '']);
    expect(out).toContain('It must never trip');
  });

  test('accepts no more than that: a dead transition further up is still a finding', async () => {
    const chain =
      '<state id="a"><transition event="x" target="a"/><transition event="y" cond="false" target="b"/></state><state id="b"><transition event="x" target="tripped"/></state><final id="tripped"/>';
    saved('chain.xml', chartText(chain));
    const { code, json } = await checkModels([{ files: ['chain.xml'], accept: [tripped] }], '--json');
    const open = json.results.filter(({ verdict, accepted }) => verdict === 'fails' && !accepted);
    expect([code, open.map(({ subject }) => subject)]).toEqual([1, ['b', 'a → b on y [false]']]);
  });

  test.each([
    ['!in(tripped)', 'holds', 0],
    ['!in(tripped)', 'fails', 1],
    ['!in(armed)', 'fails', 0],
    ['!in(armed)', undefined, 1],
  ])('%s, expected: %s, exits with %i', async (formula, expected, exit) => {
    const { code, json } = await checkModels(
      guardWith({ properties: [{ name: 'Mine', formula, expect: expected }] }),
      '--json',
    );
    expect(code).toBe(exit);
    expect(json.results.at(-1)).toMatchObject({ name: 'Mine', subject: formula });
  });

  test('reports an acceptance that matches nothing, on its line', async () => {
    const models = guardWith({ accept: [tripped, { ...tripped, subject: 'triped' }] });
    const { code, error } = await checkModels(models);
    expect(code).toBe(0);
    expect(error).toMatch(
      /counterplay\.json:14:9: warning: .*"triped" matches no finding. Did you mean "tripped"/,
    );
    expect((await checkModels(models, '--strict')).code).toBe(1);
  });

  test('checks its models apart, and says what joins the files of one', async () => {
    const states = (event, sent) =>
      `<state id="${event}ed"><transition event="${event}">${sent ? `<send event="${sent}" target="#_scxml_b"/>` : ''}</transition></state>`;
    saved('pair/a.scxml', chartText(states('push', 'ping'), {}, 'a'));
    saved('pair/b.scxml', chartText(states('ping'), {}, 'b'));
    const { json } = await checkModels(
      [
        { each: ['pair/*.scxml'] },
        { name: 'Both', files: ['pair/*'] },
        { each: ['**/*.scxml', '!charts/*', '!**/a.*'] },
      ],
      '--json',
    );
    expect(json.models.map(({ files }) => files.map((path) => relative(folder, path)))).toEqual([
      ['pair/a.scxml'],
      ['pair/b.scxml'],
      ['pair/a.scxml', 'pair/b.scxml'],
      ['pair/b.scxml'],
    ]);
    expect(json.diagnostics.filter(({ code }) => code === 'joined-files')).toMatchObject([
      { message: expect.stringContaining('ping (a to b)') },
    ]);
  });

  test('may have CRLF, a byte-order mark, blank lines and comments', async () => {
    const text = `\ufeff\r\n// Ours\r\n${JSON.stringify({ version: 1, models: guardWith() }, null, 1).replaceAll('\n', '\r\n\r\n')}`;
    expect((await counterplay('check', saved('other.json', text))).code).toBe(0);
  });

  test.each([
    ['{"version": 1,\n"models": [}', '2:12: error: This is no JSON'],
    ['{"version": 2, "models": []}', '1:2: error: At "version"'],
    [
      '{"version": 1, "models": [{"files": ["x"],\n"propertys": []}]}',
      '2:1: error: At "models.0.propertys": there is no such key',
    ],
    ['{"version": 1, "models": [{"files": ["x"],\n"files": ["y"]}]}', '2:1: error: "files" is given twice'],
    ['{"version": 1, "models": [\n{"files": ["nothing/*.scxml"]}]}', '2:12: error: No file matches'],
    [
      '{"version": 1, "models": [{"files": ["x"], "accept": [\n{"kind": "fires", "subject": "y"}]}]}',
      '2:1: error: At "models.0.accept.0.reason": it is missing',
    ],
    [
      '{"version": 1, "models": [{"files": ["x"], "settings": {\n"queues": {"a": 0}}}]}',
      '2:12: error: At "models.0.settings.queues.a"',
    ],
    [
      '{"version": 1, "models": [{"files": ["charts/guard.scxml"], "properties": [{\n"formula": "in(nowhere)"}]}]}',
      '2:1: error: ',
    ],
    ['', '1:1: error: This is no JSON'],
  ])('%s is refused at its fault', async (text, expected) => {
    const { code, error } = await counterplay('check', '--config', saved('bad.json', text));
    expect(code).toBe(2);
    expect(error).toContain(`bad.json:${expected}`);
  });

  test('that the page writes is valid for the schema that is shipped, and for the command', async () => {
    const shipped = JSON.parse(
      readFileSync(new URL('../../static/counterplay.schema.json', import.meta.url), 'utf8'),
    );
    expect(shipped, 'Run "npm run build:schema".').toEqual(configJsonSchema());
    const properties = [{ name: '', text: '!in(armed)', expect: 'fails' }];
    const text = writeConfig({
      ...newProject([textFile('guard.scxml', GUARD)]),
      properties,
      accept: [tripped],
      timeoutSeconds: 900,
    });
    const isValid = new Ajv().compile(shipped);
    expect([isValid(JSON.parse(text)), isValid({ version: 1, models: [{ file: ['x'] }] })]).toEqual([
      true,
      false,
    ]);
    expect((await counterplay('check', saved('charts/counterplay.json', text))).code).toBe(0);
  });

  test('has each of its keys, and each of the settings, in the reference', () => {
    const keysOf = ({ properties = {}, items, additionalProperties: values }) => [
      ...Object.entries(properties).flatMap(([key, inner]) => [key, ...keysOf(inner)]),
      ...[items, values].flatMap((inner) => (typeof inner === 'object' ? keysOf(inner) : [])),
    ];
    const docs = ['repository', 'settings'].map((page) =>
      readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8'),
    );
    const documented = new Set(
      docs
        .join()
        .match(/`[^`\n]+`/g)
        .flatMap((code) => code.match(/[\w$]+/g)),
    );
    expect(keysOf(configJsonSchema()).filter((key) => !documented.has(key))).toEqual([]);
  });
});

test('--strict fails on a vacuous result, and on an assumption until it is confirmed', async () => {
  const vacuous = guardWith({ properties: [{ formula: 'G (in(tripped) -> F in(armed))' }] });
  expect([(await checkModels(vacuous)).code, (await checkModels(vacuous, '--strict')).code]).toEqual([0, 1]);
  saved(
    'free.scxml',
    chartText(
      '<state id="a"><transition event="x" cond="host.ok()" target="b"/><transition event="y" target="a"/></state><state id="b"><transition event="y" target="a"/></state>',
    ),
  );
  // Confirming one assumption may bring out another.
  const [confirmed, codes] = [[], []];
  while (codes.at(-1) !== 0 && codes.length < 4) {
    const { code, json } = await checkModels(
      [{ files: ['free.scxml'], settings: { confirmed } }],
      '--strict',
      '--json',
    );
    codes.push(code);
    confirmed.push(...json.models[0].assumptions.map(({ text }) => text));
  }
  expect([codes[0], codes.at(-1)]).toEqual([1, 0]);
});

test("a project file brings the page's properties, settings and acceptances", async () => {
  const project = {
    ...newProject([textFile('guard.scxml', GUARD)]),
    properties: [{ name: 'Safe', text: '!in(tripped)' }],
    accept: [tripped],
  };
  const path = saved('guard.counterplay.json', writeProjectFile(project));
  const { code, json } = await counterplay('check', path, '--json');
  expect([code, json.results.at(-1).name]).toEqual([0, 'Safe']);
  expect((await counterplay('simulate', path, '--events', 'pat', '--json')).json.configurations).toEqual([
    ['armed'],
    ['armed'],
  ]);
});

describe('for reviewers', () => {
  const both = [
    ...guardWith({ properties: [{ name: 'Never armed', formula: '!in(armed)' }] }),
    { files: ['charts/my trap.scxml'] },
  ];
  const written = async (option) => {
    const path = join(folder, `report${option}`);
    expect((await checkModels(both, option, path)).code).toBe(1);
    return readFileSync(path, 'utf8');
  };

  test('SARIF is valid, and has each finding on its line with its trace', async () => {
    const log = JSON.parse(await written('--sarif'));
    const ajv = new Ajv({ schemaId: 'auto' }).addMetaSchema(
      sarifRequire('ajv/lib/refs/json-schema-draft-04.json'),
    );
    ajv.validate(sarifRequire('./schemas/sarif-2.1.0-rtm.5.json'), log);
    expect(ajv.errors).toBe(null);
    const placeOf = ({ physicalLocation: { artifactLocation, region } }) =>
      `${artifactLocation.uri.split('/').at(-1)}:${region.startLine}`;
    const { results } = log.runs[0];
    expect(
      results.map(({ locations, suppressions }) => [placeOf(locations[0]), suppressions?.[0].justification]),
    ).toEqual([
      ['guard.scxml:2', 'It must never trip'],
      ['counterplay.json:16', undefined],
      [expect.stringMatching(/^my%20trap.scxml:[34]$/), undefined],
    ]);
    const flow = results[2].codeFlows[0].threadFlows[0].locations.map(({ location }) => location);
    expect(placeOf(flow[1])).toBe('my%20trap.scxml:3');
    expect(flow[1].message.text).toContain('{{0}}[x] (y)<b>');
  });

  test('the HTML report has every model, and names stay text', async () => {
    const page = new DOMParser().parseFromString(await written('--html'), 'text/html');
    const texts = (name) => [...page.getElementsByTagName(name)].map(({ textContent }) => textContent);
    expect([texts('h1').length, texts('b').length]).toEqual([2, 0]);
    expect(texts('h3')[0]).toContain('Never armed');
    expect(texts('span')).toContain('intended');
    expect(texts('tspan')).toContain('{0}[x](y)<b>');
  });

  test('JUnit counts only what is not intended as a failure', async () => {
    expect(
      [...(await written('--junit')).matchAll(/<testsuite .*failures="(\d+)"/g)]
        .map(([, count]) => count)
        .at(0),
    ).toBe('1');
  });

  test('a link holds the model and the result, and no file that was not read', async () => {
    const notes = saved('notes.txt', 'Private notes');
    const { out } = await counterplay('check', trap, notes, '--link', 'https://example.org/tool/');
    const links = out.match(/^https:\/\/example.org\/tool\/#.*/gm);
    const { project, place } = (await decodeLink(links[0].split('#')[1])).value;
    expect([links.length, project.files.map(({ name }) => name)]).toEqual([1, ['my trap.scxml']]);
    expect(place.result).toBe(
      (await counterplay('check', trap, '--json')).json.results.find(({ trace }) => trace).id,
    );
  });

  test('no report replaces the config or a model', async () => {
    for (const path of [configOf(...both), guard])
      expect((await checkModels(both, '--html', path)).error).toContain('is one of the inputs');
  });
});

test('progress shows only in a long check, and leaves no trace', () => {
  const written = [];
  const line = new ProgressLine((text) => written.push(text), 30);
  line.show('model', { activity: 'Searching' });
  line.clear();
  expect(written).toEqual([]);
  while (written.length === 0)
    line.show('a very long name of a model', { activity: 'Searching', states: 1234 });
  line.clear();
  expect(written).toEqual(['\r\x1b[K1 s  Searching, 1,234 states ', '\r\x1b[K']);
});

test("the repository's own config lists every example, with its properties", () => {
  const { models } = JSON.parse(readFileSync(new URL('../../counterplay.json', import.meta.url), 'utf8'));
  const listed = models.map(({ files, properties = [] }) => [
    files,
    properties.map(({ formula }) => formula),
  ]);
  expect(listed).toEqual(
    examples.map(({ files, properties }) => [
      files.map((file) => `static/examples/${file}`),
      properties.map(({ text }) => text),
    ]),
  );
});
