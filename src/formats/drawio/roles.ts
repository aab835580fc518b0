// draw.io knows only shapes. What each one stands for is told from its look.
import type { Vertex } from '../../model/state-machine';
import type { Cell } from './cells';

/** A `dot` is an initial state, a final state or a junction, as its arrows say. A `frame` or `lane` only holds other shapes. */
export type Role = Vertex['kind'] | 'dot' | 'text' | 'note' | 'frame' | 'lane';

const LARGEST_DOT = 50;
const THICKEST_BAR = 14;

/** StateSmith names its special shapes. */
const BY_LABEL: [RegExp, Role][] = [
  [/^\$(notes|(render_?)?config)\b/i, 'note'],
  [/^\$statemachine\b/i, 'frame'],
  [/^\$initial(_state)?$/i, 'initial'],
  [/^\$choice\b/i, 'choice'],
  [/^(\$H|\$history|H)$/, 'shallowHistory'],
  [/^(\$HC|H ?\*)$/, 'deepHistory'],
];

const BY_SHAPE: [RegExp, Role][] = [
  [/\bstartState\b|sysml\.(initial|start)/, 'initial'],
  [/\bendState\b|sysml\.(act|flow)Final/, 'final'],
  [/\bumlDestroy\b/, 'terminate'],
  [/\b(note2?|cloud|callout|curlyBracket|annotation_\d)\b/, 'note'],
  [/\b(group|umlFrame)\b/, 'frame'],
  [/\b(text|edgeLabel)\b/, 'text'],
  [/\brhombus\b|flowchart\.decision/, 'choice'],
  [/\bwaypoint\b/, 'dot'],
  [/^line\b/, 'fork'],
];

export function roleOf({ label: { text }, shape, style, box: { width, height }, parent }: Cell): Role {
  const [least, most] = [Math.min(width, height), Math.max(width, height)];
  const isRound = /ellipse/i.test(shape);
  if (isRound && /^(entry|exit) ?: ?\w+$/.test(text))
    return text.startsWith('entry') ? 'entryPoint' : 'exitPoint';
  const named = BY_LABEL.find(([pattern]) => pattern.test(text))?.[1];
  if (named && (text.startsWith('$') || (isRound && most <= LARGEST_DOT))) return named;
  const shaped = BY_SHAPE.find(([pattern]) => pattern.test(shape))?.[1];
  if (shaped) return shaped;
  const hasNo = (part: string): boolean => style.get(part) === 'none';
  if (parent?.isEdge || (hasNo('strokeColor') && hasNo('fillColor'))) return 'text';
  if (text) return 'state';
  if (least <= THICKEST_BAR && most > 3 * least) return 'fork';
  return (isRound || least === most) && most <= LARGEST_DOT ? 'dot' : 'frame';
}

const OTHER_KINDS: [string, (cell: Cell) => boolean][] = [
  [
    'sequence diagram',
    ({ shape, style }) =>
      shape.includes('umlLifeline') ||
      (style.get('perimeter') === 'orthogonalPerimeter' &&
        !shape &&
        !/^(#000000|strokeColor)$/.test(style.get('fillColor') ?? '')),
  ],
  [
    'entity-relationship diagram',
    ({ shape, style }) =>
      /\b(table|tableRow|partialRectangle)\b/.test(shape) || /^ER/.test(style.get('endArrow') ?? ''),
  ],
  [
    'class diagram',
    ({ style, parent, isEdge }) =>
      isEdge
        ? /diamond/.test(`${style.get('startArrow')} ${style.get('endArrow')}`) ||
          (style.get('endArrow') === 'block' && style.get('endFill') === '0')
        : [style, parent?.style].some(
            (one) =>
              one?.get('childLayout') === 'stackLayout' &&
              one.get('rounded') !== '1' &&
              one.get('startSize') === '26',
          ),
  ],
  ['use case diagram', ({ shape }) => shape.includes('umlActor')],
  [
    'picture of an architecture',
    ({ shape, label, isEdge }) =>
      /mxgraph\.(?!flowchart|sysml|basic|bpmn)|image|cylinder|component|module|cube|folder|Interface/.test(
        shape,
      ) ||
      (!isEdge && /^(«|<<)(?!state)/.test(label.text)),
  ],
  [
    'drawing whose lines have no heads',
    ({ style }) =>
      style.get('endArrow') === 'none' &&
      (style.get('startArrow') ?? 'none') === 'none' &&
      style.get('dashed') !== '1',
  ],
];

/** What the page shows instead, if a third of its lines belong to another kind of diagram. */
export function otherKindOf(cells: Cell[]): string | undefined {
  const edges = cells.filter(
    ({ isEdge, source, target }) =>
      isEdge &&
      (source || target) &&
      ![source, target].some((end) => end && /text|dot|note/.test(roleOf(end)) && !end.parent),
  );
  return OTHER_KINDS.find(([, isSign]) => {
    const telling = edges.filter((edge) =>
      [edge, edge.source, edge.target, edge.source?.parent].some((cell) => cell && isSign(cell)),
    );
    return 3 * telling.length >= Math.max(edges.length, 1);
  })?.[0];
}
