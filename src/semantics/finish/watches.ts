import { assign, when } from '../../system/statement';
import { and, not, read, variablesIn } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { deepAccessAnalysis } from '../threads/workspace';

/** Makes every step that can change a watched condition look at it before and after. */
export function applyWatches(builder: SystemBuilder): void {
  if (builder.watches.length === 0) return;
  const accessOf = deepAccessAnalysis(builder);
  const written = builder.commands.map(({ body }) => accessOf(body).writes);
  for (const { owner, condition, onRise, risesAtStart } of builder.watches) {
    const before = builder.flag(owner, 'condition held before', 'scratch');
    const inputs = [...variablesIn(condition)];
    const look = when(and(condition, not(read(before))), onRise);
    if (!risesAtStart) builder.procedures[builder.initialised.procedure].body.push(assign(before, condition));
    builder.start.push(...look);
    builder.commands.forEach((command, index) => {
      if (!inputs.some((variable) => written[index].has(variable))) return;
      command.body = [assign(before, condition), ...command.body, ...look];
    });
  }
}
