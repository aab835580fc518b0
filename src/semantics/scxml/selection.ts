// Which transitions an event fires. SCXML and XState differ in this only at parallel states.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
import { describeTransition } from '../chart/configuration';
import { ancestorsOf, anyOrthogonal, isActive, type TransitionNode, type StateNode } from '../chart/tree';
import { certain, conjunction, isFree, type Condition } from '../data/condition';
import { addTo } from '../maps';
import { readsEventData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';

/** A transition that the event matches. Those of one state are listed in the order in which they are tried. */
export interface Candidate {
  transition: TransitionNode;
  source: StateNode;
  guard: Condition;
  /** Marks it as fired and runs its content. */
  content: Statement;
}

export interface Selected extends Candidate {
  when: Term;
}

export interface StepRules {
  /** A parallel state's transitions are tried if any region has found none, and not only if all have found none. */
  eachRegionAsks: boolean;
  /** The scratch variable that says whether a transition is selected. */
  flagOf(transition: TransitionNode): number;
  /** Settles conflicts and takes the transitions. Inner states come first, and otherwise document order. */
  fire(selected: Selected[]): Statement[];
}

/** selectTransitions: the first enabled transition on the way outwards from each active atomic state. */
function selectTransitions(
  candidates: Candidate[],
  rules: StepRules,
): { selection: Statement[]; selected: Selected[] } {
  const own = new Map<StateNode, Candidate[]>();
  for (const candidate of candidates) addTo(own, candidate.source, candidate);
  const involved = new Set([...own.keys()].flatMap((state) => [state, ...ancestorsOf(state)]));
  const [selection, selected]: [Statement[], Selected[]] = [[], []];
  // True when the search need not go further out than this state.
  const served = (state: StateNode): Term => {
    const regions = state.regions.map(({ states }) =>
      anyOf(states.filter((child) => involved.has(child)).map(served)),
    );
    let done = regions.length === 0 ? FALSE : rules.eachRegionAsks ? allOf(regions) : anyOf(regions);
    for (const candidate of own.get(state) ?? []) {
      const condition = conjunction([certain(and(isActive(state), not(done))), candidate.guard]);
      const flag = rules.flagOf(candidate.transition);
      selection.push(...condition.prepare, assign(flag, condition.value));
      selected.push({ ...candidate, when: read(flag) });
      done = or(done, read(flag));
    }
    return done;
  };
  if (candidates.length > 0) served(ancestorsOf(candidates[0].source).at(-1)!);
  return { selection, selected };
}

function mayFireTogether(candidates: Candidate[], { eachRegionAsks }: StepRules): boolean {
  const sources = new Set(candidates.map(({ source }) => source));
  // A region with no transition of its own asks the states around it, whatever the other regions have found.
  const sharesWithOuter = (source: StateNode): boolean => {
    const outer = ancestorsOf(source);
    const parallel = outer.findIndex(({ regions }) => regions.length > 1);
    return parallel >= 0 && outer.slice(parallel).some((state) => sources.has(state));
  };
  return anyOrthogonal([...sources]) || (eachRegionAsks && [...sources].some(sharesWithOuter));
}

/** Where at most one transition fires, it is the innermost, and then the first. */
function loneTransitions(candidates: Candidate[], rules: StepRules): Reaction[] {
  const inside = new Map<StateNode, Candidate[]>(candidates.map(({ source }) => [source, []]));
  const places = new Map(candidates.map((candidate, place) => [candidate, place]));
  for (const candidate of candidates) {
    for (const state of [candidate.source, ...ancestorsOf(candidate.source)])
      inside.get(state)?.push(candidate);
  }
  return candidates.map((candidate, place) => {
    const { source, guard, transition } = candidate;
    const stronger = inside
      .get(source)!
      .filter((other) => other.source !== source || places.get(other)! < place);
    const yields = stronger.map((other) =>
      and(other.source === source ? TRUE : isActive(other.source), other.guard.value),
    );
    return {
      name: describeTransition(transition),
      guard: and(isActive(source), guard.value, ...yields.map(not)),
      body: () => rules.fire([{ ...candidate, when: TRUE }]),
    };
  });
}

/** One reaction for each transition where at most one can fire and the guards are plain, and else one for them all. */
export function reactionsOf(
  instance: ObjectInstance,
  name: string,
  candidates: Candidate[],
  rules: StepRules,
): Reaction[] {
  const plain = candidates.every(
    ({ guard }) => guard.prepare.length === 0 && !isFree(guard) && !readsEventData(instance, guard.value),
  );
  if (plain && !mayFireTogether(candidates, rules)) return loneTransitions(candidates, rules);

  const { selection, selected } = selectTransitions(candidates, rules);
  const body = [...selection, ...rules.fire(selected)];
  const call = instance.builder.call(`microstep ${instance.name} ${name}`, `react to ${name}`, () => body);
  const guard = anyOf(candidates.map(({ source, guard }) => and(isActive(source), guard.may)));
  const fired = anyOf(selected.map(({ when }) => when));
  return isFalse(guard) ? [] : [{ guard, body: (unhandled) => [call, ...when(not(fired), unhandled)] }];
}
