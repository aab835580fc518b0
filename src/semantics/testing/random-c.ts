// Random C, with no undefined behaviour but overflow and division by zero.

export const NAMES = ['a', 'b', 'c'];
const C_TYPES = [
  'int',
  'int',
  'unsigned',
  'uint8_t',
  'int8_t',
  'short',
  'uint16_t',
  'bool',
  'long long',
  'double',
  'Mode',
];
const OPERATORS = '+ + - - * / < <= > >= == != && ||'.split(' ');
const LITERALS = [
  '0',
  '1',
  '2',
  '3',
  '7',
  '100',
  '200',
  '255',
  '-1',
  '-5',
  '1u',
  '3u',
  "'A'",
  '0x0F',
  '010',
  'true',
  'ON',
  '2.0',
  '0.5',
];

export const PRELUDE = `typedef unsigned char uint8_t; typedef signed char int8_t; typedef unsigned short uint16_t;
  typedef enum { OFF, ON, AUTO } Mode;`;

/** Variables with their types and first values, and statements that change them. */
export function randomC(random) {
  const types = Object.fromEntries(NAMES.map((name) => [name, random.pick(C_TYPES)]));
  const numeric = NAMES.filter((name) => types[name] !== 'Mode');
  const whole = NAMES.filter((name) => types[name] !== 'double');
  const integer = (depth) =>
    depth === 0 && whole.length > 0
      ? random.pick(whole)
      : `(${random.pick(['int', 'uint8_t', 'unsigned'])})(int)(${expression(depth)})`;
  const expression = (depth) => {
    const part = () => expression(depth - 1);
    if (depth <= 0) return random.chance(0.6) ? random.pick(NAMES) : `(${random.pick(LITERALS)})`;
    return random.pick([
      ...Array(5).fill(() => `(${part()} ${random.pick(OPERATORS)} ${part()})`),
      () =>
        `(${integer(depth - 1)} ${random.pick(['%', '&', '|', '^'])} ${random.pick([integer(depth - 1), '6', '~4', '10'])})`,
      () => `(${integer(depth - 1)} ${random.pick(['<<', '>>'])} ${random.between(0, 4)})`,
      () => `(${random.pick(['!', '-'])}${part()})`,
      () => `(~${integer(depth - 1)})`,
      () => `(${part()} ? ${part()} : ${part()})`,
      () => `((${random.pick(['int', 'bool', 'double', 'long long'])}) ${part()})`,
      () => `((${random.pick(['uint8_t', 'int8_t', 'unsigned', 'short'])}) ${integer(depth - 1)})`,
    ])();
  };
  const statement = (depth) => {
    if (numeric.length === 0) return 'a = AUTO;';
    const [name, value] = [random.pick(numeric), expression(random.between(0, 2))];
    const inner = () => statement(depth - 1);
    const simple = [
      () => `${name} = ${value};`,
      () => `${name} ${random.pick(['+=', '-=', '*='])} ${value};`,
      () => (types[name] === 'bool' ? `${name} = !${name};` : `${name}${random.pick(['++', '--'])};`),
    ];
    const compound = [
      () => `if (${value}) { ${inner()} } else { ${inner()} }`,
      () => `{ ${types[name]} ${name} = 3; ${inner()} }`,
      () => `for (int i = 0; i < 3; i++) { if (${value}) ${random.pick(['break', 'continue'])}; ${inner()} }`,
      () => `switch (${integer(0)}) { case 0: ${inner()} case 1: ${inner()} break; default: ${inner()} }`,
      () => `{ ${random.pick(['int', 'uint8_t', 'double'])} t = ${integer(1)}; ${name} = t / 2; }`,
    ];
    return random.pick(depth > 0 && random.chance(0.35) ? compound : simple)();
  };
  const first = (type) =>
    type === 'Mode'
      ? random.pick(['OFF', 'ON', 'AUTO'])
      : random.pick(['0', '1', '2', '7', '100', '127', '-1', '-3']);
  return {
    variables: NAMES.map((name) => ({ name, type: types[name], value: first(types[name]) })),
    effect: random.times(1, 2, () => statement(2)).join(' '),
    guard: expression(2),
  };
}
