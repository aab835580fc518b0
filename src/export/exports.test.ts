import { DOMParser } from '@xmldom/xmldom';
import { expect, test } from 'vitest';
import { layoutBehaviour } from '../diagram/layout';
import { at, chart, state } from '../diagram/testing/charts';
import { doorbell } from './testing/traces';
import { csvFile } from './csv';
import { plantUmlFile } from './plantuml';
import { reportFile } from './report';
import { runPicture } from './run-picture';
import { sheetOf } from './sheet';
import { svgFile } from './svg';

const MARKUP = `"><script>a&b</script>`;
const fail = (_, message) => expect.unreachable(message);
const parsed = (text, type = 'image/svg+xml') => new DOMParser({ onError: fail }).parseFromString(text, type);
const all = (document, name) => [...document.getElementsByTagName(name)];
const marked = () =>
  chart(
    [state('a', { name: MARKUP, ...at(0, 0) }), state('b', at(0, 200))],
    [['a', 'b', 'bell\u0007\ud800']],
  );

test('an SVG file is well formed whatever the names, and they stay text', async () => {
  const diagram = parsed(svgFile(await layoutBehaviour(marked(), 'm')));
  expect(all(diagram, 'g').flatMap((group) => group.getAttribute('data-state') ?? [])).toEqual([MARKUP, 'b']);
  const run = parsed(svgFile(runPicture(MARKUP, doorbell({ door: MARKUP }))));
  expect(all(run, 'tspan').map(({ textContent }) => textContent)).toEqual(
    expect.arrayContaining(['ring(2)', 'after 2s', 'loop']),
  );
  expect([...all(diagram, 'script'), ...all(run, 'script')]).toEqual([]);
});

test('a sheet holds every diagram on show, with its title and its marks, and none covers another', async () => {
  const picture = await layoutBehaviour(marked(), 'm');
  const figures = [
    { title: 'first', picture, emphasis: { active: ['b'] } },
    { title: MARKUP, picture, emphasis: { faulty: ['b'] } },
    { title: 'third', picture, emphasis: {} },
  ];
  const { svg, width, height } = sheetOf('All', figures, 'Step 1 of 2');
  const sheet = parsed(svg);
  const states = all(sheet, 'g').filter((group) => group.getAttribute('data-state') === 'b');
  expect(states.map((group) => group.getAttribute('data-active'))).toEqual(['true', null, null]);
  expect(states.map((group) => all(group, 'path')[0].getAttribute('stroke'))).toEqual([
    '#4050d8',
    '#bf2a33',
    '#566076',
  ]);
  expect(sheet.documentElement.textContent).toMatch(/Step 1 of 2.*first.*third/s);
  expect(width).toBeGreaterThanOrEqual(2 * picture.width);
  expect(height).toBeGreaterThan(2 * picture.height);
});

test('the picture of a run numbers its steps', () => {
  const texts = all(parsed(svgFile(runPicture('Run', doorbell(), 2))), 'tspan').map(
    ({ textContent }) => textContent,
  );
  expect(texts.slice(0, 4)).toEqual(['0', '1', 'deciding step 2', '3']);
});

test('the CSV has a row for each step, and numbers stay numbers', () => {
  expect(csvFile(doorbell()).split('\r\n')).toEqual([
    '\ufeffStep,What happens,Received,Sent,door: State,bell: State,bell: Queue,bell: count,Remarks',
    '0,Start,,,idle,quiet,,0,',
    '1,A press,press,,held,quiet,,0,The loop starts here.',
    '2,Time is up,,ring(2),held,quiet,ring,0,',
    '3,The bell sounds,ring(2),sound,held,quiet,,-1,"This is step 1 again, and so on for ever."',
    '',
  ]);
});

test.each([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-1', "'-1"],
  ['1-2', "'1-2"],
  ['007', "'007"],
  ['a;=1', `"a;'=1"`],
  ['say "hi", then', '"say ""hi"", then"'],
])('a state named %s stays text in a spreadsheet', (idle, cell) => {
  expect(csvFile(doorbell({ idle })).split('\r\n')[1]).toBe(`0,Start,,,${cell},quiet,,0,`);
});

test('PlantUML has the timer, the send, the receipt, the output and the loop', () => {
  expect(plantUmlFile('Run', doorbell()).split('\n').slice(3)).toEqual([
    'actor "environment" as lifeline0',
    'participant "door" as lifeline1',
    'participant "bell" as lifeline2',
    '== 0 ==',
    'hnote over lifeline1 : idle',
    '/ hnote over lifeline2 : quiet',
    '== 1 ==',
    'lifeline0 ->> lifeline1 : press',
    'hnote over lifeline1 : held',
    'loop for ever',
    '  == 2 ==',
    '  ?->> lifeline1 : timer: after 2s',
    '  lifeline1 ->> lifeline2 : ring(2)',
    '  == 3 ==',
    '  rnote over lifeline2 : receives ring(2)',
    '  lifeline2 ->> lifeline0 : sound',
    'end',
    '@enduml',
    '',
  ]);
});

test('no name becomes markup or a directive in PlantUML', () => {
  const text = plantUmlFile(
    'Run',
    doorbell({ door: 'a"\n!include b', ring: '**%date()** __c__ [[d]] <img:e>' }),
  );
  expect(text).toContain('participant "a<U+0022> <U+0021>include b" as lifeline1');
  expect(text).not.toMatch(/\*\*|__|\[\[|%|<img/);
});

test('the report holds the model, the assumptions, the verdicts and the traces, and needs nothing else', async () => {
  const model = marked();
  const result = (id, kind, verdict, more) => ({
    id,
    kind,
    subject: MARKUP,
    verdict,
    engine: 'explicit',
    assumptions: [],
    ...more,
  });
  const report = {
    results: [
      result('p', 'property', 'fails', {
        trace: doorbell({ idle: MARKUP }),
        explanation: ['It rings for ever.'],
      }),
      result('d', 'deadlock-free', 'holds', { assumptions: ['The effect does nothing.'] }),
      result('l', 'livelock-free', 'unknown', { reason: 'Time ran out.' }),
    ],
    warnings: [],
    assumptions: [{ id: 'x', text: 'The guard is free.', effect: 'adds-runs' }],
    reachableStates: '12345',
    diagnostics: [],
  };
  const properties = [
    { name: 'It stops', text: MARKUP },
    { name: 'Still running', text: 'F x' },
  ];
  const diagrams = [await layoutBehaviour(model, 'm')];
  const html = reportFile({ name: MARKUP, model, diagrams, properties, report });
  const page = parsed(html, 'text/html');
  const texts = (name) => all(page, name).map(({ textContent }) => textContent);
  expect(texts('h1')).toEqual([MARKUP]);
  expect(texts('h2')).toEqual(['Verdicts', 'Properties with no verdict', 'Assumptions', 'Model', 'Traces']);
  expect(texts('h3')).toEqual([`It stops ${MARKUP}`]);
  expect(texts('span')).toEqual(['fails', 'unknown', 'holds if']);
  expect(texts('li')).toEqual([
    'Time ran out.',
    'Assumed: The effect does nothing.',
    'Still running F x',
    'The guard is free.',
  ]);
  expect(texts('mark')).toEqual(['held', 'ring', '–', '-1']);
  expect([all(page, 'svg').length, all(page, 'script').length]).toEqual([2, 0]);
  expect(html).not.toMatch(/src=|href="[^#]|url\(|@import/);
});
