import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { chart, sessionOf } from '../checks/testing/pipeline';
import { ChartRun } from './testing/chart-run';

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** Each state `s` can be left for its sibling `t`, and entered again. */
function nestWithExits(depth, history = '') {
  const level = (inner, at) =>
    `<state id="s${at}"><transition event="out${at}" target="t${at}"/>${at === 0 ? history : ''}${inner}</state>
     <state id="t${at}"><transition event="back${at}" target="${history && at === 0 ? 'h' : `s${at}`}"/></state>`;
  return chart(upTo(depth).reduceRight(level, ''));
}

function logOf({ model }, events) {
  const run = new ChartRun(model);
  for (const event of events) {
    run.log.length = 0;
    run.send(event);
  }
  return run.log;
}

test('the deepest nests that may be read are checked and translated within the stack of a browser’s worker', () => {
  const script = fileURLToPath(new URL('testing/deep-nests.ts', import.meta.url));
  const printed = execFileSync(process.execPath, ['--stack-size=450', '--import', 'tsx', script]);
  const outcome = { unreachable: ['reachable never'], isTranslated: true };
  expect(JSON.parse(printed.toString())).toEqual([outcome, outcome]);
}, 300_000);

test('a deep nest is left from the inside out, and entered from the outside in', () => {
  const nest = nestWithExits(80);
  const between = (first, end) => upTo(end).slice(first);
  const exits = between(3, 70).map((at) => `exit s${at}`);
  expect(logOf(nest, ['out70', 'out3'])).toEqual(['exit t70', ...exits.reverse(), 'enter t3']);
  expect(logOf(nest, ['out3', 'back3'])).toEqual(['exit t3', ...between(3, 80).map((at) => `enter s${at}`)]);
});

test('a deep history returns to a state far down in a nest', () => {
  const nest = nestWithExits(80, '<history id="h" type="deep"/>');
  expect(logOf(nest, ['out70', 'out0', 'back0'])).toEqual([
    'exit t0',
    ...upTo(70).map((at) => `enter s${at}`),
    'enter t70',
  ]);
});

test('of many <elseif>s, the first that holds is taken, and no other', () => {
  const branches = upTo(200).map((at) => `<elseif cond="x &lt;= ${at}"/><raise event="took${at}"/>`);
  const source = chart(
    `<state id="a">
       <transition event="set"><assign location="x" expr="100"/></transition>
       <transition event="go"><if cond="x &lt; 0">${branches.join('')}<else/><raise event="took"/></if></transition>
       <transition event="took100" target="b"/>
     </state>
     <state id="b"><transition event="took101 took128 took" target="a"/></state>`,
    { x: 500 },
  );
  expect(logOf(source, ['go'])).toEqual([]);
  expect(logOf(source, ['set', 'go'])).toEqual(['exit a', 'enter b']);
});

test('the SMV for a nest with a way out at each level grows with its depth, and not with the square of that', async () => {
  const lengthAt = async (depth) =>
    (await sessionOf(nestWithExits(depth)).translate('smv')).value.text.length;
  expect(await lengthAt(140)).toBeLessThan(2.5 * (await lengthAt(70)));
});
