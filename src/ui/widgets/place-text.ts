import type { Span } from '../../source/span';

export function placeText({ file, line, column }: Span): string {
  return `${file}, line ${line}, column ${column}`;
}
