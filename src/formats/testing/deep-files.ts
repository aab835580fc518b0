// Run by deep-files.test.ts in a process with a small stack. It prints what comes of each file.
import { defaultSettings } from '../../model/settings';
import { lower } from '../../semantics/lower';
import { ChartRun } from '../../semantics/testing/chart-run';
import { fileOfText } from '../input-file';
import { limits } from '../limits';
import { writeMermaid } from '../mermaid/write-mermaid';
import { writePlantUml } from '../plantuml/write-plantuml';
import { readModelNow } from './read-now';

const deepest = limits.nesting - 6;
const nest = (depth, wrap, core = '') =>
  Array.from({ length: depth }).reduce((inner, _, at) => wrap(inner, at), core);

/** `go` runs the content, and leads on to `b` if that has counted to `count`. */
const chart = (content, count) => `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
  <datamodel><data id="x" expr="0"/><data id="item"/></datamodel>
  <state id="a"><transition event="go">${content}</transition><transition cond="x == ${count}" target="b"/></state>
  <state id="b"/></scxml>`;
const add = (amount) => `<assign location="x" expr="x + ${amount}"/>`;
const xmi = (
  type,
  body,
) => `<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML">
  <uml:Model xmi:id="m"><packagedElement xmi:type="uml:${type}" xmi:id="b" name="b">${body}</packagedElement></uml:Model></xmi:XMI>`;
const region = (inner, at) => `<region xmi:id="r${at}"><subvertex xmi:type="uml:Pseudostate" xmi:id="i${at}"/>
  <transition xmi:id="t${at}" source="i${at}" target="s${at}"/><subvertex xmi:type="uml:State" xmi:id="s${at}">${inner}</subvertex></region>`;
const structured = (inner, at) =>
  `<node xmi:type="uml:StructuredActivityNode" xmi:id="n${at}">${inner}</node>`;
const states = nest(deepest, (inner, at) => `[*] --> s${at}\nstate s${at} {\n${inner}}\n`, '[*] --> z\n');
const fragments = (depth) =>
  `sequenceDiagram\n${nest(depth, (inner) => `opt c\n${inner}end\n`, 'A->>B: m\n')}`;
const breaks = (count) => `sequenceDiagram\n${'break c\nA->>B: m\nend\n'.repeat(count)}`;
const config = (depth) =>
  nest(depth, (inner, at) => `{ "initial": "s${at}", "states": { "s${at}": ${inner} } }`, '{}');
const source = (depth) => `import { createMachine } from 'xstate';\ncreateMachine(${config(depth)});`;

// The innermost <if> adds 1 and then 2, though its condition is false by then. Its <else> and the <if> after it add nothing.
const innermost = `<if cond="x == 0">${add(1)}${add(2)}<else/>${add(4)}</if><if cond="x == 0">${add(8)}</if>`;
const files = {
  'if.scxml': chart(
    nest(deepest, (inner) => `<if cond="x == 0">${inner}<else/>${add(16)}</if>`, innermost),
    3,
  ),
  'else.scxml': chart(
    nest(deepest, (inner) => `<if cond="x == 1">${add(16)}<else/>${inner}</if>`, innermost),
    3,
  ),
  'foreach.scxml': chart(
    nest(deepest, (inner) => `<foreach array="[1]" item="item">${inner}</foreach>`),
    1,
  ),
  'regions.xmi': xmi('StateMachine', nest(deepest / 2, region)),
  'structured.xmi': xmi(
    'Activity',
    nest(deepest, structured, '<node xmi:type="uml:OpaqueAction" xmi:id="o"/>'),
  ),
  'states.mmd': `stateDiagram-v2\n${states}`,
  'fragments.mmd': fragments(limits.fragmentNesting),
  'states.json': config(100),
  'states.ts': source(59),
  'too-deep.scxml': chart(
    nest(limits.nesting, (inner) => `<if cond="x">${inner}</if>`),
    1,
  ),
  'too-deep.mmd': fragments(limits.fragmentNesting + 1),
  'breaks.mmd': breaks(limits.fragmentNesting),
  'too-many-breaks.mmd': breaks(limits.fragmentNesting + 1),
  'too-deep.ts': source(1000),
};

function outcomeOf(name, text) {
  const { ok, value: model, diagnostics } = readModelNow([fileOfText(name, text)]);
  if (!ok) return diagnostics[0].code;
  if (/^(if|else)\./.test(name)) {
    const run = new ChartRun(model);
    run.send('go');
    return run.log.at(-1);
  }
  if (name === 'states.mmd')
    for (const write of [writeMermaid, writePlantUml]) write(model, model.behaviours[0].id);
  return lower(model, defaultSettings()).assumptions.some(({ effect }) => effect === 'hides-runs')
    ? 'assumed'
    : 'exact';
}

console.log(
  JSON.stringify(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, outcomeOf(name, text)])),
  ),
);
