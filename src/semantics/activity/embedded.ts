// Activities that run inside a state machine or an operation.
import type { ElementId } from '../../model/element';
import type { Statement } from '../../system/system';
import { when } from '../../system/statement';
import type { Scope } from '../data/evaluation';
import type { Actor } from '../objects/actor';
import type { Conduct, Outline } from '../objects/conduct';
import { acceptedEvents } from './activity-conduct';
import { Coverage } from './coverage';
import { Execution } from './execution';
import { OneStep } from './one-step';
import { activitiesOf } from './processes';

/** Runs an activity to its end within the step under way. */
export function runActivity(scope: Scope, id: ElementId): Statement[] {
  const activity = scope.actor.world.behaviours.get(id);
  return activity?.kind === 'activity' ? new OneStep(scope, activity).statements() : [];
}

function executionsOf(actor: Actor): Execution[] {
  return actor.world.builder.once(`do-activities ${actor.name}`, () => []);
}

/** An activity as a state's `do`, which moves in steps of its own. `onFinish` runs in the step that ends it. */
export function doActivity(
  { actor }: Scope,
  id: ElementId,
  onFinish: Statement[],
): { start: Statement[]; stop: Statement[] } {
  const activity = actor.world.behaviours.get(id);
  if (activity?.kind !== 'activity') return { start: onFinish, stop: [] };
  const executions = executionsOf(actor);
  const ending = actor.world.builder.callLater(
    `end of do ${actor.name} ${executions.length}`,
    `${activity.name} may end`,
    () => when(execution.finished(), [...execution.stop(), ...onFinish]),
  );
  const execution = new Execution(actor, activity, [ending]);
  executions.push(execution);
  execution.build();
  return { start: [...execution.start(), ending], stop: execution.stop() };
}

/** Adds the places and events of its activities to a conduct. */
export function withActivities(actor: Actor, conduct: Conduct): Conduct {
  const activities = activitiesOf(actor.world, actor.plan);
  if (activities.length === 0) return conduct;
  const events = acceptedEvents(activities);
  const coverage = Coverage.of(actor);
  const additions: Partial<Conduct> = {
    handles: (event) => conduct.handles(event) || events.includes(event),
    awaited: () => [...new Set([...conduct.awaited(), ...events])],
    reactions: (event) => [
      ...conduct.reactions(event),
      ...executionsOf(actor).flatMap((execution) => execution.reactions(event)),
    ],
    inState: (name) => conduct.inState(name) ?? coverage.inNode(name),
    stateNames: () => [...conduct.stateNames(), ...coverage.nodeNames()],
    outline(): Outline {
      const own = conduct.outline();
      const added = coverage.outline(own.places.length);
      return {
        ...own,
        behaviours: [...new Set([...own.behaviours, ...added.behaviours])],
        // The configuration of a state machine is its states alone.
        places: [...own.places, ...added.places.map((place) => ({ ...place, atomic: false }))],
        edges: [...own.edges, ...added.edges],
        waits: coverage.waits,
      };
    },
  };
  return new Proxy(conduct, {
    get(target, key: keyof Conduct) {
      const member = Object.hasOwn(additions, key) ? additions[key] : target[key];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}
