import type { Box, Point } from '../model/element';
import type { Link, Shape } from './diagram';
import { between, bottom, centre, distance, grow, right } from './geometry';

/**
 * One SVG path of a shape or link. `body` is filled with the shape's colour, `ink` with the line's, and the
 * others are only stroked. The page and the exports give these roles their colours.
 */
export interface Stroke {
  path: string;
  role: 'body' | 'ink' | 'line' | 'dashed' | 'rule' | 'dashed-rule';
}

const tidy = (value: number): number => Math.round(value * 10) / 10;
const at = ({ x, y }: Point): string => `${tidy(x)} ${tidy(y)}`;

function polyline(...pairs: [number, number][]): string {
  return `M${pairs.map(([x, y]) => at({ x, y })).join('L')}`;
}

function rounded({ x, y, width, height }: Box, wish: number): string {
  const radius = tidy(Math.min(wish, width / 2, height / 2));
  const [across, down] = [tidy(width - 2 * radius), tidy(height - 2 * radius)];
  const arc = (dx: number, dy: number): string => `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  return `M${at({ x: x + radius, y })}h${across}${arc(1, 1)}v${down}${arc(-1, 1)}h${-across}${arc(-1, -1)}v${-down}${arc(1, -1)}z`;
}

const circle = (box: Box): string => rounded(box, box.width);

function cross(box: Box): string {
  return (
    polyline([box.x, box.y], [right(box), bottom(box)]) + polyline([right(box), box.y], [box.x, bottom(box)])
  );
}

function letterH({ x, y }: Point): string {
  return `M${at({ x: x - 3.5, y: y - 5 })}v10m7 0v-10m0 5h-7`;
}

function star({ x, y }: Point): string {
  return `M${at({ x, y: y - 2.6 })}v5.2m-2.3 -3.9l4.6 2.6m0 -2.6l-4.6 2.6`;
}

function stickFigure(x: number, y: number): Stroke[] {
  return [
    { role: 'body', path: circle({ x: x - 6, y: y + 1, width: 12, height: 12 }) },
    { role: 'line', path: `M${at({ x, y: y + 13 })}v14l-9 11m9 -11l9 11m-20 -20h22` },
  ];
}

function tabOf({ box: { x, y }, tab = 0, header = 0 }: Shape): string {
  return `${polyline([x, y], [x + tab, y], [x + tab, y + header - 8], [x + tab - 8, y + header], [x, y + header])}z`;
}

function figureOf(shape: Shape): Stroke[] {
  const { box, header = 0 } = shape;
  const { x, y } = box;
  const [far, low, middle] = [right(box), bottom(box), centre(box)];
  const body = (path: string): Stroke => ({ role: 'body', path });
  const line = (path: string): Stroke => ({ role: 'line', path });
  const lifeline: Stroke = { role: 'dashed-rule', path: polyline([middle.x, y + header], [middle.x, low]) };
  switch (shape.kind) {
    case 'state':
    case 'stateMark':
      return [body(rounded(box, 10))];
    case 'action':
      return [body(rounded(box, 14))];
    case 'region':
      return [body(shape.outlined ? rounded(box, 8) : rounded(grow(box, -3), 7))];
    case 'operand':
      return [body(rounded(grow(box, -0.5), 0))];
    case 'object':
    case 'execution':
    case 'partition':
      return [body(rounded(box, shape.kind === 'partition' ? 0 : 2))];
    case 'initial':
    case 'junction':
      return [{ role: 'ink', path: circle(box) }];
    case 'bar':
      return [{ role: 'ink', path: rounded(box, 2) }];
    case 'final':
      return [body(circle(box)), { role: 'ink', path: circle(grow(box, -5)) }];
    case 'choice':
      return [body(`${polyline([middle.x, y], [far, middle.y], [middle.x, low], [x, middle.y])}z`)];
    case 'shallowHistory':
      return [body(circle(box)), line(letterH(middle))];
    case 'deepHistory':
      return [
        body(circle(box)),
        line(letterH({ x: middle.x - 2.5, y: middle.y }) + star({ x: middle.x + 5.8, y: middle.y - 2.5 })),
      ];
    case 'entryPoint':
      return [body(circle(box))];
    case 'exitPoint':
    case 'flowFinal':
      return [body(circle(box)), line(cross(grow(box, -box.width * 0.15)))];
    case 'terminate':
      return [line(cross(grow(box, -1)))];
    case 'note':
      return [
        body(`${polyline([x, y], [far - 10, y], [far, y + 10], [far, low], [x, low])}z`),
        { role: 'rule', path: `M${at({ x: far - 10, y })}v10h10` },
      ];
    case 'sendSignal':
      return [body(`${polyline([x, y], [far - 12, y], [far, middle.y], [far - 12, low], [x, low])}z`)];
    case 'acceptEvent':
      return [body(`${polyline([x, y], [far, y], [far, low], [x, low], [x + 12, middle.y])}z`)];
    case 'timeEvent': {
      const waist = box.width * 0.12;
      return [body(`${polyline([x + waist, y], [far - waist, y], [x + waist, low], [far - waist, low])}z`)];
    }
    case 'lifeline':
      return [lifeline, body(rounded({ ...box, height: header }, 5))];
    case 'actor':
      return [lifeline, ...stickFigure(middle.x, y)];
    case 'fragment':
      return [body(tabOf(shape)), line(rounded(box, 0))];
    case 'reference':
      return [body(rounded(box, 0)), line(tabOf(shape))];
  }
}

function iconOf({ icon, box }: Shape): Stroke[] {
  const [x, y] = [right(box), bottom(box)];
  if (icon === 'call') return [{ role: 'line', path: `M${at({ x: x - 16, y: y - 24 })}v12m-5 0v-6h10v6` }];
  if (icon !== 'submachine') return [];
  const knot = (left: number): string => rounded({ x: left, y: box.y + 13, width: 8, height: 6 }, 2.5);
  return [{ role: 'line', path: `${knot(x - 30)}${knot(x - 17)}M${at({ x: x - 22, y: box.y + 16 })}h5` }];
}

export function shapeStrokes(shape: Shape): Stroke[] {
  const dividers = shape.dividers.map(({ from, to, dashed }): Stroke => ({
    role: dashed ? 'dashed-rule' : 'rule',
    path: `M${at(from)}L${at(to)}`,
  }));
  return [...figureOf(shape), ...dividers, ...iconOf(shape)];
}

/** A line with its corners rounded. */
export function linePath(points: Point[]): string {
  const bends = points.slice(1, -1).map((corner, index) => {
    const [before, after] = [points[index], points[index + 2]];
    const radius = Math.min(8, distance(before, corner) / 2, distance(corner, after) / 2);
    const towards = (other: Point): string =>
      at(between(corner, other, radius / (distance(corner, other) || 1)));
    return `L${towards(before)}Q${at(corner)} ${towards(after)}`;
  });
  return `M${at(points[0])}${bends.join('')}L${at(points[points.length - 1])}`;
}

export function linkStrokes({ points, dashed, head, dot }: Link): Stroke[] {
  const [before, tip] = points.slice(-2);
  const length = distance(before, tip) || 1;
  const [ux, uy] = [(tip.x - before.x) / length, (tip.y - before.y) / length];
  const back = dot === 'end' ? 5 : 0.6;
  const wing = (depth: number, side: number): [number, number] => [
    tip.x - ux * depth - uy * side,
    tip.y - uy * depth + ux * side,
  ];
  const arrow = polyline(wing(back + 8, 4.2), wing(back, 0), wing(back + 8, -4.2));
  const strokes: Stroke[] = [{ role: dashed ? 'dashed' : 'line', path: linePath(points) }];
  if (head !== 'none')
    strokes.push(head === 'filled' ? { role: 'ink', path: `${arrow}z` } : { role: 'line', path: arrow });
  if (dot)
    strokes.push({
      role: 'ink',
      path: circle(grow({ ...(dot === 'end' ? tip : points[0]), width: 0, height: 0 }, 4)),
    });
  return strokes;
}
