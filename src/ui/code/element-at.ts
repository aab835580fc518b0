import type { Element } from '../../model/element';

/** Where the cursor is. */
export interface Cursor {
  offset: number;
  line: number;
  /** The word that it touches. */
  word: string;
}

/** A sketch may show a state under another name than the one by which its text refers to it. */
export function writtenName(element: (Element & { alias?: string }) | undefined): string | undefined {
  return element?.alias ?? element?.name;
}

function endsOf(element: Element): unknown[] {
  return 'source' in element && 'targets' in element ? [element.source, element.targets].flat() : [];
}

/**
 * The smallest element around the cursor, where one that begins on its line goes before one that only encloses the
 * line. In a transition, the name of one of its ends stands for that state.
 */
export function elementAt(
  elements: Element[],
  file: string,
  { offset, line, word }: Cursor,
): Element | undefined {
  const placed = elements.flatMap((element) =>
    element.position?.file === file ? { element, ...element.position } : [],
  );
  const around = placed
    .filter(({ from, to }) => from <= offset && offset <= to)
    .sort((a, b) => a.to - a.from - (b.to - b.from));
  const onLine = placed.filter((span) => span.line === line).sort((a, b) => b.to - b.from - (a.to - a.from));
  const found = (around.find((span) => span.line === line) ?? onLine.at(0) ?? around.at(0))?.element;
  const ends = found ? endsOf(found) : [];
  return (word && elements.find((one) => writtenName(one) === word && ends.includes(one.id))) || found;
}
