import { childNamed, descendantsOf, type XmlElement } from '../../xml';
import { Drawing, isDrawn } from '../drawings/drawing';
import type { XmiFile } from '../graph';
import type { Adapter } from './adapter';

/** A diagram's views are in the file's extension, or in an archive member of their own. */
function viewListsIn(element: XmlElement): XmlElement[] {
  return element.name === 'mdOwnedViews' ? [element] : element.children.flatMap(viewListsIn);
}

function drawingOf(views: XmlElement, file: XmiFile): Drawing {
  const drawing = new Drawing('');
  // A note or a label points to the element that it is about.
  const isFigure = ({ name, attributes }: XmlElement): boolean =>
    name === 'mdElement' && !/^(Note|Text)/.test(attributes.elementClass ?? '');
  for (const view of descendantsOf(views).filter(isFigure)) {
    const link = childNamed(view, 'elementID')?.attributes;
    const subject = file.byId.get(
      (link?.['xmi:idref'] ?? link?.['xmi.idref'] ?? link?.href ?? '').replace(/.*#/, ''),
    );
    // A message's ends are exact in the model, and only approximate in the view.
    if (isDrawn(subject) && subject.type !== 'Message')
      drawing.addGeometry(subject, childNamed(view, 'geometry')?.text ?? '');
  }
  return drawing;
}

export const magicDraw: Adapter = {
  tool: 'MagicDraw',
  wrote: (exporter) => /MagicDraw|Cameo/i.test(exporter),
  drawings: (file) =>
    file.graph.files
      .filter((other) => other === file || other.xml.name === 'mdOwnedViews')
      .flatMap(({ xml }) => viewListsIn(xml))
      .map((views) => drawingOf(views, file)),
};
