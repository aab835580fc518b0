// It knows no tool: it watches what the XMI reader looks at, and writes only that.
import type { TextFile } from '../format';
import { fileOfText, type InputFile } from '../input-file';
import { FileShelf } from '../opened-files';
import type { XmlElement } from '../xml';
import { buildGraph } from './graph';
import { xmiRoots } from './read-files';
import { readXmi } from './read-xmi';

interface Use {
  original: XmlElement;
  /** Whether the element matters even if nothing below it does. */
  needed: boolean;
  keys: Set<string>;
  text: boolean;
  children: Use[];
}

export function trimXmi(files: TextFile[]): InputFile[] {
  const parsed = xmiRoots(files, new FileShelf(files));
  const roots = parsed.ok ? parsed.value : [];
  const uses = new Map<XmlElement, Use>();
  const watched = roots.map((root) => watch(root, uses));
  const graph = buildGraph(watched);
  // Building the graph looks at every element, which says nothing about its use.
  for (const use of uses.values()) use.needed = false;
  readXmi(Object.assign(graph, { onUse: (xml: XmlElement) => (uses.get(xml)!.needed = true) }));
  return watched.flatMap((root, index) => {
    const text = written(uses.get(root)!);
    const shared = roots.slice(0, index).some(({ position }) => position.file === roots[index].position.file);
    const name = roots[index].position.file + (shared ? `/${index}.pgml` : '');
    return text ? [fileOfText(name, text)] : [];
  });
}

/** A copy of the element that records in `uses` what is read from it. */
function watch(original: XmlElement, uses: Map<XmlElement, Use>): XmlElement {
  const children = original.children.map((child) => watch(child, uses));
  const use: Use = {
    original,
    needed: false,
    keys: new Set(),
    text: false,
    children: children.map((child) => uses.get(child)!),
  };
  const note = (key: string | symbol): void => {
    if (typeof key !== 'string' || !(key in original.attributes)) return;
    use.keys.add(key);
    use.needed = true;
  };
  const copy: XmlElement = {
    ...original,
    children,
    attributes: new Proxy(original.attributes, {
      get: (attributes, key) => (note(key), Reflect.get(attributes, key)),
      has: (attributes, key) => (note(key), key in attributes),
    }),
    get text() {
      use.needed = use.text = true;
      return original.text;
    },
  };
  uses.set(copy, use);
  return copy;
}

function escaped(text: string): string {
  return text.replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function written({ original, needed, keys, text, children }: Use): string {
  const inside = children.map(written).join('');
  if (!needed && !inside) return '';
  const tag = original.prefix ? `${original.prefix}:${original.name}` : original.name;
  const attributes = Object.entries(original.attributes)
    .filter(([key]) => keys.has(key) || key.startsWith('xmlns'))
    .map(([key, value = '']) => ` ${key}="${escaped(value)}"`);
  const content = inside ? `\n${inside}` : text ? escaped(original.text) : '';
  return `<${tag}${attributes.join('')}${content ? `>${content}</${tag}>` : '/>'}\n`;
}
