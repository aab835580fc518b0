// What the readers of Mermaid's state and sequence diagrams share.
import { limits } from '../limits';
import { readDirective } from '../sketch/directives';
import type { Excerpt } from '../sketch/excerpt';
import { withLineBreaks, withoutBold, withoutHtml } from '../sketch/markup';
import { checkNesting, type Sketch } from '../sketch/sketch';

export interface Range {
  start: number;
  end: number;
}

/** Mermaid's own caps are for drawing in a page. Ours are on the size of the file and on nesting. */
export const PARSE_OPTIONS = { maxDepth: limits.nesting, maxNodes: 2 ** 31, maxEdges: 2 ** 31 };

/** A label as Mermaid shows it. `#59;` is its way to write a semicolon. */
export function shown(label: Excerpt): Excerpt {
  const entities = withLineBreaks(label).replace(
    /(?<!&)#(\w+);/g,
    ([, name]) => `&${/^\d+$/.test(name) ? '#' : ''}${name};`,
  );
  return withoutHtml(withoutBold(entities.match(/^`([^`]*)`$/)?.[1] ?? entities)).trim();
}

export function lineAt(source: Excerpt, offset: number): Excerpt {
  const end = source.text.indexOf('\n', offset);
  const start = offset === 0 ? 0 : source.text.lastIndexOf('\n', offset - 1) + 1;
  return source.slice(start, end < 0 ? undefined : end).trim();
}

export function readComments(sketch: Sketch, source: Excerpt): void {
  for (const { 0: comment, index } of source.text.matchAll(/%%[^\S\n]*@.*/g))
    readDirective(sketch, source.slice(index + 2, index + comment.length));
}

/** Reports each line that Mermaid refuses, once. `harmless` are the codes of errors that lose no behaviour. */
export function reportErrors(
  sketch: Sketch,
  source: Excerpt,
  diagnostics: { severity: string; code: string; message: string; range: Range }[],
  harmless: string[],
): void {
  let reported = -1;
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  for (const { code, message, range } of errors.sort((one, other) => one.range.start - other.range.start)) {
    const line = lineAt(source, Math.min(range.start, source.text.trimEnd().length));
    const { position } = line;
    if (code === 'DEPTH_LIMIT') checkNesting(Infinity, position);
    const cause = message.replaceAll('`', '"');
    if (harmless.includes(code)) sketch.warn('not-drawn', `Mermaid refuses to draw this. ${cause}`, position);
    else if (position.line !== reported) {
      reported = position.line;
      sketch.unread(line, cause);
    }
  }
}
