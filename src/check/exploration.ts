import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { lower } from '../semantics/lower';
import {
  MAX_OWN_QUEUE,
  type Assumption,
  type Bound,
  type Lowered,
  type LoweringOptions,
} from '../semantics/lowered';
import { withoutGhosts } from '../system/ghosts';
import type { Question } from '../system/question';
import type { System } from '../system/system';
import { answerTo, shareOf, type Asker, type Inquiry, type SignedAnswer } from './asker';

export type Unmarked = Question & { kind: 'unmarked' };

export function unmarked(marks: number[]): Unmarked {
  return { kind: 'unmarked', marks };
}

/** The bounds and assumptions that some run meets, as sentences. One that was not ruled out counts as met. */
export interface Doubts {
  cuts: string[];
  hidingRuns: string[];
  addingRuns: string[];
}

export function boundSentence({ description }: Bound): string {
  return `${description}.`;
}

export function growingCapacity({ limit }: Bound): number | undefined {
  return limit.kind === 'queue' && limit.grows ? limit.capacity : undefined;
}

/** One lowering of a model, and all that the engines have said of it. */
export class Exploration {
  readonly system: System;
  readonly bounds: Map<Bound, Unmarked>;
  reachableStates?: string;
  private readonly assumptions: Map<Assumption, Unmarked>;
  private readonly answers = new Map<Question, SignedAnswer>();

  constructor(
    readonly lowered: Lowered,
    readonly basis: LoweringOptions,
  ) {
    this.system = withoutGhosts(lowered.system);
    this.bounds = new Map(lowered.bounds.map((bound) => [bound, unmarked([bound.mark])]));
    const marksById = new Map(lowered.assumptions.map(({ id }): [string, number[]] => [id, []]));
    lowered.happenings.forEach((happening, mark) => {
      if (happening.kind === 'assumed') marksById.get(happening.assumption)?.push(mark);
    });
    this.assumptions = new Map(
      lowered.assumptions
        .filter(({ effect }) => effect !== 'reading')
        .map((assumption) => [assumption, unmarked(marksById.get(assumption.id) ?? [])]),
    );
  }

  get hasAssumptions(): boolean {
    return this.assumptions.size > 0;
  }

  get isDecided(): boolean {
    return [...this.answers.values()].every(({ verdict }) => verdict !== 'unknown');
  }

  async ask(asker: Asker, inquiry: Inquiry): Promise<void> {
    const questions = inquiry.questions.filter((question) => !this.answers.has(question));
    const reply = await asker.ask(this.system, { ...inquiry, questions });
    for (const question of questions) this.answers.set(question, answerTo(reply.answers, question));
    this.reachableStates ??= reply.reachableStates;
  }

  /** Asks which bounds and assumptions are met, in the same search as the further questions. */
  async askWithDoubts(asker: Asker, inquiry: Inquiry): Promise<void> {
    const assumed = [...this.assumptions.values()];
    await this.ask(asker, {
      ...inquiry,
      questions: [...inquiry.questions, ...this.bounds.values(), ...assumed],
      withoutRun: new Set([...(inquiry.withoutRun ?? []), ...assumed]),
    });
  }

  answer(question: Question): SignedAnswer {
    return answerTo(this.answers, question);
  }

  doubts(): Doubts {
    const isMet = (question: Unmarked): boolean =>
      question.marks.length === 0 || this.answer(question).verdict !== 'holds';
    const texts = (effect: Assumption['effect']): string[] =>
      [...this.assumptions].flatMap(([assumption, question]) =>
        assumption.effect === effect && isMet(question) ? [assumption.text] : [],
      );
    return {
      cuts: [...this.bounds].flatMap(([bound, question]) => (isMet(question) ? [boundSentence(bound)] : [])),
      hidingRuns: texts('hides-runs'),
      addingRuns: texts('adds-runs'),
    };
  }

  /** Twice the room for each queue that grows and has overflowed; undefined when there is none. */
  grownCapacities(): Record<string, number> | undefined {
    const grown = [...this.bounds].flatMap(([bound, question]) => {
      const capacity = growingCapacity(bound) ?? MAX_OWN_QUEUE;
      const mustGrow = capacity < MAX_OWN_QUEUE && this.answer(question).verdict === 'fails';
      return mustGrow ? [[bound.key, Math.min(MAX_OWN_QUEUE, Math.max(1, 2 * capacity))] as const] : [];
    });
    return grown.length > 0 ? { ...this.basis.capacities, ...Object.fromEntries(grown) } : undefined;
  }
}

export interface Subject {
  model: Model;
  settings: Settings;
}

/**
 * Lowers the model again, with longer queues for the objects' own events, until they no longer overflow.
 * Where longer ones make the search too large, the last lowering that was searched in full is kept.
 */
export async function withFittingQueues<T extends { exploration: Exploration }>(
  { model, settings }: Subject,
  first: Exploration,
  deadline: number,
  search: (exploration: Exploration, deadline: number) => Promise<T>,
): Promise<T> {
  let searched = await search(first, deadline);
  for (;;) {
    const capacities = searched.exploration.grownCapacities();
    if (!capacities || !searched.exploration.isDecided) return searched;
    const basis = { ...first.basis, capacities };
    const grown = await search(
      new Exploration(lower(model, settings, basis), basis),
      shareOf(deadline, 0.25),
    );
    if (!grown.exploration.isDecided) return searched;
    searched = grown;
  }
}

/** The lowering whose queues fit, with no other question asked. */
export async function fitted(
  subject: Subject,
  first: Exploration,
  asker: Asker,
  deadline: number,
): Promise<Exploration> {
  if (first.lowered.bounds.every((bound) => growingCapacity(bound) === undefined)) return first;
  const { exploration } = await withFittingQueues(subject, first, deadline, async (candidate, until) => {
    await candidate.askWithDoubts(asker.quickest, { questions: [], deadline: until });
    return { exploration: candidate };
  });
  return exploration;
}
