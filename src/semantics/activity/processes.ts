import type { Action } from '../../model/action';
import type { Activity } from '../../model/activity';
import type { ElementId } from '../../model/element';
import type { Behaviour } from '../../model/model';
import { isState, verticesOf } from '../../model/state-machine';
import type { Class } from '../../model/structure';
import type { World } from '../core/world';

const MAX_PROCESSES = 255;

function activitiesIn(actions: Action[]): ElementId[] {
  return actions.flatMap((action) => (action.kind === 'activity' ? [action.activity] : []));
}

/** The behaviours that a behaviour or a class runs as a part of itself. */
function usedBy(user: Behaviour | Class): ElementId[] {
  if (!('kind' in user)) return user.operations.flatMap(({ body }) => activitiesIn(body));
  switch (user.kind) {
    case 'stateMachine':
      return [
        ...user.transitions.flatMap(({ effect }) => activitiesIn(effect)),
        ...verticesOf(user)
          .filter(isState)
          .flatMap(({ entry, exit, doActivity, submachine }) => [
            ...activitiesIn([...entry, ...exit, ...doActivity]),
            ...(submachine ? [submachine] : []),
          ]),
      ];
    case 'activity':
      return user.nodes.flatMap(({ callee, body }) => [...(callee ? [callee] : []), ...activitiesIn(body)]);
    case 'interaction':
      return [];
  }
}

/** Every behaviour that these run, directly or not. */
function closure({ behaviours: byId }: World, users: (Behaviour | Class)[]): Set<Behaviour> {
  const found = new Set<Behaviour>();
  const add = (user: Behaviour | Class): void => {
    for (const id of usedBy(user)) if (byId.has(id)) found.add(byId.get(id)!);
  };
  users.forEach(add);
  found.forEach(add);
  return found;
}

/** The names of the objects that run an activity on its own. */
export function processNames(activity: Activity): string[] {
  const tag = activity.tags['spin.process']?.trim();
  const wanted = activity.tags['spin.number_of_processes']?.trim() ?? '';
  const count = /^\d+$/.test(wanted) ? Math.min(Number(wanted), MAX_PROCESSES) : 1;
  const renamed = tag && !/^(true|false|yes|no|active|proctype|\d+)$/i.test(tag);
  const name = renamed ? tag : activity.name || 'activity';
  return count === 1 ? [name] : Array.from({ length: count }, (_, index) => `${name}_${index + 1}`);
}

/** The activities that an object may run inside its own behaviour or its operations. */
export function activitiesOf(world: World, plan: { behaviour?: Behaviour; class?: ElementId }): Activity[] {
  const users = [...(plan.behaviour ? [plan.behaviour] : []), ...world.lineage(plan.class)];
  return world.builder.once(`activities of ${plan.behaviour?.id} ${plan.class}`, () =>
    [...closure(world, users)].filter((behaviour) => behaviour.kind === 'activity'),
  );
}
