// A link from version 0.1 gives a simulation only as the numbers of its commands and choices. Most models still have
// those numbers. This finds the run again where they have moved in a known way, and stops where a step cannot be told.
import type { Diagnostic } from '../source/diagnostic';
import type { CommandMeaning, Lowered } from '../semantics/lowered';
import { OTHER_EVENT } from '../semantics/objects/translator';
import {
  commandSteps,
  initialSteps,
  isEnabled,
  performMove,
  performStart,
  type Step,
} from '../system/interpreter';
import { IDLE, type Move, type Run } from '../system/system';
import { describeStep } from '../trace/narrate';
import { replayRun, runUpTo } from '../trace/replay';

const MAX_OUTCOMES = 256;
/** How far a sequence diagram's decision may have moved among the steps. */
const MAX_DISPLACEMENT = 200;

/** The outcome, if all of them read the same and fire the same. Then the choices do not matter. */
function soleOutcome(lowered: Lowered, outcomes: Iterable<Step>, isStart = false): Step | undefined {
  const looks = new Set<string>();
  const seen: Step[] = [];
  for (const step of outcomes) {
    const { summary, markMeanings } = describeStep(lowered, step, isStart);
    const fired = markMeanings.flatMap((meaning) => (meaning.kind === 'fired' ? meaning.element : []));
    // Regions may now fire in several orders, which the words of a summary follow.
    looks.add(`${summary.split(/,? /).sort()} ${fired.sort()}`);
    if (looks.size > 1 || seen.push(step) > MAX_OUTCOMES) return undefined;
  }
  return seen.at(0);
}

/** For each number of version 0.1, the commands that it may stand for. */
type Numbering = number[][];

/** The outside now also waits for a crowded queue, and sends longer names than a descriptor. */
function isNew({ cause, event, inert }: CommandMeaning): boolean {
  return (
    cause === 'environment' && (event === undefined ? inert === true : event.endsWith(`.${OTHER_EVENT}`))
  );
}

/**
 * A queue's commands stand together, now in another order. Whichever is meant, its first event is taken. Where
 * `joinsEventless`, a chart's eventless transitions had one number, since their conditions could not be read.
 */
function numberingOf({ commands }: Lowered, joinsEventless: boolean): Numbering {
  const blocks: number[][] = [];
  const kindOf = ({ cause, event }: CommandMeaning): 'queue' | 'eventless' | undefined => {
    if (event !== undefined) return cause === 'internal' || cause === 'message' ? 'queue' : undefined;
    return cause === 'internal' && joinsEventless ? 'eventless' : undefined;
  };
  commands.forEach((meaning, command) => {
    const before = commands[command - 1];
    if (isNew(meaning)) return;
    if (kindOf(meaning) && before?.object === meaning.object && kindOf(before) === kindOf(meaning))
      blocks.at(-1)!.push(command);
    else blocks.push([command]);
  });
  return blocks.flatMap((block) =>
    kindOf(commands[block[0]]) === 'eventless' ? [block] : block.map(() => block),
  );
}

class Recovery {
  readonly steps: Step[];
  /** How many of the moves have been dealt with. */
  taken = 0;

  constructor(
    private readonly lowered: Lowered,
    private readonly numbering: Numbering,
    start: Step,
  ) {
    this.steps = [start];
  }

  private stepFor({ command: number, choices }: Move): Step | undefined {
    const { system } = this.lowered;
    const { state } = this.steps.at(-1)!;
    const meant = number === IDLE ? [IDLE] : (this.numbering[number] ?? []);
    const [command, ...others] = meant.filter((one) => isEnabled(system, one, state));
    if (command === undefined || others.length > 0) return undefined;
    return (
      performMove(system, state, { command, choices }) ??
      soleOutcome(this.lowered, commandSteps(system, command, state))
    );
  }

