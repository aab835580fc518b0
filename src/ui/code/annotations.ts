// What the editor learns from the model and its verdicts.
import { headline, type Word } from '../../index';
import type { Element, ElementId } from '../../model/element';
import type { Workspace } from '../state/workspace.svelte';
import type { Underline } from './code-editor';
import type { Name, NameKind } from './completion';
import { writtenName } from './element-at';

const NAME_KINDS: Partial<Record<Word['kind'], NameKind>> = {
  state: 'state',
  sent: 'event',
  received: 'event',
  attribute: 'variable',
};

export function namesIn({ survey }: Workspace, elements: ReadonlyMap<ElementId, Element>): Name[] {
  const words = (survey?.words ?? []).flatMap(({ kind, label, element = '' }) => {
    const named = NAME_KINDS[kind];
    return named ? { text: writtenName(elements.get(element)) ?? label, kind: named } : [];
  });
  return [...words, ...(survey?.objects ?? []).map(({ name }): Name => ({ text: name, kind: 'object' }))];
}

/** Problems in the text, and each finding at the element that it is about. What only follows from one is left out. */
export function underlinesOf(
  { diagnostics, checks }: Workspace,
  elements: ReadonlyMap<ElementId, Element>,
): Underline[] {
  const positionOf = (element: ElementId | undefined): Element['position'] =>
    elements.get(element ?? '')?.position;
  const failures = checks.results.filter(({ verdict, causedBy }) => verdict === 'fails' && !causedBy);
  return [
    ...diagnostics.map((one) => ({ ...one, position: one.position ?? positionOf(one.element) })),
    ...failures.map((result): Underline => ({
      severity: 'warning',
      message: [headline(result), ...(result.explanation ?? []).slice(0, 1)].join('\n'),
      position: result.position ?? positionOf(result.element),
    })),
    ...(checks.automatic?.report?.warnings ?? []).map(({ message, element }): Underline => ({
      severity: 'info',
      message,
      position: positionOf(element),
    })),
  ];
}
