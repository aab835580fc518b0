// Where the file leaves a question open, the check is repeated under the other reading. A verdict is plain if
// that gives the same, and lists the question if not, or if the time runs out.
import type { Portfolio } from '../engines/portfolio';
import type { OpenQuestion } from '../semantics/lowered';
import { listed } from '../trace/narrate';
import { confirmedIn, defaultReading, otherReading } from './assumptions';
import type { DraftResult } from './draft';
import type { Warning } from './report';
import type { Subject } from './subject';
import { headline } from './wording';

/** Up to this many questions of a kind are each tried alone. More are halved, to find which of them matter. */
const FEW_QUESTIONS = 8;
const MAX_REPEATS = 24;
const MAX_WARNINGS = 5;

/** An idle question changes nothing, unless one that is not idle gets its other reading too. */
export type AskedQuestion = OpenQuestion & { isIdle?: boolean };

export interface Repeat {
  subject: Subject;
  questions: AskedQuestion[];
  check(subject: Subject, portfolio: Portfolio, deadline: number): Promise<DraftResult[]>;
  portfolio: Portfolio;
  deadline: number;
  /** The check is so quick that it can be repeated for each question. */
  isCheap: boolean;
}

type Results = Map<string, DraftResult>;
type OutsideEvent = OpenQuestion & { event: string };

function underOtherReadings(subject: Subject, questions: OpenQuestion[]): Subject {
  const otherReadings = questions.map(({ id }) => id);
  return {
    model: subject.model,
    settings: subject.settings,
    otherReadings,
    lower: (options) => subject.lower({ ...options, otherReadings }),
    lowerBy: (deadline, options) => subject.lowerBy(deadline, { ...options, otherReadings }),
    withSettings: (settings) => underOtherReadings(subject.withSettings(settings), questions),
  };
}

function isOutsideEvent(question: OpenQuestion): question is OutsideEvent {
  return question.addsRuns === true && question.event !== undefined;
}

function isAboutTime({ kind }: OpenQuestion): boolean {
  return kind === 'instant-messages';
}

/** The other reading may bring bounds of its own, and then the result that stood for all bounds is gone. */
function counterpart({ id, kind }: DraftResult, others: Results): DraftResult | undefined {
  if (others.has(id) || kind !== 'within-bounds') return others.get(id);
  const bounds = [...others.values()].filter((other) => other.kind === kind);
  return bounds.find(({ verdict }) => verdict !== 'holds') ?? bounds.at(0);
}

/** It also differs if the other reading gives the same verdict only on further assumptions. */
function differs(result: DraftResult, others: Results): boolean {
  const other = counterpart(result, others);
  return (
    other?.verdict !== result.verdict || (result.assumptions.length === 0 && other.assumptions.length > 0)
  );
}

function isSettled({ notes }: DraftResult): boolean {
  return Boolean(notes?.isShownByRun || notes?.isOrphan);
}

function isOpenTo(questions: OpenQuestion[], result: DraftResult): boolean {
  return result.verdict !== 'unknown' && !(isSettled(result) && questions.every(({ addsRuns }) => addsRuns));
}

class ReadingComparison {
  /** The questions that each verdict depends on. */
  readonly blame = new Map<DraftResult, Set<OpenQuestion>>();
  /** What a result is under a reading that changes its verdict. */
  readonly contrary = new Map<DraftResult, { other: DraftResult; questions: OpenQuestion[] }>();
  #repeats = 0;

  constructor(private readonly repeat: Repeat) {}

  async resultsUnder(
    questions: OpenQuestion[],
    portfolio = this.repeat.portfolio.quickest,
  ): Promise<Results> {
    const { subject, deadline } = this.repeat;
    this.#repeats++;
    if (Date.now() >= deadline) return new Map();
    const results = await this.repeat.check(underOtherReadings(subject, questions), portfolio, deadline);
    return new Map(results.map((result) => [result.id, result]));
  }

