// Events that the model does send, in ways that are not followed. They may come from outside at any time.
import type { Class } from '../../model/structure';
import type { AssumptionNote } from '../emit/builder';
import type { ObjectInstance } from './instance';

const STRINGS_AND_COMMENTS = /"(?:\\.|[^"\\\n])*"|\/\/.*/g;

const sentWords = new WeakMap<Class, Set<string>>();

/** By its words, since such code is often beyond the parser. */
function maySend(type: Class, event: string): boolean {
  if (!sentWords.has(type)) {
    const bodies = type.operations
      .flatMap(({ body }) => body.flatMap((action) => (action.kind === 'code' ? [action.code.text] : [])))
      .map((text) => text.replace(STRINGS_AND_COMMENTS, '').split(/[^\p{L}\p{N}_]+/u));
    sentWords.set(
      type,
      new Set(bodies.filter((words) => words.some((word) => /^(send|GEN)$/i.test(word))).flat()),
    );
  }
  return sentWords.get(type)!.has(event);
}

/** The classes of its attributes that have no object, so that their operations never run. */
function helpersOf({ lineage, peers, context: { index } }: ObjectInstance): Class[] {
  const hasObject = (type: Class): boolean => [...peers.values()].some((peer) => peer.lineage.includes(type));
  return lineage
    .flatMap(({ attributes }) => attributes.flatMap(({ type }) => index.classNamed(type) ?? []))
    .filter((type) => type.operations.some(({ body }) => body.length > 0) && !hasObject(type))
    .flatMap(({ id }) => index.lineage(id));
}

/** A helper of the object, or of one that is linked to it, sends the event. */
export function sentByHelper(instance: ObjectInstance, event: string): AssumptionNote | undefined {
  const { name, peers, context } = instance;
  if (!context.model.classes.some((type) => maySend(type, event))) return undefined;
  const isLinked = ({ plan }: ObjectInstance): boolean =>
    plan.name === name || [...plan.references.values()].some(({ objects }) => objects.includes(name));
  const sender = [...peers.values()]
    .filter(isLinked)
    .flatMap(helpersOf)
    .find((type) => maySend(type, event));
  return (
    sender && {
      id: `helper sends ${name} ${event}`,
      kind: 'unfollowed-sender',
      text: `The code of ${sender.name} sends ${event} and is not run, so ${event} may reach ${name} at any time.`,
      element: sender.id,
      position: sender.position,
    }
  );
}

export function sentByTimingService(
  { name, plan }: ObjectInstance,
  event: string,
): AssumptionNote | undefined {
  if (event !== 'timeout' || plan.behaviour?.kind !== 'stateMachine' || plan.behaviour.profile !== 'uml-rt')
    return undefined;
  return {
    id: `timing service ${name}`,
    kind: 'unfollowed-sender',
    text: `The timers of UML-RT are not followed, so timeout may reach ${name} at any time.`,
  };
}
