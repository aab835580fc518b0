import { Cursor, Unreadable } from './cursor';
import { expandReadMacro } from './idioms';
import { numberValue, stringValue } from './literals';
import type { BinaryOperator, Expression, ParsedExpression } from './syntax';
import { isPrimitiveType, type Token } from './tokens';

const SPELLINGS: Record<BinaryOperator, string> = {
  '||': '|| or OR ∨',
  '&&': '&& and AND ∧',
  '==': '== === eq',
  '!=': '!= !== ~= <> ne ≠',
  '<': '< lt',
  '<=': '<= le ≤',
  '>': '> gt',
  '>=': '>= ge ≥',
  '+': '+',
  '-': '-',
  '*': '*',
  '/': '/',
  '%': '% mod',
};

const OPERATORS = new Map(
  Object.entries(SPELLINGS).flatMap(([operator, spellings]) =>
    spellings.split(' ').map((spelling) => [spelling, operator as BinaryOperator] as const),
  ),
);

const LEVELS: BinaryOperator[][] = [
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<', '<=', '>', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];
const EQUALITY = 2;
const ORDER = 3;

/** A chain such as `a + b + …` makes a tree as deep as it is long, and its readers recurse. */
const MAX_OPERATORS = 1000;

export interface Dialect {
  /** A lone `=` compares, as it does in a guard. */
  loneEquals?: boolean;
  /** `->` is Promela's separator, never a member. */
  arrowSeparates?: boolean;
}

export function isBinaryOperator(token: Token): boolean {
  return OPERATORS.has(token.text);
}

/** Reads a guard or a value. It may be written as a function body: `return x > 0;`. */
export function parseExpression(text: string): ParsedExpression {
  const cursor = new Cursor(text);
  try {
    if (cursor.peek(1).kind !== 'end') cursor.accept('return');
    const expression = readExpression(cursor, { loneEquals: true });
    cursor.accept(';');
    if (cursor.peek().kind !== 'end') cursor.unexpected('an operator');
    return { ok: true, expression };
  } catch (error) {
    if (error instanceof Unreadable) return { ok: false, message: error.message, offset: error.offset };
    throw error;
  }
}

/** Reads the longest expression at the cursor. */
export function readExpression(cursor: Cursor, dialect: Dialect = {}): Expression {
  return new ExpressionParser(cursor, dialect).conditional();
}

class ExpressionParser {
  private operators = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly dialect: Dialect,
  ) {}

  conditional(): Expression {
    return this.cursor.nested(() => {
      const { from } = this.cursor.peek();
      const test = this.binary(0);
      return this.cursor.accept('?') ? this.branches(test, from) : test;
    });
  }

  private branches(test: Expression, from: number): Expression {
    const whenTrue = this.conditional();
    this.cursor.expect(':');
    const whenFalse = this.conditional();
    return { kind: 'conditional', test, whenTrue, whenFalse, ...this.cursor.span(from) };
  }

  private countOperator(): void {
    if (++this.operators > MAX_OPERATORS) this.cursor.fail(`This has more than ${MAX_OPERATORS} operators.`);
  }

  private binary(lowest: number): Expression {
    const { cursor } = this;
    const first = cursor.peek();
    let left = this.unary();
    let previous: number | undefined;
    for (;;) {
      const { text } = cursor.peek();
      const operator = text === '=' && this.dialect.loneEquals ? '==' : OPERATORS.get(text);
      const level = operator ? LEVELS.findIndex((operators) => operators.includes(operator)) : -1;
      if (!operator || level < lowest) return left;
      if (level === previous && (level === EQUALITY || level === ORDER)) {
        cursor.fail('Languages read a chain of comparisons differently. Write "a < b && b < c".');
      }
      if (level >= EQUALITY && first.kind === 'name' && /^not$/i.test(first.text)) {
        cursor.fail('Languages differ on how far "not" reaches. Add parentheses.', first.from);
      }
      this.countOperator();
      cursor.next();
      const right = this.binary(level + 1);
      const spelt = text === '===' || text === '!==' || text === '=' ? ({ spelling: text } as const) : {};
      left = { kind: 'binary', operator, ...spelt, left, right, ...cursor.span(first.from) };
      previous = level;
    }
  }

  private unary(): Expression {
    const { cursor } = this;
    const { from, text } = cursor.peek();
    const operand = (): Expression => cursor.nested(() => this.unary());
    if (cursor.accept('!', 'not', 'NOT', '¬', '-', 'typeof')) {
      const operator = text === '-' || text === 'typeof' ? text : '!';
      return { kind: 'unary', operator, operand: operand(), ...cursor.span(from) };
    }
    if (text === '+' && cursor.peek(1).kind === 'number') cursor.next();
    const type = this.cast();
    if (type === undefined) return this.postfix();
    if (/\b(float|double|string)$/i.test(type)) cursor.fail(`A cast to ${type} changes the value.`, from);
    const value = operand();
    if (!/^bool(ean)?$/i.test(type)) return value;
    const negate = (inner: Expression): Expression => ({
      kind: 'unary',
      operator: '!',
      operand: inner,
      ...cursor.span(from),
    });
    return negate(negate(value));
  }

  /** Takes `(int)`, `(unsigned char)` or `(Colour)` where an operand follows, and gives the type. */
  private cast(): string | undefined {
    const { cursor } = this;
    if (!cursor.at('(')) return undefined;
    const words: string[] = [];
    while (cursor.peek(words.length + 1).kind === 'name') words.push(cursor.peek(words.length + 1).text);
    if (words.length === 0 || cursor.peek(words.length + 1).text !== ')') return undefined;
    const after = cursor.peek(words.length + 2);
    const value = after.kind === 'number' || (after.kind === 'name' && !isBinaryOperator(after));
    const isCast = words.every(isPrimitiveType)
      ? value || after.text === '('
      : value && words.length === 1 && /^\p{Lu}/u.test(words[0]);
    if (!isCast || after.startsLine || after.text === 'then') return undefined;
    cursor.index += words.length + 2;
    return words.join(' ');
  }

  /** With blanks around it, an arrow is Promela's. */
  private atMemberArrow(): boolean {
    const { cursor } = this;
    const touching = cursor.span(0).to === cursor.peek().from && cursor.peek().to === cursor.peek(1).from;
    return cursor.at('->') && touching && !this.dialect.arrowSeparates;
  }

  private postfix(): Expression {
    const { cursor } = this;
    const { from } = cursor.peek();
    let object = this.primary();
    for (;;) {
      if (cursor.at('.') || this.atMemberArrow() || (cursor.at('::') && !this.dialect.arrowSeparates)) {
        cursor.next();
        object = { kind: 'member', object, name: cursor.name(), ...cursor.span(from) };
      } else if (cursor.accept('[')) {
        const index = this.conditional();
        cursor.expect(']');
        object = { kind: 'index', object, index, ...cursor.span(from) };
      } else if (cursor.accept('(')) {
        const values = this.list(')', () => this.conditional());
        object = expandReadMacro({ kind: 'call', callee: object, arguments: values, ...cursor.span(from) });
      } else {
        return object;
      }
      this.countOperator();
    }
  }

  private list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.cursor.accept(close)) {
      items.push(item());
      if (!this.cursor.at(close)) this.cursor.expect(',');
    }
    return items;
  }

  private primary(): Expression {
    const { cursor } = this;
    const { from, to, kind, text } = cursor.peek();
    if (cursor.accept('(', '${', '#{')) {
      let inner = this.conditional();
      if (cursor.accept('->')) inner = this.branches(inner, inner.from);
      cursor.expect(text === '(' ? ')' : '}');
      return inner;
    }
    if (cursor.accept('[')) {
      return { kind: 'array', items: this.list(']', () => this.conditional()), ...cursor.span(from) };
    }
    if (cursor.accept('{')) {
      return { kind: 'record', fields: this.list('}', () => this.field()), ...cursor.span(from) };
    }
    if (kind === 'string') return { kind, value: this.string(), from, to };
    if (kind === 'number') {
      const value = numberValue(text) ?? cursor.fail(`"${text}" is not a plain number.`);
      cursor.next();
      return { kind, value, from, to };
    }
    if (kind !== 'name') cursor.unexpected('a value');
    cursor.next();
    if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) {
      return { kind: 'boolean', value: /^t/i.test(text), from, to };
    }
    if (/^(null|NULL|nullptr|undefined|nil)$/.test(text)) return { kind: 'nothing', from, to };
    return { kind: 'name', name: text, from, to };
  }

  private string(): string {
    const { from, text } = this.cursor.next();
    return stringValue(text) ?? this.cursor.fail('This string has an unknown escape.', from);
  }

  private field(): { name: string; value: Expression } {
    const name = this.cursor.peek().kind === 'string' ? this.string() : this.cursor.name();
    this.cursor.expect(':');
    return { name, value: this.conditional() };
  }
}
