import { answerTo, type Portfolio } from '../engines/portfolio';
import type { Lowered, OpenQuestion } from '../semantics/lowered';
import type { Question } from '../system/question';
import { withoutSliced } from '../system/slicing';
import { allOf, and, enabled, not, or, type Term } from '../system/term';
import { checkKind } from './automatic';
import { briefly } from './budget';
import type { DraftResult } from './draft';
import type { AskedQuestion } from './other-readings';
import type { Subject } from './subject';

/** Up to this size a check takes milliseconds, so it can be repeated for each question. */
const CHEAP = { commands: 1000, states: 50_000 };

export function isCheap({ commands }: Lowered, reachableStates?: string | null): boolean {
  return commands.length <= CHEAP.commands && Number(reachableStates ?? 0) <= CHEAP.states;
}

/** The events whose timer runs wherever a transition waits in vain. Something else comes first, as with a watchdog. */
async function outrunTimers(
  lowered: Lowered,
  questions: OpenQuestion[],
  waitsFor: (question: OpenQuestion) => Term[],
  portfolio: Portfolio,
  deadline: number,
): Promise<OpenQuestion[]> {
  const never = (condition: Term): Question => ({ kind: 'invariant', condition: not(condition) });
  const tests = questions.map((question) => {
    const firing = lowered.commands.flatMap(({ cause, object, event }, command) =>
      cause === 'timer' && object === question.object && event === question.event ? command : [],
    );
    return waitsFor(question).map((there) => ({
      waiting: never(there),
      racing: never(and(there, enabled(firing))),
    }));
  });
  const asked = tests.flat().flatMap(({ waiting, racing }) => [waiting, racing]);
  if (asked.length === 0) return [];
  const { answers } = await portfolio.ask(withoutSliced(lowered.system), {
    questions: asked,
    withoutRun: new Set(asked),
    deadline,
  });
  const verdictOf = (question: Question): string => answerTo(answers, question).verdict;
  return questions.filter((_, index) => {
    const reached = tests[index].filter(({ waiting }) => verdictOf(waiting) !== 'holds');
    return reached.length > 0 && reached.every(({ racing }) => verdictOf(racing) === 'fails');
  });
}

/** Marks the questions whose other reading no run would meet. */
async function withIdleMarked(
  lowered: Lowered,
  portfolio: Portfolio,
  deadline: number,
): Promise<AskedQuestion[]> {
  const { openQuestions, objects, assumptions, cut } = lowered;
  // Scenarios, and lowerings with more room, have runs that this one lacks.
  if (objects.some(({ kind }) => kind === 'interaction') || assumptions.some(({ room }) => room))
    return openQuestions;
  const tests = openQuestions.map(
    ({ mattersWhere }): Question | undefined =>
      mattersWhere && { kind: 'invariant', condition: not(or(mattersWhere, cut)) },
  );
  const questions = tests.filter((test) => test !== undefined);
  if (questions.length === 0) return openQuestions;
  const { answers } = await portfolio.ask(withoutSliced(lowered.system), {
    questions,
    withoutRun: new Set(questions),
    deadline,
  });
  return openQuestions.map((question, index) => {
    const test = tests[index];
    return test && answerTo(answers, test).verdict === 'holds' ? { ...question, isIdle: true } : question;
  });
}

/**
 * The questions of a lowering, without those that the model itself answers by firing every transition that waits
 * for the event. `known` are the results of the automatic checks, where they have run.
 */
export async function openQuestionsOf(
  subject: Subject,
  lowered: Lowered,
  portfolio: Portfolio,
  deadline: number,
  known?: DraftResult[],
): Promise<AskedQuestion[]> {
  const { objects } = lowered;
  const openQuestions = await withIdleMarked(lowered, portfolio.quickest, briefly(deadline));
  if (!openQuestions.some(({ onlyIfUnfired }) => onlyIfUnfired)) return openQuestions;
  const results = known ?? (await checkKind(subject, 'fires', portfolio.quickest, briefly(deadline)));
  const unfired = new Set(
    results.flatMap(({ kind, verdict, object, element }) =>
      kind === 'fires' && verdict !== 'holds' ? `${object} ${element}` : [],
    ),
  );
  const waits = objects.flatMap(({ name, edges, places }) =>
    edges
      .filter(({ element }) => unfired.has(`${name} ${element}`))
      .flatMap(({ events, sources }) =>
        events.map((event) => ({
          object: name,
          event,
          there: allOf(sources.map((source) => places[source].active)),
        })),
      ),
  );
  const waitsFor = ({ object, event }: OpenQuestion): Term[] =>
    waits.flatMap((wait) => (wait.object === object && wait.event === event ? wait.there : []));
  const suspects = openQuestions.filter(
    (question) => question.onlyIfUnfired && waitsFor(question).length > 0,
  );
  const outrun = await outrunTimers(lowered, suspects, waitsFor, portfolio.quickest, briefly(deadline));
  return openQuestions.filter(
    (question) => !question.onlyIfUnfired || (suspects.includes(question) && !outrun.includes(question)),
  );
}
