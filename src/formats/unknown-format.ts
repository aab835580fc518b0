import type { Diagnostic } from '../source/diagnostic';
import { startOf, type Span } from '../source/span';

/** `cause` continues a sentence that begins with the file's name. */
export function unknownFormat(name: string, cause: string, position: Span = startOf(name)): Diagnostic {
  return { severity: 'error', code: 'unknown-format', message: `${name} ${cause}.`, position };
}
