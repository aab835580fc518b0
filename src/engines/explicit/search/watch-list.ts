import type { Compassion } from '../../../system/fairness/compassion';
import type { Question } from '../../../system/question';
import type { System } from '../../../system/system';
import type { Term } from '../../../system/term';
import { atomsOf } from '../../../system/formula/formula';
import type { Watches } from '../compile/layout';
import type { LtlContext } from '../graph/ltl';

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

  constructor(
    private readonly system: System,
    questions: Question[],
    private readonly compassion: Compassion[] = [],
  ) {
    this.keepsGraph = !questions.every(isSafety);
    this.marks = questions.flatMap((question) => (question.kind === 'neverMarked' ? question.marks : []));
    for (const question of questions) {
      if (question.kind === 'invariant')
        this.places.set(question, this.invariants.push(question.condition) - 1);
      if (question.kind === 'recoverable')
        this.places.set(question, this.labels.push({ term: question.goal, marks: question.marks }) - 1);
    }
    const formulas = questions.flatMap((question) => ('formula' in question ? [question.formula] : []));
    const fairness = [...system.justice, ...compassion.flatMap(({ request, grant }) => [request, grant])];
    for (const term of new Set(formulas.length > 0 ? [...fairness, ...formulas.flatMap(atomsOf)] : []))
      this.places.set(term, this.labels.push({ term, marks: [] }) - 1);
  }

  /** An invariant's index among the invariants, or the label of a `recoverable`, an atom or a justice condition. */
  placeOf(watched: Question | Term): number {
    return this.places.get(watched)!;
  }

  /** How a graph's nodes meet atoms and fairness, given their labels. */
  temporalReading(labelsOf: (node: number, word: number) => number): Pick<LtlContext, 'atomAt' | 'fairness'> {
    const { system } = this;
    const atomAt = (atom: Term): ((node: number) => boolean) => {
      const label = this.placeOf(atom);
      return (node) => (labelsOf(node, label >>> 5) & (1 << label)) !== 0;
    };
    const groupsOfAction = Array.from({ length: system.commands.length + 1 }, (): number[] => []);
    system.fairness.forEach(({ commands }, group) => {
      for (const command of commands) groupsOfAction[command + 1].push(group);
    });
    const compassion = this.compassion.map(({ request, grant }) => ({
      request: atomAt(request),
      grant: atomAt(grant),
    }));
    return { atomAt, fairness: { groupsOfAction, justice: system.justice.map(atomAt), compassion } };
  }
}
