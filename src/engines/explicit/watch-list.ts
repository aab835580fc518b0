import type { Question } from '../../system/question';
import type { System } from '../../system/system';
import type { Term } from '../../system/term';
import { atomsOf } from '../../system/formula/formula';
import type { Watches } from './compile/layout';

export type SafetyQuestion = Extract<Question, { kind: 'invariant' | 'neverMarked' }>;

export function isSafety(question: Question): question is SafetyQuestion {
  return question.kind === 'invariant' || question.kind === 'neverMarked';
}

/** What the search must look out for to answer some questions, and where each question finds its part. */
export class WatchList implements Watches {
  readonly keepsGraph: boolean;
  readonly invariants: Term[] = [];
  readonly marks: number[];
  /** The goals of `recoverable` questions come first. */
  readonly labels: Watches['labels'] = [];
  private readonly places = new Map<Question | Term, number>();

  constructor(system: System, questions: Question[]) {
    this.keepsGraph = !questions.every(isSafety);
    this.marks = questions.flatMap((question) => (question.kind === 'neverMarked' ? question.marks : []));
    for (const question of questions) {
      if (question.kind === 'invariant')
        this.places.set(question, this.invariants.push(question.condition) - 1);
      if (question.kind === 'recoverable')
        this.places.set(question, this.labels.push({ term: question.goal, marks: question.marks }) - 1);
    }
    const formulas = questions.flatMap((question) => ('formula' in question ? [question.formula] : []));
    for (const term of new Set(formulas.length > 0 ? [...system.justice, ...formulas.flatMap(atomsOf)] : []))
      this.places.set(term, this.labels.push({ term, marks: [] }) - 1);
  }

  /** An invariant's index among the invariants, or the label of a `recoverable`, an atom or a justice condition. */
  placeOf(watched: Question | Term): number {
    return this.places.get(watched)!;
  }
}
