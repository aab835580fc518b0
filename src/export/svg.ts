import type { Diagram, Link, Shape, TextBlock } from '../diagram/diagram';
import { linkStrokes, shapeStrokes, type Stroke } from '../diagram/outline';
import { FOLD_ROOM } from '../diagram/graph/compartments';
import { baselines, FONTS, textAt } from '../diagram/text';
import type { ElementId } from '../model/element';
import { block, tag, xmlDocument, type Markup } from '../formats/xml-writer';

export type Picture = Pick<Diagram, 'name' | 'width' | 'height' | 'shapes' | 'links'> &
  Partial<Pick<Diagram, 'hidden'>>;

/** What to set off in the picture. */
export interface Emphasis {
  active?: ElementId[];
  fired?: ElementId[];
  faulty?: ElementId[];
}

// Files go into documents and onto paper, so they are always light, and use attributes that every viewer knows.
const INK = {
  paper: '#ffffff',
  line: '#566076',
  rule: '#c2c9d6',
  text: '#1a2130',
  muted: '#586277',
  active: '#4050d8',
  fired: '#c2410c',
  fault: '#bf2a33',
};

interface Paint {
  fill: string;
  stroke: string;
  weight?: number;
  dashed?: boolean;
}

function plainPaint({ kind, container, inset, outlined }: Shape): Paint {
  if (kind === 'note') return { fill: '#fef8ea', stroke: '#d6c4a6' };
  if (kind === 'stateMark') return { fill: '#f1f3f7', stroke: INK.rule };
  if (kind === 'partition' || outlined) return { fill: 'none', stroke: '#a2a8b4', dashed: outlined };
  if (kind === 'region' || kind === 'operand') return { fill: 'none', stroke: 'none' };
  return container
    ? { fill: inset ? '#fbfcfd' : '#f1f4f8', stroke: '#9198a6' }
    : { fill: INK.paper, stroke: INK.line };
}

function pathOf({ path, role }: Stroke, { fill, stroke, weight, dashed }: Paint): Markup {
  const isRule = role === 'rule' || role === 'dashed-rule';
  return block('path', {
    d: path,
    fill: role === 'body' ? fill : role === 'ink' ? stroke : 'none',
    stroke: role === 'rule' ? INK.rule : role === 'dashed-rule' ? '#9198a6' : stroke,
    'stroke-width': isRule ? 1 : weight,
    'stroke-dasharray': role.startsWith('dashed') || (dashed && role === 'body') ? '5 5' : undefined,
  });
}

export function textOf(text: TextBlock, colour?: string): Markup {
  const { size, bold } = FONTS[text.style];
  const attributes = {
    'font-size': size,
    'font-weight': bold ? 600 : undefined,
    'text-anchor': text.align === 'start' ? undefined : text.align,
    fill: colour ?? (text.style === 'detail' ? INK.muted : INK.text),
  };
  const lines = baselines(text).map(({ text: line, x, y }) =>
    tag('tspan', { x: x.toFixed(1), y: y.toFixed(1) }, line),
  );
  return tag('text', attributes, text.full && tag('title', {}, text.full), lines);
}

/** A file has no folding button before a state's name. */
function titleOf({ texts: [title], fold }: Shape): TextBlock {
  return fold ? textAt(title, title.box.x - FOLD_ROOM, title.box.y) : title;
}

export function svgFrame(
  { name, width, height }: Pick<Picture, 'name' | 'width' | 'height'>,
  content: Markup[],
): Markup {
  const attributes = {
    ...{ xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `0 0 ${width} ${height}`, role: 'img' },
    'font-family': 'Inter, Helvetica, Arial, sans-serif',
    'stroke-width': 1.25,
    'stroke-linecap': 'round',
    'stroke-linejoin': 'round',
  };
  const ground = block('rect', { width, height, fill: INK.paper });
  return block('svg', attributes, [tag('title', {}, name || 'Diagram'), ground, ...content]);
}

/** The `svg` element, for a file of its own or a place in a page. */
export function svgElement(picture: Picture, emphasis: Emphasis = {}): Markup {
  // A folded state stands for what moves inside it.
  const standIns = new Map(picture.hidden?.map(({ id, within }) => [id, within]));
  const [active, fired] = [emphasis.active, emphasis.fired].map(
    (ids) => new Set(ids?.map((id) => standIns.get(id) ?? id)),
  );
  const faulty = new Set(emphasis.faulty);
  const colourOf = (id = ''): string | undefined =>
    fired.has(id) ? INK.fired : active.has(id) ? INK.active : faulty.has(id) ? INK.fault : undefined;
  const shapeOf = (shape: Shape): Markup => {
    const paint = plainPaint(shape);
    const colour = paint.stroke === 'none' ? undefined : colourOf(shape.id);
    if (colour)
      Object.assign(paint, {
        stroke: colour,
        weight: shape.container ? 1.5 : 2,
        dashed: paint.dashed || colour === INK.fault,
      });
    if (colour && !shape.container) paint.fill = colour === INK.fault ? '#fdedee' : '#d9dcf7';
    const backing =
      shape.kind === 'operand'
        ? shape.texts.map(({ box }) => block('rect', { ...box, fill: INK.paper }))
        : [];
    const handles = shape.place
      ? { 'data-state': shape.name, 'data-active': active.has(shape.id) ? 'true' : undefined }
      : {};
    return block('g', handles, [
      ...shapeStrokes(shape).map((stroke) => pathOf(stroke, paint)),
      ...backing,
      ...shape.texts.map((text, index) =>
        textOf(index === 0 ? titleOf(shape) : text, colourOf(text.element)),
      ),
    ]);
  };
  const linkOf = (link: Link): Markup => {
    const colour = colourOf(link.id);
    const paint = {
      fill: 'none',
      stroke: colour ?? INK.line,
      weight: colour && colour !== INK.fault ? 2 : undefined,
    };
    return block('g', {}, [
      ...linkStrokes(link).map((stroke) => pathOf(stroke, paint)),
      ...(link.label ? [textOf(link.label, colour)] : []),
    ]);
  };
  const { shapes, links } = picture;
  return svgFrame(picture, [
    ...shapes.filter(({ kind }) => kind !== 'stateMark').map(shapeOf),
    ...links.map(linkOf),
    // A waiting message passes behind the names of states.
    ...shapes.filter(({ kind }) => kind === 'stateMark').map(shapeOf),
  ]);
}

export function svgFile(picture: Picture): string {
  return xmlDocument(svgElement(picture));
}
