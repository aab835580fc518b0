// Eclipse's GMF notation: Papyrus's `.notation` files, and the diagrams inside Rational's `.emx`.
import type { Box, Point } from '../../../model/element';
import { childNamed, childrenNamed, descendantsOf, type XmlElement } from '../../xml';
import { referenceTo, resolve, type XmiFile, type XmiNode } from '../graph';
import { Drawing, isDrawn } from './drawing';
import { coordinate, numbersIn } from './geometry';

const pixelsPerHimetric = 96 / 2540;

export function notationDrawings(file: XmiFile): Drawing[] {
  const isDiagram = ({ attributes }: XmlElement): boolean =>
    'measurementUnit' in attributes || /notation:\w*Diagram$/.test(attributes['xmi:type'] ?? '');
  return [file.xml, ...descendantsOf(file.xml)].filter(isDiagram).map((diagram) => drawingOf(diagram, file));
}

/** The size that the tool works out for a shape that the author never resized. */
function naturalSize({ type, name }: XmiNode): { width: number; height: number } {
  if (/^(Pseudostate|FinalState|Conn|(Initial|\w+Final|Decision|Merge|Fork|Join)Node)/.test(type))
    return { width: 20, height: 20 };
  return { width: Math.max(40, name.length * 7 + 16), height: 40 };
}

function drawingOf(diagram: XmlElement, file: XmiFile): Drawing {
  const drawing = new Drawing(diagram.attributes.name ?? '');
  const scale = diagram.attributes.measurementUnit === 'Pixel' ? 1 : pixelsPerHimetric;
  const boxes = new Map<string | undefined, Box>();
  const subjectOf = (view: XmlElement): XmiNode | undefined => {
    const target = view.attributes.element ?? childNamed(view, 'element')?.attributes.href;
    return target ? resolve(referenceTo(target, view), file) : undefined;
  };

  const visit = (view: XmlElement, origin: Point): void => {
    const subject = subjectOf(view);
    const children = childrenNamed(view, 'children');
    const isShape = isDrawn(subject) && subject.type !== 'Transition';
    if (!isShape && children.length === 0) return;
    const constraint = childNamed(view, 'layoutConstraint');
    const [x, y, width, height] = ['x', 'y', 'width', 'height'].map(
      (key) => coordinate(constraint?.attributes[key]) * scale,
    );
    const corner = { x: origin.x + x, y: origin.y + y };
    if (isShape && constraint) {
      const natural = naturalSize(subject);
      const box = {
        ...corner,
        width: width > 0 ? width : natural.width,
        height: height > 0 ? height : natural.height,
      };
      boxes.set(view.attributes['xmi:id'], box);
      if (subject.type !== 'Region' || width > 0) drawing.addShape(subject, box);
    }
    for (const child of children) visit(child, corner);
  };
  for (const view of childrenNamed(diagram, 'children')) visit(view, { x: 0, y: 0 });

  for (const edge of childrenNamed(diagram, 'edges')) {
    const subject = subjectOf(edge);
    // A message's ends hang on activation bars, whose places are not kept.
    if (!isDrawn(subject) || subject.type === 'Message') continue;
    const [start, end] = ['source', 'target'].map((side) => {
      const box = boxes.get(edge.attributes[side]);
      const [across = 0.5, down = 0.5] =
        childNamed(edge, `${side}Anchor`)
          ?.attributes.id?.match(/[\d.]+(E-\d+)?/g)
          ?.map(Number) ?? [];
      return box && { x: box.x + box.width * (across || 0), y: box.y + box.height * (down || 0) };
    });
    if (!start || !end) continue;
    const bends = (childNamed(edge, 'bendpoints')?.attributes.points ?? '')
      .split('$')
      .slice(1, -1)
      .map((bend) => {
        const [dx = 0, dy = 0, toEndX] = numbersIn(bend);
        // Newer Papyrus writes absolute points, and marks them with this number.
        return toEndX === -643984 ? { x: dx, y: dy } : { x: start.x + dx * scale, y: start.y + dy * scale };
      });
    drawing.addLine(subject, [start, ...bends, end]);
  }
  return drawing;
}
