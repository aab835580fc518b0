import type { Size } from '../diagram/geometry';
import { textAt, textBlock } from '../diagram/text';
import { block, xmlDocument, type Markup } from '../formats/xml-writer';
import { svgElement, svgFrame, textOf, type Emphasis, type Picture } from './svg';

export interface Figure {
  title: string;
  picture: Picture;
  emphasis: Emphasis;
}

export interface Sheet extends Size {
  svg: string;
}

const MARGIN = 16;
const LINE = 28;

/** One SVG file of the diagrams on show, in rows. Each has its title where there are several. */
export function sheetOf(name: string, figures: Figure[], caption?: string): Sheet {
  const columns = Math.ceil(Math.sqrt(figures.length));
  const parts: Markup[] = [];
  let [width, height] = [0, 0];
  const write = (text: string, style: 'name' | 'body', x: number, y: number): number => {
    const written = textBlock(text, style, { width: Infinity, lines: 1 }, 'start');
    parts.push(textOf(textAt(written, x + MARGIN, y + LINE - written.box.height)));
    return written.box.width + 2 * MARGIN;
  };
  if (caption) [width, height] = [write(caption, 'body', 0, 0), LINE];
  const titleHeight = figures.length > 1 ? LINE : 0;
  for (let first = 0; first < figures.length; first += columns) {
    const top = height;
    let left = 0;
    for (const { title, picture, emphasis } of figures.slice(first, first + columns)) {
      const transform = `translate(${left} ${top + titleHeight})`;
      parts.push(block('g', { transform }, [svgElement(picture, emphasis)]));
      left += Math.max(picture.width, titleHeight && write(title, 'name', left, top));
      height = Math.max(height, top + titleHeight + picture.height);
    }
    width = Math.max(width, left);
  }
  return { width, height, svg: xmlDocument(svgFrame({ name, width, height }, parts)) };
}
