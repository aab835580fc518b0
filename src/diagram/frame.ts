import type { Point } from '../model/element';
import type { Diagram, Link, Shape, TextBlock } from './diagram';
import { grow, hull, pointBox } from './geometry';

const MARGIN = 16;

/** Moves a picture to the origin, with a margin round it, and measures it. */
export function framePicture(
  shapes: Shape[],
  links: Link[],
): Pick<Diagram, 'shapes' | 'links' | 'width' | 'height'> {
  const boxes = [
    ...shapes.flatMap(({ box, texts }) => [box, ...texts.map((text) => text.box)]),
    ...links.flatMap(({ points, label }) => [...points.map(pointBox), ...(label ? [label.box] : [])]),
  ];
  const frame = grow(hull(boxes), MARGIN);
  const tenths = (value: number): number => Math.round(value * 10) / 10;
  const moved = <Place extends Point>(place: Place): Place => ({
    ...place,
    x: tenths(place.x - frame.x),
    y: tenths(place.y - frame.y),
  });
  const movedText = (text: TextBlock): TextBlock => ({ ...text, box: moved(text.box) });
  return {
    width: Math.ceil(frame.width),
    height: Math.ceil(frame.height),
    shapes: shapes.map((shape) => ({
      ...shape,
      box: moved(shape.box),
      texts: shape.texts.map(movedText),
      dividers: shape.dividers.map(({ from, to, dashed }) => ({ from: moved(from), to: moved(to), dashed })),
    })),
    links: links.map((link) => ({
      ...link,
      points: link.points.map(moved),
      label: link.label && movedText(link.label),
    })),
  };
}
