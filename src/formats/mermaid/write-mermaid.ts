import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { isState } from '../../model/state-machine';
import { withLosses, type Written } from '../sketch/losses';
import { outlineOf, type Area, type Box, type Link } from '../sketch/outline';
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

function declaration(box: Box, outer: Link[]): string[] {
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
  const inside = regions.flatMap((region, index) => [...(index > 0 ? ['--'] : []), ...area(region, outer)]);
  return [
    `${isTitled ? title : `state ${id}`} {`,
    ...indented(inside),
    '}',
    ...box.lines.map((line) => `%% @state ${id} : ${line.replace(/\s*\n\s*/g, '\\n')}`),
  ];
}

/** Mermaid moves a state into the last composite that names it, so an arrow across a border goes in `outer`. */
function area({ boxes, arrows }: Area, outer: Link[]): string[] {
  const local = arrows.filter(({ isLocal }) => isLocal);
  const named = new Set(local.flatMap(({ source, target }) => [source, target]));
  for (const link of arrows) if (!link.isLocal) outer.push(link);
  const declarations = boxes.flatMap((box) =>
    declaration(box, outer).filter((line) => line !== box.id || !named.has(box)),
  );
  return [...declarations, ...local.map(arrow)];
}

export function writeMermaid(model: Model, machine: ElementId): Written {
  const outline = outlineOf(model, machine);
  const outer: Link[] = [];
  const regions = outline.top.flatMap((region, index) => [
    ...(index > 0 ? ['--'] : []),
    ...area(region, outer),
  ]);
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
