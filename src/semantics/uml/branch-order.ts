// UML runs the effects of a fork's branches before the composite state is entered, and those of a join's after it is
// left. PSSM does so for only one branch, and lets the others' effects fall on the other side. Both are followed.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, not, read, TRUE, type Term } from '../../system/term';
import type { ChartNode } from '../chart/tree';
import type { Owner } from '../emit/owner';
import { clashes, useAnalysis } from '../threads/uses';

/** Each branch doubles the paths through the step. */
const MAX_BRANCHES = 5;

export interface BranchOrder {
  choose: Statement[];
  /** For each effect: it runs outside the composite state, as in UML. That is so for at least one. */
  outside: Term[];
}

/** `crossing` enters or leaves the composite state. A choice is made only if an effect could tell the difference. */
export function branchOrder(
  owner: Owner,
  bar: ChartNode,
  effects: Statement[][],
  crossing: Statement[],
): BranchOrder {
  const { builder, name } = owner;
  const usesOf = useAnalysis(builder);
  const crossed = usesOf(crossing);
  const onlyIf = effects.flatMap((effect) => clashes(usesOf(effect), crossed));
  if (onlyIf.length === 0) return { choose: [], outside: effects.map(() => TRUE) };
  if (effects.length > MAX_BRANCHES) {
    const { id, position } = bar.element;
    const text = `The effects of the branches of ${bar.name} are all taken to run outside their state: there are too many orders to follow.`;
    const assumed = builder.assume(
      name,
      { id: `branches ${id}`, kind: 'order', text, element: id, position },
      { onlyIf },
    );
    return { choose: [assumed], outside: effects.map(() => TRUE) };
  }
  const flags = effects.map((_, index) =>
    builder.flag(name, `branch ${index + 1} of ${bar.name} is outside`, 'scratch'),
  );
  const [last, others] = [flags.at(-1)!, flags.slice(0, -1)];
  const pick = (variable: number): Statement => ({ kind: 'choose', variable, min: 0, max: 1 });
  return {
    choose: [...others.map(pick), ...when(not(anyOf(others.map(read))), [assign(last, TRUE)], [pick(last)])],
    outside: flags.map(read),
  };
}
