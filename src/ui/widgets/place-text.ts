import type { SourcePosition } from '../../model/diagnostic';

export function placeText({ file, line, column }: SourcePosition): string {
  return `${file}, line ${line}, column ${column}`;
}
