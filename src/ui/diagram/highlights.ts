import type { Diagram } from '../../diagram/diagram';
import type { Mark } from '../../export/result-groups';
import type { ElementId } from '../../model/element';

/** How elements are set off. Each element reads only its own entry, so a step redraws only what changed. */
export interface Highlights {
  isActive(id: ElementId): boolean;
  isFired(id: ElementId): boolean;
  isSelected(id: ElementId): boolean;
  markOf(id: ElementId): Mark | undefined;
}

export const NO_HIGHLIGHTS: Highlights = {
  isActive: () => false,
  isFired: () => false,
  isSelected: () => false,
  markOf: () => undefined,
};

/** Makes a reactive set hold just these, touching only the members that change. */
export function mirror(set: Set<ElementId>, ids: Iterable<ElementId>): void {
  const wanted = new Set(ids);
  for (const id of set) if (!wanted.has(id)) set.delete(id);
  for (const id of wanted) set.add(id);
}

/** The states and actions whose names contain the text, those that begin with it first. */
export function searchPlaces(diagram: Diagram, text: string): { id: ElementId; name: string }[] {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return [];
  const messages = diagram.kind === 'interaction' ? diagram.links : [];
  const named = [
    ...diagram.shapes.filter(({ place }) => place || diagram.kind === 'interaction'),
    ...diagram.hidden,
    ...messages.map(({ id, label }) => ({ id, name: label?.full ?? label?.lines.join(' ') ?? '' })),
  ];
  const rank = (name: string): number =>
    name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2;
  return named
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .map(({ id, name }) => ({ id, name }))
    .sort((a, b) => rank(a.name) - rank(b.name));
}
