import type { Language } from '../language';
import { tokenise, type Token } from './tokens';

/** Unwinds a parser to the place that reports or skips the text. It never leaves this folder. */
export class ParseFailure {
  constructor(
    readonly message: string,
    readonly offset: number,
  ) {}
}

const MAX_NESTING = 100;

export class Cursor {
  readonly tokens: Token[];
  index = 0;
  private nesting = 0;

  constructor(
    readonly text: string,
    readonly language: Language,
  ) {
    this.tokens = tokenise(text, language);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.index++;
    return token;
  }

  at(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  accept(...texts: string[]): boolean {
    if (!this.at(...texts)) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`"${text}"`);
  }

  name(): string {
    if (this.peek().kind !== 'name') this.unexpected('a name');
    return this.next().text;
  }

  /** From an offset to the end of the last token taken. */
  span(from: number): { from: number; to: number } {
    return { from, to: this.tokens[this.index - 1]?.to ?? from };
  }

  unexpected(wanted: string): never {
    const token = this.peek();
    this.fail(`Expected ${wanted}, but found ${token.kind === 'end' ? 'the end' : `"${token.text}"`}.`);
  }

  fail(message: string, offset = this.peek().from): never {
    throw new ParseFailure(message, offset);
  }

  /** Puts the cursor back if the text cannot be read. */
  attempt<T>(parse: () => T): T | undefined {
    const { index } = this;
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof ParseFailure)) throw error;
      this.index = index;
      return undefined;
    }
  }

  nested<T>(parse: () => T): T {
    if (this.nesting >= MAX_NESTING) this.fail(`This is nested more than ${MAX_NESTING} levels deep.`);
    this.nesting++;
    try {
      return parse();
    } finally {
      this.nesting--;
    }
  }
}
