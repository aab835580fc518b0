import type { Question } from '../../system/question';
import type { Run, System } from '../../system/system';
import type { Engine } from '../engine';
import type { SmvTrace } from '../../smv/checker/result';
import { answerInSmv, type SmvChecker } from '../smv-printer/answer-in-smv';
import { smvModel } from '../smv-printer/to-smv';
import type { NusmvRunner } from './runner';
import { checkSmvWithNusmv, UNKNOWN_LINE } from './smv-file';

/** The user's own NuSMV, given the SMV that the page shows. */
export function createNusmvEngine(runner: NusmvRunner): Engine {
  const check: SmvChecker = async (text, limits, options) => {
    const outcome = await checkSmvWithNusmv(runner, text, limits, options);
    // Without lines the results are in NuSMV's order, and would answer the wrong questions.
    if (outcome.ok && outcome.properties.some(({ line }) => line === UNKNOWN_LINE)) {
      throw new Error('The generated SMV cannot be read back.');
    }
    return outcome;
  };
  return {
    name: 'nusmv',
    shortRuns: 'paths',
    supports: () => true,
    answer: (system, questions, limits) => answerInSmv(check, system, questions, limits),
  };
}

/** The run for a trace that NuSMV printed for `toSmv(system, questions)`. Undefined when it is no path of that model. */
export function runFromNusmvTrace(system: System, questions: Question[], trace: SmvTrace): Run | undefined {
  return smvModel(system, questions)?.decode(trace);
}
