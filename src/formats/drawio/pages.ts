import { Inflate, strFromU8 } from 'fflate';
import { refuse, type Outcome } from '../../source/diagnostic';
import type { Span } from '../../source/span';
import type { TextFile } from '../format';
import { limits, megabytes } from '../limits';
import { childNamed, childrenNamed, parseXml, type XmlElement } from '../xml';

export interface Page {
  name: string;
  position: Span;
  graph: XmlElement;
  /** Its XML is not the file's own text, so all its elements have the position of the page. */
  packed: boolean;
}

/** Deflate grows a chunk at most a thousandfold, so the limit is noticed soon after it is passed. */
const CHUNK_BYTES = 4096;

/** draw.io packs a page as Base64 of the deflated, percent-encoded XML. `budget` is shared by a file's pages. */
function unpacked(text: string, position: Span, budget: { bytes: number }): Outcome<string> {
  const parts: string[] = [];
  try {
    const bytes = Uint8Array.from(atob(text.trim()), (character) => character.charCodeAt(0));
    const inflate = new Inflate((chunk) => {
      budget.bytes -= chunk.length;
      parts.push(strFromU8(chunk, true));
    });
    for (let start = 0; start < bytes.length && budget.bytes >= 0; start += CHUNK_BYTES)
      inflate.push(bytes.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= bytes.length);
    if (budget.bytes >= 0) return { ok: true, value: decodeURIComponent(parts.join('')), diagnostics: [] };
  } catch {
    return refuse(
      'damaged-archive',
      `A compressed page of ${position.file} is damaged. Save it again from draw.io.`,
      position,
    );
  }
  return refuse(
    'too-large',
    `${position.file} unpacks to more than ${megabytes(limits.unzippedBytes)}. Export only the page to check.`,
    position,
  );
}

function parsedAt(text: string, position: Span): Outcome<XmlElement> {
  const xml = parseXml(text, position.file);
  return xml.ok ? xml : { ok: false, diagnostics: xml.diagnostics.map((fault) => ({ ...fault, position })) };
}

export function pagesOf({ name, text }: TextFile): Outcome<Page[]> {
  const outer = parseXml(text, name);
  if (!outer.ok) return outer;
  const { position } = outer.value;
  // An editable SVG carries the whole file in an attribute.
  const isPicture = outer.value.name === 'svg';
  const root = isPicture ? parsedAt(outer.value.attributes.content ?? '', position) : outer;
  if (!root.ok) return root;
  if (root.value.name === 'mxGraphModel')
    return { ...root, value: [{ name: '', position, graph: root.value, packed: isPicture }] };
  const pages: Page[] = [];
  const budget = { bytes: limits.unzippedBytes };
  for (const diagram of childrenNamed(root.value, 'diagram')) {
    const page = { name: diagram.attributes.name ?? '', position: isPicture ? position : diagram.position };
    const graph = childNamed(diagram, 'mxGraphModel');
    if (graph) pages.push({ ...page, graph, packed: isPicture });
    else if (diagram.text.trim()) {
      const inside = unpacked(diagram.text, page.position, budget);
      const xml = inside.ok ? parsedAt(inside.value, page.position) : inside;
      if (!xml.ok) return xml;
      pages.push({ ...page, graph: xml.value, packed: true });
    }
  }
  return { ok: true, value: pages, diagnostics: [] };
}