  private take(move: Move): boolean {
    const step = this.stepFor(move);
    if (!step) return false;
    this.steps.push(step);
    // What a caller does after its call has returned is now a step of its own.
    const { system, commands } = this.lowered;
    const rest = commands.findIndex(
      ({ cause, event }, command) =>
        cause === 'message' && event === undefined && isEnabled(system, command, step.state),
    );
    const resumed = rest < 0 ? undefined : soleOutcome(this.lowered, commandSteps(system, rest, step.state));
    if (resumed) this.steps.push(resumed);
    return true;
  }

  /** Whether it picks an operand in a sequence diagram, or the next round of a loop. */
  private isDecision(move: Move): boolean {
    const { system, commands, objects, markMeanings } = this.lowered;
    const [command] = this.numbering[move.command] ?? [];
    return (
      objects.some(({ name, kind }) => kind === 'interaction' && name === commands[command]?.object) &&
      !system.commands[command].body.some(
        (statement) =>
          statement.kind === 'mark' && /^(sent|received)$/.test(markMeanings[statement.mark].kind),
      )
    );
  }

  /** A sequence diagram now decides just before it must, so its decisions may move among the messages. */
  follow(moves: Move[]): void {
    const undecided = moves.flatMap((move, place) => (this.isDecision(move) ? place : []));
    const isDecision = new Set(undecided);
    const decide = (upTo: number): boolean => {
      const found = undecided
        .slice(0, MAX_DISPLACEMENT)
        .findIndex((place) => place <= upTo && this.take(moves[place]));
      if (found >= 0) undecided.splice(found, 1);
      return found >= 0;
    };
    for (const [place, move] of moves.entries()) {
      if (isDecision.has(place)) decide(place);
      else while (!this.take(move)) if (!decide(Infinity)) return;
      this.taken++;
    }
  }
}

/** Timers now keep their durations, which may rule out the order in which they fired. */
function partInTime({ system }: Lowered, run: Run): Run {
  let [fits, fails] = [0, run.moves.length + 1];
  while (fails - fits > 1) {
    const middle = (fits + fails) >> 1;
    if (replayRun(system, runUpTo(run, middle)).ok) fits = middle;
    else fails = middle;
  }
  return runUpTo(run, fits);
}

const FROM_NUMBERS = 'An earlier Counterplay saved this simulation as only the numbers of its steps.';

function warning(code: string, message: string): Diagnostic {
  return { severity: 'warning', code, message: `${FROM_NUMBERS} ${message}` };
}

/**
 * As much of the run as can be found again, if even its start can. Numbers cannot prove that a corrected step still
 * does what its author saw, so there is always a `notice`.
 */
export function recoveredRun(
  lowered: Lowered,
  { startChoices, moves }: Run,
): { run?: Run; notice: Diagnostic } {
  const { system } = lowered;
  const start = performStart(system, startChoices) ?? soleOutcome(lowered, initialSteps(system), true);
  if (!start)
    return {
      notice: warning('simulation-broken-off', 'None of them can be found again, so this is a new one.'),
    };
  const attempts = [false, true].map((joinsEventless) => {
    const recovery = new Recovery(lowered, numberingOf(lowered, joinsEventless), start);
    recovery.follow(moves);
    return recovery;
  });
  const { steps, taken } = attempts.find((attempt) => attempt.taken === moves.length) ?? attempts[0];
  const found = steps.slice(1).map(({ move }) => move);
  const run = partInTime(lowered, { startChoices: start.move.choices, moves: found });
  const shown = `Only its first ${Math.min(taken, run.moves.length)} of ${moves.length} steps`;
  const doubt =
    'may differ from what its author saw where the reading of the model has been corrected since.';
  const notice =
    taken < moves.length
      ? warning(
          'simulation-broken-off',
          `${shown} fit this model's steps now, and they may be other steps than its author took.`,
        )
      : run.moves.length < found.length
        ? warning(
            'simulation-broken-off',
            `${shown} are possible now that timers keep their durations. They ${doubt}`,
          )
        : warning('simulation-from-numbers', `They all fit, but ${doubt}`);
  return { run, notice };
}
