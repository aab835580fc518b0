import { boundAssumption, confirmedIn, statedAssumption } from './assumptions';
import { preferCertainRuns } from './certain-runs';
import {
  endlessGrowth,
  fittedCapacity,
  LONGEST_FITTED_QUEUE,
  nextCapacity,
  type Growth,
} from './queue-growth';
import type { ListedAssumption } from './report';
import type { Subject } from './subject';
import {
  MAX_OWN_QUEUE,
  TIME_BOUND,
  type Assumption,
  type Bound,
  type Lowered,
  type LoweringOptions,
} from '../semantics/lowered';
import { withoutSliced } from '../system/slicing';
import type { Question } from '../system/question';
import type { Run, System } from '../system/system';
import { instantCommands, isTimed } from '../system/time/timers';
import { listed } from '../trace/narrate';
import {
  answerTo,
  holdsByItself,
  type Portfolio,
  type Query,
  type Reply,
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

const TIME_STOPS = statedAssumption(
  'time-stops',
  'Steps take no time, and some can follow each other for ever. Time then stands still, and no timer or time bound runs out.',
);

const GROWTH = 4;
const COUNTED_COPIES = 3;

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
  /** Whether steps that take no time can follow each other for ever. */
  private readonly timeGoesOn?: Question;
  private readonly assumptions: Map<Assumption, NeverMarked>;
  private outgrown: Bound[] = [];
  private awaitsLongerQueues = false;
  private sizeSentence?: string;
  private queueBounds?: Map<number, number>;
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
    if (isTimed(this.system) || options.mentions?.includes(TIME_BOUND))
      this.timeGoesOn = { kind: 'acyclic', commands: instantCommands(this.system) };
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
    this.queueBounds ??= reply.queueBounds;
    if (this.outgrown.length === 0) this.reachableStates ??= reply.reachableStates;
  }

  /** Lets a search end as soon as it is known that longer queues will do. */
  async hastily<T>(search: () => Promise<T>): Promise<T> {
    this.awaitsLongerQueues = true;
    return search().finally(() => (this.awaitsLongerQueues = false));
  }

  /** Takes in the failures of a search that still goes on. */
  noteFailures({ answers }: Reply): void {
    for (const [question, answer] of answers)
      if (answer.verdict === 'fails') this.answers.set(question, answer);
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
    const assumed = [...this.assumptions.values(), ...(this.timeGoesOn ? [this.timeGoesOn] : [])];
    await this.ask(portfolio, {
      ...query,
      questions: [...query.questions, ...this.bounds.values(), ...assumed],
      withoutRun: new Set([...(query.withoutRun ?? []), ...assumed]),
      isProvisional: (reply) =>
        this.outgrownQueues(reply.answers).length > 0 || (this.awaitsLongerQueues && this.willFit(reply)),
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
      hidingRuns: [
        ...met('hides-runs'),
        ...(this.timeGoesOn && this.answer(this.timeGoesOn).verdict !== 'holds' ? [TIME_STOPS] : []),
      ],
      addingRuns: met('adds-runs'),
    };
  }

  /** Of the failing questions, gives those a counterexample that rests on no assumption, where there is one. */
  async preferCertainRuns(portfolio: Portfolio, questions: Question[], deadline: number): Promise<void> {
    if (this.hasAssumptions) await preferCertainRuns(this, this.answers, questions, portfolio, deadline);
  }

  /** Whether it has left questions open for a lowering with longer queues. */
  get isCutShort(): boolean {
    return this.unknownCount > 0 && this.willFit({ answers: this.answers, queueBounds: this.queueBounds });
  }

  get unknownCount(): number {
    return [...this.answers.keys()].filter((question) => this.answer(question).verdict === 'unknown').length;
  }

  /** The capacity that an engine has found to be enough for a queue between objects. */
  private enoughFor(bound: Bound, queueBounds = this.queueBounds): number {
    const { queues } = this.lowered.objects.find(({ name }) => name === bound.object)!;
    return queues.flatMap((queue) => queueBounds?.get(queue) ?? []).at(0) ?? Infinity;
  }

  /** Whether a queue between objects has overflowed, and the room that each of them needs is known and can be given. */
  private willFit({ answers, queueBounds }: Reply): boolean {
    const open = [...this.bounds].filter(
      ([bound, question]) => fittedCapacity(bound) && answers.get(question)?.verdict !== 'holds',
    );
    return (
      queueBounds !== undefined &&
      open.some(
        ([bound, question]) =>
          answers.get(question)?.verdict === 'fails' && fittedCapacity(bound)! < LONGEST_FITTED_QUEUE,
      ) &&
      open.every(([bound]) => this.enoughFor(bound, queueBounds) <= LONGEST_FITTED_QUEUE)
    );
  }

  /**
   * More room for each queue between objects that has overflowed, unless it would grow without end; and for each that
   * may overflow, if it is known how much would rule that out.
   */
  longerQueues(): Record<string, number> {
    const longer = [...this.bounds].flatMap(([bound, question]) => {
      const [capacity = LONGEST_FITTED_QUEUE, answer] = [fittedCapacity(bound), this.answer(question)];
      if (capacity >= LONGEST_FITTED_QUEUE || answer.verdict === 'holds') return [];
      const enough = this.enoughFor(bound);
      const isFinite =
        (enough > capacity && enough <= LONGEST_FITTED_QUEUE) ||
        (answer.verdict === 'fails' && answer.run && !this.growthAt(bound, answer.run));
      return isFinite ? [[bound.key, nextCapacity(capacity, enough)]] : [];
    });
    return Object.fromEntries(longer);
  }

  /** The loop by which a queue between objects grows without end, if this run that overflows it has one. */
  growthAt(bound: Bound, overflow: Run): Growth | undefined {
    const { subject, loweringOptions, lowered } = this;
    const roomy = (): Lowered => {
      const isBetween = ({ limit }: Bound): boolean => limit.kind === 'queue' && !limit.grows;
      const longest = lowered.bounds.filter(isBetween).map(({ key }) => [key, LONGEST_FITTED_QUEUE]);
      return subject.lower({
        ...loweringOptions,
        capacities: { ...loweringOptions.capacities, ...Object.fromEntries(longest) },
      });
    };
    return bound.limit.kind === 'queue' && !bound.limit.grows
      ? endlessGrowth(lowered, bound, overflow, roomy)
      : undefined;
  }

  /** Room for more copies of each delayed event that some run sends again while it is pending. */
  moreCopies(): Record<string, number> {
    const short = [...this.assumptions].flatMap(([{ room }, question]) =>
      room && room.capacity < COUNTED_COPIES && this.answer(question).verdict === 'fails'
        ? [[room.key, COUNTED_COPIES]]
        : [],
    );
    return Object.fromEntries(short);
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
