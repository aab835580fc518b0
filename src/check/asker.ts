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
  /** True once the answers so far show that the System will have to be replaced by a larger one. */
  isProvisional?: (answers: Map<Question, SignedAnswer>) => boolean;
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

const SYMBOLIC_FIRST: Turn[] = [
  { engine: 'symbolic', share: 0.6 },
  { engine: 'explicit', share: 1 },
];
/** So many parts that move by themselves have too many interleavings to list. */
const MANY_PARTS = 60;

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

export function sentenceOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gets questions answered by the chosen engine, or for `auto` by whichever can. */
export class Asker {
  /** The fewest commands of a System that only the symbolic engine got through in its turn. */
  private symbolicSize = Infinity;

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
    const open = (): Inquiry => ({
      ...inquiry,
      questions: inquiry.questions.filter((question) => !reply.answers.has(question)),
    });
    await this.takeTurn({ engine: name, share: 1 }, system, open(), reply);
    if (open().questions.length > 0)
      await this.takeTurn({ engine: 'explicit', share: 1 }, system, open(), reply);
  }

  private async askInTurns(system: System, inquiry: Inquiry, reply: Reply): Promise<void> {
    const givenUp = new Set<EngineName>();
    const isOpen = (question: Question): boolean =>
      (reply.answers.get(question)?.verdict ?? 'unknown') === 'unknown';
    const isLarge = system.fairness.length >= MANY_PARTS || system.commands.length >= this.symbolicSize;
    const turns = isLarge ? SYMBOLIC_FIRST : AUTO_TURNS;
    for (const [index, turn] of turns.entries()) {
      if (givenUp.has(turn.engine)) continue;
      const questions = inquiry.questions.filter(isOpen);
      // A count alone is not worth the long turns.
      if (questions.length === 0 && turn.limit === undefined) return;
      const isAlone = turns.slice(index).every(({ engine }) => engine === turn.engine || givenUp.has(engine));
      const granted = isAlone && questions.length > 0 ? { engine: turn.engine, share: 1 } : turn;
      const wantsMoreTime = await this.takeTurn(granted, system, { ...inquiry, questions }, reply);
      if (turn.engine === 'symbolic' && questions.length > 0 && !questions.some(isOpen)) {
        this.symbolicSize = Math.min(this.symbolicSize, system.commands.length);
      }
      if (inquiry.isProvisional?.(reply.answers)) return;
      if (granted !== turn || !wantsMoreTime) givenUp.add(turn.engine);
    }
  }

  /** Says whether the engine used up its time. One that stops sooner has met a limit that more would not lift. */
  private async takeTurn(
    { engine: name, share, limit = Infinity }: Turn,
    system: System,
    inquiry: Inquiry,
    reply: Reply,
  ): Promise<boolean> {
    const { questions, withoutRun } = inquiry;
    const needsCount = inquiry.wantsCount === true && reply.reachableStates === undefined;
    if (questions.length === 0 && !needsCount) return false;
    let taken = questions;
    const leaveUnknown = (reason: string): false => {
      for (const question of taken) {
        if (!reply.answers.has(question))
          reply.answers.set(question, { verdict: 'unknown', reason, engine: name });
      }
      return false;
    };
    try {
      const engine = await this.host.loadEngine(name);
      taken = questions.filter((question) => engine.supports(question));
      if (taken.length === 0 && questions.length > 0) return false;
      if (Date.now() >= inquiry.deadline) return leaveUnknown(OUT_OF_TIME);
      const ownShare = taken.length < questions.length ? share * SHARE_BESIDE_OTHERS : share;
      const deadline = Math.min(shareOf(inquiry.deadline, ownShare), Date.now() + limit);
      const nearlyOver = shareOf(deadline, 0.8);
      const report = await engine.answer(system, taken, {
        deadline,
        memoryBytes: this.memoryBytes,
        onProgress: this.host.onProgress,
        runsNotNeeded: taken.flatMap((question, index) => (withoutRun?.has(question) ? [index] : [])),
        countNotNeeded: !needsCount,
      });
      taken.forEach((question, index) => {
        const answer = asNeeded(question, report.answers[index], !withoutRun?.has(question));
        reply.answers.set(question, { ...answer, engine: name });
      });
      reply.reachableStates ??= report.reachableStates;
      return Date.now() >= nearlyOver;
    } catch (error) {
      return leaveUnknown(`The ${name} engine could not run: ${sentenceOf(error)}`);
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
