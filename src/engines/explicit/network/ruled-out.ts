import type { Question } from '../../../system/question';
import type { Budget } from '../../budget';
import { stepsOnCycles, type LocalStep, type Network } from './network';

/** The questions that hold if no step is possible but these. A cycle of the whole would be one of some process too. */
export function heldWithin(
  { processes, starts }: Network,
  steps: LocalStep[],
  questions: Question[],
  budget: Budget,
): Question[] {
  const passed = new Set(starts.flatMap(({ marks }) => marks.map(({ mark }) => mark)));
  for (const { marks } of steps) for (const mark of marks) passed.add(mark);
  const hasCycle = (commands: Set<number>): boolean => {
    const allowed = steps.filter(({ move }) => commands.has(move.command));
    return [...new Set(allowed.map(({ process }) => process))].some((owner) => {
      const own = allowed.filter(({ process }) => process === owner);
      return stepsOnCycles(processes[owner], own, budget).length > 0;
    });
  };
  return questions.filter((question) =>
    question.kind === 'acyclic'
      ? !hasCycle(new Set(question.commands))
      : question.kind === 'neverMarked' && !question.marks.some((mark) => passed.has(mark)),
  );
}
