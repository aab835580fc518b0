import { isCFamily } from '../language';
import type { Binding, Expression, Instruction } from '../syntax';
import type { Cursor } from './cursor';
import { isBinaryOperator } from './expressions';
import { isPrimitiveType } from './tokens';
import { QUALIFIERS, readTypeName } from './type-names';

const UNTYPED = ['var', 'let', 'local', 'auto'];
const STATEMENT_WORDS = ['delete', 'using', 'typedef', 'extern', 'new'];

/** Takes what stands before the first name of a declaration. It fails where there is none. */
function readHead(cursor: Cursor): { type?: string; binding: Binding } {
  const binding = cursor.accept('static') ? 'static' : cursor.at('var') ? 'var' : 'block';
  const isQualified = cursor.at(...QUALIFIERS);
  if (cursor.at(...STATEMENT_WORDS)) cursor.fail('This is no declaration.');
  if (cursor.at('const', 'final') && ['=', ':='].includes(cursor.peek(2).text)) cursor.next();
  else if (cursor.peek(isQualified ? 1 : 0).text === 'auto') cursor.index += isQualified ? 2 : 1;
  else if (!cursor.accept(...UNTYPED)) {
    let type = readTypeName(cursor);
    if (cursor.at('[') && cursor.peek(1).text === ']') [type, cursor.index] = [`${type}[]`, cursor.index + 2];
    // Two words may be prose, so a type that is not primitive needs a capital and a value.
    const isKnown =
      type.split(' ').every(isPrimitiveType) || (/^\p{Lu}/u.test(type) && cursor.peek(1).text === '=');
    const isCode =
      isCFamily(cursor.language) && ['=', ';', ',', '['].includes(cursor.peek(cursor.at('&') ? 2 : 1).text);
    if (!isKnown && !isCode) cursor.fail('This is no declaration.');
    return { type, binding };
  }
  return { binding: isCFamily(cursor.language) && binding === 'var' ? 'block' : binding };
}

/** Reads `int a = 1, b[3]` if a declaration stands at the cursor. */
export function readDeclarations(cursor: Cursor, readValue: () => Expression): Instruction[] | undefined {
  const { from } = cursor.peek();
  const head = cursor.attempt(() => {
    const read = readHead(cursor);
    const name = cursor.peek(cursor.at('&') && cursor.language === 'c++' ? 1 : 0);
    return name.kind === 'name' && !name.startsLine && !isBinaryOperator(name)
      ? read
      : cursor.unexpected('a name');
  });
  if (!head) return undefined;
  const declarations: Instruction[] = [];
  do {
    const binding = cursor.accept('&') ? 'reference' : head.binding;
    const name = cursor.name();
    const isArray = cursor.accept('[');
    const size = isArray && !cursor.at(']') ? readValue() : undefined;
    if (isArray) cursor.expect(']');
    if (size && !(size.kind === 'number' && Number.isInteger(size.value)))
      cursor.fail('The length of an array must be a number.', size.from);
    const length = size?.kind === 'number' ? size.value : undefined;
    const type = isArray && !size ? `${head.type}[]` : head.type;
    const value = cursor.accept('=', ':=') ? readValue() : undefined;
    declarations.push({ kind: 'declare', name, binding, type, length, value, ...cursor.span(from) });
  } while (cursor.accept(','));
  return declarations;
}
