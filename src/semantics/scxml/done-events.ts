import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, anyOf, type Term } from '../../system/term';
import { isActive, parentOf, type StateNode } from '../chart/tree';
import { textValue, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { ObjectInstance } from '../objects/instance';
import { deliver, sentMark } from '../objects/signals';
import { withEventFields } from './current-event';
import { withPayload } from './payload';
import type { Sending } from './sending';

export function isInFinalState(state: StateNode): Term {
  if (state.element.parallel) return allOf(state.regions.map(({ states }) => isInFinalState(states[0])));
  return anyOf(
    (state.regions[0]?.states ?? []).filter(({ element }) => element.kind === 'final').map(isActive),
  );
}

function tellInvoker(instance: ObjectInstance, data: SymbolicValue): Statement[] {
  const { parent: invoker, name, context } = instance;
  const id = invoker?.translator.invocationOf?.(name) ?? '';
  const event = `done.invoke.${id}`;
  if (!invoker?.translator.handles(event)) return [];
  const fields = {
    type: UNKNOWN_VALUE,
    origin: UNKNOWN_VALUE,
    origintype: UNKNOWN_VALUE,
    invokeid: textValue(context.symbols, id),
  };
  return [
    sentMark(instance, event, invoker.name, []),
    ...deliver(instance, invoker, { event, sender: name }, withEventFields([invoker], data, fields)),
  ];
}

/** What entering a final state raises. Its data is left out if that cannot be evaluated (SCXML 5.5). */
export function doneEvents(instance: ObjectInstance, sending: Sending, state: StateNode): Statement[] {
  const parent = parentOf(state)!;
  const grandparent = parentOf(parent);
  const withData = (use: (data: SymbolicValue) => Statement[]): Statement[] =>
    withPayload(state.element.doneData ?? [], { instance }, use, () => use(UNDEFINED_VALUE));
  if (!grandparent) return withData((data) => tellInvoker(instance, data));
  // Processors differ on the type of a done event.
  const done = ({ name }: StateNode, data?: SymbolicValue): Statement[] =>
    instance.translator.handles(`done.state.${name}`)
      ? sending.raise(`done.state.${name}`, data, { type: UNKNOWN_VALUE })
      : [];
  return [
    ...withData((data) => done(parent, data)),
    ...(grandparent.element.parallel ? when(isInFinalState(grandparent), done(grandparent)) : []),
  ];
}
