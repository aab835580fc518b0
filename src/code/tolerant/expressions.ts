import { isCFamily, type Language } from '../language';
import {
  MAX_DEPTH,
  type ArithmeticOperator,
  type BinaryOperator,
  type Expression,
  type ParsedExpression,
  type UnaryOperator,
} from '../syntax';
import { Cursor, ParseFailure } from './cursor';
import { expandReadMacro } from './idioms';
import { numberLiteral, stringValue } from './literals';
import { isPrimitiveType, type Token } from './tokens';
import { readTypeName } from './type-names';

type Infix = BinaryOperator | '&&' | '||';

/** From the loosest binding to the tightest. Each operator stands before its other spellings. */
const LEVELS = [
  ['|| or OR ∨'],
  ['&& and AND ∧'],
  ['|'],
  ['^'],
  ['&'],
  ['== eq', '!= ~= <> ne ≠', '===', '!=='],
  ['< lt', '<= le ≤', '> gt', '>= ge ≥'],
  ['<<', '>>', '>>>'],
  ['+', '-'],
  ['*', '/', '% mod'],
];

const OPERATORS = new Map(
  LEVELS.flatMap((operators, level) =>
    operators.flatMap((line) => {
      const spellings = line.split(' ');
      return spellings.map((spelling) => [spelling, { operator: spellings[0] as Infix, level }] as const);
    }),
  ),
);
const [EQUALITY, ORDER] = ['==', '<'].map((operator) => OPERATORS.get(operator)!.level);
const BIT_OPERATORS = new Set(['|', '^', '&', '<<', '>>', '>>>', '~']);
const COMPOUND_ASSIGNMENT = /^([-+*/%&|^]|<<|>>>?)=$/;
const PREFIXES = new Map<string, UnaryOperator>([
  ...['!', 'not', 'NOT', '¬'].map((spelling) => [spelling, '!'] as const),
  ...(['-', '+', '~', '&', 'typeof'] as const).map((operator) => [operator, operator] as const),
]);

export interface Dialect {
  /** A lone `=` compares, as it does in a guard that is not in C or Java. */
  loneEquals?: boolean;
  /** `->` is Promela's separator, never a member. */
  arrowSeparates?: boolean;
}

export function isBinaryOperator(token: Token): boolean {
  return OPERATORS.has(token.text) && token.text !== '^';
}

export function isPlace(expression: Expression): boolean {
  if (expression.kind === 'member' || expression.kind === 'index') return isPlace(expression.object);
  return expression.kind === 'name';
}

/** Reads a guard or a value. It may be written as a function body: `return x > 0;`. */
export function readWholeExpression(text: string, language: Language): ParsedExpression {
  const cursor = new Cursor(text, language);
  try {
    cursor.accept('return');
    const expression = readExpression(cursor, { loneEquals: true });
    cursor.accept(';');
    if (cursor.peek().kind !== 'end') cursor.unexpected('an operator');
    return { ok: true, expression };
  } catch (error) {
    if (error instanceof ParseFailure) return { ok: false, message: error.message, offset: error.offset };
    throw error;
  }
}

/** Reads the longest expression at the cursor. */
export function readExpression(cursor: Cursor, dialect: Dialect = {}): Expression {
  return new ExpressionParser(cursor, dialect).expression();
}

/** As `readExpression`, where it may be an assignment in any language. */
export function readEffect(cursor: Cursor, dialect: Dialect = {}): Expression {
  return new ExpressionParser(cursor, dialect).assignment();
}

class ExpressionParser {
  /** The length of the chains of operators that are being read. */
  private depth = 0;
  private readonly isCFamily: boolean;

  constructor(
    private readonly cursor: Cursor,
    private readonly dialect: Dialect,
  ) {
    this.isCFamily = isCFamily(cursor.language);
  }

  expression(): Expression {
    return this.isCFamily ? this.assignment() : this.conditional();
  }

  assignment(): Expression {
    const { cursor } = this;
    const { from } = cursor.peek();
    const target = this.conditional();
    const { text } = cursor.peek();
    const operator = COMPOUND_ASSIGNMENT.exec(text)?.[1] as ArithmeticOperator | undefined;
    if (!(operator ? this.hasOperator(operator) : text === '=' || text === ':=')) return target;
    cursor.next();
    const value = cursor.nested(() => this.expression());
    return { kind: 'assign', target: this.place(target), operator, value, ...cursor.span(from) };
  }

  private place(target: Expression): Expression {
    return isPlace(target) ? target : this.cursor.fail('This cannot be assigned to.', target.from);
  }

