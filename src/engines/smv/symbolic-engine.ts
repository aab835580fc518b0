import type { Engine } from '../engine';
import { checkSmv } from './checker/check-smv';
import { answerInSmv } from './translate/answer-in-smv';

/** Translates the System to SMV, and checks that text on decision diagrams. */
export const symbolicEngine: Engine = {
  name: 'symbolic',
  supports: () => true,
  answer: (system, questions, limits) => answerInSmv(checkSmv, system, questions, limits),
};
