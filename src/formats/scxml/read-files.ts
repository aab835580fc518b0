import type { Diagnostic } from '../../source/diagnostic';
import type { OpenedFiles, Reader } from '../format';
import { descendantsOf, parseXml, type XmlElement } from '../xml';
import { readScxml } from './read-scxml';
import { tagOf, warningAt } from './vocabulary';

/** Puts the text of the file that a `<script>` or `<data>` names in the place of its `src`. */
function includeSources(root: XmlElement, opened: OpenedFiles): Diagnostic[] {
  return descendantsOf(root).flatMap((element) => {
    const { src } = element.attributes;
    if (!src || !['script', 'data'].includes(tagOf(element))) return [];
    const file = opened.find(src.replace(/^file:/, ''), root.position.file);
    const message = `${src} is not among the open files, so what it holds is not known. Open it together with this one.`;
    if (!file) return [warningAt(element, 'missing-file', message)];
    // XML data stays unknown.
    if (file.text.trimStart().startsWith('<')) return [];
    element.text = file.text;
    delete element.attributes.src;
    return [];
  });
}

export const readScxmlFiles: Reader = (files, opened) => {
  const roots: XmlElement[] = [];
  for (const { name, text } of files) {
    const xml = parseXml(text, name);
    if (!xml.ok) return xml;
    roots.push(xml.value);
  }
  const missing = roots.flatMap((root) => includeSources(root, opened));
  const outcome = readScxml(roots);
  return { ...outcome, diagnostics: [...outcome.diagnostics, ...missing] };
};