  /** Other languages give these signs other meanings, and in a label `^` sends. */
  private hasOperator(operator: string): boolean {
    const { language } = this.cursor;
    if (!BIT_OPERATORS.has(operator) || this.isCFamily || language === 'promela') return true;
    return language === 'unstated' && operator !== '^';
  }

  private conditional(): Expression {
    return this.cursor.nested(() => {
      const { from } = this.cursor.peek();
      const test = this.binary(0);
      return this.cursor.accept('?') ? this.branches(test, from) : test;
    });
  }

  private branches(test: Expression, from: number): Expression {
    const whenTrue = this.expression();
    this.cursor.expect(':');
    const whenFalse = this.expression();
    return { kind: 'conditional', test, whenTrue, whenFalse, ...this.cursor.span(from) };
  }

  private deepen(): void {
    if (++this.depth > MAX_DEPTH) this.cursor.fail(`This has more than ${MAX_DEPTH} operators in a row.`);
  }

  private infix(): { operator: Infix; level: number } | undefined {
    const { text, startsLine } = this.cursor.peek();
    const found = OPERATORS.get(text === '=' && this.dialect.loneEquals && !this.isCFamily ? '==' : text);
    return found && this.hasOperator(found.operator) && !(text === '^' && startsLine) ? found : undefined;
  }

  private binary(lowest: number): Expression {
    const { cursor, depth } = this;
    const first = cursor.peek();
    let left = this.unary();
    for (
      let previous: number | undefined, next = this.infix();
      next && next.level >= lowest;
      next = this.infix()
    ) {
      const { operator, level } = next;
      const compares = level === EQUALITY || level === ORDER;
      if (level === previous && compares && !this.isCFamily)
        cursor.fail('Languages read a chain of comparisons differently. Write "a < b && b < c".');
      const isLogical = operator === '&&' || operator === '||';
      if (!isLogical && first.kind === 'name' && /^not$/i.test(first.text))
        cursor.fail('Languages differ on how far "not" reaches. Add parentheses.', first.from);
      if (!isLogical) this.deepen();
      cursor.next();
      const right = this.binary(level + 1);
      const span = cursor.span(first.from);
      if (!isLogical) left = { kind: 'binary', operator, left, right, ...span };
      else if (level !== previous || left.kind !== 'logical')
        left = { kind: 'logical', operator, operands: [left, right], ...span };
      else Object.assign(left, span).operands.push(right);
      previous = level;
    }
    this.depth = depth;
    return left;
  }

  private unary(): Expression {
    const { cursor } = this;
    const { from, text } = cursor.peek();
    const operand = (): Expression => cursor.nested(() => this.unary());
    if (cursor.accept('++', '--'))
      return {
        kind: 'update',
        target: this.place(operand()),
        operator: text === '++' ? '+' : '-',
        prefix: true,
        ...cursor.span(from),
      };
    const operator = PREFIXES.get(text);
    if (operator && this.hasOperator(operator)) {
      cursor.next();
      return { kind: 'unary', operator, operand: operand(), ...cursor.span(from) };
    }
    const type = cursor.at('(') ? cursor.attempt(() => this.cast()) : undefined;
    return type ? { kind: 'cast', type, operand: operand(), ...cursor.span(from) } : this.postfix();
  }

  /** Takes `(int)`, `(unsigned char)` or `(Colour)` where an operand follows, and gives the type. */
  private cast(): string {
    const { cursor } = this;
    cursor.next();
    const type = readTypeName(cursor);
    cursor.expect(')');
    const after = cursor.peek();
    const isValue =
      after.kind === 'number' ||
      after.kind === 'string' ||
      (after.kind === 'name' && !isBinaryOperator(after));
    const isCast = type.split(' ').every(isPrimitiveType)
      ? isValue || cursor.at('(', '!', '~') || (this.isCFamily && cursor.at('-', '+', '++', '--'))
      : (isValue && (this.isCFamily || /^\p{Lu}/u.test(type))) || (this.isCFamily && cursor.at('('));
    return isCast && !after.startsLine && after.text !== 'then' ? type : cursor.fail('This is no cast.');
  }

  /** With blanks around it, an arrow is Promela's. */
  private atMemberArrow(): boolean {
    const { cursor } = this;
    const touching = cursor.span(0).to === cursor.peek().from && cursor.peek().to === cursor.peek(1).from;
    return cursor.at('->') && (touching || this.isCFamily) && !this.dialect.arrowSeparates;
  }

