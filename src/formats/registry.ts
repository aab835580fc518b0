import type { Format, TextFile } from './format';
import { mermaidKindOf } from './mermaid/header';
import { rootTagOf } from './root-tag';

function isMarkdown({ name, text }: TextFile): boolean {
  if (/\.(md|mdx|markdown|qmd|rmd)$/i.test(name)) return true;
  return !/^\s*[<{]/.test(text) && /^[ \t]*(```|~~~)+ *(mermaid|plantuml|puml)\b/m.test(text);
}

/** The first format whose `sniff` accepts a file reads it. */
export const formats: Format[] = [
  {
    id: 'xstate-source',
    title: 'XState in TypeScript or JavaScript',
    language: 'typescript',
    sniff: ({ name, text }) =>
      /\.[cm]?[jt]sx?$/i.test(name) ||
      (/\.txt$|^[^.]*$/i.test(name) && /\bcreateMachine\s*[(<]/.test(text) && !/^\s*[<{]/.test(text)),
    load: async () => (await import('./xstate/source/read-source')).readXStateSource,
  },
  {
    id: 'scxml',
    title: 'SCXML',
    language: 'xml',
    sniff: ({ text }) => /^(.*:)?a?scxml$/.test(rootTagOf(text) ?? ''),
    load: async () => (await import('./scxml/read-files')).readScxmlFiles,
  },
  {
    id: 'drawio',
    title: 'draw.io',
    language: 'xml',
    sniff: ({ text }) =>
      /^(mxfile|mxGraphModel)$/.test(rootTagOf(text) ?? '') ||
      (rootTagOf(text) === 'svg' && text.includes(' content="&lt;mxfile')),
    load: async () => (await import('./drawio/read-drawio')).readDrawioFiles,
  },
  {
    id: 'staruml',
    title: "StarUML's .mdj",
    language: 'json',
    sniff: ({ text }) => /^\s*\{/.test(text) && /"_type"\s*:\s*"(Project|UML\w+)"/.test(text),
    load: async () => (await import('./staruml/read-staruml')).readStarUmlFiles,
  },
  {
    id: 'mermaid',
    title: 'Mermaid',
    language: 'mermaid',
    sniff: ({ name, text }) =>
      /^(state|sequence) diagram$/.test(mermaidKindOf(text) ?? '') ||
      (!isMarkdown({ name, text }) && (/\.(mmd|mermaid)$/i.test(name) || mermaidKindOf(text) !== undefined)),
    load: async () => (await import('./mermaid/read-mermaid')).readMermaidFiles,
  },
  {
    id: 'plantuml',
    title: 'PlantUML',
    language: 'plantuml',
    sniff: ({ name, text }) =>
      /\.(puml|plantuml|pu|iuml|wsd)$/i.test(name) ||
      (!isMarkdown({ name, text }) && !/^\s*[<{]|^import /.test(text) && /^[ \t]*@start[a-z]+\b/m.test(text)),
    load: async () => (await import('./plantuml/read-plantuml')).readPlantUmlFiles,
  },
  {
    id: 'markdown',
    title: 'Markdown with such diagrams',
    language: 'markdown',
    sniff: isMarkdown,
    load: async () => (await import('./markdown/read-markdown')).readMarkdownFiles,
  },
  // The last two take any XML and any JSON, and say what it is if it is no model.
  {
    id: 'xmi',
    title: 'UML as XMI',
    language: 'xml',
    sniff: ({ text }) => /^\s*</.test(text),
    load: async () => (await import('./xmi/read-files')).readXmiFiles,
  },
  {
    id: 'xstate-json',
    title: 'XState as JSON',
    language: 'json',
    sniff: ({ text }) => /^\s*\{/.test(text),
    load: async () => (await import('./xstate/read-json')).readXStateJson,
  },
];

export function formatOf(file: TextFile): Format | undefined {
  return formats.find((format) => format.sniff(file));
}
