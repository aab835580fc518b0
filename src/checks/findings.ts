import { enginesFor } from '../engines/host';
import type { Portfolio } from '../engines/portfolio';
import type { Lowered } from '../semantics/lowered';
import type { Question } from '../system/question';
import { faultAsCounterexample, type StructuralQuestion } from '../trace/confirm';
import { assumptionsOn, narrate } from '../trace/narrate';
import { lastStep, type Replay } from '../trace/replay';
import type { DraftReport, DraftResult, Judgement, ResultIds } from './draft';
import { evidenceOf, rejection, undecided } from './evidence';
import type { Approximations, Exploration } from './exploration';
import type { ListedAssumption, ResultKind } from './report';

/** An automatic check. All the checks' questions about one lowering go into one search. */
export type Check = (lowered: Lowered) => {
  questions: Question[];
  /** Those of the questions whose verdict is enough at first. */
  withoutRun?: Question[];
  /** Those whose counterexample is a finding, and so should rest on no assumption if it need not. */
  counterexamples?: Question[];
  results(findings: Findings, portfolio: Portfolio, deadline: number): DraftResult[] | Promise<DraftResult[]>;
};

/** What the checks of one lowering share, once it has been searched. */
export class Findings {
  readonly approximations: Approximations;
  /** What a claim about all runs rests on. */
  readonly hiddenRuns: ListedAssumption[];
  /** Those of the checks that have had their turn. */
  results: DraftResult[] = [];
  /** A claim that something can always happen also rests on the runs that were added. */
  readonly #hiddenAndAddedRuns: ListedAssumption[];

  constructor(
    readonly exploration: Exploration,
    readonly report: Pick<DraftReport, 'warnings' | 'diagnostics'>,
    readonly ids: ResultIds,
  ) {
    this.approximations = exploration.approximations();
    const { cuts, hidingRuns, addingRuns } = this.approximations;
    this.hiddenRuns = [...cuts, ...hidingRuns];
    this.#hiddenAndAddedRuns = [...this.hiddenRuns, ...addingRuns];
  }

  failures(kind: ResultKind): DraftResult[] {
    return this.results.filter((result) => result.kind === kind && result.verdict === 'fails');
  }

  /** The verdict on a claim that something never happens, with its confirmed counterexample where it fails. */
  judge(question: StructuralQuestion): { judgement: Judgement; replay?: Replay } {
    const { lowered, loweringOptions } = this.exploration;
    const answer = this.exploration.answer(question);
    const signature = { engine: answer.engine, confirmableBy: enginesFor(question) };
    if (answer.verdict === 'unknown') return { judgement: undecided(answer) };
    if (answer.verdict === 'holds')
      return { judgement: { verdict: 'holds', ...signature, assumptions: this.hiddenRuns } };
    const evidence = evidenceOf(this.exploration, answer, (replay) =>
      faultAsCounterexample(lowered.system, question, replay),
    );
    if (!evidence.ok) return { judgement: rejection(answer.engine, evidence.fault, this.report.diagnostics) };
    const { replay } = evidence;
    const judgement: Judgement = {
      verdict: 'fails',
      ...signature,
      assumptions: assumptionsOn(lowered, replay.steps),
      trace: narrate(lowered, loweringOptions, replay),
      decidingStep: replay.run.loopStart ?? replay.run.moves.length,
      notes: { isShownByRun: true, lastState: lastStep(replay).state },
    };
    return { judgement, replay };
  }

  /** The verdict on a claim that something can always go on, such as "no deadlock". */
  judgeProgress(question: StructuralQuestion): Judgement {
    const { judgement } = this.judge(question);
    if (judgement.verdict === 'holds') return { ...judgement, assumptions: this.#hiddenAndAddedRuns };
    // That no path leads on is a claim about all the runs from there, and one of them may be hidden.
    const hidden = judgement.trace && question.kind === 'recoverable' ? this.approximations.hidingRuns : [];
    const notes = { ...judgement.notes, isShownByRun: false };
    return { ...judgement, assumptions: [...judgement.assumptions, ...hidden], notes };
  }
}
