import type { Activity } from './activity';
import type { Interaction } from './interaction';
import type { StateMachine } from './state-machine';
import type { Class, Enumeration, Instance, Signal } from './structure';

export type Behaviour = StateMachine | Activity | Interaction;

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
}

export function emptyModel(tool: string): Model {
  return { tool, behaviours: [], classes: [], enumerations: [], signals: [], instances: [] };
}
