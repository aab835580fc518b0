import { messageOf } from '../source/error-message';
import type { Answer, Engine, EngineLimits, EngineName, EngineReport } from './engine';
import { lostAtDeadEnd } from './dead-ends';
import type { Question } from '../system/question';
import type { System } from '../system/system';
import type { EngineHost, EngineChoice } from './host';
import { answerByReduction } from './reductions';
import { isForNetworks, methodOf, SlicePlanner, type Method, type TimeSlice } from './slices';

/** Why a question has no answer. */
export type NoAnswer =
  'time-limit' | 'memory-limit' | 'engine-unavailable' | 'engine-gave-up' | 'unsupported';

export type SignedAnswer = { engine: EngineName } & Pick<Engine, 'shortRuns'> &
  (Exclude<Answer, { verdict: 'unknown' }> | { verdict: 'unknown'; reason: string; reasonCode: NoAnswer });

export interface PortfolioLimits extends Pick<EngineLimits, 'memoryBytes' | 'onProgress'> {
  signal?: AbortSignal;
}

export interface Query {
  questions: Question[];
  /** The questions whose verdict is enough. */
  withoutRun?: Set<Question>;
  wantsCount?: boolean;
  deadline: number;
  /** True once the answers so far show that the System will have to be replaced by a larger one. */
  isProvisional?: (reply: Reply) => boolean;
  /** Told of the answers so far, before each further slice. */
  onAnswers?: (reply: Reply) => Promise<void>;
}

export interface Reply extends Omit<EngineReport, 'answers'> {
  answers: Map<Question, SignedAnswer>;
}

/** With more, translating to SMV would use up a short slice, so the slice grows with them. */
const USUAL_COMMANDS = 250;

/** For an engine that leaves some of the questions to another. */
const SHARE_BESIDE_OTHERS = 0.75;

const OUT_OF_TIME = 'The time limit was reached.';
const NO_RUN = 'A limit was reached before the engine could give the run that decides this.';

/** The time by which a share of what is left until `deadline` has passed. */
export function shareOf(deadline: number, share: number): number {
  const now = Date.now();
  return now + (deadline - now) * share;
}

export function holdsByItself(question: Question): boolean {
  if (question.kind === 'neverMarked') return question.marks.length === 0;
  return question.kind === 'acyclic' && question.commands.length === 0;
}

/** An engine may put a run together only when it is read, so one that is not needed is left alone. */
function asNeeded(question: Question, answer: Answer, needsRun: boolean): Answer {
  if (answer.verdict === 'unknown') return answer;
  if (!needsRun) return { verdict: answer.verdict };
  const isUnconfirmed = answer.verdict === 'fails' && question.kind !== 'ctl' && !answer.run;
  return isUnconfirmed ? { verdict: 'unknown', reason: NO_RUN } : answer;
}

function signed(
  answer: Answer,
  engine: EngineName,
  { shortRuns }: Engine,
  isOutOfTime: boolean,
): SignedAnswer {
  if (answer.verdict !== 'unknown')
    return { ...answer, engine, shortRuns: answer.wanders ? undefined : shortRuns };
  const limit = answer.limit ?? (isOutOfTime ? 'time' : undefined);
  const reasonCode = limit ? (`${limit}-limit` as const) : 'engine-gave-up';
  return { verdict: 'unknown', reason: answer.reason, reasonCode, engine };
}

function openAmong(questions: Question[], answers: Reply['answers']): Question[] {
  return questions.filter((question) => (answers.get(question)?.verdict ?? 'unknown') === 'unknown');
}

/** Where a deadlock has been found, its run answers the open questions about recovery too. */
function refuteAtDeadEnds(system: System, questions: Question[], answers: Reply['answers']): void {
  for (const refuted of questions.filter(({ kind }) => kind === 'invariant')) {
    const [answer, open] = [answers.get(refuted), openAmong(questions, answers)];
    if (open.length === 0 || answer?.verdict !== 'fails' || !answer.run) continue;
    // Replay alone cannot confirm that a goal is lost, so the run must not be shortened.
    for (const lost of lostAtDeadEnd(system, answer.run, open))
      answers.set(lost, { ...answer, shortRuns: 'all' });
  }
}

/** Gets questions answered by the chosen engine, or for `auto` by whichever can. */
export class Portfolio {
  private readonly planner = new SlicePlanner();

  constructor(
    private readonly host: EngineHost,
    readonly choice: EngineChoice,
    private readonly limits: PortfolioLimits = {},
  ) {}

  /** The engine to name where none had to run. */
  get nominal(): EngineName {
    return this.choice === 'auto' ? 'explicit' : this.choice;
  }

  /** For the questions that only prepare or qualify a verdict, which are not worth a compiler run each. */
  get quickest(): Portfolio {
    return this.choice === 'auto' || this.choice === 'explicit'
      ? this
      : new Portfolio(this.host, 'auto', this.limits);
  }

  async ask(system: System, query: Query): Promise<Reply> {
    const reply: Reply = { answers: new Map() };
    for (const question of query.questions.filter(holdsByItself)) {
      reply.answers.set(question, { verdict: 'holds', engine: this.nominal });
    }
    if (this.choice === 'auto') await this.askInSlices(system, query, reply);
    else await this.askNamed(this.choice, system, query, reply);
    return reply;
  }

