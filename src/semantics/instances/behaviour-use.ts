import type { Action } from '../../model/action';
import type { Activity } from '../../model/activity';
import type { ElementId } from '../../model/element';
import type { Fragment } from '../../model/interaction';
import type { Behaviour, Model } from '../../model/model';
import { isState, verticesOf } from '../../model/state-machine';
import type { Class } from '../../model/structure';
import type { ModelIndex } from './model-index';
import type { ObjectPlan } from './object-plan';
import { entryOf } from '../maps';

const MAX_PROCESSES = 255;

function activitiesIn(actions: Action[]): ElementId[] {
  return actions.flatMap((action) => (action.kind === 'activity' ? [action.activity] : []));
}

function referencesIn(fragments: Fragment[]): ElementId[] {
  return fragments.flatMap((fragment) => {
    if (fragment.kind === 'ref') return fragment.interaction ?? [];
    return fragment.kind === 'combined'
      ? fragment.operands.flatMap((operand) => referencesIn(operand.fragments))
      : [];
  });
}

const usedByUser = new WeakMap<Behaviour | Class, ElementId[]>();

/** The behaviours that a behaviour or a class runs as a part of itself. */
export function usedBy(user: Behaviour | Class): ElementId[] {
  return entryOf(usedByUser, user, () => findUsed(user));
}

function findUsed(user: Behaviour | Class): ElementId[] {
  if (!('kind' in user)) return user.operations.flatMap(({ body }) => activitiesIn(body));
  switch (user.kind) {
    case 'stateMachine':
      return [
        ...user.transitions.flatMap(({ effect }) => activitiesIn(effect)),
        ...verticesOf(user)
          .filter(isState)
          .flatMap(({ entry, exit, doActivity, submachine, invokes = [] }) => [
            ...activitiesIn([...entry, ...exit, ...doActivity]),
            ...(submachine ? [submachine] : []),
            ...invokes.flatMap(({ machine }) => machine ?? []),
          ]),
      ];
    case 'activity':
      return user.nodes.flatMap(({ callee, body }) => [...(callee ? [callee] : []), ...activitiesIn(body)]);
    case 'interaction':
      return referencesIn(user.fragments);
  }
}

/** Every behaviour that these run, directly or not. */
function closure({ behaviours: byId }: ModelIndex, users: (Behaviour | Class)[]): Set<Behaviour> {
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

/** An object's own behaviour, and those that it may run inside that or its operations. */
export function behavioursOf(index: ModelIndex, plan: ObjectPlan): Behaviour[] {
  const own = plan.behaviour ? [plan.behaviour] : [];
  return [...new Set([...own, ...closure(index, [...own, ...index.lineage(plan.class)])])];
}

/** The activities that an object may run inside its own behaviour or its operations. */
export function activitiesOf(index: ModelIndex, plan: ObjectPlan): Activity[] {
  const users = [...(plan.behaviour ? [plan.behaviour] : []), ...index.lineage(plan.class)];
  return [...closure(index, users)].filter((behaviour) => behaviour.kind === 'activity');
}

/** The behaviours that run by themselves. An operation's body does so only if nothing is there to call it. */
export function standaloneBehaviours(model: Model): Behaviour[] {
  const except = (parts: Set<ElementId>): Behaviour[] => model.behaviours.filter(({ id }) => !parts.has(id));
  const standalone = except(subordinates(model, model.classes.flatMap(usedBy)));
  return standalone.some(({ kind }) => kind !== 'interaction') ? standalone : except(subordinates(model, []));
}

/** The behaviours that only run as part of another, or as one of the operations' `bodies`. */
function subordinates(model: Model, bodies: ElementId[]): Set<ElementId> {
  const uses = new Map(model.behaviours.map((behaviour) => [behaviour.id, usedBy(behaviour)]));
  const used = new Set([...bodies, ...[...uses.values()].flat()]);
  // Of behaviours that only use each other, the first runs by itself.
  const reached = new Set(bodies);
  const reach = (id: ElementId): void => {
    if (!reached.has(id) && reached.add(id)) uses.get(id)?.forEach(reach);
  };
  for (const id of [...uses.keys()].filter((id) => !used.has(id))) reach(id);
  for (const id of uses.keys()) {
    if (!reached.has(id)) used.delete(id);
    reach(id);
  }
  return used;
}
