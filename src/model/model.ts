import type { Activity } from './activity';
import type { Code } from './element';
import type { Interaction } from './interaction';
import type { StateMachine } from './state-machine';
import type { Class, Enumeration, Instance, Signal } from './structure';

export type Behaviour = StateMachine | Activity | Interaction;

/** A property that a file states about itself, as in `@check never both: !(in(a) && in(b))`. */
export interface StatedCheck {
  /** Empty when the author gave none. */
  name: string;
  formula: Code;
}

/** What the author drew, the same for every file format. Every reference in it resolves. */
export interface Model {
  /** The program or format that the files come from, for display. */
  tool: string;
  behaviours: Behaviour[];
  classes: Class[];
  enumerations: Enumeration[];
  signals: Signal[];
  instances: Instance[];
  /** `create` and `link` lines found in the model's comments. */
  scenario?: string;
  checks?: StatedCheck[];
}

export function emptyModel(tool: string): Model {
  return { tool, behaviours: [], classes: [], enumerations: [], signals: [], instances: [] };
}

export function isFreehand(behaviour: Behaviour | undefined): boolean {
  return behaviour?.kind !== 'interaction' && behaviour?.freehand === true;
}
