import type { Reader } from '../format';
import { parseXml, type XmlElement } from '../xml';
import { readScxml } from './read-scxml';

export const readScxmlFiles: Reader = (files) => {
  const roots: XmlElement[] = [];
  for (const { name, text } of files) {
    const xml = parseXml(text, name);
    if (!xml.ok) return xml;
    roots.push(xml.value);
  }
  return readScxml(roots);
};
