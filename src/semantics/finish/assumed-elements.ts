import type { Statement } from '../../system/system';
import type { SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import { mapStatements } from './draft';

/** Marks each assumption about an element where the element is entered or fired, or else at the start of every run. */
export function markAssumedElements(builder: SystemBuilder): void {
  if (builder.assumedElements.size === 0) return;
  const byElement = new Map<string | undefined, Statement[]>();
  for (const { element, mark } of builder.assumedElements.values()) addTo(byElement, element, mark);
  const unplaced = new Set([...byElement.values()].flat());
  mapStatements(builder, (statement) => {
    const meaning = statement.kind === 'mark' ? builder.markMeanings[statement.mark] : undefined;
    const marks =
      meaning?.kind === 'entered' || meaning?.kind === 'fired' ? byElement.get(meaning.element) : undefined;
    for (const mark of marks ?? []) unplaced.delete(mark);
    return marks && [statement, ...marks];
  });
  builder.start.unshift(...unplaced);
}
