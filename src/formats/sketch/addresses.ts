// What one diagram says of another. Nothing else joins them.
import type { Action } from '../../model/action';
import type { Fragment } from '../../model/interaction';
import type { Behaviour, StatedCheck } from '../../model/model';
import { isState, verticesOf } from '../../model/state-machine';
import type { Diagnostic } from '../../source/diagnostic';

/** A `ref` addresses the sequence diagram of its name. */
export function linkReferences(behaviours: Behaviour[]): void {
  const interactions = behaviours.filter((behaviour) => behaviour.kind === 'interaction');
  const ids = new Map(interactions.map(({ name, id }) => [name, id]));
  const link = (fragment: Fragment): void => {
    if (fragment.kind === 'ref') fragment.interaction = ids.get(fragment.name);
    if (fragment.kind === 'combined') for (const { fragments } of fragment.operands) fragments.forEach(link);
  };
  for (const { fragments } of interactions) fragments.forEach(link);
}

export function actionsIn(behaviour: Behaviour): Action[] {
  if (behaviour.kind === 'interaction') return [];
  if (behaviour.kind === 'activity') return behaviour.nodes.flatMap(({ body }) => body);
  const states = verticesOf(behaviour).filter(isState);
  return [
    ...states.flatMap(({ entry, doActivity, exit }) => [...entry, ...doActivity, ...exit]),
    ...behaviour.transitions.flatMap(({ effect }) => effect),
  ];
}

/** A send that names no object goes to the outside. That is a slip if another diagram waits for it. */
export function straySends(behaviours: Behaviour[]): Diagnostic[] {
  const objects = new Set(behaviours.map(({ name }) => name));
  const waiting = new Map<string, Set<string>>();
  for (const machine of behaviours.filter((behaviour) => behaviour.kind === 'stateMachine')) {
    for (const trigger of machine.transitions.flatMap(({ triggers }) => triggers))
      if (trigger.kind === 'event')
        waiting.set(trigger.name, (waiting.get(trigger.name) ?? new Set<string>()).add(machine.name));
  }
  return behaviours.flatMap((sender) =>
    actionsIn(sender).flatMap((action) => {
      const sends =
        action.kind === 'code' ? action.code.text.matchAll(/\bsend (\w+)(?:\([^()]*\))?(?: to (\w+))?/g) : [];
      return [...sends].flatMap(([, event, addressee]): Diagnostic[] => {
        const receivers = waiting.get(event);
        if (
          !receivers ||
          (addressee
            ? objects.has(addressee) || /^(env(ironment)?|self|this)$/i.test(addressee)
            : receivers.has(sender.name))
        )
          return [];
        const [receiver] = receivers;
        const advice = /^\w+$/.test(receiver)
          ? `write "send ${event} to ${receiver}"`
          : 'name it with @object, and send to that name';
        const message = `This sends ${event} to no object, so it goes to the outside. For ${receiver} to get it, ${advice}.`;
        return [{ severity: 'warning', code: 'stray-send', message, position: action.position }];
      });
    }),
  );
}

function namesIn(behaviour: Behaviour): { states: Set<string | undefined>; variables: Set<string> } {
  const states =
    behaviour.kind === 'stateMachine'
      ? verticesOf(behaviour)
          .filter(isState)
          .flatMap(({ name, alias }) => [name, alias])
      : behaviour.kind === 'activity'
        ? behaviour.nodes.map(({ name }) => name)
        : [];
  const variables = behaviour.kind === 'interaction' ? [] : behaviour.attributes.map(({ name }) => name);
  return { states: new Set(states), variables: new Set(variables) };
}

/** In a `@check`, a name that several diagrams have means that of the diagram in which it stands. */
export function scopedChecks(diagrams: { behaviour?: Behaviour; checks: StatedCheck[] }[]): StatedCheck[] {
  if (diagrams.every(({ checks }) => checks.length === 0)) return [];
  const names = diagrams.map(({ behaviour }) => behaviour && namesIn(behaviour));
  return diagrams.flatMap(({ behaviour, checks }, own) =>
    checks.map(({ name, formula }) => {
      const isShared = (kind: 'states' | 'variables', written: string): boolean =>
        !!names[own]?.[kind].has(written) &&
        names.some((other, index) => index !== own && other?.[kind].has(written));
      const object = /^[a-z_]\w*$/i.test(behaviour?.name ?? '')
        ? behaviour!.name
        : JSON.stringify(behaviour?.name);
      const text = formula.text.replace(
        /\bin\(\s*("[^"]*"|[^()"]*?)\s*\)|\b(?:sent|received|fired|called)\([^()]*\)|"[^"]*"|[\p{L}\p{N}_$.]+/gu,
        (part, state?: string) => {
          if (state === undefined) return isShared('variables', part) ? `${object}.${part}` : part;
          return isShared('states', state.replaceAll('"', '')) ? `in(${object}.${state})` : part;
        },
      );
      return { name, formula: { ...formula, text } };
    }),
  );
}
