import { boundAssumption, confirmedIn } from './assumptions';
import { preferCertainRuns } from './certain-runs';
import type { ListedAssumption } from './report';
import type { Subject } from './subject';
import {
  MAX_OWN_QUEUE,
  type Assumption,
  type Bound,
  type Lowered,
  type LoweringOptions,
} from '../semantics/lowered';
import { withoutSliced } from '../system/slicing';
import type { Question } from '../system/question';
import type { System } from '../system/system';
import { listed } from '../trace/narrate';
import {
  answerTo,
  holdsByItself,
  shareOf,
  type Portfolio,
  type Query,
  type SignedAnswer,
} from '../engines/portfolio';

export type NeverMarked = Question & { kind: 'neverMarked' };

export function neverMarked(marks: number[]): NeverMarked {
  return { kind: 'neverMarked', marks };
}

/** The bounds and assumptions that some run meets. One that was not ruled out counts as met. */
export interface Approximations {
  cuts: ListedAssumption[];
  hidingRuns: ListedAssumption[];
  addingRuns: ListedAssumption[];
}

export function growingCapacity({ limit }: Bound): number | undefined {
  return limit.kind === 'queue' && limit.grows ? limit.capacity : undefined;
}

const GROWTH = 4;
// No engine copes with long queues in many objects, so such a model gets only a share of the time limit to grow them.
const CROWD = 5;
const CROWDED_SHARE = 0.08;

/** Names what multiplies the states. */
function sizeSentence({ objects, system, commands, assumptions, bounds }: Lowered): string {
  const counts: [number, string][] = [
    [objects.filter(({ kind }) => kind !== 'passive').length, 'objects that run side by side'],
    [system.queues.length, 'queues'],
    [commands.filter(({ cause }) => cause === 'timer').length, 'timer steps'],
    [bounds.filter(({ limit }) => limit.kind === 'range').length, 'counters'],
    [assumptions.filter(({ effect }) => effect === 'adds-runs').length, 'free guards and values'],
  ];
  const many = counts.flatMap(([count, things]) => (count > 1 ? [`${count} ${things}`] : []));
  return `${many.length > 0 ? `The model has ${listed(many)}. ` : ''}Allow more time, or check a part of it.`;
}

/** One lowering of a model, and all that the engines have said of it. */
export class Exploration {
  /** Its assumptions are those that the user has not confirmed. */
  readonly lowered: Lowered;
  readonly loweringOptions: LoweringOptions;
  readonly system: System;
  readonly bounds: Map<Bound, NeverMarked>;
  reachableStates?: string;
  private readonly assumptions: Map<Assumption, NeverMarked>;
  private outgrown: Bound[] = [];
  private sizeSentence?: string;
  private readonly answers = new Map<Question, SignedAnswer>();

  /** `lowered` is given where something has been added to the subject's own lowering. */
  constructor(
    readonly subject: Subject,
    options: LoweringOptions,
    lowered = subject.lower(options),
  ) {
    const { otherReadings } = subject;
    this.loweringOptions = { ...options, ...(otherReadings && { otherReadings }) };
    const isConfirmed = confirmedIn(subject.settings);
    this.lowered = subject.settings.confirmed?.length
      ? { ...lowered, assumptions: lowered.assumptions.filter((assumption) => !isConfirmed(assumption)) }
      : lowered;
    this.system = withoutSliced(lowered.system);
    this.bounds = new Map(lowered.bounds.map((bound) => [bound, neverMarked([bound.mark])]));
    const marksById = new Map(lowered.assumptions.map(({ id }): [string, number[]] => [id, []]));
    lowered.markMeanings.forEach((markMeaning, mark) => {
      if (markMeaning.kind === 'assumed') marksById.get(markMeaning.assumption)?.push(mark);
    });
    this.assumptions = new Map(
      this.lowered.assumptions.map((assumption) => [
        assumption,
        neverMarked(marksById.get(assumption.id) ?? []),
      ]),
    );
  }

  get hasAssumptions(): boolean {
    return this.assumptions.size > 0;
  }

  async ask(portfolio: Portfolio, query: Query): Promise<void> {
    const questions = query.questions.filter((question) => !this.answers.has(question));
    const reply = await portfolio.ask(this.system, { ...query, questions });
    for (const question of questions) this.answers.set(question, answerTo(reply.answers, question));
    this.outgrown = this.outgrownQueues(this.answers);
    if (this.outgrown.length === 0) this.reachableStates ??= reply.reachableStates;
  }

  /** Like `ask`, but also asks again those that failed when no run was wanted. */
  async fetchRuns(portfolio: Portfolio, questions: Question[], deadline: number): Promise<void> {
    for (const question of questions) {
      const answer = this.answers.get(question);
      if (answer?.verdict === 'fails' && !answer.run) this.answers.delete(question);
    }
    await this.ask(portfolio, { questions, deadline });
  }

