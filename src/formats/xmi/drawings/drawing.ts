import type { Box, ElementId, Point } from '../../../model/element';
import type { XmiNode } from '../graph';
import { area, numbersIn, pairs } from './geometry';

/** One of the author's diagrams, in absolute pixels. */
export class Drawing {
  readonly shapes = new Map<ElementId, Box>();
  /** A line may run in either direction, and may end anywhere in the shapes that it joins. */
  readonly lines = new Map<ElementId, Point[]>();

  constructor(readonly name: string) {}

  addShape(subject: XmiNode | undefined, { x, y, width, height }: Box): void {
    if (!isDrawn(subject) || !(width > 0 && height > 0)) return;
    // Of two views of one state, the larger is the one that shows its inside.
    const other = this.shapes.get(subject.id);
    if (!other || area(other) < width * height) this.shapes.set(subject.id, { x, y, width, height });
  }

  addLine(subject: XmiNode | undefined, points: Point[]): void {
    if (isDrawn(subject) && points.length >= 2) this.lines.set(subject.id, points);
  }

  /** `x, y, width, height` or `x, y; x, y;`, as MagicDraw and Visual Paradigm write them. */
  addGeometry(subject: XmiNode | undefined, text: string): void {
    const numbers = numbersIn(text);
    const [x, y, width, height] = numbers;
    if (text.includes(';')) this.addLine(subject, pairs(numbers));
    else this.addShape(subject, { x, y, width, height });
  }
}

/** Whether the node can be part of a behaviour's diagram. */
export function isDrawn(node: XmiNode | undefined): node is XmiNode {
  return (
    !!node &&
    /state$|Region|Transition|.Node$|Action|Activity$|Flow$|Edge$|Partition|Point|Lifeline|ClassifierRole|Message$|Fragment|Operand|Interaction(Use|Occ)/i.test(
      node.type,
    )
  );
}
