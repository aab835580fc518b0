import { didYouMean } from '../source/suggestion';
import { configurationOf } from '../trace/configuration';
import { listed } from '../trace/narrate';
import type { Branch, Follower } from './follower';
import type { Observation } from './log';
import type { Window } from './timing';

/** Why a line is impossible. */
export interface Mismatch {
  reason: string;
  /** Where the model may be when the line comes: the active atomic states of each branch. */
  configurations: string[][];
  /** The events that could have come instead. */
  expected: string[];
}

const MAX_CONFIGURATIONS = 10;

function configurationsOf({ graph }: Follower, branches: Branch[]): string[][] {
  const resting = branches.filter(({ node }) => graph.isAtRest(node));
  const all = (resting.length > 0 ? resting : branches).map(({ node }) =>
    configurationOf(graph.lowered, node.state),
  );
  return [...new Map(all.map((states) => [JSON.stringify(states), states])).values()].slice(
    0,
    MAX_CONFIGURATIONS,
  );
}

function eventsPossible(follower: Follower, ready: Branch[]): string[] {
  const { graph } = follower;
  const isSeveral = graph.lowered.objects.filter(({ kind }) => kind !== 'passive').length > 1;
  const events = ready.flatMap((branch) =>
    [graph.own(branch.node), ...graph.outsideEvents.map((event) => graph.fromOutside(branch.node, event))]
      .flat()
      .filter(
        (arc) =>
          !arc.isDrop &&
          graph.lowered.commands[arc.move.command].cause !== 'internal' &&
          follower.step(branch, arc),
      )
      .flatMap(({ receipts }) =>
        receipts.slice(-1).map(({ object, event }) => (isSeveral ? `${object}.${event}` : event)),
      ),
  );
  return [...new Set(events)].sort();
}

/** Leaves out one part of the line after another, to find the part that does not fit. */
function reasonFor(follower: Follower, says: Observation, window?: Window): string {
  const { lowered } = follower.graph;
  const { event, object, states } = says;
  const without = (parts: Partial<Observation>, when = window): Branch[] => {
    const rest = { ...says, ...parts };
    return follower.after({ ...rest, key: JSON.stringify(rest) }, when);
  };
  const objects = lowered.objects.map(({ name }) => name);
  const stranger = states.find((_, index) => !follower.matcherOf(says).conditions[index]);
  const withoutStates = without({ states: [] });
  if (withoutStates.length > 0) {
    const known = lowered.objects.flatMap(({ places }) => places.map(({ name }) => name));
    if (stranger !== undefined) return `The model has no state "${stranger}".${didYouMean(stranger, known)}`;
    const actual = configurationsOf(follower, follower.closure(withoutStates)).map((names) =>
      names.join(', '),
    );
    return `${event === undefined ? 'The' : `After "${event}" the`} model is in ${actual.join(' or in ')}, and not in ${listed(states)}.`;
  }
  if (event === undefined) return 'The model cannot wait until then.';
  if (without({ states: [], arguments: [], data: undefined }).length > 0)
    return `"${event}" cannot come with ${says.arguments.length > 0 ? `the arguments (${says.arguments.join(', ')})` : `the data ${says.data}`} here.`;
  if (
    object !== undefined &&
    !objects.includes(object) &&
    without({ states: [], object: undefined }).length > 0
  )
    return `The model has no object "${object}".${didYouMean(object, objects)}`;
  const known = [...lowered.events.map(({ name }) => name), ...follower.graph.outsideEvents];
  if (!follower.matcherOf(says).events.some((name) => known.includes(name)))
    return `Nothing in the model reacts to "${event}".${didYouMean(event, known)}`;
  return `"${event}" fires nothing ${window ? 'at this time' : 'here'}.`;
}

export function mismatchOf(follower: Follower, says: Observation, window?: Window): Mismatch {
  const ready = follower.ready(window);
  return {
    reason: reasonFor(follower, says, window),
    configurations: configurationsOf(follower, ready),
    expected: eventsPossible(follower, ready),
  };
}
