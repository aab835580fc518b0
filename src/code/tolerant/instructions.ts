import { isCFamily, type Language } from '../language';
import type { Expression, Instruction, NodeOf, Unreadable } from '../syntax';
import { mayHaveEffects } from '../walk';
import { Cursor } from './cursor';
import { readDeclarations } from './declarations';
import { isPlace, readEffect, readExpression, type Dialect } from './expressions';
import { asSend, expandStatementIdiom } from './idioms';
import { mayAssign } from './may-assign';
import { endOfStatement } from './recovery';

type Option = Extract<Instruction, { kind: 'select' }>['options'][number];

const RESERVED = /^(goto|throw|else|do|od|fi|for|while|switch|case|try|function|repeat)$/;

/** Reads an effect. What cannot be read is kept as `unreadable`, with as much around it as might depend on it. */
export function readInstructions(text: string, language: Language): Instruction[] {
  return new InstructionParser(new Cursor(text, language)).program();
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

  private attempt<T>(parse: () => T): T | undefined {
    const { dialect } = this;
    const read = this.cursor.attempt(parse);
    this.dialect = dialect;
    return read;
  }

  private skip(start: number, end: number): Unreadable {
    const { cursor } = this;
    cursor.index = end;
    const span = cursor.span(cursor.tokens[start].from);
    return { kind: 'unreadable', mayAssign: mayAssign(cursor.text.slice(span.from, span.to)), ...span };
  }

  private recovering(): Instruction[] {
    const { cursor } = this;
    const start = cursor.index;
    if (this.dialect.arrowSeparates) return this.statement();
    const read = this.attempt(() => this.statement());
    if (read) return read;
    if (cursor.at('break', 'continue')) cursor.fail('This jumps.');
    return [this.skip(start, endOfStatement(cursor.tokens, start) ?? cursor.fail('This has no clear end.'))];
  }

  private until(...closers: string[]): Instruction[] {
    const parts: Instruction[][] = [];
    while (!this.cursor.at(...closers)) parts.push(this.recovering());
    return parts.flat();
  }

  private expression(dialect?: Dialect): Expression {
    return readExpression(this.cursor, { ...this.dialect, ...dialect });
  }

  private bracketed(): Expression {
    this.cursor.expect('(');
    const inner = this.expression();
    this.cursor.expect(')');
    return inner;
  }

  /** The body of a branch or a loop, which is a scope whether or not it has braces. */
  private body(): Instruction[] {
    const read = this.statement();
    return read.length === 1 && read[0].kind === 'block' ? read[0].body : read;
  }

  private statement(): Instruction[] {
    const { cursor } = this;
    return cursor.nested((): Instruction[] => {
      const { from } = cursor.peek();
      if (cursor.accept(';')) return [];
      const isAtomic = cursor.peek(1).text === '{' && cursor.accept('atomic', 'd_step');
      if (cursor.accept('{')) {
        const body = this.until('}');
        cursor.next();
        return isAtomic ? body : [{ kind: 'block', body, ...cursor.span(from) }];
      }
      if (cursor.at('if')) return cursor.peek(1).text === '::' ? [this.select()] : this.conditional();
      if (cursor.peek(1).text === '(') {
        if (cursor.accept('for')) return [this.forLoop(from)];
        if (cursor.accept('switch')) return [this.switch(from)];
        if (cursor.accept('while'))
          return [{ kind: 'loop', test: this.bracketed(), body: this.body(), ...cursor.span(from) }];
      }
      const parts = this.list();
      this.terminator();
      return parts;
    });
  }

  private list(): Instruction[] {
    const parts = [this.simple()];
    while (this.cursor.accept(',')) parts.push(this.simple());
    return parts.flat();
  }

  private forLoop(from: number): Instruction {
    const { cursor } = this;
    cursor.expect('(');
    const first = cursor.at(';')
      ? []
      : (this.attempt(() => this.list()) ?? cursor.unexpected('a declaration'));
    const [item] = first;
    if (item?.kind === 'declare' && cursor.accept(':')) {
      const source = this.expression();
      cursor.expect(')');
      const name = `item at ${from}`;
      const bind: Instruction = { ...item, value: { kind: 'name', name, from: item.from, to: item.to } };
      return { kind: 'each', name, source, body: [bind, ...this.body()], ...cursor.span(from) };
    }
    cursor.expect(';');
    const test = cursor.at(';') ? undefined : this.expression();
    cursor.expect(';');
    const operands: Expression[] = [];
    if (!cursor.at(')')) {
      do operands.push(readEffect(cursor));
      while (cursor.accept(','));
    }
    const step: Expression | undefined = operands[0] && {
      kind: 'sequence',
      operands,
      ...cursor.span(operands[0].from),
    };
    cursor.expect(')');
    const loop: Instruction = { kind: 'loop', test, step, body: this.body(), ...cursor.span(from) };
    return { kind: 'block', body: [...first, loop], ...cursor.span(from) };
  }

  private switch(from: number): Instruction {
    const { cursor } = this;
    const subject = this.bracketed();
    const cases: NodeOf<'switch'>['cases'] = [];
    cursor.expect('{');
    while (!cursor.accept('}')) {
      const isDefault = cursor.accept('default');
      if (!isDefault) cursor.expect('case');
      const test = isDefault ? undefined : this.expression();
      cursor.expect(':');
      cases.push({ test, body: this.until('case', 'default', '}') });
    }
    return { kind: 'switch', subject, cases, ...cursor.span(from) };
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
    const test = this.bracketed();
    const whenTrue = this.body();
    const whenFalse = cursor.accept('else') ? this.body() : [];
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
    const { from, text, kind } = cursor.peek();
    const second = cursor.peek(1);
    const wordFollows = second.kind === 'name' && !second.startsLine;
    const isTyped = isCFamily(cursor.language);
    if (second.text !== '=') {
      if (!isTyped && cursor.accept('skip')) return [];
      if (cursor.accept('assert'))
        return [{ kind: 'assert', test: this.expression({ loneEquals: true }), ...cursor.span(from) }];
    }
    if (cursor.accept('break', 'continue'))
      return [{ kind: text === 'break' ? 'break' : 'continue', ...cursor.span(from) }];
    if (cursor.accept('return')) {
      const isBare = cursor.at(';', '}') || cursor.peek().kind === 'end';
      return [
        {
          kind: 'return',
          value: isBare ? undefined : this.expression({ loneEquals: true }),
          ...cursor.span(from),
        },
      ];
    }
    if (second.text === '{' && cursor.accept('do')) {
      const body = this.body();
      cursor.expect('while');
      return [{ kind: 'loop', body, test: this.bracketed(), testsLast: true, ...cursor.span(from) }];
    }
    if (RESERVED.test(text)) cursor.fail(`"${text}" is not supported.`);
    if (text === '^' || (wordFollows && (text === 'send' || text === 'raise'))) return [this.send()];
    if (kind === 'name' && (second.text === '!' || (second.text === '?' && !isTyped)))
      return [this.channel()];
    const isSetting = wordFollows && /^set$/i.test(text) && cursor.accept(text);
    const declarations = isSetting ? undefined : readDeclarations(cursor, () => this.expression());
    if (declarations) return declarations;
    const expression = readEffect(cursor, this.dialect);
    const idiom = expandStatementIdiom(expression);
    if (idiom) return [idiom];
    const acts =
      ['assign', 'update', 'call'].includes(expression.kind) || (isTyped && mayHaveEffects(expression));
    if (isSetting ? expression.kind !== 'assign' : !acts && !isPlace(expression))
      cursor.fail('This does nothing.', from);
    return [{ kind: 'expression', expression, ...cursor.span(from) }];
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
    const head = values.length === 1 && first.kind === 'call' ? first : undefined;
    const spreads = head?.callee.kind === 'name' && !['eval', 'len'].includes(head.callee.name);
    const fields = spreads ? [head.callee, ...head.arguments] : values;
    return { kind: 'channel', direction, channel, arguments: fields, ...cursor.span(from) };
  }
}
