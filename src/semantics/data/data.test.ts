import { describe, expect, test } from 'vitest';
import {
  chart,
  checked,
  findingsOf,
  propertyResult,
  resultOf,
  unreachableIn,
} from '../../checks/testing/pipeline';
import { single } from '../testing/machines';

const uml = (...parts) => ({ kind: 'model', model: single(...parts) });
const guarded = (first, second) =>
  chart(`<state id="a"><transition event="go" cond="${first}" target="b"/></state>
    <state id="b"><transition cond="${second}" target="c"/><transition event="back" target="a"/></state><final id="c"/>`);

test('1 / 2 is 0 in C and Java, and 1 / 2.0 is not', async () => {
  const halving = (divisor) =>
    uml('A B', [`A -> B: go [n / ${divisor} > 0]`], { data: { n: 'Integer = 1' } });
  expect(unreachableIn(await checked(halving('2')))).toEqual(['B']);
  expect(unreachableIn(await checked(halving('2.0')))).toEqual([]);
});

describe('an unreadable guard', () => {
  test.each([
    ['ready()', '!ready()'],
    ['level() &lt; 3', 'level() &gt;= 3'],
    ['3 &gt; level()', '3 &lt;= level()'],
    ['the door is shut', 'not the door is shut'],
  ])('[%s] rules out [%s] until something happens', async (first, second) => {
    expect(unreachableIn(await checked(guarded(first, second)))).toEqual(['c']);
  });

  test('says nothing of another text', async () => {
    const result = resultOf(await checked(guarded('ready()', '!done()')), 'reachable', 'c');
    expect(result.verdict).toBe('holds');
    expect(result.restsOn.flat()).toHaveLength(2);
  });

  test('may change with an effect', async () => {
    const source =
      chart(`<state id="a"><transition cond="ready()" target="b"><script>work()</script></transition></state>
      <state id="b"><transition cond="!ready()" target="c"/></state><final id="c"/>`);
    expect(unreachableIn(await checked(source))).toEqual([]);
  });

  test('always leaves a way out of a branch point', async () => {
    const report = await checked(
      uml('A ?c B C', [
        'A -> c: go',
        'c -> B: [it rains]',
        'c -> C: [it snows]',
        'B -> A: back',
        'C -> A: back',
      ]),
    );
    expect(findingsOf(report)).toEqual([]);
  });

  test('gives way to the settings', async () => {
    const settings = {
      guards: { 'it rains': 'wet > 1' },
      variables: [{ name: 'wet', type: 'integer', min: 0, max: 1 }],
    };
    const result = resultOf(
      await checked(uml('A B', ['A -> B: go [it rains]', 'A: drip / wet = 1']), [], { settings }),
      'reachable',
      'B',
    );
    expect(result).toMatchObject({ verdict: 'fails', assumptions: [] });
  });
});

test('a readable choice with no true guard is a failed assertion', async () => {
  const report = await checked(
    uml('A ?c B', ['A -> c: go', 'c -> B: [x > 0]', 'A: up / x = 1', 'B -> A: back'], {
      data: { x: '0..1' },
    }),
  );
  expect(resultOf(report, 'assertion').verdict).toBe('fails');
});

test('an unreadable effect frees what it may assign, and nothing else', async () => {
  const source = uml('A B', ['A -> B: go / x = y ** 2'], { data: { x: '0..3', z: '0..3' } });
  expect((await propertyResult(source, 'x != 3')).verdict).toBe('fails');
  const untouched = await propertyResult(source, 'z == 0');
  expect(untouched.verdict).toBe('holds');
  expect(untouched.assumptions).not.toEqual([]);
});

