import type { Answer, EngineName } from '../engines/engine';
import type { Question } from '../system/question';
import type { System } from '../system/system';
import type { CheckHost, EngineChoice } from './request';

export type SignedAnswer = Answer & { engine: EngineName };

export interface Inquiry {
  questions: Question[];
  /** The questions whose verdict is enough. */
  withoutRun?: Set<Question>;
  wantsCount?: boolean;
  deadline: number;
}

export interface Reply {
  answers: Map<Question, SignedAnswer>;
  reachableStates?: string;
}

/** An engine's turn: a share of the time that is left, and at most so many milliseconds. */
interface Turn {
  engine: EngineName;
  share: number;
  limit?: number;
}

// Nothing tells beforehand which engine suits a model, so they take turns that grow longer.
const AUTO_TURNS: Turn[] = [
  { engine: 'explicit', share: 0.25, limit: 500 },
  { engine: 'symbolic', share: 0.4, limit: 4000 },
  { engine: 'explicit', share: 0.4, limit: 4000 },
  { engine: 'symbolic', share: 0.6 },
  { engine: 'explicit', share: 1 },
];

/** The time by which a share of what is left until `deadline` has passed. */
export function shareOf(deadline: number, share: number): number {
  const now = Date.now();
  return now + (deadline - now) * share;
}

function holdsByItself(question: Question): boolean {
  if (question.kind === 'unmarked') return question.marks.length === 0;
  return question.kind === 'acyclic' && question.commands.length === 0;
}

export function sentenceOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gets questions answered by the chosen engine, or for `auto` by whichever can. */
export class Asker {
  constructor(
    private readonly host: CheckHost,
    readonly choice: EngineChoice,
    private readonly memoryBytes?: number,
  ) {}

  /** The engine to name where none had to run. */
  get nominal(): EngineName {
    return this.choice === 'auto' ? 'explicit' : this.choice;
  }

  /** For the questions that only prepare or qualify a verdict, which are not worth a compiler run each. */
  get quickest(): Asker {
    return this.choice === 'auto' || this.choice === 'explicit'
      ? this
      : new Asker(this.host, 'auto', this.memoryBytes);
  }

  async ask(system: System, inquiry: Inquiry): Promise<Reply> {
    const reply: Reply = { answers: new Map() };
    for (const question of inquiry.questions.filter(holdsByItself)) {
      reply.answers.set(question, { verdict: 'holds', engine: this.nominal });
    }
    if (this.choice === 'auto') await this.askInTurns(system, inquiry, reply);
    else await this.askNamed(this.choice, system, inquiry, reply);
    return reply;
  }

  private async askNamed(name: EngineName, system: System, inquiry: Inquiry, reply: Reply): Promise<void> {
    const open = (): Question[] => inquiry.questions.filter((question) => !reply.answers.has(question));
    const deadline = (isAlone: boolean): number => shareOf(inquiry.deadline, isAlone ? 1 : 0.75);
    await this.takeTurn(name, system, { ...inquiry, questions: open() }, deadline, reply);
    if (open().length === 0) return;
    await this.takeTurn('explicit', system, { ...inquiry, questions: open() }, () => inquiry.deadline, reply);
  }

  private async askInTurns(system: System, inquiry: Inquiry, reply: Reply): Promise<void> {
    const givenUp = new Set<EngineName>();
    const isOpen = (question: Question): boolean =>
      (reply.answers.get(question)?.verdict ?? 'unknown') === 'unknown';
    for (const [index, { engine, share, limit = Infinity }] of AUTO_TURNS.entries()) {
      if (givenUp.has(engine)) continue;
      const questions = inquiry.questions.filter(isOpen);
      // A count alone is not worth the long turns.
      if (questions.length === 0 && limit === Infinity) return;
      const isLast = AUTO_TURNS.slice(index).every(
        (turn) => turn.engine === engine || givenUp.has(turn.engine),
      );
      const takesAll = isLast && questions.length > 0;
      const deadline = takesAll
        ? inquiry.deadline
        : Math.min(shareOf(inquiry.deadline, share), Date.now() + limit);
      const nearlyOver = shareOf(deadline, 0.8);
      await this.takeTurn(engine, system, { ...inquiry, questions }, () => deadline, reply);
      // An engine that stops before its time has met a limit that more time would not lift.
      if (takesAll || Date.now() < nearlyOver) givenUp.add(engine);
    }
  }

  /** `deadlineFor` is told whether the engine takes all the questions. */
  private async takeTurn(
    name: EngineName,
    system: System,
    { questions, withoutRun, wantsCount }: Inquiry,
    deadlineFor: (isAlone: boolean) => number,
    reply: Reply,
  ): Promise<void> {
    const needsCount = wantsCount === true && reply.reachableStates === undefined;
    if (questions.length === 0 && !needsCount) return;
    let taken = questions;
    try {
      const engine = await this.host.loadEngine(name);
      taken = questions.filter((question) => engine.supports(question));
      if (taken.length === 0 && questions.length > 0) return;
      const report = await engine.answer(system, taken, {
        deadline: deadlineFor(taken.length === questions.length),
        memoryBytes: this.memoryBytes,
        onProgress: this.host.onProgress,
        runsNotNeeded: taken.flatMap((question, index) => (withoutRun?.has(question) ? [index] : [])),
        countNotNeeded: !needsCount,
      });
      taken.forEach((question, index) => {
        // An engine may put a run together only when it is read.
        const answer = report.answers[index];
        const isBare = answer.verdict !== 'unknown' && withoutRun?.has(question);
        reply.answers.set(
          question,
          isBare ? { verdict: answer.verdict, engine: name } : { ...answer, engine: name },
        );
      });
      reply.reachableStates ??= report.reachableStates;
    } catch (error) {
      const reason = `The ${name} engine could not run: ${sentenceOf(error)}`;
      for (const question of taken) {
        if (!reply.answers.has(question))
          reply.answers.set(question, { verdict: 'unknown', reason, engine: name });
      }
    }
  }
}

export function answerTo(answers: Map<Question, SignedAnswer>, question: Question): SignedAnswer {
  return (
    answers.get(question) ?? {
      verdict: 'unknown',
      reason: 'No engine answers this kind of question.',
      engine: 'explicit',
    }
  );
}
