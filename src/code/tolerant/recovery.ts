// Finds where a statement that cannot be read ends, so that what follows it is read only if it surely runs.
import { isBinaryOperator } from './expressions';
import { CLOSING, OPENING, type Token } from './tokens';

const CONTROL =
  /^(if|else|elseif|elif|unless|when|for|foreach|while|until|repeat|loop|do|switch|case|try|function|def|#)$/i;
const JUMP = /^(return|goto|throw)$/;
const CONTINUES_BLOCK = /^(else|catch|finally)$/;

function lineContinues(last: Token, next: Token): boolean {
  const open = last.kind === 'symbol' && !CLOSING.has(last.text) && !/^(\+\+|--|[.!?])$/.test(last.text);
  const joins = next.kind === 'symbol' && !/^(\+\+|--|\^)$/.test(next.text);
  return open || joins || isBinaryOperator(last) || isBinaryOperator(next);
}

/**
 * The index of the first token after the statement at `start`. Undefined when its end cannot be told, or when
 * it may jump over what follows.
 */
export function endOfStatement(tokens: Token[], start: number): number | undefined {
  const definesFunction = tokens[start].text === 'function';
  let depth = 0;
  let governs = false;
  for (let at = start; tokens[at].kind !== 'end'; at++) {
    const { text } = tokens[at];
    const next = tokens[at + 1];
    if (JUMP.test(text) && !definesFunction) return undefined;
    if (depth === 0 && (CONTROL.test(text) || text === ':' || text === '->')) governs = true;
    if (OPENING.has(text)) depth++;
    if (CLOSING.has(text) && --depth < 0) return undefined;
    if (depth > 0) continue;
    if (governs) {
      // Only braces show how far a loop or a condition reaches.
      if (text === ';' || /^(do|then)$/.test(text)) return undefined;
      if (text === '}' && !CONTINUES_BLOCK.test(next.text)) return at + 1;
    } else if (text === ';' || next.text === '}' || (next.startsLine && !lineContinues(tokens[at], next))) {
      return at + 1;
    }
  }
  return undefined;
}
