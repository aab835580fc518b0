import { evaluate, nextSteps, stateKey, stepsOf } from '../system/interpreter';
import type { Question } from '../system/question';
import type { Run, System } from '../system/system';

/** If a run ends where no step changes anything, the `recoverable` questions that it refutes. */
export function lostAtDeadEnd(system: System, run: Run, questions: Question[]): Question[] {
  const recoverable = questions.filter((question) => question.kind === 'recoverable');
  const steps = recoverable.length > 0 && stepsOf(system, run);
  if (!Array.isArray(steps)) return [];
  const { state } = steps.at(-1)!;
  const passed = new Set<number>();
  for (const next of nextSteps(system, state)) {
    if (stateKey(system, next.state) !== stateKey(system, state)) return [];
    for (const { mark } of next.marks) passed.add(mark);
  }
  return recoverable.filter(
    ({ goal, marks }) => !evaluate(system, goal, state) && !marks.some((mark) => passed.has(mark)),
  );
}
