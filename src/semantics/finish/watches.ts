import { accessAnalysis } from '../../system/analysis/access';
import { assign, when } from '../../system/statement';
import { and, not, read, variablesIn } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';

/** Makes every step that can change a watched condition look at it before and after. It starts out false. */
export function applyWatches(builder: SystemBuilder): void {
  if (builder.watches.length === 0) return;
  const accessOf = accessAnalysis(builder);
  const written = builder.commands.map(({ body }) => accessOf(body).writes);
  for (const { owner, condition, onRise } of builder.watches) {
    const before = builder.flag(owner, 'condition held before', 'scratch');
    const inputs = [...variablesIn(condition)];
    builder.start.push(...when(condition, onRise));
    builder.commands.forEach((command, index) => {
      if (!inputs.some((variable) => written[index].has(variable))) return;
      command.body = [
        assign(before, condition),
        ...command.body,
        ...when(and(condition, not(read(before))), onRise),
      ];
    });
  }
}
