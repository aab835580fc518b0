import type { ObjectInstance } from '../objects/instance';
import { OTHER_EVENT } from '../objects/translator';
import { WILDCARD } from './descriptors';

/** The events that a chart waits for. `written` are its descriptors, and `forwardees` the children that it forwards to. */
export function awaitedEvents(
  { facts, parent, translator: own }: ObjectInstance,
  written: string[],
  forwardees: ObjectInstance[],
): string[] {
  const testsNames = facts.testedEvents.items().length > 0 || facts.eventFields.has('name');
  const descriptors = written.flatMap((descriptor) =>
    descriptor !== WILDCARD ? [descriptor] : parent ? [] : [OTHER_EVENT],
  );
  // One longer name stands for all that a descriptor matches and the chart does not name.
  const longer = (testsNames && !parent ? written : [])
    .filter(
      (descriptor) =>
        descriptor !== WILDCARD && !own.hostEvent?.(descriptor) && !facts.sentEvents.has(descriptor),
    )
    .map((descriptor) => `${descriptor}.${OTHER_EVENT}`);
  const named = facts.testedEvents.items().filter((event) => own.handles(event));
  const forwarded = forwardees.flatMap(({ facts: { raisedEvents }, translator }) => {
    return translator.awaited().filter((event) => !raisedEvents.has(event) && !/^(done|error)\b/.test(event));
  });
  return [...new Set([...descriptors, ...named, ...forwarded, ...longer])];
}
