import type { Box } from '../../model/element';
import { childNamed, type XmlElement } from '../xml';

function boxOf(numbers: number[]): Box | undefined {
  const [x, y, width, height] = numbers;
  return numbers.length === 4 && numbers.every(Number.isFinite) && width > 0 && height > 0
    ? { x, y, width, height }
    : undefined;
}

/** Qt Creator writes an anchor point and then a box, parted by semicolons. */
function qtNumbers(element: XmlElement, attribute: string): number[] {
  return childNamed(element, 'editorinfo')?.attributes[attribute]?.split(';').map(Number) ?? [];
}

/** Where Qt Creator, the Visual SCXML Editor or scxmlgui drew a state. Only scxmlgui measures from the parent. */
export function boundsOf(element: XmlElement, parent: Box | undefined): Box | undefined {
  const xywh = Object.entries(element.attributes).find(([name]) => name.endsWith(':xywh'))?.[1];
  if (xywh) return boxOf(xywh.trim().split(/\s+/).map(Number));
  for (const { text } of element.comments) {
    const match = /node-size-and-position\s+x=(\S+)\s+y=(\S+)\s+w=(\S+)\s+h=(\S+)/.exec(text);
    const box = match && boxOf(match.slice(1).map(Number));
    if (box) return { ...box, x: box.x + (parent?.x ?? 0), y: box.y + (parent?.y ?? 0) };
  }
  return boxOf(qtNumbers(element, 'scenegeometry').slice(2));
}

/** Where Qt Creator drew the marker for a state's `initial` attribute. */
export function initialBoundsOf(element: XmlElement): Box | undefined {
  const [originX = 0, originY = 0] = qtNumbers(element, 'scenegeometry');
  const [x, y, left, top, width, height] = qtNumbers(element, 'initialGeometry');
  return boxOf([originX + x + left, originY + y + top, width, height]);
}
