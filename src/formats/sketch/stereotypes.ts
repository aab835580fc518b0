import type { Vertex } from '../../model/state-machine';

/** As PlantUML spells them. It has no junction and no terminate pseudostate, so those go in `@state` comments. */
export const STEREOTYPES: Record<Exclude<Vertex['kind'], 'state'>, string> = {
  initial: 'start',
  final: 'end',
  choice: 'choice',
  fork: 'fork',
  join: 'join',
  shallowHistory: 'history',
  deepHistory: 'history*',
  entryPoint: 'entryPoint',
  exitPoint: 'exitPoint',
  junction: 'junction',
  terminate: 'terminate',
};

export function kindNamed(stereotype: string): Vertex['kind'] | undefined {
  const kinds = Object.keys(STEREOTYPES) as (keyof typeof STEREOTYPES)[];
  return kinds.find((kind) => STEREOTYPES[kind].toLowerCase() === stereotype.trim().toLowerCase());
}
