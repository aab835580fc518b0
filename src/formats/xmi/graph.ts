// Both generations of XMI as one graph of typed nodes. XMI spells a feature in many ways (an attribute, a
// child, a wrapper, an idref, an href); past this file nobody needs to know which one a tool chose.
import type { Span } from '../../source/span';
import type { ElementId } from '../../model/element';
import { attributeSpan, childrenNamed, type XmlElement } from '../xml';

export interface XmiFile {
  name: string;
  xml: XmlElement;
  generation: 1 | 2;
  /** In document order, followed by those that an adapter adds. */
  nodes: XmiNode[];
  byId: Map<string, XmiNode>;
  graph: XmiGraph;
  /** Undoes the tool's own escapes in names and values. */
  unescape?: (text: string) => string;
  /** The tool's accept actions have a placeholder for an event. */
  namesItsEvents?: boolean;
}

export interface XmiGraph {
  files: XmiFile[];
  uniqueId(wanted: string): ElementId;
  /** Told of each element that a reader reaches through a feature. */
  onUse?: (xml: XmlElement) => void;
  /** While it is set, it collects the nodes whose features are asked for. */
  visited?: Set<XmiNode>;
}

export interface Reference {
  id: string;
  /** What an `href` has before the `#`. */
  address: string;
  xml: XmlElement;
}

export class XmiNode {
  readonly children: XmiNode[] = [];
  private readonly written = new Map<string, (XmiNode | Reference)[]>();
  private readonly rewritten = new Map<string, string | (XmiNode | Reference)[]>();
  private readonly asked = new Set<string>();
  /** The id that `nextId` gave last. */
  latestId?: ElementId;
  private modelId?: ElementId;
  private uses = 0;

  constructor(
    public type: string,
    /** The parent's feature that holds this node. */
    readonly role: string,
    readonly xml: XmlElement,
    readonly file: XmiFile,
    readonly parent?: XmiNode,
    private readonly synthetic = false,
  ) {
    parent?.children.push(this);
    file.nodes.push(this);
  }

  /** Tools repeat ids and leave them out, so the Model's ids are handed out on first use. */
  get id(): ElementId {
    const own = this.synthetic ? undefined : idOf(this.xml);
    return (this.modelId ??= this.file.graph.uniqueId(own ?? `${this.parent?.id ?? ''}/${this.role}`));
  }

  /** The id for one more element of the Model. Two diagrams can show the same node. */
  nextId(): ElementId {
    return (this.latestId = this.uses++ === 0 ? this.id : this.file.graph.uniqueId(this.id));
  }

  get name(): string {
    return this.value('name')?.trim() ?? '';
  }

  get position(): Span {
    return this.xml.position;
  }

  /** Where the feature's value is written. */
  spanOf(feature: string, index = 0): Span {
    if (this.attribute(feature) !== undefined) return attributeSpan(this.xml, feature);
    const entry = this.written.get(feature)?.at(index);
    if (!entry) return this.position;
    const { position, source, children } = entry.xml;
    const isEmpty = source.text[position.to - 2] === '/';
    return children.length > 0 || isEmpty
      ? position
      : source.span(position.to, source.text.indexOf('</', position.to));
  }

  /** The features that the file gives it and that nothing has asked for. */
  unasked(): string[] {
    const attributes = this.synthetic ? [] : Object.keys(this.xml.attributes);
    return [...attributes, ...this.written.keys()].filter(
      (feature) => !this.asked.has(feature) && !/:|^xmlns$|^href$/.test(feature),
    );
  }

  /** Says that its remaining features need no reading. */
  dismiss(): void {
    for (const feature of this.unasked()) this.asked.add(feature);
  }

  values(feature: string): string[] {
    this.ask(feature);
    const written = this.writtenValues(feature);
    return this.file.unescape ? written.map(this.file.unescape) : written;
  }

  private ask(feature: string): void {
    this.asked.add(feature);
    this.file.graph.visited?.add(this);
  }

  private writtenValues(feature: string): string[] {
    const rewritten = this.rewritten.get(feature);
    if (rewritten !== undefined) return typeof rewritten === 'string' ? [rewritten] : [];
    const attribute = this.attribute(feature);
    if (attribute !== undefined) return [attribute];
    return (this.written.get(feature) ?? []).flatMap((entry) =>
      entry instanceof XmiNode ? [entry.xml.attributes['xmi.value'] ?? entry.xml.text] : [],
    );
  }

  value(feature: string): string | undefined {
    return this.values(feature)[0];
  }

  is(feature: string): boolean {
    return this.value(feature) === 'true';
  }

  /** The nodes that these features hold or refer to. */
  all(...features: string[]): XmiNode[] {
    const entries = features.flatMap((feature) => this.entries(feature));
    // An XMI 1 wrapper with nothing in it is a value, and has no type.
    return [...new Set(entries.flatMap((entry) => this.resolve(entry) ?? []))].filter(({ type }) => type);
  }

  one(...features: string[]): XmiNode | undefined {
    return this.all(...features)[0];
  }

  unresolved(feature: string): Reference[] {
    return this.entries(feature).filter((entry): entry is Reference => !this.resolve(entry));
  }

  set(feature: string, value: string | XmiNode[]): this {
    this.rewritten.set(feature, value);
    return this;
  }

  /** Lets `feature` stand for `original`, with its unresolved references too. */
  alias(feature: string, original: string): void {
    this.written.set(feature, this.entries(original));
  }

  /** Gives the feature the members that it has in all of `holders`. Unresolved references come along. */
  adopt(feature: string, holders: XmiNode[], keep: (member: XmiNode) => boolean): void {
    const entries = holders.flatMap((holder) => [
      ...holder.all(feature).filter(keep),
      ...holder.unresolved(feature),
    ]);
    this.rewritten.set(feature, entries);
  }

