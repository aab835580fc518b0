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

/** The trees of a model's code. Each text is parsed once. */
export class Program {
  constructor(
    private readonly effects: Trees<ParsedProgram> = {},
    private readonly expressions: Trees<ReturnType<typeof parseExpression>> = {},
    private readonly numbers = new Map<string, number>(),
  ) {}

  /** It shares the trees, and numbers further texts by itself. */
  copy(): Program {
    return new Program(this.effects, this.expressions, new Map(this.numbers));
  }

  effect(text: string, language: Language): ParsedProgram {
    return parsedOnce(this.effects, text, language, parseProgram);
  }

  expression(text: string, language: Language): ReturnType<typeof parseExpression> {
    return parsedOnce(this.expressions, text, language, parseExpression);
  }

  /** A short name for a text. */
  numberOf(text: string): number {
    return this.numbers.get(text) ?? this.numbers.set(text, this.numbers.size + 1).size;
  }
}
