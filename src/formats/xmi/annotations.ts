// Stereotypes, tagged values and comments, which every tool keeps in a place of its own.
import type { Note } from '../../model/element';
import type { XmiFile, XmiNode } from './graph';

const applicationsByFile = new WeakMap<XmiFile, Map<XmiNode, XmiNode[]>>();

/** A profile's stereotype is applied by an element beside the model that points to its base. */
function applicationsTo(node: XmiNode): XmiNode[] {
  let index = applicationsByFile.get(node.file);
  if (!index) {
    applicationsByFile.set(node.file, (index = new Map()));
    for (const candidate of node.file.nodes.filter(({ xml }) => xml.prefix)) {
      const feature = Object.keys(candidate.xml.attributes).find((key) => key.startsWith('base_'));
      const base = feature && candidate.one(feature);
      if (base) index.set(base, [...(index.get(base) ?? []), candidate]);
    }
  }
  return index.get(node) ?? [];
}

function detailsOf(node: XmiNode, wanted: (source: string) => boolean): [string, string][] {
  return node
    .all('eAnnotations')
    .filter((annotation) => wanted(annotation.value('source') ?? ''))
    .flatMap((annotation) => annotation.all('details'))
    .map((detail) => [detail.value('key') ?? '', detail.value('value') ?? '']);
}

const stereotypePrefix = /^(?:<<|«)([^>»]*)(?:>>|»)\s*/;

export function withoutStereotype(name: string): string {
  return name.replace(stereotypePrefix, '');
}

/** In lower case. */
export function stereotypesOf(node: XmiNode): string[] {
  const names = [
    ...applicationsTo(node).map((application) => application.type),
    ...node.all('stereotype').map((stereotype) => stereotype.name),
    ...node.unresolved('stereotype').map((reference) => reference.id),
    ...detailsOf(node, (source) => /keywords|uml2.*UML$/.test(source)).map(([key]) => key),
    stereotypePrefix.exec(node.name)?.[1] ?? '',
  ];
  return [...new Set(names.map((name) => name.trim().toLowerCase()).filter(Boolean))];
}

export function commentText(comment: XmiNode): string {
  const text = comment.value('body') ?? comment.name;
  // MagicDraw and Papyrus store rich text as a web page.
  return (
    /^\s*<(html|p)\b/i.test(text)
      ? text
          .replace(/<head>[^]*<\/head>/i, '')
          .replace(/<(br|\/p)\b[^<>]*>/gi, '\n')
          .replace(/<[^<>]*>/g, '')
      : text
  ).trim();
}

export function notesOf(node: XmiNode): Note[] {
  return node
    .all('ownedComment')
    .map((comment) => ({ text: commentText(comment) }))
    .filter(({ text }) => text);
}

/** Lines such as `spin.channel = orders`, for tools that have no tagged values. */
export function tagsInText(text: string): Record<string, string> {
  const lines = text.matchAll(/^[ \t{]*(spin\.\w+)[ \t]*(?:[=:]([^}\n]*))?/gm);
  return Object.fromEntries([...lines].map(([, key, value]) => [key, value?.trim() ?? '']));
}

export function taggedValueOf(node: XmiNode, wanted: string): string | undefined {
  return taggedValues(node, (key) => key === wanted)[0]?.[1];
}

function taggedValues(node: XmiNode, wanted: (key: string) => boolean): [string, string][] {
  const keyOf = (tag: XmiNode): string => tag.value('tag') ?? tag.one('type')?.name ?? tag.name;
  return node.children
    .filter((child) => child.type === 'TaggedValue' && wanted(keyOf(child)))
    .map((tag) => [keyOf(tag), tag.value('value') ?? tag.value('dataValue') ?? '']);
}

/** The `spin.*` tagged values. */
export function tagsOf(node: XmiNode): Record<string, string> {
  const isSpin = (key: string): boolean => key.startsWith('spin.');
  const applied = applicationsTo(node).flatMap(({ xml, type }) => {
    const prefix = /^spin/i.test(xml.prefix) || /^spin$/i.test(type) ? 'spin.' : '';
    const properties = Object.keys(xml.attributes)
      .filter((key) => !/^base_|:/.test(key))
      .map((key) => [isSpin(key) ? key : prefix + key, key] as const)
      .filter(([tag]) => isSpin(tag));
    return properties.map(([tag, key]) => [tag, xml.attributes[key] ?? '']);
  });
  return {
    ...tagsInText(
      notesOf(node)
        .map(({ text }) => text)
        .join('\n'),
    ),
    ...Object.fromEntries([
      ...detailsOf(node, () => true).filter(([key]) => isSpin(key)),
      ...taggedValues(node, isSpin),
      ...applied,
    ]),
  };
}

/** The `create` and `link` lines among some comments. */
export function scenarioIn(comments: string[]): string | undefined {
  const lines = comments.flatMap((text) => text.split('\n')).map((line) => line.trim());
  return (
    lines
      .filter((line) =>
        /^(create \S+ from \S+$|link \S+ (via \S+ )?with \S+)/.test(line.replace(/\s+/g, ' ')),
      )
      .join('\n') || undefined
  );
}
