import type { Point } from '../../../model/element';
import { childNamed, childrenNamed, descendantsOf, type XmlElement } from '../../xml';
import { Drawing, isDrawn } from '../drawings/drawing';
import { coordinate, numbersIn, pairs } from '../drawings/geometry';
import type { XmiFile, XmiNode } from '../graph';
import type { Adapter } from './adapter';
import { fieldsOf } from './astah';

/** Older projects point to an element's uuid rather than its id. */
function subjectsIn(file: XmiFile): (href: string | undefined) => XmiNode | undefined {
  const byUuid = new Map(
    file.nodes
      .filter(({ xml }) => 'xmi.uuid' in xml.attributes)
      .map((node) => [node.xml.attributes['xmi.uuid'], node]),
  );
  return (href) => file.byId.get(href ?? '') ?? (href ? byUuid.get(href) : undefined);
}

function pgmlDrawing(pgml: XmlElement, subjectOf: ReturnType<typeof subjectsIn>): Drawing {
  const drawing = new Drawing(pgml.attributes.name ?? '');
  for (const figure of childrenNamed(pgml, 'group')) {
    const subject = subjectOf(figure.attributes.href);
    const bounds = /\[(.*?)\]/.exec(figure.attributes.description ?? '')?.[1];
    const [x, y, width, height] = numbersIn(bounds ?? '');
    if (bounds) drawing.addShape(subject, { x, y, width, height });
    else {
      const steps = childNamed(figure, 'path')?.children ?? [];
      drawing.addLine(
        subject,
        steps.map(({ attributes }) => ({ x: coordinate(attributes.x), y: coordinate(attributes.y) })),
      );
    }
  }
  return drawing;
}

export const argoUml: Adapter = {
  tool: 'ArgoUML',
  wrote: (exporter) => /ArgoUML|Netbeans XMI|Novosoft/i.test(exporter),
  drawings(file) {
    const subjectOf = subjectsIn(file);
    return file.graph.files
      .filter(({ xml }) => xml.name === 'pgml')
      .map(({ xml }) => pgmlDrawing(xml, subjectOf));
  },
};

/** The OMG's Diagram Interchange 1.0, in which a position is relative to the node around it. */
function interchangeDrawing(diagram: XmlElement, file: XmiFile): Drawing {
  const drawing = new Drawing(diagram.attributes.name ?? '');
  const visit = (holder: XmlElement, origin: Point): void => {
    for (const view of childNamed(holder, 'GraphElement.contained')?.children ?? []) {
      const bridge = childNamed(view, 'GraphElement.semanticModel')?.children[0];
      const subject = file.byId.get(
        childNamed(bridge, 'Uml1SemanticModelBridge.element')?.children[0]?.attributes['xmi.idref'] ?? '',
      );
      if (subject && !isDrawn(subject)) continue;
      const [dx = 0, dy = 0] = fieldsOf(view, 'GraphElement.position');
      const corner = { x: origin.x + dx, y: origin.y + dy };
      if (view.name === 'GraphEdge') {
        // Each waypoint is followed by its two Bézier handles.
        const points = pairs(fieldsOf(view, 'GraphEdge.waypoints')).filter((_, index) => index % 3 === 0);
        drawing.addLine(
          subject,
          points.map(({ x, y }) => ({ x: corner.x + x, y: corner.y + y })),
        );
        continue;
      }

      const [width, height] = fieldsOf(view, 'GraphNode.size');
      const box = { ...corner, width, height };
      drawing.addShape(subject, box);
      visit(view, box);
    }
  };
  visit(diagram, { x: 0, y: 0 });
  return drawing;
}

function interchangeDiagrams(file: XmiFile): XmlElement[] {
  return descendantsOf(file.xml).filter(
    (element) => element.name === 'Diagram' && childNamed(element, 'GraphElement.contained'),
  );
}

export const poseidon: Adapter = {
  tool: 'Poseidon',
  wrote: (exporter, file) => /Netbeans XMI|Poseidon/i.test(exporter) && interchangeDiagrams(file).length > 0,
  drawings: (file) => interchangeDiagrams(file).map((diagram) => interchangeDrawing(diagram, file)),
};
