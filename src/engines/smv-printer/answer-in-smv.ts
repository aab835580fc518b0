import type { Question } from '../../system/question';
import type { System } from '../../system/system';
import type { Answer, EngineLimits, EngineReport } from '../engine';
import type { SmvOptions, SmvOutcome, SmvVerdict } from '../../smv/checker/result';
import { smvModels, type SmvModel } from './to-smv';

export type SmvChecker = (text: string, limits: EngineLimits, options: SmvOptions) => Promise<SmvOutcome>;

function answerOf(model: SmvModel, question: Question, result: SmvVerdict, needsRun: boolean): Answer {
  if (result.verdict === 'unknown') return { verdict: 'unknown', reason: result.reason };
  if (!needsRun || !result.trace) return { verdict: result.verdict };
  const run = model.decode(result.trace, question);
  if (!run) throw new Error('The SMV checker gave a trace that is no path of the model.');
  return { verdict: result.verdict, run };
}

/** Answers questions with any checker of SMV text. */
export async function answerInSmv(
  check: SmvChecker,
  system: System,
  questions: Question[],
  limits: EngineLimits,
): Promise<EngineReport> {
  limits.onProgress?.({ activity: 'Translating to SMV' });
  const report: EngineReport = { answers: [] };
  const runsNotNeeded = new Set(limits.runsNotNeeded);
  for (const model of smvModels(system, questions, limits.deadline)) {
    for (const { question, reason } of model.omissions)
      report.answers[question] = { verdict: 'unknown', reason };
    if (model.properties.length === 0 && model.omissions.length > 0) continue;
    const traces = model.properties.flatMap(({ question }, index) =>
      runsNotNeeded.has(question) ? [] : [index],
    );
    const outcome = await check(model.text, limits, { traces });
    if (outcome.ok && outcome.reachableStates) report.reachableStates = outcome.reachableStates;
    model.properties.forEach(({ question }, index) => {
      report.answers[question] = outcome.ok
        ? answerOf(model, questions[question], outcome.properties[index], !runsNotNeeded.has(question))
        : {
            verdict: 'unknown',
            reason: `Line ${outcome.refusal.line} of the SMV was refused: ${outcome.refusal.message}`,
          };
    });
  }
  return report;
}
