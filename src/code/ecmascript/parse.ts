// ECMAScript, parsed by acorn and put into our tree. What the tree has no form for becomes `unreadable`.
import * as acorn from 'acorn';
import type { Expression, Instruction } from '../syntax';
import { Converter } from './instructions';

export type Parsed<Tree> = { tree: Tree } | { syntaxError: string };

const OPTIONS: acorn.Options = { ecmaVersion: 'latest', preserveParens: true };

function attempt<Tree>(parse: () => Tree): Parsed<Tree> {
  try {
    return { tree: parse() };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return { syntaxError: error.message };
    throw error;
  }
}

export function parseEcmascript(text: string): Parsed<Instruction[]> {
  return attempt(() =>
    new Converter().statements(acorn.parse(text, { ...OPTIONS, allowReturnOutsideFunction: true }).body),
  );
}

/** One expression, which a semicolon may follow. */
export function parseEcmascriptExpression(text: string): Parsed<Expression> {
  return attempt(() => {
    const node = acorn.parseExpressionAt(text, 0, OPTIONS);
    for (const token of acorn.tokenizer(text.slice(node.end), OPTIONS))
      if (token.type !== acorn.tokTypes.semi) throw new SyntaxError('Unexpected text after the expression');
    return new Converter().expression(node);
  });
}
