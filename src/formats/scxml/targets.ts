import type { Diagnostic } from '../../source/diagnostic';
import type { State, Transition, Vertex } from '../../model/state-machine';
import { didYouMean } from '../../source/suggestion';
import type { XmlElement } from '../xml';
import { warningAt } from './vocabulary';

/** A transition whose targets are still names. */
export interface Pending {
  transition: Transition;
  names: string[];
  /** The states of the file that it is written in. */
  scope: Map<string, Vertex>;
  element: XmlElement;
  /** For an initial transition or a history's default: where it must lead, and where it goes otherwise. */
  inside?: { state?: State; first: Vertex };
}

export type Parents = Map<Vertex, State | undefined>;

function pathTo(vertex: Vertex, parents: Parents): Vertex[] {
  const path: Vertex[] = [];
  for (let at: Vertex | undefined = vertex; at; at = parents.get(at)) path.unshift(at);
  return path;
}

function canBeActiveTogether(one: Vertex, other: Vertex, parents: Parents): boolean {
  const [left, right] = [pathTo(one, parents), pathTo(other, parents)];
  const parting = left.findIndex((vertex, depth) => vertex !== right[depth]);
  return parting < 0 || parting === right.length || parents.get(left[parting])?.parallel === true;
}

export function resolveTargets(pending: Pending, parents: Parents, diagnostics: Diagnostic[]): void {
  const { transition, names, scope, element, inside } = pending;
  const targets: Vertex[] = [];
  const leaveOut = (name: string, reason: string): void => {
    const message = `The target "${name}" ${reason}, so it is left out.`;
    diagnostics.push({ ...warningAt(element, 'illegal-target', message), element: transition.id });
  };
  for (const name of new Set(names)) {
    const target = scope.get(name);
    const rival = target && targets.find((other) => !canBeActiveTogether(target, other, parents));
    if (!target) {
      const hint = didYouMean(name, scope.keys()) || ' Add the state, or correct the name.';
      const message = `No state has the id "${name}".${hint}`;
      diagnostics.push({ ...warningAt(element, 'dangling-reference', message), severity: 'error' });
    } else if (target.id === transition.source && inside) {
      leaveOut(name, 'leads back to itself');
    } else if (inside?.state && !pathTo(target, parents).slice(0, -1).includes(inside.state)) {
      leaveOut(name, `is not inside "${inside.state.name}"`);
    } else if (rival) {
      leaveOut(name, `cannot be active together with "${rival.name}"`);
    } else {
      targets.push(target);
    }
  }
  if (inside && targets.length === 0) targets.push(inside.first);
  transition.targets = targets.map(({ id }) => id);
}
