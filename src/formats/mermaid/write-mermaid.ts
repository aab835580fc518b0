import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { isState } from '../../model/state-machine';
import { withLosses, type Written } from '../sketch/losses';
import {
  areasIn,
  linesOfRegions,
  outlineOf,
  type Area,
  type Box,
  type Link,
  type RegionLines,
} from '../sketch/outline';
import { STEREOTYPES } from '../sketch/stereotypes';
import { readMermaidState } from './read-state';

/** Whatever would end a label, or be taken for markup. */
function escaped(text: string): string {
  return text
    .replace(
      /[;`\\]|#(?=\w)|&(?=[#\w])|<(?=[/\w<])|:(?=:|$)|%(?=%)|\*(?=\*)|(?<=direction)\s/g,
      (character) => `#${character.charCodeAt(0)};`,
    )
    .replace(/\s*\n\s*/g, '<br>');
}

function arrow({ source, target, label }: Link): string {
  return `${source.id} --> ${target.id}${label && ` : ${escaped(label)}`}`;
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function declaration(box: Box, inside: RegionLines): string[] {
  const { id, vertex, regions } = box;
  if (id === '[*]') return [];
  const { kind, name } = vertex;
  const lines = [...((isState(vertex) && vertex.description) || []), ...box.lines].map(escaped);
  const title = `state "${escaped(name.replace(/\s+/g, ' ') || id).replaceAll('"', '#quot;')}" as ${id}`;
  const comments = kind === 'state' ? [] : [`%% @state ${id} <<${STEREOTYPES[kind]}>>`];
  if (/^(choice|fork|join)$/.test(kind)) return [`state ${id} <<${kind}>>`];
  if (!isState(vertex)) return [kind === 'junction' ? `state ${id} <<choice>>` : id, ...comments];
  const isTitled = name !== '' && name !== id;
  if (regions.length === 0)
    return [
      isTitled || lines.length > 0 ? title : id,
      ...lines.map((line) => `${id} : ${line}`),
      ...comments,
    ];
  // Mermaid refuses to draw a composite state with lines of its own.
  return [
    `${isTitled ? title : `state ${id}`} {`,
    ...indented(inside(regions)),
    '}',
    ...box.lines.map((line) => `%% @state ${id} : ${line.replace(/\s*\n\s*/g, '\\n')}`),
  ];
}

function area({ boxes, arrows }: Area, inside: RegionLines): string[] {
  const local = arrows.filter(({ isLocal }) => isLocal);
  const named = new Set(local.flatMap(({ source, target }) => [source, target]));
  const declarations = boxes.flatMap((box) =>
    declaration(box, inside).filter((line) => line !== box.id || !named.has(box)),
  );
  return [...declarations, ...local.map(arrow)];
}

export function writeMermaid(model: Model, machine: ElementId): Written {
  const outline = outlineOf(model, machine);
  // Mermaid moves a state into the last composite that names it, so an arrow across a border goes at the end.
  const outer = areasIn(outline.top).flatMap(({ arrows }) => arrows.filter(({ isLocal }) => !isLocal));
  const regions = linesOfRegions(outline.top, area);
  const frame = outline.top.length > 1 ? outline.idFor(outline.objectName) : undefined;
  const body = frame ? [`[*] --> ${frame}`, `state ${frame} {`, ...indented(regions), '}'] : regions;
  const lines = [...outline.directives().map((line) => `%% ${line}`), ...body, ...outer.map(arrow)];
  const losses = frame
    ? [`Mermaid has regions only inside a state, so the machine's stand in ${frame}, which it never leaves.`]
    : [];
  return withLosses(
    outline,
    ['stateDiagram-v2', ...indented(lines), ''].join('\n'),
    readMermaidState,
    losses,
  );
}