  add(feature: string, entry: XmiNode | Reference): void {
    const entries = this.written.get(feature);
    if (entries) entries.push(entry);
    else this.written.set(feature, [entry]);
  }

  /** A child that the file implies but does not spell out. */
  create(type: string, role: string): XmiNode {
    const child = new XmiNode(type, role, this.xml, this.file, this, true);
    this.add(role, child);
    this.asked.add(role);
    return child;
  }

  ancestors(): XmiNode[] {
    return this.parent ? [this.parent, ...this.parent.ancestors()] : [];
  }

  private attribute(feature: string): string | undefined {
    return this.synthetic ? undefined : this.xml.attributes[feature];
  }

  private entries(feature: string): (XmiNode | Reference)[] {
    this.ask(feature);
    const rewritten = this.rewritten.get(feature);
    if (rewritten !== undefined) return typeof rewritten === 'string' ? [] : rewritten;
    const list = this.attribute(feature)?.trim() ?? '';
    const ids = this.file.byId.has(list)
      ? [list]
      : list.split(/\s+/).filter((id) => id && !/^uml:[A-Z]/.test(id));
    const entries = [...ids.map((id) => referenceTo(id, this.xml)), ...(this.written.get(feature) ?? [])];
    for (const { xml } of entries) this.file.graph.onUse?.(xml);
    return entries;
  }

  private resolve(entry: XmiNode | Reference): XmiNode | undefined {
    return entry instanceof XmiNode ? entry : resolve(entry, this.file);
  }
}

export function referenceTo(target: string, xml: XmlElement): Reference {
  const hash = target.indexOf('#');
  return {
    address: target.slice(0, Math.max(hash, 0)),
    id: target.slice(hash + 1).replace(/\?.*\?$/, ''),
    xml,
  };
}

export function fileNameOf(address: string): string {
  return address
    .replace(/\?.*/, '')
    .replace(/.*[/\\]/, '')
    .replaceAll('%20', ' ');
}

export function resolve({ address, id }: Reference, from: XmiFile): XmiNode | undefined {
  const named = address
    ? from.graph.files.filter((file) => fileNameOf(file.name) === fileNameOf(address))
    : [from];
  // A browser renames a second download, so a sibling may come under another name.
  const candidates = named.length > 0 ? named : from.graph.files.filter((file) => file !== from);
  const node = candidates.find((file) => file.byId.has(id))?.byId.get(id);
  if (node) from.graph.onUse?.(node.xml);
  return node;
}

function idOf(xml: XmlElement): string | undefined {
  return xml.attributes['xmi:id'] || xml.attributes['xmi.id'] || undefined;
}

function afterLast(separator: string, text: string): string {
  return text.slice(text.lastIndexOf(separator) + 1);
}

function addEntry(parent: XmiNode, role: string, type: string, xml: XmlElement): void {
  const target = xml.attributes['xmi:idref'] ?? xml.attributes['xmi.idref'] ?? xml.attributes.href;
  if (target !== undefined && !idOf(xml)) return parent.add(role, referenceTo(target, xml));
  const node = new XmiNode(type, role, xml, parent.file, parent);
  parent.add(role, node);
  addContents(node, xml);
}

function addContents(node: XmiNode, xml: XmlElement): void {
  const id = idOf(xml);
  if (id && !node.file.byId.has(id)) node.file.byId.set(id, node);
  for (const child of xml.children) {
    if (node.file.generation === 1) addFirstGeneration(node, child);
    else addSecondGeneration(node, child);
  }
}

function addFirstGeneration(node: XmiNode, child: XmlElement): void {
  const name = afterLast('.', child.name);
  if (/^XMI\.(?!content)/.test(child.name) || name === 'Diagram') return;
  if (/^[A-Z]/.test(name)) addEntry(node, 'ownedElement', name, child);
  else if (child.children.length === 0) addEntry(node, name, '', child);
  else for (const held of child.children) addEntry(node, name, afterLast('.', held.name), held);
}

function addSecondGeneration(node: XmiNode, child: XmlElement): void {
  if (child.name === 'Extension') {
    // MagicDraw keeps parts of the model here, such as multiplicities.
    for (const extension of childrenNamed(child, 'modelExtension')) addContents(node, extension);
  } else if (child.name !== 'Diagram' && child.name !== 'contents') {
    addEntry(node, child.name, secondGenerationType(child), child);
  }
}

function secondGenerationType(xml: XmlElement): string {
  const declared = xml.attributes['xmi:type'] ?? xml.attributes['xsi:type'];
  return afterLast(':', declared ?? xml.name[0].toUpperCase() + xml.name.slice(1));
}

export function buildGraph(roots: XmlElement[]): XmiGraph {
  const uses = new Map<string, number>();
  const graph: XmiGraph = {
    files: [],
    uniqueId(wanted) {
      const earlier = uses.get(wanted) ?? 0;
      uses.set(wanted, earlier + 1);
      return earlier === 0 ? wanted : graph.uniqueId(`${wanted}~${earlier}`);
    },
  };
  for (const xml of roots) {
    const generation = xml.children.some((child) => child.name === 'XMI.content') ? 1 : 2;
    const file: XmiFile = { name: xml.position.file, xml, generation, nodes: [], byId: new Map(), graph };
    graph.files.push(file);
    addContents(new XmiNode(xml.name, 'root', xml, file), xml);
  }
  return graph;
}

export function nodesOfType(file: XmiFile, ...types: string[]): XmiNode[] {
  return file.nodes.filter((node) => types.includes(node.type));
}
