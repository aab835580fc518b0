import type { Language } from './language';
import { parseExpression, parseProgram, type ParsedProgram } from './parse';

type Trees<Tree> = Partial<Record<Language, Map<string, Tree>>>;

function parsedOnce<Tree>(
  trees: Trees<Tree>,
  text: string,
  language: Language,
  parse: (text: string, language: Language) => Tree,
): Tree {
  const byText = (trees[language] ??= new Map<string, Tree>());
  return byText.get(text) ?? byText.set(text, parse(text, language)).get(text)!;
}

interface Parsed {
  effects: Trees<ParsedProgram>;
  expressions: Trees<ReturnType<typeof parseExpression>>;
}

const parsedByModel = new WeakMap<object, Parsed>();

/** The trees of a model's code. Each text is parsed once, however often the model is lowered. */
export class Program {
  private readonly parsed: Parsed;
  private readonly numbers = new Map<string, number>();

  constructor(model: object) {
    this.parsed = parsedByModel.get(model) ?? { effects: {}, expressions: {} };
    parsedByModel.set(model, this.parsed);
  }

  effect(text: string, language: Language): ParsedProgram {
    return parsedOnce(this.parsed.effects, text, language, parseProgram);
  }

  expression(text: string, language: Language): ReturnType<typeof parseExpression> {
    return parsedOnce(this.parsed.expressions, text, language, parseExpression);
  }

  /** A short name for a text. */
  numberOf(text: string): number {
    return this.numbers.get(text) ?? this.numbers.set(text, this.numbers.size + 1).size;
  }
}