  private postfix(): Expression {
    const { cursor, depth } = this;
    const { from } = cursor.peek();
    let object = this.primary();
    for (; ; this.deepen()) {
      const { text, startsLine } = cursor.peek();
      if (cursor.at('.') || this.atMemberArrow() || (cursor.at('::') && !this.dialect.arrowSeparates)) {
        cursor.next();
        object = {
          kind: 'member',
          object,
          name: cursor.name(),
          ...(text === '->' && { arrow: true }),
          ...cursor.span(from),
        };
      } else if (cursor.accept('[')) {
        const index = this.expression();
        cursor.expect(']');
        object = { kind: 'index', object, index, ...cursor.span(from) };
      } else if (cursor.accept('(')) {
        object = expandReadMacro({
          kind: 'call',
          callee: object,
          arguments: this.values(')'),
          ...cursor.span(from),
        });
      } else if (!startsLine && cursor.accept('++', '--')) {
        object = {
          kind: 'update',
          target: this.place(object),
          operator: text === '++' ? '+' : '-',
          prefix: false,
          ...cursor.span(from),
        };
      } else {
        this.depth = depth;
        return object;
      }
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

  private values(close: string): Expression[] {
    return this.list(close, () => this.expression());
  }

  private primary(): Expression {
    const { cursor } = this;
    const { from, to, kind, text } = cursor.peek();
    if (cursor.accept('(', '${', '#{')) return this.bracketed(text === '(' ? ')' : '}');
    if (cursor.accept('[')) return { kind: 'array', items: this.values(']'), ...cursor.span(from) };
    if (cursor.accept('{')) {
      if (this.isCFamily || (cursor.peek(1).text !== ':' && !cursor.at('}')))
        return { kind: 'array', items: this.values('}'), ...cursor.span(from) };
      return { kind: 'record', fields: this.list('}', () => this.field()), ...cursor.span(from) };
    }
    if (kind === 'string') return this.string();
    if (kind === 'number') {
      const literal = numberLiteral(text, cursor.language) ?? cursor.fail(`"${text}" is not a plain number.`);
      cursor.next();
      return { kind, ...literal, from, to };
    }
    if (kind !== 'name') cursor.unexpected('a value');
    cursor.next();
    if (text === 'true' || text === 'false') return { kind: 'boolean', value: text === 'true', from, to };
    if (text === 'static_cast' && cursor.accept('<')) {
      const type = readTypeName(cursor);
      cursor.expect('>');
      cursor.expect('(');
      return { kind: 'cast', type, operand: this.bracketed(')'), ...cursor.span(from) };
    }
    return text === 'new' && cursor.language === 'java'
      ? this.creation(from)
      : { kind: 'name', name: text, from, to };
  }

  private bracketed(close: string): Expression {
    const { cursor } = this;
    const { from } = cursor.peek();
    const operands = [this.expression()];
    if (cursor.accept('->')) operands[0] = this.branches(operands[0], from);
    while (this.isCFamily && cursor.accept(',')) operands.push(this.expression());
    const inner: Expression =
      operands.length > 1 ? { kind: 'sequence', operands, ...cursor.span(from) } : operands[0];
    cursor.expect(close);
    return inner;
  }

  /** Java's `new Order()`, and `new int[3]` as the creation of an `int[]` with one argument. */
  private creation(from: number): Expression {
    const { cursor } = this;
    const type = readTypeName(cursor);
    const isArray = cursor.accept('[');
    if (!isArray) cursor.expect('(');
    const values = this.values(isArray ? ']' : ')');
    if (isArray && cursor.at('[')) cursor.fail('This array has several dimensions.');
    if (isArray && cursor.at('{')) return this.primary();
    const span = cursor.span(from);
    return {
      kind: 'new',
      callee: { kind: 'name', name: isArray ? `${type}[]` : type, ...span },
      arguments: values,
      ...span,
    };
  }

  private string(): Expression {
    const { from, to, text } = this.cursor.next();
    const value = stringValue(text) ?? this.cursor.fail('This string has an unknown escape.', from);
    if (!this.isCFamily || !text.startsWith("'") || value.length !== 1)
      return { kind: 'string', value, from, to };
    const code = value.charCodeAt(0);
    if (code > 127 && this.cursor.language !== 'java') return { kind: 'opaque', from, to };
    return { kind: 'number', value: code, type: 'char', from, to };
  }

  private field(): { key: Expression; value: Expression } {
    const { from, to, kind } = this.cursor.peek();
    const key: Expression =
      kind === 'string' ? this.string() : { kind: 'string', value: this.cursor.name(), from, to };
    this.cursor.expect(':');
    return { key, value: this.expression() };
  }
}