  private async askNamed(name: EngineName, system: System, query: Query, reply: Reply): Promise<void> {
    const open = (): Query => ({
      ...query,
      questions: query.questions.filter((question) => !reply.answers.has(question)),
    });
    await this.runSlice({ engine: name, share: 1 }, system, open(), reply);
    if (open().questions.length > 0)
      await this.runSlice({ engine: 'explicit', share: 1 }, system, open(), reply);
  }

  private async askInSlices(system: System, query: Query, reply: Reply): Promise<void> {
    const givenUp = new Set<Method>();
    const slices = this.planner.slicesFor(system);
    for (const [index, slice] of slices.entries()) {
      const method = methodOf(slice);
      if (givenUp.has(method)) continue;
      const questions = openAmong(query.questions, reply.answers);
      // With every question answered, only the number of states is missing. It gets the short slices alone.
      if (questions.length === 0 && slice.limit === undefined) return;
      if (questions.length === 0 && slice.search && slice.search !== 'brief') continue;
      if (index > 0) await query.onAnswers?.(reply);
      const isAlone = slices
        .slice(index)
        .every((later) => methodOf(later) === method || givenUp.has(methodOf(later)));
      const granted = isAlone && questions.length > 0 ? { ...slice, share: 1, limit: undefined } : slice;
      const wantsMoreTime = await this.runSlice(granted, system, { ...query, questions }, reply);
      refuteAtDeadEnds(system, questions, reply.answers);
      const hasAnsweredAll = questions.length > 0 && openAmong(questions, reply.answers).length === 0;
      const isProvisional = query.isProvisional?.(reply);
      if (hasAnsweredAll || isProvisional) this.planner.noteSuccess(system, method);
      // Counting the states would cost all that the reduction has saved.
      if ((isForNetworks(method) && hasAnsweredAll) || isProvisional) return;
      if (method !== 'directed' && (granted !== slice || !wantsMoreTime)) givenUp.add(method);
    }
  }

  /** Says whether the engine used up its time. One that stops sooner has met a limit that more would not lift. */
  private async runSlice(
    { engine: name, search, share, limit = Infinity }: TimeSlice,
    system: System,
    query: Query,
    reply: Reply,
  ): Promise<boolean> {
    const { questions, withoutRun } = query;
    const needsCount = query.wantsCount === true && reply.reachableStates === undefined;
    if (questions.length === 0 && !needsCount) return false;
    const { signal, ...limits } = this.limits;
    // Engines do not return to the event loop, so an abort gets its chance here.
    if (signal) await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    let taken = questions;
    const leaveUnknown = (reasonCode: NoAnswer, reason: string): false => {
      for (const question of taken) {
        if (!reply.answers.has(question))
          reply.answers.set(question, { verdict: 'unknown', reason, reasonCode, engine: name });
      }
      return false;
    };
    try {
      const engine = await this.host.loadEngine(name);
      taken = questions.filter((question) => engine.supports(question));
      if (taken.length === 0 && questions.length > 0) return false;
      if (Date.now() >= query.deadline) return leaveUnknown('time-limit', OUT_OF_TIME);
      const ownShare = taken.length < questions.length ? share * SHARE_BESIDE_OTHERS : share;
      const scale = name === 'symbolic' ? Math.max(1, system.commands.length / USUAL_COMMANDS) : 1;
      const deadline = Math.min(shareOf(query.deadline, ownShare), Date.now() + limit * scale);
      const nearlyOver = shareOf(deadline, 0.8);
      const report = await answerByReduction(engine, system, taken, {
        deadline,
        ...limits,
        runsNotNeeded: taken.flatMap((question, index) => (withoutRun?.has(question) ? [index] : [])),
        countNotNeeded: !needsCount,
        search,
        isProvisional: (queueBounds, verdicts) => {
          const answers = new Map(reply.answers);
          for (const [question, { holds }] of verdicts)
            answers.set(question, { verdict: holds ? 'holds' : 'fails', engine: name });
          return query.isProvisional?.({ answers, queueBounds }) ?? false;
        },
      });
      const isOutOfTime = Date.now() >= nearlyOver;
      taken.forEach((question, index) => {
        const answer = report.answers[index];
        // Why a question stays open is for the searches to say that could have decided it.
        if (answer && !(search && answer.verdict === 'unknown'))
          reply.answers.set(
            question,
            signed(asNeeded(question, answer, !withoutRun?.has(question)), name, engine, isOutOfTime),
          );
      });
      reply.reachableStates ??= report.reachableStates;
      reply.queueBounds = report.queueBounds ?? reply.queueBounds;
      return isOutOfTime;
    } catch (error) {
      signal?.throwIfAborted();
      return leaveUnknown('engine-unavailable', `The ${name} engine could not run: ${messageOf(error)}`);
    }
  }
}

export function answerTo(answers: Map<Question, SignedAnswer>, question: Question): SignedAnswer {
  return (
    answers.get(question) ?? {
      verdict: 'unknown',
      reason: 'No engine answers this kind of question.',
      reasonCode: 'unsupported',
      engine: 'explicit',
    }
  );
}
