// Random ECMAScript over a few variables. It throws, aliases and mixes types on purpose.

export const NAMES = ['a', 'b', 'c'];
const NUMBERS = ['0', '1', '2', '3', '7', '-3'];
const SCALARS = [...NUMBERS, 'true', 'false', 'null', 'undefined', "''", "'1'", "'on'", '0.5', 'NaN'];
const OBJECTS = [
  '[]',
  '[1, 2]',
  "['on']",
  '({ on: 1 })',
  '({ on: { on: 2 } })',
  '[{ on: 0 }]',
  '({ length: 1 })',
];
const OPERATORS = '+ + - * / % < <= > >= == != === !== && || ?? & | ^ << >> >>>'.split(' ');
const METHODS = ['indexOf', 'includes', 'slice', 'concat', 'startsWith', 'charAt', 'hasOwnProperty'];
const MUTATIONS = ['push(1)', 'pop()', 'shift()', 'unshift(2)', 'reverse()', 'splice(0, 1)'];

export class RandomEcmascript {
  /** `wild` is the share of values that are not plain numbers. */
  constructor(random, wild) {
    this.random = random;
    this.wild = wild;
    this.functions = 0;
  }

  name() {
    return this.random.pick(NAMES);
  }

  literal() {
    const { random } = this;
    return random.pick(random.chance(this.wild) ? random.pick([SCALARS, OBJECTS]) : NUMBERS);
  }

  place() {
    const link = () => this.random.pick(['.on', '.on', '[0]', '[1]', `[${this.name()}]`, '.length']);
    return (
      this.name() +
      (this.random.chance(this.wild) ? this.random.times(1, this.random.pick([1, 1, 2]), link).join('') : '')
    );
  }

  expression(depth) {
    const { random } = this;
    const part = () => this.expression(depth - 1);
    if (depth <= 0) return random.chance(0.6) ? this.place() : `(${this.literal()})`;
    const usual = [
      ...Array(6).fill(() => `(${part()} ${random.pick(OPERATORS)} ${part()})`),
      () => `(${random.pick(['!', '-', '+', '~', 'typeof '])}${part()})`,
      () => `(${part()} ? ${part()} : ${part()})`,
      () => `Math.${random.pick(['min', 'max'])}(${part()}, ${part()})`,
      () =>
        `${random.pick(['Math.abs', 'Math.floor', 'Math.round', 'parseInt', 'Number', 'isNaN', 'String', 'Boolean'])}(${part()})`,
      () => `Math.${random.pick(['floor', 'ceil', 'trunc', 'round'])}(${part()} / ${random.pick(NUMBERS)})`,
      () => `(${random.pick([`${this.place()}++`, `--${this.place()}`, `${this.place()} = ${part()}`])})`,
      () => `((n) => ${part()} + n)(${part()})`,
      part,
    ];
    const wild = [
      () => `${this.name()}.${random.pick(METHODS)}(${part()})`,
      () => `${this.name()}.${random.pick(MUTATIONS)}`,
      () => `${this.name()}.push(${part()})`,
      () =>
        `${this.name()}.${random.pick(['map', 'filter', 'some', 'every', 'find'])}((n) => n ${random.pick(OPERATORS)} ${part()})`,
      () =>
        random.pick([
          `[${part()}, ${part()}]`,
          `({ on: ${part()} })`,
          `[...${this.name()}]`,
          `({ ...${this.name()} })`,
        ]),
      () =>
        random.pick([
          `${this.name()}?.on`,
          `${this.name()}?.on.on`,
          `('on' in ${this.name()})`,
          `Array.isArray(${part()})`,
        ]),
    ];
    return random.pick(random.chance(this.wild / 2) ? wild : usual)();
  }

  statement(depth = 2) {
    const { random } = this;
    const value = () => this.expression(random.between(0, 1));
    const inner = () => random.times(1, 2, () => this.statement(depth - 1)).join(' ');
    const simple = [
      () => `${this.place()} = ${value()};`,
      () => `${this.name()} = ${this.place()};`,
      () => `${this.name()} = ${this.literal()};`,
      () => `${this.place()} ${random.pick(['+=', '-=', '*=', '%=', '|='])} ${value()};`,
      () => `${this.expression(2)};`,
      () => `[${this.name()}, ${this.name()}] = [${this.name()}, ${value()}];`,
      () => (random.chance(this.wild) ? `delete ${this.name()}.on;` : `${this.name()}++;`),
    ];
    const compound = [
      () => `if (${value()}) { ${inner()} } else { ${inner()} }`,
      () => `{ ${random.pick(['let', 'const'])} ${this.name()} = ${this.literal()}; ${inner()} }`,
      () => `{ let held = ${this.name()}; ${inner()} ${this.name()} = held; }`,
      () =>
        `for (let i = 0; i < 2; i++) { if (${value()}) ${random.pick(['break', 'continue'])}; ${inner()} }`,
      () => `for (const item of ${random.pick([this.name(), '[1, 2]'])}) { ${this.name()} = item; }`,
      () => `switch (${value()}) { case 1: ${inner()} case 2: ${inner()} break; default: ${inner()} }`,
      () => `try { ${inner()} if (${value()}) throw 1; ${inner()} } catch (error) { ${inner()} }`,
      () =>
        `${this.name()} = (function (${this.name()}) { ${inner()} if (${value()}) return ${value()}; ${inner()} })(${value()});`,
    ];
    return random.pick(depth > 0 && random.chance(0.35) ? compound : simple)();
  }
}

export function escaped(text) {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
