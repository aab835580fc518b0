import { anyOf, TRUE, type Term } from '../../system/term';
import { contains, isActive, type Chart, type TransitionNode, type StateNode } from '../chart/tree';
import type { ObjectInstance } from '../objects/instance';
import { covers } from './descriptors';
import type { Invocation } from './invocations';

const PROCESSOR_EVENT =
  /^(done(\.(state|invoke)(\..*)?)?|error(\.(execution|communication|platform)(\..*)?)?)$/;

/** A handler of all errors also takes those that an application names, such as `error.network`, if it sends any. */
function sendsOwnErrors({ name, builder }: ObjectInstance): boolean {
  return builder.otherReading({
    id: `outside sends ${name} error`,
    kind: 'outside-errors',
    text: `The outside is taken to send ${name} no error event that the chart does not name.`,
    addsRuns: true,
    object: name,
    event: 'error',
  });
}

/**
 * When a host may send a `done` or `error` event: to complete a state that has no inside here, or to end or fail a
 * service that it supplies. Undefined for any other event. `handlers` are the transitions that the event matches.
 */
export function hostEvent(
  chart: Chart,
  invocations: Invocation[],
  handlers: TransitionNode[],
  event: string,
): Term | undefined {
  if (!PROCESSOR_EVENT.test(event)) return undefined;
  const hollow = chart.states.filter(
    ({ regions, element, name }) =>
      regions.length === 0 && element.kind === 'state' && `done.state.${name}` === event,
  );
  const sources = handlers.map(({ source }) => source as StateNode);
  const services = invocations.filter(({ child, id, invoke, state }) => {
    const unnamed = !invoke.name && event.startsWith('done.invoke.') && sources.includes(state);
    const fails =
      event.startsWith('error') &&
      sources.some((source) => contains(source, state) || contains(state, source));
    return !child && (covers(event, `done.invoke.${id}`) || unnamed || fails);
  });
  // An event that is merely called `done` is the environment's, as any other.
  if (event === 'done' && services.length === 0) return undefined;
  if (event === 'error' && sendsOwnErrors(chart.instance)) return TRUE;
  return anyOf([...hollow, ...services.map(({ state }) => state)].map(isActive));
}
