import { childNamed, childrenNamed, descendantsOf, type XmlElement } from '../../xml';
import { Drawing, isDrawn } from '../drawings/drawing';
import { centre, coordinate, numbersIn, pairs } from '../drawings/geometry';
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';
import type { XmiReading } from '../reading';
import { taggedValueOf } from '../annotations';
import type { Adapter } from './adapter';
import { gatherStrays } from './enterprise-architect-strays';

/** The value of one key in `Left=10;Top=20;`. */
function setting(text: string | undefined, key: string): string | undefined {
  return text
    ?.split(';')
    .find((part) => part.startsWith(`${key}=`))
    ?.slice(key.length + 1);
}

/** The extension's own record of each element and connector. */
function recordsOf(file: XmiFile): Map<XmiNode, XmlElement> {
  const lists = childrenNamed(file.xml, 'Extension').flatMap(({ children }) => children);
  const records = lists
    .filter(({ name }) => name === 'elements' || name === 'connectors')
    .flatMap(({ children }) => children);
  return new Map(
    records.flatMap((record) => {
      const node = file.byId.get(record.attributes['xmi:idref'] ?? '');
      return node ? [[node, record] as const] : [];
    }),
  );
}

function viewsOf(file: XmiFile): { name: string; views: XmlElement[] }[] {
  return descendantsOf(file.xml).flatMap((diagram) => {
    if (diagram.name.toLowerCase() !== 'diagram') return [];
    const views = (childNamed(diagram, 'elements') ?? childNamed(diagram, 'Diagram.element'))?.children ?? [];
    return [
      { name: diagram.attributes.name ?? childNamed(diagram, 'properties')?.attributes.name ?? '', views },
    ];
  });
}

/** Stands on transitions that have no trigger. */
function isBlank(trigger: XmiNode): boolean {
  return !trigger.name && !trigger.one('event')?.one('signal', 'operation', 'when', 'changeExpression');
}

function repair(file: XmiFile, reading: XmiReading): void {
  if (file.generation === 1) return;
  for (const node of file.nodes)
    if (/^(EA_(StateMachine|Activity|Interaction|Region)\d+|<anonymous>)$/.test(node.name))
      node.set('name', '');
  for (const transition of nodesOfType(file, 'Transition')) {
    // Every ordinary transition is marked as local.
    if (transition.value('kind') === 'local') transition.set('kind', 'external');

    if (transition.all('trigger').some(isBlank))
      transition.set(
        'trigger',
        transition.all('trigger').filter((one) => !isBlank(one)),
      );
  }
  // The trigger's name is the event. Its signal may be one placeholder for all of them.
  for (const trigger of nodesOfType(file, 'Trigger').filter(({ name }) => name)) {
    const event = trigger.one('event');
    if (event?.type === 'TimeEvent') event.set('isRelative', 'true');
    else if (event?.type !== 'ChangeEvent')
      trigger.set('event', [trigger.create('SignalEvent', 'named').set('signal', [trigger])]);
  }
  for (const [node, record] of recordsOf(file)) {
    for (const { attributes } of childrenNamed(childNamed(record, 'tags'), 'tag')) {
      if (attributes.name?.startsWith('spin.'))
        node
          .create('TaggedValue', 'taggedValue')
          .set('tag', attributes.name)
          .set('value', attributes.value ?? '');
    }
  }
  gatherStrays(file);
  dropDeletedFragments(file, reading);
}

/** A frame that was deleted from its diagram stays in the export, empty. */
function dropDeletedFragments(file: XmiFile, reading: XmiReading): void {
  const drawn = new Set(
    viewsOf(file).flatMap(({ views }) =>
      views.map(({ attributes }) => file.byId.get(attributes.subject ?? '')),
    ),
  );
  for (const interaction of drawn.size > 0 ? nodesOfType(file, 'Interaction') : []) {
    const isDeleted = (fragment: XmiNode): boolean =>
      fragment.type === 'CombinedFragment' &&
      !drawn.has(fragment) &&
      fragment.all('operand').every((operand) => !operand.one('fragment'));
    const deleted = interaction.all('fragment').filter(isDeleted);
    if (deleted.length === 0) continue;
    reading.inform(
      'not-read',
      `Empty fragments that are on no diagram are left out (${deleted.length} in all).`,
      deleted[0],
    );
    interaction.set(
      'fragment',
      interaction.all('fragment').filter((fragment) => !deleted.includes(fragment)),
    );
  }
}

function addOperands(drawing: Drawing, frame: XmiNode, record: XmlElement | undefined): void {
  const box = drawing.shapes.get(frame.id);
  const listed = childNamed(record, 'xrefs')?.attributes.value?.match(/@PAR;.*?@ENDPAR/g) ?? [];
  // The heights are listed from the bottom up.
  const heights = listed.map((operand) => coordinate(setting(operand, 'Size'))).reverse();
  let y = box?.y ?? 0;
  frame.all('operand').forEach((operand, index) => {
    if (box) drawing.addShape(operand, { ...box, y, height: heights[index] });
    y += heights[index];
  });
}

function drawings(file: XmiFile): Drawing[] {
  const records = recordsOf(file);
  return viewsOf(file).map(({ name, views }) => {
    const drawing = new Drawing(name);
    const shown = views.flatMap(({ attributes }) => {
      const subject = file.byId.get(attributes.subject ?? '');
      return isDrawn(subject) ? [{ subject, geometry: attributes.geometry }] : [];
    });
    for (const { subject, geometry } of shown) {
      const [x, y, right, bottom] = ['Left', 'Top', 'Right', 'Bottom'].map((key) =>
        coordinate(setting(geometry, key)),
      );
      drawing.addShape(subject, { x, y, width: right - x, height: bottom - y });
      if (subject.type === 'CombinedFragment') addOperands(drawing, subject, records.get(subject));
    }
    for (const { subject, geometry } of shown) {
      // Lines count y upwards, and shapes downwards.
      const flipped = (text: string | undefined): { x: number; y: number }[] =>
        pairs(numbersIn(text ?? '')).map(({ x, y }) => ({ x, y: -y }));
      if (subject.type === 'Message') {
        const points = childNamed(records.get(subject), 'extendedProperties')?.attributes.sequence_points;
        drawing.addLine(subject, flipped(points ?? taggedValueOf(subject, 'sequence_points')));
        continue;
      }
      const [start, end] = [
        ['source', 'S'],
        ['target', 'E'],
      ].map(([side, key]) => {
        const box = drawing.shapes.get(subject.one(side)?.id ?? '');
        return (
          box && {
            x: centre(box).x + coordinate(setting(geometry, `${key}X`)),
            y: centre(box).y - coordinate(setting(geometry, `${key}Y`)),
          }
        );
      });
      if (start && end) drawing.addLine(subject, [start, ...flipped(setting(geometry, 'Path')), end]);
    }
    return drawing;
  });
}

export const enterpriseArchitect: Adapter = {
  tool: 'Enterprise Architect',
  wrote: (exporter) => /Enterprise Architect/i.test(exporter),
  repair,
  drawings,
};
