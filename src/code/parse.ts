import { parseEcmascript, parseEcmascriptExpression } from './ecmascript/parse';
import type { Language } from './language';
import type { Expression, Instruction, ParsedExpression } from './syntax';
import { readWholeExpression } from './tolerant/expressions';
import { readInstructions } from './tolerant/instructions';
import { wordsOf } from './tolerant/may-assign';
import { descendantsOf } from './walk';

export { isProse, mayAssign, startsWithLabel, wordsOf } from './tolerant/may-assign';

/** Text that should be ECMAScript and is not has a `syntaxError`, and is read by the tolerant parser. */
interface Checked {
  syntaxError?: string;
}

export interface ParsedProgram extends Checked {
  instructions: Instruction[];
}

/** Reads an effect or a script. It never fails: what cannot be read is kept as `unreadable`. */
export function parseProgram(text: string, language: Language = 'unstated'): ParsedProgram {
  if (language !== 'ecmascript') return { instructions: readInstructions(text, language) };
  const parsed = parseEcmascript(text);
  return 'tree' in parsed
    ? { instructions: parsed.tree }
    : { ...parsed, instructions: readInstructions(text, 'unstated') };
}

/** A guard may be written as the body of a function, which is then called in place. */
function asCall(text: string, language: Language): Expression | undefined {
  if (!wordsOf(text).includes('return')) return undefined;
  const body = parseProgram(text, language).instructions;
  const nodes = descendantsOf(body);
  if (!nodes.some((node) => node.kind === 'return' && node.value)) return undefined;
  const at = { from: 0, to: text.length };
  return {
    kind: 'call',
    callee: { kind: 'function', parameters: [], body, arrow: true, ...at },
    arguments: [],
    ...at,
  };
}

/** Reads a guard or a value. */
export function parseExpression(text: string, language: Language = 'unstated'): ParsedExpression & Checked {
  const strict = language === 'ecmascript' ? parseEcmascriptExpression(text) : undefined;
  if (strict && 'tree' in strict) return { ok: true, expression: strict.tree };
  const read = readWholeExpression(text, strict ? 'unstated' : language);
  const call = read.ok ? undefined : asCall(text, language);
  return { ...strict, ...(call ? { ok: true, expression: call } : read) };
}
