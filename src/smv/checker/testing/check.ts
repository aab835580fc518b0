import { expect } from 'vitest';
import { checkSmv } from '../check-smv';

/** Checks a model; one that names no module is the body of `main`. */
export function outcomeOf(text, limits = {}, options = {}) {
  const model = text.includes('MODULE') ? text : `MODULE main ${text}`;
  return checkSmv(model, { deadline: Date.now() + 100_000, ...limits }, options);
}

export async function reportOf(text, limits = {}, options = {}) {
  const outcome = await outcomeOf(text, limits, options);
  expect(outcome.refusal).toBeUndefined();
  return outcome;
}

export function verdictsOf({ properties }) {
  return properties.map(({ verdict, reason }) => reason ?? verdict);
}
