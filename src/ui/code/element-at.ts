import type { Span } from '../../source/span';
import type { Element } from '../../model/element';

/** The element that begins on this line or, failing that, last before it. */
export function elementAt(elements: Element[], { file, line, column }: Span): Element | undefined {
  const placed = elements.flatMap((element) =>
    element.position?.file === file && element.position.line <= line ? { element, ...element.position } : [],
  );
  placed.sort((a, b) => a.line - b.line || a.column - b.column);
  const onLine = placed.filter((start) => start.line === line);
  return (onLine.findLast((start) => start.column <= column) ?? onLine.at(0) ?? placed.at(-1))?.element;
}
