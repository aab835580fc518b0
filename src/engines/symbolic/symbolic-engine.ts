import type { Engine } from '../engine';
import { checkSmv } from '../../smv/checker/check-smv';
import { answerInSmv } from '../smv-printer/answer-in-smv';

/** Translates the System to SMV, and checks that text on decision diagrams. */
export const symbolicEngine: Engine = {
  name: 'symbolic',
  shortRuns: 'paths',
  supports: () => true,
  answer: (system, questions, limits) => answerInSmv(checkSmv, system, questions, limits),
};
