import { childNamed, descendantsOf, type XmlElement } from '../../xml';
import { Drawing } from '../drawings/drawing';
import { centre, coordinate, pairs } from '../drawings/geometry';
import type { XmiFile } from '../graph';
import type { Adapter } from './adapter';
import { percentDecoded } from './staruml';

/** The numbers in a feature made of `XMI.field`s, at any depth. */
export function fieldsOf(owner: XmlElement, feature: string): number[] {
  const holder = childNamed(owner, feature);
  return (holder ? descendantsOf(holder) : [])
    .filter(({ children }) => children.length === 0)
    .map(({ text }) => coordinate(text));
}

function drawingOf(diagram: XmlElement, views: XmlElement[], file: XmiFile): Drawing {
  const drawing = new Drawing(formDecoded(diagram.attributes.name ?? ''));
  const shown = views.flatMap((view) => {
    const subject = file.byId.get(
      childNamed(view, 'UPresentation.semanticModel')?.children[0]?.attributes['xmi.idref'] ?? '',
    );
    return subject ? [{ view, subject }] : [];
  });
  for (const { view, subject } of shown) {
    const [x = 0, y = 0] = fieldsOf(view, 'JomtPresentation.location');
    drawing.addShape(subject, {
      x,
      y,
      width: coordinate(view.attributes.width),
      height: coordinate(view.attributes.height),
    });
  }
  for (const { view, subject } of shown.filter(({ view }) => view.name === 'TransitionPresentation')) {
    const [start, end] = ['source', 'target'].map((side) => drawing.shapes.get(subject.one(side)?.id ?? ''));
    if (start && end)
      drawing.addLine(subject, [
        centre(start),
        ...pairs(fieldsOf(view, 'PathPresentation.points')),
        centre(end),
      ]);
  }
  return drawing;
}

function formDecoded(text: string): string {
  return percentDecoded(text.replaceAll('+', ' '));
}

export const astah: Adapter = {
  tool: 'astah*',
  wrote: (exporter) => /Jomt/.test(exporter),
  repair(file) {
    for (const node of file.nodes) {
      for (const feature of ['name', 'body', 'tag', 'value']) {
        const text = node.xml.attributes[feature] ?? (feature === 'body' ? node.value(feature) : undefined);
        if (text) node.set(feature, formDecoded(text));
      }
    }
  },
  drawings: (file) =>
    descendantsOf(file.xml).flatMap((diagram) => {
      const views = childNamed(diagram, 'Diagram.presentations')?.children;
      return views ? [drawingOf(diagram, views, file)] : [];
    }),
};
