import { nextSteps, type Step } from '../system/interpreter';
import { IDLE, type Run } from '../system/system';
import type { Lowered } from '../semantics/lowered';
import { loopOf, replayRun } from '../trace/replay';
import type { DraftResult } from './draft';
import type { DraftRemedy } from './remedies';
import type { Subject } from './subject';

const MOST_ROUNDS = 5;
const MOST_OUTCOMES = 2000;

/** The transitions that a loop could take in answer to what it does answer, and never takes. */
function passedOver({ system, objects, commands }: Lowered, run: Run): string[] {
  const replayed = replayRun(system, run);
  if (!replayed.ok || run.loopStart === undefined) return [];
  const marksOf = (steps: Step[]): Set<number> =>
    new Set(steps.flatMap(({ marks }) => marks.map(({ mark }) => mark)));
  const occasionOf = ({ move: { command } }: Step): string => {
    const { object, cause, event, timer } = commands[command];
    return JSON.stringify([object, cause, event, timer]);
  };
  const loop = loopOf(replayed.replay);
  const others = loop.flatMap((step, index) => {
    const alike: Step[] = [];
    if (step.move.command === IDLE) return alike;
    let seen = 0;
    for (const other of nextSteps(system, replayed.replay.steps[run.loopStart! + index].state)) {
      if (++seen > MOST_OUTCOMES) break;
      if (other.move.command !== IDLE && occasionOf(other) === occasionOf(step)) alike.push(other);
    }
    return alike;
  });
  const [possible, taken] = [marksOf(others), marksOf(loop)];
  return objects.flatMap(({ name, edges }) =>
    edges
      .filter(
        ({ marks }) => marks.some((mark) => possible.has(mark)) && !marks.some((mark) => taken.has(mark)),
      )
      .map(({ description }) => (objects.length > 1 ? `${name}.${description}` : description)),
  );
}

/**
 * Where a property fails only by a loop that makes the same unlucky choice for ever: the strong fairness under which it
 * holds. `check` gives the property's result under other settings.
 */
export async function fairnessRemedy(
  subject: Subject,
  failed: DraftResult,
  check: (subject: Subject) => Promise<DraftResult>,
): Promise<DraftRemedy | undefined> {
  const { fairness } = subject.settings;
  const remedyOf = (added: string[]): DraftRemedy => ({
    strong: added,
    settings: {
      ...subject.settings,
      fairness: { ...fairness, strong: [...(fairness.strong ?? []), ...added] },
    },
  });
  const under = (added: string[]): Subject => subject.withSettings(remedyOf(added).settings);
  let added: string[] = [];
  let result = failed;
  for (let round = 0; result.verdict !== 'holds'; round++) {
    const { run, loweringOptions } = result.trace ?? {};
    if (round === MOST_ROUNDS || result.existential || run?.loopStart === undefined) return undefined;
    const more = passedOver((round === 0 ? subject : under(added)).lower(loweringOptions), run).filter(
      (name) => !added.includes(name),
    );
    if (more.length === 0) return undefined;
    added = [...new Set([...added, ...more])];
    result = await check(under(added));
  }
  for (const name of added.length <= MOST_ROUNDS ? added : []) {
    const fewer = added.filter((other) => other !== name);
    if (fewer.length > 0 && (await check(under(fewer))).verdict === 'holds') added = fewer;
  }
  return added.length > 0 ? remedyOf(added) : undefined;
}
