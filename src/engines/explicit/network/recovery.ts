import { isInAny, type Goal } from './conditions';
import type { Configuration } from './configurations';
import { HALTED, type LocalStep } from './network';
import { keepingOverflows } from './provisos';
import { ReducedSearch, type Reduction } from './reduced-search';
import { Symmetry } from './symmetry';

export function passesGoal({ marks }: Goal, step: LocalStep): boolean {
  return step.marks.some((mark) => marks.has(mark));
}

/** The goals that cannot be reached from a configuration. Each is true once the System halts, so no overflow may hide. */
export function goalsLost(from: Configuration, goals: Goal[], reduction: Reduction): Goal[] {
  let open = goals.filter(({ reaching }) => !isInAny(reaching, from));
  const provisos = keepingOverflows(() => true);
  new ReducedSearch({ ...reduction, symmetry: new Symmetry(), provisos }, [from]).run({
    onStep(step) {
      const { process, target } = step;
      open = open.filter(
        (goal) => target !== HALTED && !passesGoal(goal, step) && !goal.reaching.get(process)?.has(target),
      );
    },
    isDone: () => open.length === 0,
  });
  return open;
}
