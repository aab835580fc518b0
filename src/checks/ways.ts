import { answerTo, shareOf, type Portfolio } from '../engines/portfolio';
import type { ElementId } from '../model/element';
import type { Lowered } from '../semantics/lowered';
import { withoutSliced } from '../system/slicing';
import { replayRun, type Replay } from '../trace/replay';
import { Exploration, neverMarked } from './exploration';
import { fitted } from './queue-fitting';
import type { Subject } from './subject';

export interface Asking {
  portfolio: Portfolio;
  deadline: number;
}

export type Way = { kind: 'found'; replay: Replay } | { kind: 'never' } | { kind: 'unknown'; reason: string };

export type Room = Pick<Exploration, 'lowered' | 'loweringOptions'>;

/** The lowering with the queues that the checks would give it. */
export function roomFor(subject: Subject, { portfolio, deadline }: Asking): Promise<Room> {
  return fitted(new Exploration(subject, {}), portfolio, shareOf(deadline, 0.3));
}

/** For each state or transition, a shortest run that enters or fires it. */
export async function waysTo(
  lowered: Lowered,
  targets: { object: string; element: ElementId }[],
  { portfolio, deadline }: Asking,
): Promise<Way[]> {
  const questions = targets.map(({ object, element }) => {
    const { places = [], edges = [] } = lowered.objects.find(({ name }) => name === object) ?? {};
    return neverMarked([...places, ...edges].flatMap((part) => (part.element === element ? part.marks : [])));
  });
  const { answers } = await portfolio.ask(withoutSliced(lowered.system), { questions, deadline });
  return questions.map((question): Way => {
    const answer = answerTo(answers, question);
    if (answer.verdict === 'unknown') return { kind: 'unknown', reason: answer.reason };
    if (answer.verdict === 'holds') return { kind: 'never' };
    const replayed = answer.run && replayRun(lowered.system, answer.run);
    return replayed?.ok
      ? { kind: 'found', replay: replayed.replay }
      : { kind: 'unknown', reason: 'The engine gave no run that can be replayed.' };
  });
}
