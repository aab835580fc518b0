import type { Format, TextFile } from './format';
import { rootTagOf } from './root-tag';

/** The first format whose `sniff` accepts a file reads it. */
export const formats: Format[] = [
  {
    id: 'scxml',
    title: 'SCXML',
    language: 'xml',
    sniff: ({ text }) => /^(.*:)?a?scxml$/.test(rootTagOf(text) ?? ''),
    load: async () => (await import('./scxml/read-files')).readScxmlFiles,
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
