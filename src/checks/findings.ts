import type { EngineName } from '../engines/engine';
import type { Diagnostic } from '../source/diagnostic';
import type { Settings } from '../model/settings';
import { faultAsCounterexample, type StructuralQuestion } from '../trace/confirm';
import { assumptionsOn, narrate } from '../trace/narrate';
import { replayRun, type Replay, type Replayed } from '../trace/replay';
import { shorten } from '../trace/shorten';
import type { SignedAnswer } from '../engines/portfolio';
import type { Doubts, Exploration } from './exploration';
import type { Result, ResultKind } from './report';

export type Judgement = Pick<
  Result,
  'verdict' | 'engine' | 'assumptions' | 'reason' | 'reasonCode' | 'trace' | 'decidingStep'
>;

/**
 * Replays an engine's run, and has `faultOf` say whether it shows what the engine claims. Unless that test
 * `isDecisive`, a shorter run might pass it and show nothing.
 */
export function evidenceOf(
  { lowered, system }: Exploration,
  answer: SignedAnswer,
  faultOf: (replay: Replay) => string | undefined,
  isDecisive = true,
): Replayed {
  if (answer.verdict === 'unknown' || !answer.run) return { ok: false, fault: 'it is missing' };
  const replayed = replayRun(lowered.system, answer.run);
  if (!replayed.ok) return replayed;
  const fault = faultOf(replayed.replay);
  if (fault) return { ok: false, fault };
  // The other engines give shortest paths, and the explicit one short lassos too.
  const mayWander =
    answer.engine === 'spin' ||
    (answer.engine !== 'explicit' && answer.run.loopStart !== undefined && isDecisive);
  if (!mayWander) return replayed;
  const short = replayRun(lowered.system, shorten(system, replayed.replay, (replay) => !faultOf(replay)).run);
  return short.ok ? short : replayed;
}

/** An engine whose run does not replay has no verdict. */
export function rejection(engine: EngineName, fault: string, diagnostics: Diagnostic[]): Judgement {
  const reason = `The run that the ${engine} engine gave is wrong: ${fault}. This is a fault in Counterplay, not in the model.`;
  diagnostics.push({ severity: 'error', code: 'trace-rejected', message: reason });
  return { verdict: 'unknown', engine, assumptions: [], reason, reasonCode: 'trace-rejected' };
}

export function undecided({ engine, reason, reasonCode }: SignedAnswer & { verdict: 'unknown' }): Judgement {
  return { verdict: 'unknown', engine, assumptions: [], reason, reasonCode };
}

/** What the automatic checks of one group of objects share. */
export class Findings {
  readonly doubts: Doubts;

  constructor(
    readonly exploration: Exploration,
    readonly settings: Settings,
    readonly diagnostics: Diagnostic[],
    private readonly ids: Map<string, number>,
  ) {
    this.doubts = exploration.doubts();
  }

  /** What a claim about all runs rests on. */
  get hiddenRuns(): string[] {
    return [...this.doubts.cuts, ...this.doubts.hidingRuns];
  }

  /** Made of names, so that it outlives a new export; namesakes are numbered. */
  id(kind: ResultKind | 'warning', ...names: string[]): string {
    const id = [kind, ...names].join(':');
    const count = (this.ids.get(id) ?? 0) + 1;
    this.ids.set(id, count);
    return count === 1 ? id : `${id}#${count}`;
  }

  /** The verdict on a question, with its confirmed counterexample where it fails. */
  judge(question: StructuralQuestion, ifHolds = this.hiddenRuns): { judgement: Judgement; replay?: Replay } {
    const { lowered, loweringOptions } = this.exploration;
    const answer = this.exploration.answer(question);
    const { engine } = answer;
    if (answer.verdict === 'unknown') return { judgement: undecided(answer) };
    if (answer.verdict === 'holds') return { judgement: { verdict: 'holds', engine, assumptions: ifHolds } };
    const evidence = evidenceOf(this.exploration, answer, (replay) =>
      faultAsCounterexample(lowered.system, question, replay),
    );
    if (!evidence.ok) return { judgement: rejection(engine, evidence.fault, this.diagnostics) };
    const { replay } = evidence;
    const judgement: Judgement = {
      verdict: 'fails',
      engine,
      assumptions: assumptionsOn(lowered, replay.steps).map(({ text }) => text),
      trace: narrate(lowered, loweringOptions, replay),
      decidingStep: replay.run.loopStart ?? replay.run.moves.length,
    };
    return { judgement, replay };
  }
}
