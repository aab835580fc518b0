import { ENVIRONMENT, type Lowered, type MarkMeaning } from '../semantics/lowered';
import type { Step } from '../system/interpreter';
import { IDLE } from '../system/system';

/** What the environment is said to send is an event that waits, deferred. */
export function isDeferral(meaning: MarkMeaning): meaning is MarkMeaning & { kind: 'sent' } {
  return meaning.kind === 'sent' && meaning.object === ENVIRONMENT;
}

/** The step's event neither fired anything nor was deferred. */
export function isDrop({ commands, markMeanings, objects }: Lowered, { move, marks }: Step): boolean {
  if (move.command === IDLE) return false;
  if (marks.some(({ mark }) => markMeanings[mark].kind === 'fired' || isDeferral(markMeanings[mark])))
    return false;
  const { inert, object } = commands[move.command];
  // An activity takes an event without firing an edge.
  return inert || objects.some(({ name, kind }) => name === object && kind === 'stateMachine');
}
