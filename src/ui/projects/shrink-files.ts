import { DOMParser, Node, XMLSerializer, type Document, type Element } from '@xmldom/xmldom';
import { openFiles } from '../../check/open';
import { isArchive, unpack } from '../../formats/archive';
import type { InputFile } from '../../formats/input-file';
import { decodeText } from '../../formats/text';

const BUDGET_MILLISECONDS = 2500;

/** Everything that the readers take from the files, but for where it stood. */
function meaningOf(files: InputFile[]): string {
  return JSON.stringify(openFiles(files), (key, value: unknown) => (key === 'position' ? undefined : value));
}

function parse(file: InputFile): Document | undefined {
  const text = decodeText(file);
  if (!text.ok || !text.value.trimStart().startsWith('<')) return undefined;
  try {
    return new DOMParser({ onError: () => {} }).parseFromString(text.value.trimStart(), 'text/xml');
  } catch {
    return undefined;
  }
}

/** The kind of a node, as far as leaving out all its like is worth a try. */
function kindOf(node: Node): string | undefined {
  if (node.nodeType === Node.COMMENT_NODE) return 'comment';
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue?.trim() ? undefined : 'indentation';
  if (node.nodeType === Node.ATTRIBUTE_NODE) return `@${node.nodeName}`;
  return node.nodeType === Node.ELEMENT_NODE ? `<${node.nodeName}` : undefined;
}

/** The kinds of node in a document, those that take the most room first. */
function kindsIn(root: Element): string[] {
  const sizes = new Map<string, number>();
  const measure = (node: Node): number => {
    const inside =
      node.nodeType === Node.ELEMENT_NODE ? [...(node as Element).attributes, ...node.childNodes] : [];
    const size = inside.reduce((sum, child) => sum + measure(child), 1 + (node.nodeValue?.length ?? 0));
    const kind = kindOf(node);
    if (kind && node !== root) sizes.set(kind, (sizes.get(kind) ?? 0) + size);
    return size;
  };
  measure(root);
  return [...sizes].sort((a, b) => b[1] - a[1]).map(([kind]) => kind);
}

function write(root: Element, leftOut: Set<string | undefined>): Uint8Array {
  const nodeFilter = (node: Node): Node | null => (node !== root && leftOut.has(kindOf(node)) ? null : node);
  const text = new XMLSerializer().serializeToString(root, { nodeFilter });
  return new TextEncoder().encode(text.replace(/></g, leftOut.has('indentation') ? '>\n<' : '><'));
}

/**
 * Leaves out of XML files what the readers ignore. It knows no format: it drops each kind of element and attribute
 * in turn, and keeps the loss only if the files still read as exactly the same model.
 */
export function shrinkFiles(files: InputFile[]): InputFile[] {
  const deadline = Date.now() + BUDGET_MILLISECONDS;
  const meaning = meaningOf(files);
  const unpacked = files.flatMap((file) => {
    const members = isArchive(file) ? unpack(file) : undefined;
    return members?.ok ? members.value : file;
  });
  let best = meaningOf(unpacked) === meaning ? unpacked : files;
  for (const file of best) {
    const without = best.filter(({ name }) => name !== file.name);
    if (meaningOf(without) === meaning) best = without;
  }
  for (const [at, file] of [...best.entries()].sort((a, b) => b[1].bytes.length - a[1].bytes.length)) {
    const root = parse(file)?.documentElement;
    if (!root) continue;
    const leftOut = new Set<string>();
    for (const kind of kindsIn(root)) {
      if (Date.now() > deadline) return best;
      const trial = best.with(at, { name: file.name, bytes: write(root, new Set([...leftOut, kind])) });
      if (trial[at].bytes.length >= best[at].bytes.length && leftOut.size > 0) continue;
      if (meaningOf(trial) !== meaning) continue;
      leftOut.add(kind);
      best = trial;
    }
  }
  return best;
}
