import { kindName, type Diagram, type Link, type Shape, type TextBlock } from '../../diagram/diagram';
import type { ElementId } from '../../model/element';
import type { Trace } from '../../index';
import { statesText } from '../../export/run-script';
import { remarksOf } from '../../export/step-table';

/** Sentences that say what a step does and changes. Step 0 says how everything starts. */
export function narrateStep(trace: Trace, index: number): string[] {
  const { summary, markMeanings, objects } = trace.steps[index];
  const sends = markMeanings.flatMap((each) =>
    each.kind === 'sent'
      ? `${each.lifeline ?? each.object} sends ${each.event}${each.values.length > 0 ? `(${each.values.join(', ')})` : ''} to ${each.to}`
      : [],
  );
  const changes = objects.flatMap((object, position) => {
    const before = trace.steps[index - 1]?.objects[position];
    const [states, queue] = [statesText(object), object.queue.join(', ')];
    const prefix = objects.length > 1 ? `${object.name}.` : '';
    return [
      ...(states && states !== (before && statesText(before)) ? [`${object.name} is in ${states}`] : []),
      ...(queue !== (before?.queue.join(', ') ?? '')
        ? [`The queue of ${object.name} ${queue ? `holds ${queue}` : 'is empty'}`]
        : []),
      ...object.attributes.flatMap(({ name, value, changed }) =>
        changed || !before ? `${prefix}${name} is ${value}` : [],
      ),
    ];
  });
  const sentences = [...new Set([summary, ...sends, ...changes])].filter(Boolean);
  return [...sentences.map((text) => (/[.!?]$/.test(text) ? text : `${text}.`)), ...remarksOf(trace, index)];
}

export interface DiagramEntry {
  id: ElementId;
  depth: number;
  heading: string;
  lines: string[];
}

const wholeText = ({ full, lines }: TextBlock): string => full ?? lines.join(' ');

function narrateGraph({ shapes, links }: Diagram): DiagramEntry[] {
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  const leaving = new Map<ElementId | undefined, Link[]>();
  for (const link of links) leaving.set(link.source, [...(leaving.get(link.source) ?? []), link]);
  const depths = new Map<ElementId | undefined, number>();
  return shapes.map((shape) => {
    const { id, kind, name, parent, fold, texts } = shape;
    depths.set(id, (depths.get(parent) ?? -1) + 1);
    const within = byId.get(parent ?? '')?.name;
    const heading = [
      `${kindName(kind)} ${name}`.trim(),
      within && `in ${within}`,
      fold === 'folded' && 'folded',
    ]
      .filter(Boolean)
      .join(', ');
    const own = texts.map(wholeText).filter((text) => text !== name.replace(/\s+/g, ' ').trim());
    return {
      id,
      depth: depths.get(id)!,
      heading,
      lines: [...own, ...(leaving.get(id) ?? []).map(({ description }) => description)],
    };
  });
}

function narrateInteraction({ shapes, links }: Diagram): DiagramEntry[] {
  const operands = shapes.filter(({ kind }) => kind === 'operand');
  const depthAt = (y: number): number =>
    operands.filter(({ box }) => box.y < y && y < box.y + box.height).length;
  const isLifeline = ({ kind }: Shape): boolean => kind === 'lifeline' || kind === 'actor';
  const told = shapes.filter(({ kind }) => kind !== 'execution' && kind !== 'terminate');
  const rows = [
    ...told.map((shape) => ({
      id: shape.id,
      y: isLifeline(shape) ? -1 : shape.kind === 'note' ? Number.MAX_VALUE : shape.box.y,
      heading: `${kindName(shape.kind)} ${shape.name}`.trim(),
    })),
    ...links.map(({ id, points, description }) => ({ id, y: points[0].y, heading: description })),
  ];
  return rows
    .sort((a, b) => a.y - b.y)
    .map(({ id, y, heading }) => ({ id, depth: depthAt(y), heading, lines: [] }));
}

/** Everything in a diagram, in reading order. */
export function narrateDiagram(diagram: Diagram): DiagramEntry[] {
  return diagram.kind === 'interaction' ? narrateInteraction(diagram) : narrateGraph(diagram);
}