  /** Asks which bounds and assumptions are met, in the same search as the further questions. */
  async askWithApproximations(portfolio: Portfolio, query: Query): Promise<void> {
    const assumed = [...this.assumptions.values()];
    await this.ask(portfolio, {
      ...query,
      questions: [...query.questions, ...this.bounds.values(), ...assumed],
      withoutRun: new Set([...(query.withoutRun ?? []), ...assumed]),
      isProvisional: (answers) => this.outgrownQueues(answers).length > 0,
    });
  }

  /** The queues that overflowed though they may grow further. */
  private outgrownQueues(answers: Map<Question, SignedAnswer>): Bound[] {
    return [...this.bounds].flatMap(([bound, question]) => {
      const mayGrow = (growingCapacity(bound) ?? MAX_OWN_QUEUE) < MAX_OWN_QUEUE;
      return mayGrow && answers.get(question)?.verdict === 'fails' ? [bound] : [];
    });
  }

  /** Why nothing can be said of all runs, where a queue is shorter than the object needs. */
  get shortage(): string | undefined {
    const [queue] = this.outgrown;
    return (
      queue &&
      `A limit was reached before there was room for all the events that ${queue.object} sends to itself.`
    );
  }

  answer(question: Question): SignedAnswer {
    const answer = answerTo(this.answers, question);
    const isAboutShortQueue = this.outgrown.some((bound) => this.bounds.get(bound) === question);
    const isVoid = answer.verdict === 'holds' ? !holdsByItself(question) : isAboutShortQueue;
    const { engine } = answer;
    const { shortage } = this;
    if (
      answer.verdict === 'unknown' &&
      answer.reasonCode !== 'time-limit' &&
      answer.reasonCode !== 'memory-limit'
    )
      return answer;
    if (answer.verdict !== 'unknown' && !(isVoid && shortage)) return answer;
    this.sizeSentence ??= sizeSentence(this.lowered);
    return answer.verdict === 'unknown'
      ? { ...answer, reason: `${answer.reason} ${this.sizeSentence}` }
      : { verdict: 'unknown', engine, reasonCode: 'time-limit', reason: `${shortage} ${this.sizeSentence}` };
  }

  /** The ids of the assumptions that no run meets. */
  unmetAssumptions(): string[] {
    return [...this.assumptions].flatMap(([{ id }, question]) => (this.isMet(question) ? [] : [id]));
  }

  private isMet(question: NeverMarked): boolean {
    return question.marks.length === 0 || this.answer(question).verdict !== 'holds';
  }

  approximations(): Approximations {
    const met = (effect: Assumption['effect']): Assumption[] =>
      [...this.assumptions].flatMap(([assumption, question]) =>
        assumption.effect === effect && this.isMet(question) ? [assumption] : [],
      );
    return {
      cuts: [...this.bounds].flatMap(([bound, question]) =>
        this.isMet(question) ? [boundAssumption(bound)] : [],
      ),
      hidingRuns: met('hides-runs'),
      addingRuns: met('adds-runs'),
    };
  }

  /** Of the failing questions, gives those a counterexample that rests on no assumption, where there is one. */
  async preferCertainRuns(portfolio: Portfolio, questions: Question[], deadline: number): Promise<void> {
    if (this.hasAssumptions) await preferCertainRuns(this, this.answers, questions, portfolio, deadline);
  }

  /** More room for each queue that grows and has overflowed; undefined when there is none. */
  grownCapacities(): Record<string, number> | undefined {
    const grown = this.outgrown.map((bound) => [
      bound.key,
      Math.min(MAX_OWN_QUEUE, GROWTH * (growingCapacity(bound) || 1)),
    ]);
    return grown.length > 0
      ? { ...this.loweringOptions.capacities, ...Object.fromEntries(grown) }
      : undefined;
  }
}

/**
 * Lowers the model again, with longer queues for the objects' own events, until they no longer overflow.
 */
export async function withFittingQueues<T extends { exploration: Exploration }>(
  first: Exploration,
  deadline: number,
  search: (exploration: Exploration, deadline: number) => Promise<T>,
): Promise<T> {
  let searched = await search(first, deadline);
  const isCrowded = first.lowered.bounds.filter(growingCapacity).length >= CROWD;
  const until = isCrowded ? shareOf(deadline, CROWDED_SHARE) : deadline;
  for (;;) {
    const capacities = searched.exploration.grownCapacities();
    if (!capacities || Date.now() >= until) return searched;
    const loweringOptions = { ...first.loweringOptions, capacities };
    const began = Date.now();
    const grown = new Exploration(first.subject, loweringOptions);
    searched = await search(grown, Math.min(deadline, until + Date.now() - began));
  }
}

/** The lowering whose queues fit, with no other question asked. */
export async function fitted(
  first: Exploration,
  portfolio: Portfolio,
  deadline: number,
): Promise<Exploration> {
  if (first.lowered.bounds.every((bound) => growingCapacity(bound) === undefined)) return first;
  const { exploration } = await withFittingQueues(first, deadline, async (candidate, until) => {
    await candidate.askWithApproximations(portfolio.quickest, { questions: [], deadline: until });
    return { exploration: candidate };
  });
  return exploration;
}
