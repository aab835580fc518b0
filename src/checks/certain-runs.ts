import type { Portfolio, SignedAnswer } from '../engines/portfolio';
import type { Assumption, Lowered } from '../semantics/lowered';
import { atom, binary, unary } from '../system/formula/formula';
import type { Question } from '../system/question';
import { performMove, performStart, type Step } from '../system/interpreter';
import { assign, rewriteStatements, when } from '../system/statement';
import type { Run, System } from '../system/system';
import { and, equals, not, or, TRUE, type Term } from '../system/term';
import { assumptionsOn } from '../trace/narrate';
import { replayRun } from '../trace/replay';

type Key = string | number;

interface Prefix {
  step: Step;
  assumptions: Assumption[];
  longer: Map<Key, Prefix>;
}

/** Replays many runs from one search. They share most of their steps, and each step is carried out once. */
export class WitnessReader {
  private readonly starts = new Map<Key, Prefix>();

  constructor(private readonly lowered: Lowered) {}

  private extend(
    known: Map<Key, Prefix>,
    key: Key,
    step: Step | undefined,
    before: Assumption[],
  ): Prefix | undefined {
    if (!step) return undefined;
    const added = assumptionsOn(this.lowered, [step]).filter((assumption) => !before.includes(assumption));
    const prefix = {
      step,
      assumptions: added.length > 0 ? [...before, ...added] : before,
      longer: new Map(),
    };
    known.set(key, prefix);
    return prefix;
  }

  /** The assumptions on a run whose last step passes one of the marks; undefined when it is no such run. */
  assumptionsOf({ startChoices, moves }: Run, marks: number[]): Assumption[] | undefined {
    const { system } = this.lowered;
    const startKey = startChoices.join();
    let prefix =
      this.starts.get(startKey) ?? this.extend(this.starts, startKey, performStart(system, startChoices), []);
    for (const move of moves) {
      if (!prefix) return undefined;
      const { step, assumptions, longer } = prefix;
      const key = move.choices.length === 0 ? move.command : `${move.command} ${move.choices.join()}`;
      prefix =
        longer.get(key) ?? this.extend(longer, key, performMove(system, step.state, move), assumptions);
    }
    return prefix?.step.marks.some(({ mark }) => marks.includes(mark)) ? prefix.assumptions : undefined;
  }
}

/**
 * The System in which a run ends where it first rests on an assumption, so that what it reaches is certain. Its
 * commands and choices are the same, and `assumed` is true once a run has ended so.
 */
export function withoutAssumedSteps(
  system: System,
  { markMeanings, assumptions }: Lowered,
): { system: System; assumed: Term } {
  const flag = system.variables.length;
  const isCertain = equals(flag, 0);
  const open = new Set(assumptions.map(({ id }) => id));
  const rewritten = rewriteStatements(system, (statement) => {
    if (statement.kind !== 'mark') return [statement];
    const meaning = markMeanings[statement.mark];
    const isAssumed = meaning?.kind === 'assumed' && open.has(meaning.assumption);
    return isAssumed ? [assign(flag, TRUE)] : when(isCertain, [statement]);
  });
  const variable = {
    name: 'assumed',
    type: 'boolean',
    min: 0,
    max: 1,
    initial: 0,
    lifetime: 'state',
  } as const;
  const commands = rewritten.commands.map((command) => ({
    ...command,
    guard: and(isCertain, command.guard),
  }));
  return {
    system: { ...rewritten, variables: [...system.variables, variable], commands },
    assumed: not(isCertain),
  };
}

/** The same question, to which a run that has met an assumption is no counterexample. */
function ofCertainRuns(question: Question, assumed: Term): Question | undefined {
  switch (question.kind) {
    case 'invariant':
      return { ...question, condition: or(assumed, question.condition) };
    case 'ltl':
      return { ...question, formula: binary(unary('F', atom(assumed)), 'or', question.formula) };
    case 'neverMarked':
    case 'acyclic':
      return { ...question };
    case 'recoverable':
    case 'ctl':
      return undefined;
  }
}

/** The shortest counterexample may rest on an assumption that a longer one does without. Such runs replace those in `answers`. */
export async function preferCertainRuns(
  { system, lowered }: { system: System; lowered: Lowered },
  answers: Map<Question, SignedAnswer>,
  questions: Question[],
  portfolio: Portfolio,
  deadline: number,
): Promise<void> {
  const assumptionsIn = (answer?: SignedAnswer): number | undefined => {
    const replayed = answer?.verdict === 'fails' && answer.run && replayRun(system, answer.run);
    return replayed && replayed.ok ? assumptionsOn(lowered, replayed.replay.steps).length : undefined;
  };
  const doubted = questions.filter((question) => assumptionsIn(answers.get(question)));
  if (doubted.length === 0) return;
  const certain = withoutAssumedSteps(system, lowered);
  const pairs = doubted.flatMap((question) => {
    const restated = ofCertainRuns(question, certain.assumed);
    return restated ? [{ question, restated }] : [];
  });
  const query = { questions: pairs.map(({ restated }) => restated), deadline };
  const reply = await portfolio.quickest.ask(certain.system, query);
  for (const { question, restated } of pairs) {
    const better = reply.answers.get(restated);
    if (better && assumptionsIn(better) === 0)
      answers.set(question, { ...better, engine: answers.get(question)!.engine });
  }
}
