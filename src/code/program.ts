import type { Language } from './language';
import { parseExpression, parseProgram, type ParsedProgram } from './parse';

function entryOf<T>(cache: Map<string, T>, key: string, make: () => T): T {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key)!;
}

/** The trees of a model's code. Each text is parsed once. */
export class Program {
  private readonly effects = new Map<string, ParsedProgram>();
  private readonly expressions = new Map<string, ReturnType<typeof parseExpression>>();
  private readonly numbers = new Map<string, number>();

  effect(text: string, language: Language): ParsedProgram {
    return entryOf(this.effects, `${language} ${text}`, () => parseProgram(text, language));
  }

  expression(text: string, language: Language): ReturnType<typeof parseExpression> {
    return entryOf(this.expressions, `${language} ${text}`, () => parseExpression(text, language));
  }

  /** A short name for a text. */
  numberOf(text: string): number {
    return entryOf(this.numbers, text, () => this.numbers.size + 1);
  }
}
