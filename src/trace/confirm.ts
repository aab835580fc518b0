import { isQuantifier, operandsOf } from '../system/formula/formula';
import type { Property } from '../properties/resolve';
import type { Lowered } from '../semantics/lowered';
import { evaluate, nextSteps, stateKey, type Step, type Valuation } from '../system/interpreter';
import { unfairnessOf } from '../system/fairness/unfairness';
import type { Question } from '../system/question';
import type { System } from '../system/system';
import type { Term } from '../system/term';
import { timerOf } from '../system/time/clocks';
import { lastStep, loopOf, type Replay } from './replay';
import { NO, truthAt, truthsAlong, YES } from './truth';

// Each function here says what is wrong with a run as evidence, or gives undefined when nothing is.

export type StructuralQuestion = Exclude<Question, { kind: 'ltl' | 'ctl' }>;

/** Roughly the number of guards and variables that a search for a way out may look at. */
const RECOVERY_EFFORT = 200_000;

function passesAny({ marks }: Step, wanted: Set<number>): boolean {
  return marks.some(({ mark }) => wanted.has(mark));
}

/** No path shows that there is no way out, so this looks for one near by. */
function findsRecovery(system: System, from: Valuation, goal: Term, marks: Set<number>): boolean {
  const found = new Map([[stateKey(system, from), from]]);
  let effort = 0;
  for (const state of found.values()) {
    if (evaluate(system, goal, state)) return true;
    effort += system.commands.length;
    for (const step of nextSteps(system, state)) {
      // A timer may never get its turn.
      if (timerOf(system, step.move.command) !== undefined) continue;
      if (passesAny(step, marks)) return true;
      effort += system.variables.length;
      if (effort > RECOVERY_EFFORT) return false;
      found.set(stateKey(system, step.state), step.state);
    }
  }
  return false;
}

export function faultAsCounterexample(
  system: System,
  question: StructuralQuestion,
  replay: Replay,
): string | undefined {
  const last = lastStep(replay);
  switch (question.kind) {
    case 'invariant':
      return evaluate(system, question.condition, last.state) ? 'its last state breaks no rule' : undefined;
    case 'neverMarked':
      return passesAny(last, new Set(question.marks))
        ? undefined
        : 'its last step does not do what is claimed';
    case 'recoverable':
      return findsRecovery(system, last.state, question.goal, new Set(question.marks))
        ? 'there is a way on from its last state'
        : undefined;
    case 'acyclic': {
      const [loop, commands] = [loopOf(replay), new Set(question.commands)];
      const isOwn = loop.length > 0 && loop.every(({ move }) => commands.has(move.command));
      return isOwn ? undefined : 'it has no loop of internal steps';
    }
  }
}

export interface ClaimedTruth {
  property: Property;
  /** Conditions that a fair loop meets. */
  fairness: Property[];
  /** What the run should show the property to be at the start. */
  truth: number;
  mustDecide: boolean;
}

export function faultAsEvidence(lowered: Lowered, claim: ClaimedTruth, replay: Replay): string | undefined {
  const { property, fairness, truth, mustDecide } = claim;
  const loop = loopOf(replay);
  const isCut = loop.some(({ state }) => evaluate(lowered.system, lowered.cut, state));
  if (loop.length > 0 && !isCut) {
    const unfairness = unfairnessOf(lowered.system, loop);
    if (unfairness) return unfairness;
    const isMet = (condition: Property): boolean =>
      truthsAlong(lowered, condition, replay).get(condition)?.slice(-loop.length).includes(YES) ?? false;
    if (!fairness.every(isMet)) return 'its loop misses a fairness condition';
  }
  const truths = truthsAlong(lowered, property, replay);
  const fault = `the property is not ${truth === NO ? 'false' : 'true'} on it`;
  if (mustDecide) return truthAt(truths, property, 0) === truth ? undefined : fault;
  // One path cannot always decide a CTL formula, but it must not show the opposite.
  const isAboutThisPath = isQuantifier(property) && (property.kind === 'A') === (truth === NO);
  const judged = isAboutThisPath ? operandsOf(property)[0] : property;
  return truthAt(truths, judged, 0) === YES - truth ? fault : undefined;
}