describe('ranges', () => {
  const counter = (guard) => uml('A', [`A: up [${guard}] / n++`], { data: { n: 'int' } });

  test('a counter that a guard stops needs no setting', async () => {
    expect(await checked(counter('n < 1000'))).toMatchObject({ reachableStates: '1001' });
  });

  test('nor do sums of prices', async () => {
    const source = uml(
      'A B C D',
      [
        'A -> B: x / total += 49000',
        'A -> B: y / total += 2400',
        'B -> C: x / total += 50000',
        'C -> D: x / total += 1000',
        'D -> A: x [total > 0] / total = 0',
      ],
      { data: { total: 'int' } },
    );
    expect(findingsOf(await checked(source))).toEqual([]);
    expect((await propertyResult(source, 'total != 100000')).verdict).toBe('fails');
  });

  test('a counter that nothing stops is cut, and does not wrap', async () => {
    expect(resultOf(await checked(counter('n >= 0')), 'within-bounds').verdict).toBe('fails');
    expect((await propertyResult(counter('n >= 0'), 'G (n > 0 -> G n > 0)')).verdict).toBe('holds');
  });

  test('a counter gets room for the numbers in a property', async () => {
    expect((await propertyResult(counter('true'), 'n < 100')).verdict).toBe('fails');
  });

  test('a counter that nothing reads is left out', async () => {
    const report = await checked(counter('true'));
    expect([findingsOf(report), report.reachableStates]).toEqual([[], '1']);
  });

  test('a product that could pass 32 bits is cut before it does', async () => {
    const source = uml('A B', ['A: grow / n = n * 1000', 'A -> B: test [n * n < 0]'], {
      data: { n: 'int = 3' },
    });
    const report = await checked(source);
    expect([unreachableIn(report), resultOf(report, 'within-bounds').verdict]).toEqual([['B'], 'fails']);
  });
});

describe('expressions', () => {
  test.each([
    ['7 / 2', 3],
    ['-7 / 2', -3],
    ['-7 % 2', -1],
    ['max(2, 5) - abs(-3)', 2],
    ['cells[1] + cells[cells[0]]', 11],
  ])('in C, %s is %d', async (text, value) => {
    const source = uml('A B', [`A -> B: go / cells[0] = 2; cells[1] = 4; cells[2] = 7; n = ${text}`], {
      data: { n: 'int', cells: 'int[3]' },
    });
    const { results } = await checked(source, [`in(B) -> n == ${value}`, '!in(B)'], { propertiesOnly: true });
    expect(results.map(({ verdict }) => verdict)).toEqual(['holds', 'fails']);
  });

  test.each([
    ['6 / n', 'does not divide by zero'],
    ['cells[n + 3]', 'stays within its array'],
  ])('%s fails an assertion', async (text, subject) => {
    const report = await checked(uml('A', [`A: go / n = ${text}`], { data: { n: '0..9', cells: 'int[3]' } }));
    expect(findingsOf(report)).toContainEqual(expect.stringContaining(subject));
  });

  // Each expected value is what ECMAScript gives.
  test.each([
    ['unset == undefined', true],
    ['unset == 0', false],
    ["'take.' + one == 'take.1'", true],
    ["(unset || 'other') == 'other'", true],
    ["record.inner[one] == 'b'", true],
    ['record.missing', false],
    ["parseInt('taken.4'.replace('taken.', '')) == 4", true],
    ["''", false],
  ])('in ECMAScript, %s is %s', async (text, value) => {
    const source = chart(
      `<datamodel><data id="unset"/></datamodel><state id="a"><transition cond="${text}" target="yes"/><transition target="no"/></state><final id="yes"/><final id="no"/>`,
      {
        one: 1,
        record: "{inner: ['a', 'b']}",
      },
    );
    expect(unreachableIn(await checked(source))).toEqual([value ? 'no' : 'yes']);
  });

  test('in ECMAScript 7 / 2 is not taken for 3', async () => {
    const source = chart(
      '<state id="a"><transition cond="n / 2 &gt; 3" target="yes"/><transition target="no"/></state><final id="yes"/><final id="no"/>',
      { n: 7 },
    );
    expect(unreachableIn(await checked(source))).not.toContain('yes');
  });
});

test('an undeclared name is a warning with the likely one', async () => {
  const { diagnostics } = await checked(uml('A B', ['A -> B: go [cuont > 0]'], { data: { count: 'int' } }));
  expect(diagnostics).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('Did you mean "count"?') },
  ]);
});

test('a call inside an expression may change the record that it is called on', async () => {
  const source = chart(
    `<state id="a"><onentry><assign location="top" expr="stack.pop()"/></onentry>
      <transition cond="stack.length == 2" target="same"/><transition target="shorter"/></state><final id="same"/><final id="shorter"/>`,
    { stack: '[1, 2]', top: 0 },
  );
  expect(unreachableIn(await checked(source))).not.toContain('shorter');
});

test('a real number is not divided as an integer', async () => {
  const source = uml('A B', ['A -> B: go [x / 2 > 0]'], { data: { x: 'double = 1' } });
  expect(unreachableIn(await checked(source))).toEqual([]);
});
