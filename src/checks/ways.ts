import { answerTo, type Portfolio } from '../engines/portfolio';
import type { ElementId } from '../model/element';
import type { Lowered, LoweringOptions } from '../semantics/lowered';
import { withoutSliced } from '../system/slicing';
import { replayRun, type Replay } from '../trace/replay';
import { neverMarked } from './exploration';
import { roomyLowering } from './roomy-lowering';
import type { Subject } from './subject';

export interface Asking {
  portfolio: Portfolio;
  deadline: number;
}

export type Way =
  | { kind: 'found'; lowered: Lowered; loweringOptions: LoweringOptions; replay: Replay }
  | { kind: 'never' }
  | { kind: 'unknown'; reason: string };

/** For each state or transition, a shortest run that enters or fires it. */
export async function waysTo(
  subject: Subject,
  targets: { object: string; element: ElementId }[],
  { portfolio, deadline }: Asking,
): Promise<Way[]> {
  const { lowered, loweringOptions } = roomyLowering(subject);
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
      ? { kind: 'found', lowered, loweringOptions, replay: replayed.replay }
      : { kind: 'unknown', reason: 'The engine gave no run that can be replayed.' };
  });
}
