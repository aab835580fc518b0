import { readDirective } from '../sketch/directives';
import { Excerpt } from '../sketch/excerpt';
import type { Sketch } from '../sketch/sketch';

/** The lines that are no comments, with each that ends in a backslash joined to the next. */
export function codeLines(sketch: Sketch, source: Excerpt): Excerpt[] {
  const lines: Excerpt[] = [];
  let continued: Excerpt[] = [];
  let inComment = false;
  for (let line of source.lines()) {
    if (inComment || line.text.startsWith("/'")) {
      const from = inComment ? 0 : 2;
      const end = line.text.indexOf("'/", from);
      readDirective(sketch, line.slice(from, end < 0 ? undefined : end));
      inComment = end < 0;
      if (inComment) continue;
      line = line.slice(end + 2).trim();
    }
    if (line.text.startsWith("'")) {
      readDirective(sketch, line.slice(1));
      continue;
    }
    const trailing = line.text.endsWith("'/") ? line.text.lastIndexOf("/'", line.text.length - 4) : -1;
    if (trailing > 0) {
      readDirective(sketch, line.slice(trailing + 2, line.text.length - 2));
      line = line.slice(0, trailing).trim();
    }
    if (/(?<!\\)\\$/.test(line.text)) continued.push(line.slice(0, line.text.length - 1));
    else if (line.text) {
      lines.push(continued.length > 0 ? Excerpt.join([...continued, line], '') : line);
      continued = [];
    }
  }
  return [...lines, ...continued];
}