  get #mayRepeat(): boolean {
    return this.repeat.isCheap && this.#repeats < MAX_REPEATS && Date.now() < this.repeat.deadline;
  }

  /** Blames the fewest of the questions that it can for each difference. Gives the results under them all. */
  async compare(questions: AskedQuestion[], results: DraftResult[], mayNarrow = true): Promise<Results> {
    if (questions.every(({ isIdle }) => isIdle)) return new Map(results.map((result) => [result.id, result]));
    const others = await this.resultsUnder(questions);
    const differing = results.filter((result) => differs(result, others));
    for (const result of differing) {
      const other = counterpart(result, others);
      if (other && other.verdict !== 'unknown' && other.verdict !== result.verdict)
        this.contrary.set(result, { other, questions });
    }
    // Questions can cancel each other out, so a few are tried alone even where all together change nothing.
    const isFew = questions.length <= FEW_QUESTIONS;
    const half = Math.ceil(questions.length / 2);
    const parts = isFew
      ? questions.map((question) => [question])
      : [questions.slice(0, half), questions.slice(half)];
    const suspects = isFew ? results : differing;
    let isNarrowed = mayNarrow && questions.length > 1 && suspects.length > 0;
    for (const part of isNarrowed ? parts : []) {
      isNarrowed &&= this.#mayRepeat;
      if (isNarrowed) await this.compare(part, suspects);
    }
    for (const result of differing) {
      const blamed = this.blame.get(result) ?? new Set();
      if (isNarrowed && questions.some((question) => blamed.has(question))) continue;
      this.blame.set(result, new Set([...blamed, ...questions]));
    }
    return others;
  }

  /** The result with the questions that it depends on. */
  qualified(result: DraftResult): DraftResult {
    const blamed = [...(this.blame.get(result) ?? [])];
    if (blamed.length === 0) return result;
    const contrary = this.contrary.get(result);
    const sentence = contrary && `${conditionOf(contrary.questions)}, this ${contrary.other.verdict}.`;
    return {
      ...result,
      assumptions: [...result.assumptions, ...blamed.map(defaultReading)],
      explanation: sentence && !result.trace ? [...(result.explanation ?? []), sentence] : result.explanation,
    };
  }

  /** What only an outside event brings about is possible, and no finding. `others` were checked with those events. */
  adopted(result: DraftResult, others: Results): DraftResult | undefined {
    const other = others.get(result.id);
    if (!result.existential || result.verdict !== 'fails' || !other || other.verdict === 'unknown')
      return undefined;
    const own = this.qualified(result).assumptions;
    // What is dead either way takes its cause from there, since its cause here may have become possible.
    if (other.verdict === 'fails') return { ...other, assumptions: [...other.assumptions, ...own] };
    const blamed = [...(this.blame.get(result) ?? [])];
    const readings = blamed.map((question) =>
      isOutsideEvent(question) ? otherReading(question) : defaultReading(question),
    );
    return { ...other, assumptions: [...readings, ...other.assumptions] };
  }

  /** The failures that only another reading has, with their runs. */
  warnings(): Warning[] {
    return (
      [...this.contrary]
        .filter(
          ([{ kind, existential }, { other }]) =>
            kind !== 'property' &&
            !existential &&
            other.verdict === 'fails' &&
            other.trace &&
            !other.causedBy,
        )
        // Any timer that keeps sending fills a queue whose messages may lag for ever.
        .filter(([{ kind }, { questions }]) => kind !== 'within-bounds' || !questions.some(isAboutTime))
        .slice(0, MAX_WARNINGS)
        .map(([{ id }, { other, questions }]) => ({
          id: `warning:other-reading:${id}`,
          code: 'other-reading',
          message: `${conditionOf(questions)}: ${headline(other)}.`,
          object: other.object ?? other.trace?.steps.at(-1)?.object ?? '',
          element: other.element,
          trace: other.trace,
        }))
    );
  }
}

function conditionOf(questions: OpenQuestion[]): string {
  if (questions.every(isAboutTime)) return 'If messages can be slow';
  if (!questions.every(isOutsideEvent)) return 'Under the other reading';
  const events = [...new Set(questions.map(({ event }) => event))];
  return `If the environment also sends ${events.length > 3 ? `${events.length} events that the model sends itself` : listed(events)}`;
}

export async function compareReadings(
  results: DraftResult[],
  repeat: Repeat,
): Promise<{ results: DraftResult[]; warnings: Warning[] }> {
  const isConfirmed = confirmedIn(repeat.subject.settings);
  const open = repeat.questions.filter((question) => !isConfirmed(question));
  const kindOf = (question: OpenQuestion): string => (isOutsideEvent(question) ? '' : question.kind);
  const kinds = [...new Set(open.map(kindOf))].map((kind) =>
    open.filter((question) => kindOf(question) === kind),
  );
  const comparison = new ReadingComparison(repeat);
  let withOutsideEvents: Results = new Map();
  for (const questions of kinds) {
    const suspects = results.filter((result) => isOpenTo(questions, result));
    if (suspects.length === 0) continue;
    const others = await comparison.compare(questions, suspects);
    const hasPossible = suspects.some(
      ({ id, existential, verdict }) =>
        existential && verdict === 'fails' && others.get(id)?.verdict === 'holds',
    );
    if (!hasPossible || !questions.every(isOutsideEvent)) continue;
    // These become verdicts, which a named engine is to give.
    const { portfolio } = repeat;
    withOutsideEvents =
      portfolio.quickest === portfolio ? others : await comparison.resultsUnder(questions, portfolio);
  }
  // Kinds may matter only together. Added runs cannot change what one run shows, so they are left out for such results.
  const plain = results.filter((result) => isOpenTo(open, result) && !comparison.blame.has(result));
  const together = [
    { questions: open, suspects: plain.filter((result) => !isSettled(result)) },
    { questions: open.filter(({ addsRuns }) => !addsRuns), suspects: plain.filter(isSettled) },
  ];
  for (const { questions, suspects } of together) {
    if (new Set(questions.map(kindOf)).size > 1 && suspects.length > 0)
      await comparison.compare(questions, suspects, false);
  }
  return {
    results: results.map(
      (result) => comparison.adopted(result, withOutsideEvents) ?? comparison.qualified(result),
    ),
    warnings: comparison.warnings(),
  };
}
