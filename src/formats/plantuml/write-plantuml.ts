import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { isState, type StateMachine } from '../../model/state-machine';
import type { Excerpt } from '../sketch/excerpt';
import { withLosses, type Written } from '../sketch/losses';
import { linesOfRegions, outlineOf, type Area, type Box, type RegionLines } from '../sketch/outline';
import type { Sketch } from '../sketch/sketch';
import { STEREOTYPES } from '../sketch/stereotypes';
import { blocksOf } from './blocks';
import { codeLines } from './comments';
import { readPlantUmlState } from './read-state';
import { statementsOf } from './statements';

function entity(character: string): string {
  return `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Whatever would be taken for markup, a comment or a call of the preprocessor. */
function escaped(text: string): string {
  return text
    .replace(/[\\~]|^"|&(?=[#\w])|<(?=[/\w&$*#<])|%(?=\w)|([*/_"[-])(?=\1)|\/(?=')/g, entity)
    .replace(/\s*\n\s*/g, '\\n');
}

function declaration({ id, vertex, regions, lines }: Box, inside: RegionLines): string[] {
  if (id === '[*]') return [];
  const { kind, name } = vertex;
  const title =
    isState(vertex) && name !== '' && name !== id
      ? `"${escaped(name.replace(/\s+/g, ' ')).replaceAll('"', entity)}" as `
      : '';
  const drawnAs = kind === 'junction' ? 'choice' : kind === 'terminate' ? 'final' : kind;
  const head = `state ${title}${id}${drawnAs === 'state' ? '' : ` <<${STEREOTYPES[drawnAs]}>>`}`;
  return [
    ...(regions.length > 0 ? [`${head} {`, ...inside(regions).map((line) => `  ${line}`), '}'] : [head]),
    ...(kind !== 'state' && drawnAs !== kind ? [`' @state ${id} <<${STEREOTYPES[kind]}>>`] : []),
    ...[...((isState(vertex) && vertex.description) || []), ...lines].map(
      (line) => `${id} : ${escaped(line)}`,
    ),
  ];
}

function area({ boxes, arrows }: Area, inside: RegionLines): string[] {
  return [
    ...boxes.flatMap((box) => declaration(box, inside)),
    ...arrows.map(
      ({ source, target, label }) => `${source.id} --> ${target.id}${label && ` : ${escaped(label)}`}`,
    ),
  ];
}

function readBack(sketch: Sketch, source: Excerpt): StateMachine | undefined {
  return readPlantUmlState(sketch, statementsOf(sketch, codeLines(sketch, blocksOf(source)[0].body)));
}

/** Whether an arrow crosses the border of one of several regions, or of a state in any region but the first. */
function crossesRegions(regions: Area[], outerEnds: Set<Box>): boolean {
  return regions.some(({ boxes, arrows }, index) => {
    if (index > 0 && arrows.some(({ isLocal }) => !isLocal)) return true;
    const ends = new Set([
      ...outerEnds,
      ...arrows.flatMap(({ source, target, isLocal }) => (isLocal ? [] : [source, target])),
    ]);
    const holdsOuterEnd = (box: Box): boolean =>
      outerEnds.has(box) || box.regions.some((inner) => inner.boxes.some(holdsOuterEnd));
    return (
      (regions.length > 1 && boxes.some(holdsOuterEnd)) ||
      boxes.some((box) => crossesRegions(box.regions, ends))
    );
  });
}

export function writePlantUml(model: Model, machine: ElementId): Written {
  const outline = outlineOf(model, machine);
  const lines = [
    '@startuml',
    'hide empty description',
    ...outline.directives().map((line) => `' ${line}`),
    ...linesOfRegions(outline.top, area),
    '@enduml',
    '',
  ];
  const losses = crossesRegions(outline.top, new Set())
    ? [
        'An arrow crosses a border among concurrent regions. Counterplay reads that, but PlantUML may refuse to draw it.',
      ]
    : [];
  return withLosses(outline, lines.join('\n'), readBack, losses);
}
