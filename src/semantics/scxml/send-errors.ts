// When a `<send>` cannot be delivered (SCXML 6.2). Most of that depends on the platform, so it is an open question.
import type { SendAction } from '../../model/action';
import type { Code } from '../../model/element';
import { and, TRUE, type Term } from '../../system/term';
import { pureValue } from '../data/block';
import type { Scope } from '../data/scope';
import { textCases } from '../data/value';
import type { ObjectInstance } from '../objects/instance';

export interface SendError {
  when: Term;
  event: 'error.execution' | 'error.communication';
}

interface Doubt extends SendError {
  /** What the platform would have to have. */
  needs: string;
  /** Nothing suggests that it does. */
  isUnlikely: boolean;
}

/** Each text that an attribute can have: empty when it is absent, and undefined when unknown. */
export function textsOf(attribute: string | Code | undefined, scope: Scope): { when: Term; text?: string }[] {
  if (typeof attribute !== 'object') return [{ when: TRUE, text: attribute ?? '' }];
  return textCases(scope.instance.context.symbols, pureValue(scope, attribute));
}

export function isForHost(type: string | undefined): boolean {
  return type !== undefined && !/scxml(eventprocessor)?\/?$|^$/i.test(type);
}

function doubtAbout(
  instance: ObjectInstance,
  children: Map<string, ObjectInstance | undefined>,
  target: string,
): Doubt | undefined {
  const { peers, parent, store } = instance;
  const name = target.replace(/^#_(scxml_)?/, '');
  const unreachable = { when: TRUE, event: 'error.communication', isUnlikely: false } as const;
  if (target === '' || name === 'internal' || target === '_internal') return undefined;
  if (target === '#_parent') {
    // A chart that speaks to its parent is meant to have one, unless it waits to hear otherwise.
    const isInDoubt = !parent && instance.translator.awaitsErrors?.(unreachable.event);
    return isInDoubt ? { ...unreachable, needs: 'a parent chart' } : undefined;
  }
  const child = children.get(name);
  if (child)
    return {
      ...unreachable,
      when: child.translator.finished(),
      needs: `${name} running whenever it is sent an event`,
    };
  if (children.has(name) || peers.has(name)) return undefined;
  const isAlone = peers.size === instance.family.length;
  const needs = `the target "${target}"`;
  if (target.startsWith('#')) return { ...unreachable, needs, isUnlikely: isAlone && store.isStrict };
  // A capital or a scheme suggests a component of the host's.
  return {
    when: TRUE,
    event: 'error.execution',
    needs,
    isUnlikely: isAlone && store.isStrict && /^[^\p{Lu}:/]+$/u.test(target),
  };
}

export function sendErrors(
  instance: ObjectInstance,
  children: Map<string, ObjectInstance | undefined>,
  action: SendAction,
  scope: Scope,
): SendError[] {
  const { name, builder, translator } = instance;
  const doubts = textsOf(action.type, scope).flatMap(({ when: typed, text: type }): Doubt[] => {
    // The HTTP processor needs a target (SCXML C.2.1).
    if (type?.endsWith('#BasicHTTPEventProcessor') && !action.target)
      return [
        { when: typed, event: 'error.communication', needs: 'a default target for HTTP', isUnlikely: true },
      ];
    if (isForHost(type))
      return [
        {
          when: typed,
          event: 'error.execution',
          needs: `the send type "${type}"`,
          isUnlikely: !/^\p{L}/u.test(type!),
        },
      ];
    return textsOf(action.target, scope).flatMap(({ when, text }) => {
      const doubt = text === undefined ? undefined : doubtAbout(instance, children, text);
      return doubt ? [{ ...doubt, when: and(typed, when, doubt.when) }] : [];
    });
  });
  return doubts.filter(({ event, needs, isUnlikely }) => {
    const fails = isUnlikely || translator.awaitsErrors?.(event) === true;
    const text = fails
      ? `The platform is taken not to have ${needs}, so sending raises ${event}.`
      : `The platform is taken to have ${needs}.`;
    return (
      fails !==
      builder.otherReading({
        id: `send ${name} ${needs}`,
        kind: 'send-error',
        text,
        object: name,
        position: action.position,
      })
    );
  });
}
