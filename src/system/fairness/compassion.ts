import { existentialForm, type Existential } from '../formula/existential-form';
import { atom, binary, unary } from '../formula/formula';
import { observeMarks } from '../observe';
import { heedsFairness, type Formula, type Question } from '../question';
import type { Statement, System, Variable } from '../system';
import { and, anyOf, or, read, type Term } from '../term';

/** Strong fairness as conditions on states: where `request` is true again and again, so is `grant`. */
export interface Compassion {
  name: string;
  request: Term;
  grant: Term;
}

/** Adds the pulses that make a System's strong fairness a matter of states. Its runs stay the same. */
export function observeStrongFairness(given: System): { system: System; compassion: Compassion[] } {
  const { strongFairness = [] } = given;
  if (strongFairness.length === 0) return { system: given, compassion: [] };
  const observers = strongFairness.flatMap(({ name, requested, taken }) => [
    { name: `taken ${name}`, marks: taken },
    ...(requested.length > 0 ? [{ name: `requested ${name}`, marks: requested }] : []),
  ]);
  const { system, pulses } = observeMarks(given, observers);
  const unused = pulses.map(read);
  const compassion = strongFairness.map(({ name, possible, requested }) => {
    const [grant, ...request] = unused.splice(0, requested.length > 0 ? 2 : 1);
    return { name, request: or(possible, ...request), grant };
  });
  return { system: { ...system, strongFairness: [] }, compassion };
}

function speaksOfLoops(formula: Existential): boolean {
  if ('operand' in formula) return formula.kind === 'EG' || speaksOfLoops(formula.operand);
  return 'left' in formula && (speaksOfLoops(formula.left) || speaksOfLoops(formula.right));
}

/** Any finite path can go on in a way that is fair to steps. So fairness to them bears only on what is said of loops. */
export function dependsOnStrongFairness({ strongFairness, justice }: System, question: Question): boolean {
  if (!strongFairness?.length || !heedsFairness(question)) return false;
  return question.kind === 'ltl' || justice.length > 0 || speaksOfLoops(existentialForm(question.formula));
}

export interface WeakenedFairness {
  /** It makes `guesses` more choices at the end of its start. */
  system: System;
  guesses: number;
  /** The LTL formula that says of this System what the given one said of the other. */
  restate: (formula: Formula) => Formula;
}

/**
 * Strong fairness for engines that have only justice. A run guesses at its start which requests will die out. The
 * others must be granted again and again, and a run whose guess is wrong satisfies every formula.
 */
export function weakenFairness(given: System): WeakenedFairness {
  const { system, compassion } = observeStrongFairness(given);
  if (compassion.length === 0) return { system, guesses: 0, restate: (formula) => formula };
  const guessOf = (index: number): number => system.variables.length + index;
  const variables = compassion.map(({ name }): Variable => ({
    name: `dies out ${name}`,
    type: 'boolean',
    min: 0,
    max: 1,
    initial: 0,
    lifetime: 'state',
  }));
  const choices = compassion.map((_, index): Statement => ({
    kind: 'choose',
    variable: guessOf(index),
    min: 0,
    max: 1,
  }));
  const wrong = anyOf(compassion.map(({ request }, index) => and(read(guessOf(index)), request)));
  return {
    system: {
      ...system,
      variables: [...system.variables, ...variables],
      start: [...system.start, ...choices],
      justice: [...system.justice, ...compassion.map(({ grant }, index) => or(read(guessOf(index)), grant))],
    },
    guesses: compassion.length,
    restate: (formula) => binary(unary('G', unary('F', atom(wrong))), 'or', formula),
  };
}
