import { run, type Recursion } from './recursion';
import { Refusal } from './source';
import type { Application, Expression, Window } from './syntax';
import type { Tokens } from './tokens';

export type Logic = 'none' | 'CTL' | 'LTL';

/** From the loosest to the tightest. */
const levels = [
  '->',
  '<->',
  '?',
  '| xor xnor',
  '&',
  'U V S T',
  '= != < > <= >=',
  'in',
  'union',
  '..',
  '<< >>',
  '+ -',
  '* / mod',
  '::',
];
const precedences = new Map(
  levels.flatMap((level, rank) => level.split(' ').map((name) => [name, rank] as const)),
);
const BINARY_TEMPORAL = precedences.get('U')!;
const ARITHMETIC = precedences.get('<<')!;
const PRIMARY = levels.length;

const temporalLogics = new Map<string, Logic>([
  ...'EX EF EG AX AF AG E A EU AU EBF ABF EBG ABG EBU ABU'.split(' ').map((name) => [name, 'CTL'] as const),
  ...'X F G Y Z H O U V S T'.split(' ').map((name) => [name, 'LTL'] as const),
]);

/** With their numbers of arguments; 0 stands for any. */
const functions = new Map(
  Object.entries({
    ...{ next: 1, abs: 1, bool: 1, toint: 1, word1: 1, signed: 1, unsigned: 1, sizeof: 1 },
    ...{ min: 2, max: 2, extend: 2, resize: 2, uwconst: 2, swconst: 2, count: 0 },
  }),
);

const bases: Record<string, { prefix: string; bits?: number }> = {
  b: { prefix: '0b', bits: 1 },
  o: { prefix: '0o', bits: 3 },
  h: { prefix: '0x', bits: 4 },
  d: { prefix: '' },
};

export const MAX_WORD_WIDTH = 1024;

export class ExpressionParser {
  private logic: Logic = 'none';

  constructor(private readonly tokens: Tokens) {}

  expression(logic: Logic = 'none'): Expression {
    this.logic = logic;
    return run(this.operand(0));
  }

  /** `MIN [start, final]` or `MAX [start, final]`. */
  distance(): Expression {
    const { tokens } = this;
    const { at } = tokens;
    if (!tokens.is('MIN') && !tokens.is('MAX')) throw tokens.unexpected('MIN or MAX');
    const operator = tokens.advance();
    tokens.expect('[');
    const start = this.expression('CTL');
    tokens.expect(',');
    const final = this.expression('CTL');
    tokens.expect(']');
    return this.apply(operator, [start, final], at);
  }

  /** An end of a range. */
  bound(): Expression {
    this.logic = 'none';
    return run(this.operand(ARITHMETIC));
  }

  /** A name with its members and indices. */
  reference(): Expression {
    if (this.tokens.kind !== 'name' && !this.tokens.is('self')) throw this.tokens.unexpected('a name');
    this.logic = 'none';
    return run(this.operand(PRIMARY));
  }

  private apply(operator: string, operands: Expression[], at: number): Application {
    const temporal =
      temporalLogics.has(operator) || operands.some((each) => each.kind === 'apply' && each.temporal);
    return { kind: 'apply', operator, operands, temporal, at, end: this.tokens.previousEnd };
  }

  /** An expression whose operators bind at least as tightly as `loosest`. */
  private *operand(loosest: number): Recursion<Expression> {
    const { tokens } = this;
    const { at } = tokens;
    let left = this.leaf() ?? (yield* this.compound());
    while (tokens.is('.') || tokens.is('[') || tokens.is('(')) left = yield* this.suffix(left, at);
    for (;;) {
      const operator = tokens.text;
      const precedence = precedences.get(operator);
      if (precedence === undefined || precedence < loosest) return left;
      if (precedence === BINARY_TEMPORAL) {
        // In CTL, U belongs to the brackets of E [ p U q ].
        if (this.logic === 'CTL' && operator === 'U') return left;
        this.checkLogic();
      }
      tokens.advance();
      if (operator === '?') {
        const then = yield this.operand(0);
        tokens.expect(':');
        left = this.apply('?:', [left, then, yield this.operand(precedence)], at);
        continue;
      }
      const operands = [left, yield this.operand(operator === '->' ? precedence : precedence + 1)];
      if (operator === '&' || operator === '|') {
        while (tokens.accept(operator)) operands.push(yield this.operand(precedence + 1));
      }
      left = this.apply(operator, operands, at);
    }
  }

  private leaf(): Expression | undefined {
    const { tokens } = this;
    const { at, text, kind } = tokens;
    const end = at + text.length;
    if (kind === 'name' || text === 'self') return { kind: 'name', name: tokens.advance(), at, end };
    if (kind === 'integer') return { kind: 'constant', value: this.integer(), at, end };
    if (kind === 'word') return { kind: 'word', ...readWord(tokens.advance(), at), at, end };
    if (text !== 'TRUE' && text !== 'FALSE') return undefined;
    return { kind: 'constant', value: tokens.advance() === 'TRUE', at, end };
  }

  integer(): number {
    const { tokens } = this;
    if (tokens.kind !== 'integer') throw tokens.unexpected('an integer');
    if (Number(tokens.text) >= 2 ** 31)
      throw new Refusal(`${tokens.text} does not fit in 32 bits.`, tokens.at);
    return Number(tokens.advance());
  }

