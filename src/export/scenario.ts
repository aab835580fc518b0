import { itemsOf, type Script, type ScriptItem } from '../diagram/sequence/script';
import type { Trace } from '../index';
import { runScript } from './run-script';

export interface Scenario extends Script {
  /** What the fragments cannot say. */
  comment?: string;
}

const occurrencesIn = (items: ScriptItem[]): ScriptItem[] =>
  items.filter(({ kind }) => kind === 'send' || kind === 'receive' || kind === 'states');
const messagesIn = (items: ScriptItem[]): string[] =>
  items.flatMap((item) => ('message' in item ? item.message : []));

/**
 * A run as a well-formed UML interaction. A message may not cross a fragment's border, so a loop that begins
 * or ends with one on its way is written out once, with a comment.
 */
export function scenarioOf(trace: Trace): Scenario {
  const { lifelines, messages, fragments } = runScript(trace);
  const stem = occurrencesIn(fragments);
  const loop = fragments.find((item) => item.kind === 'combined');
  if (!loop) return { lifelines, messages, fragments: stem };
  const body = occurrencesIn(itemsOf([loop]));
  if (body.length === 0)
    return {
      lifelines,
      messages,
      fragments: stem,
      comment: 'After this, nothing more happens.',
    };
  const inside = new Set(messagesIn(body));
  if (
    messagesIn(stem).some((id) => inside.has(id)) ||
    messages.some(({ id, waiting }) => waiting && inside.has(id))
  ) {
    const comment = `The last ${body.flatMap((item): unknown[] => (item.kind === 'states' ? item.states : [item])).length} occurrences and states repeat for ever.`;
    return { lifelines, messages, fragments: [...stem, ...body], comment };
  }
  const operands = [{ ...loop.operands[0], guard: undefined, fragments: body }];
  return { lifelines, messages, fragments: [...stem, { ...loop, iterations: { min: 1 }, operands }] };
}
