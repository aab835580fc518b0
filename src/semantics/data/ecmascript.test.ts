// Node's own ECMAScript is the oracle: whichever way it takes a guard, the model must have that run.
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { chart, checked, resultOf } from '../../checks/testing/pipeline';
import { Random } from '../../engines/testing/random';

const NAMES = ['a', 'b', 'c'];
const SCALARS = [
  '0',
  '1',
  '2',
  '7',
  '-3',
  'true',
  'false',
  'null',
  'undefined',
  "''",
  "'1'",
  "'on'",
  "'true'",
  '0.5',
];
const COMPOUNDS = ['[]', '[1, 2]', "['on']", '({ on: 1 })'];
const OPERATORS = [
  '+',
  '-',
  '*',
  '/',
  '%',
  '<',
  '<=',
  '>',
  '==',
  '!=',
  '===',
  '!==',
  '&&',
  '||',
  '&',
  '|',
  '<<',
];

function expression(random, depth) {
  const part = () => expression(random, depth - 1);
  const name = () => random.pick(NAMES);
  if (depth === 0) return random.chance(0.55) ? name() : `(${random.pick(SCALARS)})`;
  return random.pick([
    ...Array(8).fill(() => `(${part()} ${random.pick(OPERATORS)} ${part()})`),
    () => `(${random.pick(['!', '-', '+', 'typeof '])}${part()})`,
    () => `(${part()} ? ${part()} : ${part()})`,
    () => `Math.${random.pick(['min', 'max'])}(${part()}, ${part()})`,
    () => `Math.abs(${part()})`,
    () => `${name()}${random.pick(['.length', '.on', '[0]', '[2]', `[${name()}]`])}`,
    () => `${name()}.${random.pick(['indexOf', 'startsWith', 'slice', 'includes'])}(${part()})`,
    () => `parseInt(${part()})`,
    () => `(${random.pick([`${name()}++`, `--${name()}`, `${name()}.pop()`, `${name()}.push(1)`])})`,
    part,
  ])();
}

function statement(random) {
  const [name, value] = [random.pick(NAMES), expression(random, random.between(0, 1))];
  return random.pick([
    () => `${name} = ${value};`,
    () => `${name} = ${random.pick(COMPOUNDS)};`,
    () => `${name} ${random.pick(['+=', '-=', '*='])} ${value};`,
    () => `${name}${random.pick(['++', '--'])};`,
    () => `${name}${random.pick(['.on', '[0]', '[2]'])} = ${value};`,
    () => `${name} = ${random.pick(NAMES)} = ${value};`,
    () => `${name}${random.pick(['.push(1)', '.pop()', '.length = 0', '.length = 3', '.reverse()'])};`,
    () => `delete ${name}.on;`,
    () => `{ ${random.pick(['let', 'const'])} ${name} = ${random.pick(SCALARS)}; }`,
    () =>
      `function change() { ${statement(random)} } ${random.pick(['', 'change();', `${name} = change();`])}`,
    () => `for (var i = 0; i < 2; i++) { ${statement(random)} }`,
    () => `${name} = ${value}\n${statement(random)}`,
    () => `var ${name}${random.pick(['', ` = ${value}`])};`,
    () => `if (${value}) { ${statement(random)} } else { ${statement(random)} }`,
  ])();
}

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** What is wrong with the model of this program, if anything. */
async function faultOf(data, script, guard) {
  const declarations = Object.entries(data).map(([name, value]) => `var ${name} = ${value};`);
  const program = `${declarations.join(' ')} ${script} Boolean(${guard})`;
  let taken;
  try {
    taken = runInNewContext(program) ? 'yes' : 'no';
  } catch {
    // Errors are not modelled.
    return undefined;
  }
  const [, location, value] = /^([abc]) = ([^;\n]*);$/.exec(script) ?? [];
  const action = location
    ? `<assign location="${location}" expr="${escaped(value)}"/>`
    : `<script>${escaped(script)}</script>`;
  const body = `<state id="start"><onentry>${action}</onentry>
    <transition cond="${escaped(guard)}" target="yes"/><transition target="no"/></state><final id="yes"/><final id="no"/>`;
  const { verdict, assumptions } = resultOf(await checked(chart(body, data)), 'reachable', taken);
  return verdict === 'holds' || assumptions.length > 0 ? undefined : `${program} gives ${taken}`;
}

// Corners that random programs meet only now and then.
test.each([
  [{ a: 'undefined' }, '', 'a === null'],
  [{ a: 'null' }, '', 'a !== undefined'],
  [{ a: 'null' }, '', 'a == undefined'],
  [{ a: 'true' }, '', 'a === 1'],
  [{ a: 'true' }, 'a = 1;', 'a === true'],
  [{ a: '[]' }, '', 'a == 0'],
  [{ a: '[1]' }, '', 'a[false]'],
  [{ a: '2' }, 'var a;', 'a'],
  [{ a: '2' }, '', 'a = 1'],
  [{ a: '0', b: '0' }, 'b = a++;', 'a'],
  [{ a: '0', start: 'function () { a = 1; }' }, 'start();', 'a'],
  [{ a: '0', start: '() => a = 1' }, 'var b = start();', 'a'],
  [{ a: '2' }, '{ let a = 0; }', 'a'],
  [{ a: '0' }, 'function start() { a = 1; } start();', 'a'],
  [{ a: '0' }, 'async function wait() { return 1; } a = 1;', 'a'],
])('with %j, after "%s", [%s] goes as in ECMAScript', async (data, script, guard) => {
  expect(await faultOf(data, script, guard)).toBeUndefined();
});

test('on random programs, the way that ECMAScript takes is never ruled out', async () => {
  const faults = [];
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 400); seed++) {
    const random = new Random(seed);
    const data = Object.fromEntries(NAMES.map((name) => [name, random.pick([...SCALARS, ...COMPOUNDS])]));
    const script = random.times(0, 2, () => statement(random)).join(' ');
    faults.push(await faultOf(data, script, expression(random, random.between(1, 2))));
  }
  expect(faults.filter(Boolean)).toEqual([]);
});
