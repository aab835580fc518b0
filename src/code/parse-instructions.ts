import { Cursor, Unreadable } from './cursor';
import { asSend, expandStatementIdiom } from './idioms';
import { mayAssign } from './may-assign';
import { readExpression, type Dialect } from './parse-expression';
import { endOfStatement } from './recovery';
import type { BinaryOperator, Expression, Instruction } from './syntax';
import { isPrimitiveType } from './tokens';

type Option = Extract<Instruction, { kind: 'select' }>['options'][number];

const RESERVED = /^(return|goto|throw|break|continue|else|do|od|fi|for|while|switch|try|function|repeat)$/;
const COMPOUND_ASSIGNMENT = /^[-+*/%]=$/;

/** Reads an effect. What cannot be read is kept as `unreadable`, with as much around it as might depend on it. */
export function parseInstructions(text: string): Instruction[] {
  return new InstructionParser(new Cursor(text)).program();
}

function isPlace(expression: Expression): boolean {
  if (expression.kind === 'member' || expression.kind === 'index') return isPlace(expression.object);
  return expression.kind === 'name';
}

class InstructionParser {
  private dialect: Dialect = {};

  constructor(private readonly cursor: Cursor) {}

  program(): Instruction[] {
    const { cursor } = this;
    const parts: Instruction[][] = [];
    while (cursor.peek().kind !== 'end') {
      const start = cursor.index;
      parts.push(this.attempt(() => this.recovering()) ?? [this.skip(start, cursor.tokens.length - 1)]);
    }
    return parts.flat();
  }

