import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { isSketch } from './languages';

export type NameKind = 'state' | 'event' | 'variable' | 'object';
export interface Name {
  text: string;
  kind: NameKind;
}

const NAME = /[\p{L}\p{N}_]+/gu;
const ONE_NAME = /^[\p{L}\p{N}_]+$/u;

const DIRECTIVES: Completion[] = [
  { label: '@var', apply: '@var ', detail: 'tries: 0..3 = 0' },
  { label: '@end', apply: '@end ', detail: 'a state in which it may rest' },
  { label: '@check', apply: '@check ', detail: 'name: formula' },
  { label: '@object', apply: '@object ', detail: 'the name by which others send to it' },
];

/** What may follow the beginning of a line of Mermaid or PlantUML. The first rule that fits decides. */
const EXPECTED: [RegExp, NameKind[]][] = [
  [/^\s*(%%|')\s*@end\s/, ['state']],
  [/^\s*(%%|')\s*@check\s.*:/, ['state', 'variable', 'event', 'object']],
  [/^\s*(%%|')/, []],
  [/\bsend\s.*\sto\s+$/, ['object']],
  [/\bsend\s+$/, ['event']],
  [/:.*[[/]/, ['variable', 'state']],
  [/:/, ['event']],
  [/^/, ['state', 'object']],
];

/** Completes the names that the model has. In other languages than the sketches, any name may stand anywhere. */
export function completeName(
  context: CompletionContext,
  language: string | undefined,
  names: Name[],
): CompletionResult | null {
  const { doc } = context.state;
  const sketch = isSketch(language);
  const line = doc.lineAt(context.pos);
  const directive = sketch && /^\s*(%%|')\s*@\w*$/.test(line.text.slice(0, context.pos - line.from));
  if (directive) return { from: context.matchBefore(/@\w*/)?.from ?? context.pos, options: DIRECTIVES };

  const typed =
    /[\p{L}\p{N}_]*$/u.exec(doc.sliceString(Math.max(line.from, context.pos - 200), context.pos))?.[0] ?? '';
  if (!typed && !context.explicit) return null;
  const from = context.pos - typed.length;
  const before = doc.sliceString(line.from, from);
  const kinds = sketch ? EXPECTED.find(([rule]) => rule.test(before))?.[1] : undefined;
  const elsewhere = `${doc.sliceString(0, from)} ${doc.sliceString(context.pos)}`;
  // The model follows the typing, so it also has the half-typed word as a name.
  const written = new Set(elsewhere.match(NAME));
  const offered = names.filter(
    ({ text, kind }) =>
      (kinds?.includes(kind) ?? true) && (ONE_NAME.test(text) ? written.has(text) : elsewhere.includes(text)),
  );
  const options = new Map(offered.map(({ text, kind }) => [text, { label: text, detail: kind }]));
  return { from, options: [...options.values()], validFor: ONE_NAME };
}
