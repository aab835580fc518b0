import type { Assumption, Lowered } from '../semantics/lowered';
import { performMove, performStart, type Step } from '../system/interpreter';
import { assign, rewriteStatements, when } from '../system/statement';
import type { Run, System } from '../system/system';
import { and, equals, TRUE } from '../system/term';
import { assumptionsOn } from '../trace/narrate';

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

/** The System in which a run ends where it first rests on an assumption. What it can reach is certain. */
export function withoutAssumedSteps(system: System, { markMeanings }: Lowered): System {
  const doubted = system.variables.length;
  const isCertain = equals(doubted, 0);
  const rewritten = rewriteStatements(system, (statement) => {
    if (statement.kind !== 'mark') return [statement];
    const markMeaning = markMeanings[statement.mark];
    const isDoubt = markMeaning.kind === 'assumed';
    return isDoubt ? [assign(doubted, TRUE)] : when(isCertain, [statement]);
  });
  return {
    ...rewritten,
    variables: [
      ...system.variables,
      { name: 'assumed', type: 'boolean', min: 0, max: 1, initial: 0, lifetime: 'state' },
    ],
    commands: rewritten.commands.map((command) => ({ ...command, guard: and(isCertain, command.guard) })),
  };
}
