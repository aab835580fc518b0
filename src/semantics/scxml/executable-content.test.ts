import { expect, test } from 'vitest';
import { chart, checked, propertyResult, unreachableIn } from '../../checks/testing/pipeline';

const branching = (data, entry, condition) =>
  chart(`<datamodel>${data}</datamodel>
    <state id="start"><onentry>${entry}</onentry>
      <transition cond="${condition}" target="yes"/><transition target="no"/></state>
    <final id="yes"/><final id="no"/>`);

// SCXML 4.6: the processor acts as if it had made a shallow copy of the collection.
test.each(['[9]', '[]', 'shuffled(items)'])(
  'a loop keeps its array when its body assigns %s to it',
  async (value) => {
    const source = branching(
      '<data id="items" expr="[1, 2, 4]"/><data id="sum" expr="0"/>',
      `<foreach array="items" item="item"><assign location="items" expr="${value}"/>
      <assign location="sum" expr="sum + item"/></foreach>`,
      'sum == 7',
    );
    expect(unreachableIn(await checked(source))).toEqual(['no']);
  },
);

// SCION makes no copy, and so differs in the first two. The copy is shallow, so its records are the array's own.
test.each([
  ['[1, 2, 4]', 'sum += item; alias[2] = 9', 7],
  ['[1, 2, 4]', 'sum += item; alias.pop()', 7],
  ['[{ v: 1 }, { v: 2 }]', 'sum += item.v; alias[1].v = 5', 6],
  ['[{ v: 1 }, { v: 2 }]', 'item.v++; sum = items[0].v + items[1].v', 5],
])('a loop over %s that runs "%s" comes to %i', async (items, script, sum) => {
  const source = branching(
    `<data id="items" expr="${items}"/><data id="alias" expr="items"/><data id="sum" expr="0"/>`,
    `<foreach array="items" item="item"><script>${script}</script></foreach>`,
    `sum == ${sum}`,
  );
  expect(unreachableIn(await checked(source))).toEqual(['no']);
});

// SCXML 5.10: `_event` is not bound until the first event is processed.
test('_event is undefined before the first event, and defined after it', async () => {
  const source = chart(`<datamodel><data id="seen" expr="0"/></datamodel>
    <state id="a"><onentry><if cond="_event"><assign location="seen" expr="1"/></if></onentry>
      <transition event="again" cond="seen == 0" target="a"/><transition event="end" cond="seen == 1" target="b"/>
    </state><final id="b"/>`);
  expect((await propertyResult(source, 'seen == 0 W received(again)')).verdict).toBe('holds');
  expect(unreachableIn(await checked(source))).toEqual([]);
});

test('a send to a misspelt session is a warning, and no verdict after it is certain', async () => {
  const sending = (target) =>
    branching(
      '<data id="sent" expr="false"/>',
      `<send event="hello" target="${target}"/><assign location="sent" expr="true"/>`,
      'sent',
    );
  const report = await checked(sending('#_prent'));
  expect(report.diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('Did you mean "#_parent"?'),
  ]);
  expect((await propertyResult(sending('#_prent'), 'F in(yes)')).assumptions).toHaveLength(1);
  expect((await checked(sending('#_parent'))).diagnostics).toEqual([]);
});

// SCXML 3.13: the content of transitions that fire together runs in document order.
test.each([
  ['before', 12],
  ['after', 21],
])('a parallel state’s transition written %s its regions runs there', async (place, log) => {
  const append = (digit) =>
    `<transition event="go"><assign location="log" expr="log * 10 + ${digit}"/></transition>`;
  const parts = [append(1), `<state id="idle"/><state id="busy">${append(2)}</state>`];
  const source = chart(`<datamodel><data id="log" expr="0"/></datamodel>
    <parallel id="both"><onentry><raise event="go"/><raise event="look"/></onentry>
      <transition event="look" cond="log == ${log}" target="yes"/><transition event="look" target="no"/>
      ${(place === 'before' ? parts : parts.toReversed()).join('')}
    </parallel><final id="yes"/><final id="no"/>`);
  expect(unreachableIn(await checked(source))).toEqual(['no']);
});
