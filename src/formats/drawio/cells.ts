import type { Box, Point } from '../../model/element';
import type { Span } from '../../source/span';
import type { Excerpt } from '../sketch/excerpt';
import { withoutHtml } from '../sketch/markup';
import { checkNesting } from '../sketch/sketch';
import { coordinate } from '../xmi/drawings/geometry';
import { attributeSpan, childNamed, childrenNamed, type XmlElement } from '../xml';
import type { Page } from './pages';

/** A shape or a line, with its geometry in absolute pixels. */
export interface Cell {
  id: string;
  isEdge: boolean;
  /** The words that stand alone in the style, such as `ellipse`, and its `shape`. */
  shape: string;
  style: Map<string, string>;
  label: Excerpt;
  position: Span;
  parent?: Cell;
  box: Box;
  collapsed: boolean;
  source?: Cell;
  target?: Cell;
  /** Where a line's ends lie if they are not attached, and its bends. */
  start?: Point;
  end?: Point;
  bends: Point[];
}

const INLINE_TAG = /<\/?(?!(?:br|div|p|li|tr)\b)[a-z][^<>]*>/gi;

function pointOf(xml: XmlElement | undefined, origin: Point): Point | undefined {
  return xml && { x: origin.x + coordinate(xml.attributes.x), y: origin.y + coordinate(xml.attributes.y) };
}

function cellOf(
  holder: XmlElement,
  xml: XmlElement,
  parent: Cell | undefined,
  page: Page,
  file: Excerpt,
): Cell {
  const entries = (xml.attributes.style ?? '').split(';').map((entry) => entry.split(/=(.*)/s));
  const style = new Map(entries.map(([key, value = '']) => [key, value]));
  const words = entries.flatMap((entry) => (entry.length === 1 ? entry : []));
  const geometry = childNamed(xml, 'mxGeometry');
  const outer = parent && !parent.isEdge ? parent.box : { x: 0, y: 0, width: 0, height: 0 };
  const part = (role: string): XmlElement | undefined =>
    geometry?.children.find(({ attributes }) => attributes.as === role);
  const { x = '0', y = '0', width, height, relative } = geometry?.attributes ?? {};
  const share = { x: outer.x + outer.width * (Number(x) || 0), y: outer.y + outer.height * (Number(y) || 0) };
  const corner =
    (relative === '1' ? (pointOf(part('offset'), share) ?? share) : pointOf(geometry, outer)) ?? outer;

  const key = holder === xml ? 'value' : 'label';
  const { from, to } = page.packed ? page.position : attributeSpan(holder, key);
  const written = file.slice(from, to).as(style.get('noLabel') === '1' ? '' : (holder.attributes[key] ?? ''));
  const isHtml = style.get('html') === '1' || style.get('whiteSpace') === 'wrap';
  const label = isHtml
    ? withoutHtml(written.replace(/<hr[^<>]*>/g, '\n---\n').replace(INLINE_TAG, ''))
    : written;
  return {
    id: holder.attributes.id ?? '',
    isEdge: xml.attributes.edge === '1',
    shape: [...words, style.get('shape') ?? ''].join(' ').trim(),
    style,
    // Pasting a shape into a label leaves its XML there, in white on white.
    label: label.replace(/%3CmxGraphModel%3E\S*|\u00a0/g, ' ').trim(),
    position: page.packed ? page.position : holder.position,
    parent,
    box: { x: corner.x, y: corner.y, width: coordinate(width), height: coordinate(height) },
    collapsed: xml.attributes.collapsed === '1',
    start: pointOf(part('sourcePoint'), outer),
    end: pointOf(part('targetPoint'), outer),
    bends: childrenNamed(part('points'), 'mxPoint').map((point) => pointOf(point, outer)!),
  };
}

/** The shapes and lines of a page, each after its parent, without those on hidden layers. */
export function cellsOf(page: Page, file: Excerpt): Cell[] {
  const written = (childNamed(page.graph, 'root')?.children ?? []).flatMap((holder) => {
    const xml = holder.name === 'mxCell' ? holder : childNamed(holder, 'mxCell');
    return xml ? [{ holder, xml }] : [];
  });
  const ids = new Set(written.map(({ holder }) => holder.attributes.id));
  const children = new Map<string | undefined, typeof written>();
  for (const entry of written) {
    const { parent } = entry.xml.attributes;
    const key = ids.has(parent) ? parent : undefined;
    if (!children.has(key)) children.set(key, []);
    children.get(key)!.push(entry);
  }
  const cells = new Map<Cell, XmlElement>();
  const visit = (id: string | undefined, parent: Cell | undefined, depth: number): void => {
    const members = children.get(id) ?? [];
    children.delete(id);
    checkNesting(depth, page.position);
    for (const { holder, xml } of members.filter((member) => member.xml.attributes.visible !== '0')) {
      const isDrawn = xml.attributes.vertex === '1' || xml.attributes.edge === '1';
      const cell = isDrawn ? cellOf(holder, xml, parent, page, file) : undefined;
      if (cell) cells.set(cell, xml);
      visit(holder.attributes.id, cell ?? parent, depth + 1);
    }
  };
  visit(undefined, undefined, 0);
  const byId = new Map<string | undefined, Cell>([...cells.keys()].map((cell) => [cell.id, cell]));
  for (const [cell, { attributes }] of cells)
    Object.assign(cell, { source: byId.get(attributes.source), target: byId.get(attributes.target) });
  return [...cells.keys()];
}
