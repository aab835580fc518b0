import type { Excerpt } from '../sketch/excerpt';
import { sketchReader, type Sketchbook } from '../sketch/sketch';
import { keywordOf, mermaidKindOf } from './header';
import { readMermaidSequence } from './read-sequence';
import { readMermaidState } from './read-state';

export function addMermaid(book: Sketchbook, source: Excerpt, heading?: string): void {
  const { position } = source.trim();
  // A misspelt first line is left to the parser, which says what it expected.
  const keyword = keywordOf(source.text);
  const kind =
    mermaidKindOf(source.text) ??
    (/^seq/i.test(keyword) ? 'sequence diagram' : /^state/i.test(keyword) ? 'state diagram' : undefined);
  const sketch = book.sketch(position, heading);
  if (kind === 'state diagram') book.keep(sketch, readMermaidState(sketch, source));
  else if (kind === 'sequence diagram') book.keep(sketch, readMermaidSequence(sketch, source));
  else
    book.passOver(
      kind
        ? `a Mermaid ${kind}`
        : 'Mermaid text that does not begin with "stateDiagram-v2" or "sequenceDiagram"',
      position,
    );
}

export const readMermaidFiles = sketchReader('Mermaid', (book) => addMermaid(book, book.source));
