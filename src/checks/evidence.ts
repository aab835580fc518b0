import type { EngineName } from '../engines/engine';
import type { SignedAnswer } from '../engines/portfolio';
import type { Diagnostic } from '../source/diagnostic';
import { replayRun, type Replay, type Replayed } from '../trace/replay';
import { shorten } from '../trace/shorten';
import type { Judgement } from './draft';
import type { Exploration } from './exploration';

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
  const isLasso = answer.run.loopStart !== undefined;
  const mayWander = !answer.shortRuns || (answer.shortRuns === 'paths' && isLasso && isDecisive);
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

/** For a question that could not even be posed in time. */
export function notTranslated(engine: EngineName): Judgement {
  const reason =
    'The time limit was reached while the model was being translated. Allow more time, or check a part of it.';
  return { verdict: 'unknown', engine, assumptions: [], reason, reasonCode: 'time-limit' };
}
