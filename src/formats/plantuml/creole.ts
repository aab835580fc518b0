import type { Excerpt } from '../sketch/excerpt';
import { withLineBreaks, withoutBold, withoutHtml } from '../sketch/markup';

/** A label as PlantUML shows it, without its markup. */
export function shown(written: Excerpt): Excerpt {
  const label = written.trim();
  const plain = withoutBold(withLineBreaks(label.match(/^"([^"]+)"$/)?.[1] ?? label))
    .replace(/(?<![\w:/"~])(\/\/|__|""|--)(?=[^\s"])([^\n]{1,200}?)(?<=\S)\1(?!\w)/g, ([, , inner]) => inner)
    .replace(/\[\[[^\s\]{]*(?:\{[^{}]*\})? ?([^[\]]*)\]\]/g, ([, text]) => text)
    .replace(/<[&$*][\w-]+[^<>]*>|~(?=[#*_"/<[=-])/g, '')
    .replace(/%(?:newline|n|breakline)\(\)/g, '\n');
  return withoutHtml(plain.replace(/<U\+([\da-f]{4,5})>/gi, ([, code]) => `&#x${code};`)).trim();
}
