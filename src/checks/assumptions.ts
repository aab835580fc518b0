// What a verdict can rest on, beside the lowering's own assumptions, and how the user confirms it.
import type { Settings } from '../model/settings';
import type { Bound, OpenQuestion } from '../semantics/lowered';
import type { ListedAssumption } from './report';

export function boundAssumption({ key, description }: Bound): ListedAssumption {
  return {
    id: `bound ${key}`,
    kind: 'bound',
    effect: 'hides-runs',
    text: `${description}.`,
    about: description,
  };
}

export function defaultReading({ id, kind, text, event, element, position }: OpenQuestion): ListedAssumption {
  return { id, kind, text, effect: 'hides-runs', about: event, element, position };
}

/** For a verdict that is true only when the question gets its other reading. */
export function otherReading({
  id,
  event,
  element,
  position,
}: OpenQuestion & { event: string }): ListedAssumption {
  const text = `The environment sends ${event} too.`;
  return {
    id: `other ${id}`,
    kind: 'also-sent',
    text,
    effect: 'adds-runs',
    about: event,
    offers: event,
    element,
    position,
  };
}

export function statedAssumption(
  kind: string,
  text: string,
  effect: ListedAssumption['effect'] = 'hides-runs',
): ListedAssumption {
  return { id: `${kind} ${text}`, kind, text, effect };
}

/** Each once. Those that read alike, and are about the same code, are one to the user. */
export function distinctAssumptions(...lists: ListedAssumption[][]): ListedAssumption[] {
  return [
    ...new Map(
      lists.flat().map((assumption) => [`${assumption.text} ${assumption.replaceable?.text}`, assumption]),
    ).values(),
  ];
}

/** It may stand for states, arrows or variables that the model lacks. */
export function mayHideParts({ kind }: ListedAssumption): boolean {
  return kind === 'omission' || kind === 'ill-formed';
}

/** A bound that some run passes is known to be false. */
export function isConfirmable({ kind }: Pick<ListedAssumption, 'kind'>): boolean {
  return kind !== 'bound';
}

export function confirmedIn({
  confirmed,
}: Settings): (assumption: { kind: string; text: string }) => boolean {
  const texts = new Set(confirmed);
  return (assumption) => texts.has(assumption.text) && isConfirmable(assumption);
}

/** The settings in which the user vouches for these assumptions, so that no verdict lists them. */
export function confirming(settings: Settings, assumptions: ListedAssumption[]): Settings {
  const { environment, confirmed = [] } = settings;
  const events = assumptions.flatMap(({ offers }) => offers ?? []);
  const texts = assumptions.filter((one) => isConfirmable(one) && !one.offers).map(({ text }) => text);
  return {
    ...settings,
    environment: { ...environment, offer: [...new Set([...environment.offer, ...events])] },
    confirmed: [...new Set([...confirmed, ...texts])],
  };
}