  /** Puts the cursor back if the text cannot be read. */
  private attempt<T>(parse: () => T): T | undefined {
    const { index } = this.cursor;
    const { dialect } = this;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.cursor.index = index;
      this.dialect = dialect;
      return undefined;
    }
  }

  private skip(start: number, end: number): Extract<Instruction, { kind: 'unreadable' }> {
    this.cursor.index = end;
    const span = this.cursor.span(this.cursor.tokens[start].from);
    const text = this.cursor.text.slice(span.from, span.to);
    return { kind: 'unreadable', text, mayAssign: mayAssign(text), ...span };
  }

  private recovering(): Instruction[] {
    const { cursor } = this;
    const start = cursor.index;
    if (this.dialect.arrowSeparates) return this.statement();
    const read = this.attempt(() => this.statement());
    if (read) return read;
    if (cursor.at('break', 'continue')) cursor.fail('This jumps.');
    const definition = cursor.at('function') ? { defines: true as const } : {};
    const end = endOfStatement(cursor.tokens, start) ?? cursor.fail('This has no clear end.');
    return [{ ...this.skip(start, end), ...definition }];
  }

  private until(...closers: string[]): Instruction[] {
    const parts: Instruction[][] = [];
    while (!this.cursor.at(...closers)) parts.push(this.recovering());
    return parts.flat();
  }

  private expression(dialect?: Dialect): Expression {
    return readExpression(this.cursor, { ...this.dialect, ...dialect });
  }

  private statement(): Instruction[] {
    const { cursor } = this;
    return cursor.nested(() => {
      if (cursor.accept(';')) return [];
      if (cursor.peek(1).text === '{') cursor.accept('atomic', 'd_step');
      if (cursor.accept('{')) {
        const body = this.until('}');
        cursor.next();
        return body;
      }
      if (cursor.at('if')) return cursor.peek(1).text === '::' ? [this.select()] : this.conditional();
      const parts = [this.simple()];
      while (cursor.accept(',')) parts.push(this.simple());
      this.terminator();
      return parts.flat();
    });
  }

  private atTerminator(): boolean {
    const { cursor } = this;
    const next = cursor.peek();
    if (next.kind === 'end' || cursor.at(';', '}', 'else', 'elseif', 'end', 'endif')) return true;
    if (this.dialect.arrowSeparates && cursor.at('->', '::', 'fi')) return true;
    if (cursor.at('^')) return next.startsLine && cursor.peek(1).from === next.to;
    return next.startsLine && (next.kind === 'name' || cursor.at('++', '--'));
  }

  private terminator(): void {
    if (!this.atTerminator()) this.cursor.unexpected('";"');
    this.cursor.accept(';', '->');
  }

  private conditional(): Instruction[] {
    const { cursor } = this;
    const { from } = cursor.next();
    const worded = this.attempt(() => {
      const test = this.expression({ loneEquals: true });
      cursor.expect('then');
      return test;
    });
    if (worded) {
      const whenTrue = this.until('else', 'elseif', 'end', 'endif');
      let whenFalse: Instruction[];
      if (cursor.at('elseif')) {
        whenFalse = cursor.nested(() => this.conditional());
      } else {
        whenFalse = cursor.accept('else') ? this.until('end', 'endif') : [];
        cursor.next();
        if (!cursor.peek().startsLine) cursor.accept('if');
      }
      return [{ kind: 'if', test: worded, whenTrue, whenFalse, ...cursor.span(from) }];
    }
    cursor.expect('(');
    const test = this.expression();
    cursor.expect(')');
    const whenTrue = this.statement();
    const whenFalse = cursor.accept('else') ? this.statement() : [];
    // UML-RT code tests whether a send succeeded. Ours always do.
    const send = expandStatementIdiom(test);
    if (send?.kind === 'send') return [send, ...whenTrue];
    return [{ kind: 'if', test, whenTrue, whenFalse, ...cursor.span(from) }];
  }

  private select(): Instruction {
    const { cursor } = this;
    const { from } = cursor.next();
    const outer = this.dialect;
    this.dialect = { arrowSeparates: true };
    const options: Option[] = [];
    while (cursor.accept('::')) options.push({ guard: this.optionGuard(), body: this.until('::', 'fi') });
    cursor.expect('fi');
    this.dialect = outer;
    return { kind: 'select', options, ...cursor.span(from) };
  }

  private optionGuard(): Option['guard'] {
    const { cursor } = this;
    if (cursor.at('skip', 'assert', 'printf')) return undefined;
    return this.attempt(() => {
      const guard = cursor.accept('else') ? 'else' : this.expression();
      if (!cursor.at('::', 'fi') && !cursor.accept('->', ';')) cursor.unexpected('"->"');
      return guard;
    });
  }

  private simple(): Instruction[] {
    const { cursor } = this;
    const { from, text } = cursor.peek();
    const second = cursor.peek(1);
    const wordFollows = second.kind === 'name' && !second.startsLine;
    if (cursor.accept('skip')) return [];
    if (RESERVED.test(text)) cursor.fail(`"${text}" is not supported.`);
    if (cursor.accept('assert')) {
      return [{ kind: 'assert', test: this.expression({ loneEquals: true }), ...cursor.span(from) }];
    }
    if (text === '^' || (wordFollows && (text === 'send' || text === 'raise'))) return [this.send()];
    if (cursor.accept('++', '--')) return [this.step(this.expression(), text, from)];
    if (cursor.peek().kind === 'name' && (second.text === '!' || second.text === '?'))
      return [this.channel()];
    if (wordFollows && /^set$/i.test(text)) {
      cursor.next();
      return [this.assignment(this.expression(), from) ?? cursor.unexpected('"="')];
    }
    if (wordFollows && this.atDeclaration()) return this.declarations();
    const expression = this.expression();
    const instruction = this.assignment(expression, from) ?? expandStatementIdiom(expression);
    if (instruction) return [instruction];
    if (expression.kind !== 'call' && !isPlace(expression)) cursor.fail('This does nothing.', from);
    return [{ kind: 'expression', expression, ...cursor.span(from) }];
  }

  private assignment(target: Expression, from: number): Instruction | undefined {
    const { cursor } = this;
    const { text, startsLine } = cursor.peek();
    if (!startsLine && cursor.accept('++', '--')) return this.step(target, text, from);
    if (COMPOUND_ASSIGNMENT.test(text)) {
      cursor.next();
      return this.update(target, text, this.expression(), from);
    }
    return cursor.accept('=', ':=') ? this.assign(target, this.expression(), from) : undefined;
  }

  private step(target: Expression, symbol: string, from: number): Instruction {
    return this.update(target, symbol, { kind: 'number', value: 1, ...this.cursor.span(from) }, from);
  }

  private update(left: Expression, symbol: string, right: Expression, from: number): Instruction {
    const operator = symbol[0] as BinaryOperator;
    return this.assign(left, { kind: 'binary', operator, left, right, ...this.cursor.span(from) }, from);
  }

  private assign(target: Expression, value: Expression, from: number): Instruction {
    if (!isPlace(target)) this.cursor.fail('This cannot be assigned to.', from);
    return { kind: 'assign', target, value, ...this.cursor.span(from) };
  }

  private send(): Instruction {
    const { cursor } = this;
    const { from } = cursor.next();
    if (cursor.peek(1).kind === 'name') cursor.accept('new');
    const message = this.expression();
    const send = asSend(message, cursor.accept('to') ? this.expression() : undefined);
    return { ...(send ?? cursor.fail('Expected the name of a signal.', message.from)), ...cursor.span(from) };
  }

  private channel(): Instruction {
    const { cursor } = this;
    const { from, text: channel } = cursor.next();
    const direction = cursor.next().text === '!' ? 'send' : 'receive';
    if (cursor.at('!', '[') || cursor.peek().startsLine) cursor.unexpected('a message');
    const values = [this.expression()];
    while (cursor.accept(',')) values.push(this.expression());
    // Promela may write `a, b, c` as `a(b, c)`.
    const [first] = values;
    const spread = values.length === 1 && first.kind === 'call' && first.callee.kind === 'name';
    const fields =
      spread && !/^(eval|len)\b/.test(cursor.text.slice(first.from))
        ? [first.callee, ...first.arguments]
        : values;
    return { kind: 'channel', direction, channel, arguments: fields, ...cursor.span(from) };
  }

  /** Two words may be prose, so a type that is not primitive needs a capital and a value. */
  private atDeclaration(): boolean {
    const { cursor } = this;
    const { text } = cursor.peek();
    if (cursor.at('var', 'let', 'const', 'local', 'final') || isPrimitiveType(text)) return true;
    return /^\p{Lu}/u.test(text) && cursor.peek(2).text === '=';
  }

  private declarations(): Instruction[] {
    const { cursor } = this;
    const { from } = cursor.peek();
    const hoisting = cursor.at('var') ? { hoisted: true as const } : {};
    cursor.accept('var', 'let', 'const', 'local', 'final');
    const words: string[] = [];
    const more = (): boolean => words.every(isPrimitiveType) && cursor.peek().kind === 'name';
    while (more() && cursor.peek(1).kind === 'name' && !cursor.peek(1).startsLine) words.push(cursor.name());
    if (words.length > 1 && !words.every(isPrimitiveType)) cursor.fail('This is no declaration.', from);
    const type = words.join(' ') || undefined;
    const declarations: Instruction[] = [];
    do {
      const name = cursor.name();
      const length = cursor.accept('[') ? this.arrayLength() : undefined;
      const value = cursor.accept('=', ':=') ? this.expression() : undefined;
      declarations.push({ kind: 'declare', name, type, length, value, ...hoisting, ...cursor.span(from) });
    } while (cursor.accept(','));
    return declarations;
  }

  private arrayLength(): number {
    const length = this.expression();
    this.cursor.expect(']');
    if (length.kind === 'number' && Number.isInteger(length.value)) return length.value;
    return this.cursor.fail('The length of an array must be a number.', length.from);
  }
}
