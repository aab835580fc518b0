import { refuse, type Outcome } from '../../source/diagnostic';
import { startOf } from '../../source/span';
import type { OpenedFiles, Reader, TextFile } from '../format';
import { unknownFormat } from '../unknown-format';
import { parseXml, type XmlElement } from '../xml';
import { buildGraph } from './graph';
import { isLayout, isXmi, readXmi } from './read-xmi';

/** A damaged one takes nothing from the model's meaning. */
const LAYOUT_FILE = /\.(pgml|notation|di)$|\/BINARY-/;

export const readXmiFiles: Reader = (files, opened) => {
  const roots = xmiRoots(files, opened);
  if (!roots.ok) return roots;
  if (roots.value.length > 0 && roots.value.every(isLayout)) {
    const { file } = roots.value[0].position;
    const message = `${file} holds only the layout of a diagram. Open it together with its .uml file.`;
    for (const layout of files)
      opened.setAside(layout, refuse('no-behaviour', message, startOf(file)).diagnostics[0]);
  }
  return readXmi(buildGraph(roots.value));
};

/** The models and layouts in the files. Other XML is set aside. */
export function xmiRoots(files: TextFile[], opened: OpenedFiles): Outcome<XmlElement[]> {
  const roots: XmlElement[] = [];
  for (const file of files) {
    if (/^\s*<(!doctype )?html/i.test(file.text)) {
      opened.setAside(file, unknownFormat(file.name, 'is a web page; download the raw file instead'));
      continue;
    }
    const xml = parseXml(file.text, file.name);
    if (!xml.ok) {
      if (!LAYOUT_FILE.test(file.name)) return xml;
      opened.setAside(file, xml.diagnostics[0]);
      continue;
    }
    const root = xml.value;
    // ArgoUML's own .uml file is a wrapper around the model and its diagrams.
    const parts = (root.name === 'uml' ? root.children : [root]).filter(
      (part) => isXmi(part) || isLayout(part),
    );
    if (isItemis(root)) {
      const cause =
        'is a statechart of itemis CREATE (YAKINDU), which is not UML. Generate SCXML from it there, and open that';
      opened.setAside(file, unknownFormat(file.name, cause, root.position));
    } else if (parts.length === 0) {
      const cause = `is XML of another kind, which begins with <${root.name}>`;
      opened.setAside(file, unknownFormat(file.name, cause, root.position));
    } else roots.push(...parts);
  }
  return { ok: true, value: roots, diagnostics: [] };
}

function isItemis(root: XmlElement): boolean {
  return [root, ...root.children].some(({ namespace }) => /\/sgraph\b/.test(namespace));
}
