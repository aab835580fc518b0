import { expect, test } from 'vitest';
import { corpusFile, hasCorpus } from '../../formats/testing/corpus';
import { looksLikeNusmvTrace } from './sniff-trace';
import { readNusmvTraces } from './traces';

const TEXT = `-- specification  G x = 0  is false
-- as demonstrated by the following execution sequence
Trace Description: LTL Counterexample
Trace Type: Counterexample
  -> State: 1.1 <-
    x = 0
    a.mode = up
  -> Input: 1.2 <-
    go = TRUE
  -- Loop starts here
  -> State: 1.2 <-
    x = -1
  -> Input: 1.3 <-
  -> State: 1.3 <-
`;

const state = (x) => `<state><value variable="x">${x}</value><value variable="a.mode">up</value></state>`;
const INPUT = '<input><value variable="go">TRUE</value></input>';
const XML = `<?xml version="1.0"?>
<counter-example type="0" id="1" desc="LTL Counterexample" >
<node>${state(0)}${INPUT}</node><node>${state(-1)}${INPUT}</node><node>${state(-1)}</node>
<loops> 2 </loops></counter-example>`;

const LASSO = {
  stateVariables: ['x', 'a.mode'],
  inputVariables: ['go'],
  steps: [
    { state: [0, 'up'], input: [true] },
    { state: [-1, 'up'], input: [true] },
  ],
  loopStart: 1,
};

test.each([
  ['text', TEXT],
  ['text saved on Windows', TEXT.replaceAll('\n', '\r\n')],
  ['XML', XML],
])('reads a lasso from %s, and each of several', (_, text) => {
  expect(looksLikeNusmvTrace(text)).toBe(true);
  expect(readNusmvTraces(text)).toEqual([LASSO]);
  expect(readNusmvTraces(text + text)).toEqual([LASSO, LASSO]);
});

test("an invariant's trace has no loop, though NuSMV may mark one", () => {
  const [trace] = readNusmvTraces(TEXT.replace('LTL', 'AG alpha'));
  expect(trace.loopStart).toBeUndefined();
  expect(trace.steps).toHaveLength(3);
});

test('a model is no trace, and broken XML holds none', () => {
  expect(looksLikeNusmvTrace('MODULE main VAR x : boolean; -- State: 1.1')).toBe(false);
  expect(readNusmvTraces(XML.replace('</node>', '</nod>'))).toEqual([]);
});

test.skipIf(!hasCorpus)("NuSMV's text and XML forms of one trace read alike", () => {
  const read = (name) => readNusmvTraces(new TextDecoder().decode(corpusFile(`smv/output/${name}`).bytes));
  const [fromXml] = read('pynusmv-counters-fair.line35.trace.xml');
  expect(fromXml).toMatchObject({ loopStart: 4, steps: { length: 10 } });
  expect(read('pynusmv-counters-fair.stdout.txt')).toContainEqual(fromXml);
});
