import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { checked, propertyResult, resultOf, sourceOf, textFile } from '../checks/testing/pipeline';
import { corpusFile, hasCorpus } from '../formats/testing/corpus';
import { example, exampleFiles } from '../formats/testing/examples';
import { decodeNow } from '../formats/testing/read-now';
import { descendantsOf, parseXml } from '../formats/xml';
import { statesText } from './run-script';
import { signalsOf } from './step-table';
import { doorbell } from './testing/traces';
import { papyrusFiles, papyrusZip } from './papyrus';

const filesOf = (trace) =>
  Object.entries(papyrusFiles('Run', trace)).map(([name, text]) => textFile(name, text));
const interactionOf = (trace) => sourceOf(...filesOf(trace)).model.behaviours[0];
const elementsOf = (root) => [root, ...descendantsOf(root)];

test('the zip holds three files of one stem, and every reference in them resolves', () => {
  const files = unzipSync(papyrusZip('A/b: run', doorbell()));
  expect(Object.keys(files)).toEqual(['A-b-run.uml', 'A-b-run.notation', 'A-b-run.di']);
  const [model, notation] = Object.values(files).map((bytes) =>
    elementsOf(parseXml(strFromU8(bytes), '').value),
  );
  const values = (elements, ...names) =>
    elements.flatMap(({ attributes }) => names.flatMap((name) => attributes[name]?.split(' ') ?? []));
  const [modelIds, viewIds] = [model, notation].map((elements) => values(elements, 'xmi:id'));
  expect([new Set(modelIds).size, new Set(viewIds).size]).toEqual([modelIds.length, viewIds.length]);
  const references = values(
    model,
    'covered',
    'coveredBy',
    'message',
    'sendEvent',
    'receiveEvent',
    'start',
    'finish',
    'execution',
  );
  expect(modelIds).toEqual(
    expect.arrayContaining([
      ...references,
      ...values(notation, 'href').map((href) => href.replace('A-b-run.uml#', '')),
    ]),
  );
  expect(viewIds).toEqual(expect.arrayContaining(values(notation, 'source', 'target')));
  expect(values(notation, 'source')).toHaveLength(3);
});

test('it reads back with its names, arguments and loop', () => {
  const { lifelines, messages, fragments } = interactionOf(doorbell({ door: '<a & "b">' }));
  expect(lifelines.map(({ name }) => name)).toEqual(['environment', '<a & "b">', 'bell']);
  expect(messages.map(({ name, arguments: values }) => [name, ...values])).toEqual([
    ['press'],
    ['ring', '2'],
    ['sound'],
  ]);
  expect(fragments.map(({ kind }) => kind)).toEqual(['send', 'receive', 'combined']);
  expect([fragments[2].operator, fragments[2].iterations]).toEqual(['loop', { min: 1 }]);
});

test('a loop that a message would cross is written out once', () => {
  const { fragments } = interactionOf({ ...doorbell(), loopStart: 2 });
  expect(fragments.map(({ kind }) => kind).join(' ')).toBe('send receive send receive send receive');
});

test.skipIf(!hasCorpus)("every element and attribute stands where it does in Papyrus's own files", () => {
  const kindOf = ({ name, attributes }) =>
    [name, attributes['xmi:type'], attributes.type].filter(Boolean).join(' ');
  const structureOf = (file) =>
    elementsOf(parseXml(decodeNow(file).value, file.name).value).flatMap((element) => [
      ...element.children.map((child) => `${kindOf(element)} > ${kindOf(child)}`),
      ...Object.keys(element.attributes)
        .filter((name) => !/^xmlns|^xmi:version/.test(name))
        .map((name) => `${kindOf(element)} @${name}`),
    ]);
  const real = [
    'vu-sequence/model.uml',
    'vu-sequence/model.notation',
    'hospital-sequence.uml',
    'ShowcaseMachine.notation',
  ];
  const known = new Set(real.flatMap((path) => structureOf(corpusFile(`xmi/papyrus/${path}`))));
  const [model, notation] = filesOf(doorbell());
  // The real files have no message with an argument, no loop with bounds and no state invariant.
  const unseen = /\b(argument|minint|maxint|invariant) uml:|StateInvariant/;
  expect(
    [model, notation].flatMap(structureOf).filter((part) => !known.has(part) && !unseen.test(part)),
  ).toEqual([]);
});

async function counterexample(id, property) {
  const { trace } = await propertyResult(
    sourceOf(...exampleFiles(id)),
    example(id).properties[property].text,
  );
  return trace;
}

test('a run in which no message is sent holds its states', async () => {
  const trace = await counterexample('client-server', 0);
  const written = elementsOf(parseXml(papyrusFiles('Run', trace)['Run.uml'], '').value)
    .filter(({ attributes }) => attributes['xmi:type'] === 'uml:StateInvariant')
    .map(({ attributes }) => attributes.name);
  const moves = trace.steps.filter(({ cause }) => cause !== 'idle');
  expect(moves.length).toBeGreaterThan(2);
  expect(written).toEqual(moves.map(({ objects }) => statesText(objects[0])));
});

async function scenarioResult(id, trace) {
  return resultOf(
    await checked(sourceOf(...exampleFiles(id), ...filesOf(trace))),
    'reachable',
    'scenario Run',
  );
}

describe('read back beside its model', () => {
  test.each([
    ['cash-machine', 0],
    ['interlocking', 0],
    ['pedestrian-crossing', 1],
  ])('the counterexample of %s is a scenario that can happen', async (id, property) => {
    const result = await scenarioResult(id, await counterexample(id, property));
    expect(result?.verdict, JSON.stringify(result?.explanation ?? result?.reason)).toBe('holds');
  });

  test('a run with its middle cut out cannot happen: one wrong PIN does not keep the card', async () => {
    const { steps } = await counterexample('cash-machine', 0);
    const firstError = steps.findIndex((step) => signalsOf(step, 'received').includes('errorPin'));
    const cut = [...steps.slice(0, firstError + 1), steps.at(-1)];
    expect((await scenarioResult('cash-machine', { steps: cut })).verdict).toBe('fails');
  });
});