  private *compound(): Recursion<Expression> {
    const { tokens } = this;
    const { at, text } = tokens;
    if (functions.has(text)) return yield* this.call(tokens.advance(), at);
    if (tokens.accept('(')) {
      const inner = yield this.operand(0);
      tokens.expect(')');
      return { ...inner, at, end: tokens.previousEnd };
    }
    if (tokens.accept('!')) return this.apply('!', [yield this.operand(PRIMARY)], at);
    if (tokens.accept('-')) return this.apply('negate', [yield this.operand(PRIMARY)], at);
    if (tokens.accept('+')) return { kind: 'constant', value: this.integer(), at, end: tokens.previousEnd };
    if (tokens.accept('{')) return this.apply('{}', yield* this.list('}'), at);
    if (tokens.accept('[')) return this.apply('[]', yield* this.list(']'), at);
    if (tokens.accept('case')) return this.apply('case', yield* this.branches(), at);
    if (tokens.kind === 'keyword' && temporalLogics.has(text) && !precedences.has(text))
      return yield* this.temporal();
    throw tokens.unexpected('an expression');
  }

  private *call(name: string, at: number): Recursion<Expression> {
    const arity = functions.get(name);
    if (arity === undefined) throw new Refusal(`The function ${name} is not supported.`, at);
    this.tokens.expect('(');
    const operands = yield* this.list(')');
    if (arity > 0 && operands.length !== arity) {
      throw new Refusal(`${name} takes ${arity === 1 ? 'one argument' : 'two arguments'}.`, at);
    }
    return this.apply(name, operands, at);
  }

  private *list(close: string): Recursion<Expression, Expression[]> {
    const items = [yield this.operand(0)];
    while (this.tokens.accept(',')) items.push(yield this.operand(0));
    this.tokens.expect(close);
    return items;
  }

  private *branches(): Recursion<Expression, Expression[]> {
    const operands: Expression[] = [];
    do {
      operands.push(yield this.operand(0));
      this.tokens.expect(':');
      operands.push(yield this.operand(0));
      this.tokens.expect(';');
    } while (!this.tokens.accept('esac'));
    return operands;
  }

  private checkLogic(): void {
    const { text, at } = this.tokens;
    const logic = temporalLogics.get(text);
    if (logic === this.logic) return;
    throw new Refusal(`${text} is an operator of ${logic}, and may stand only in ${logic}SPEC.`, at);
  }

  private *temporal(): Recursion<Expression> {
    const { tokens } = this;
    const { at } = tokens;
    this.checkLogic();
    const operator = tokens.advance();
    if (operator === 'E' || operator === 'A') {
      tokens.expect('[');
      const left = yield this.operand(0);
      const window = tokens.accept('BU') ? this.window() : undefined;
      if (!window) tokens.expect('U');
      const right = yield this.operand(0);
      tokens.expect(']');
      return { ...this.apply(`${operator}${window ? 'BU' : 'U'}`, [left, right], at), window };
    }
    if (tokens.is('['))
      throw new Refusal(`${operator} [from, to] is not supported (bounded LTL operators).`, at);
    const window = operator[1] === 'B' ? this.window() : undefined;
    return { ...this.apply(operator, [yield this.operand(BINARY_TEMPORAL + 1)], at), window };
  }

  private window(): Window {
    const first = this.integer();
    this.tokens.expect('..');
    return { first, last: this.integer() };
  }

  private *suffix(base: Expression, at: number): Recursion<Expression> {
    const { tokens } = this;
    if (tokens.accept('.')) {
      const name = tokens.kind === 'integer' ? tokens.advance() : tokens.expectName();
      return { kind: 'member', base, name, at, end: tokens.previousEnd };
    }
    if (tokens.is('(')) {
      if (base.kind !== 'name') throw tokens.unexpected('an operator');
      return yield* this.call(base.name, at);
    }
    tokens.expect('[');
    const index = yield this.operand(0);
    const low = tokens.accept(':') ? yield this.operand(0) : undefined;
    tokens.expect(']');
    return low
      ? this.apply('[:]', [base, index, low], at)
      : { kind: 'index', base, index, at, end: tokens.previousEnd };
  }
}

function readWord(text: string, at: number): { value: bigint; width: number; signed: boolean } {
  const [, sign, letter, statedWidth, rest] = /^0([us]?)(.)(\d*)_(.*)$/.exec(text.toLowerCase())!;
  const { prefix, bits } = bases[letter];
  const digits = rest.replaceAll('_', '');
  const radix = bits ? 2 ** bits : 10;
  const width = statedWidth ? Number(statedWidth) : (bits ?? 0) * digits.length;
  if (
    !digits ||
    [...digits].some((digit) => parseInt(digit, 16) >= radix) ||
    width < 1 ||
    width > MAX_WORD_WIDTH
  ) {
    throw new Refusal(`${text} is no word constant. Write it like 0ud8_200 or 0sb4_1001.`, at);
  }
  const value = BigInt(prefix + digits);
  const signed = sign === 's';
  // A signed decimal constant reaches one past the largest value, so that the smallest can be written.
  const largest = signed && !bits ? 1n << BigInt(width - 1) : (1n << BigInt(width)) - 1n;
  if (value > largest) throw new Refusal(`${text} does not fit in ${width} bits.`, at);
  return { value: signed ? BigInt.asIntN(width, value) : value, width, signed };
}
