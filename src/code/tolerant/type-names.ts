import type { Cursor } from './cursor';
import { isPrimitiveType } from './tokens';

export const QUALIFIERS = ['const', 'constexpr', 'final', 'volatile', 'register', 'struct', 'enum'];
const COMBINING = /^(signed|unsigned|short|long|int|char|double)$/;

/** Reads `unsigned long`, `const Order *` or `std::uint8_t`, and gives it without its qualifiers and namespaces. */
export function readTypeName(cursor: Cursor): string {
  while (cursor.accept(...QUALIFIERS));
  let type = cursor.name();
  while (cursor.accept('::')) type = cursor.name();
  if (COMBINING.test(type)) while (COMBINING.test(cursor.peek().text)) type += ` ${cursor.name()}`;
  if (isPrimitiveType(type)) cursor.accept('const');
  while (cursor.accept('*')) type += '*';
  return type;
}
