// The two rules in which UML-RT's state machines differ from UML's, restated in UML.
import type { ElementId } from '../../model/element';
import { isState, verticesOf, type Region, type StateMachine } from '../../model/state-machine';

/** A composite state returns to where it was left, so each has a deep history that nothing needs to lead to. */
function withHistories(region: Region, isTop: boolean): Region {
  const vertices = region.vertices.map((vertex) =>
    isState(vertex)
      ? { ...vertex, regions: vertex.regions.map((inner) => withHistories(inner, false)) }
      : vertex,
  );
  if (!isTop)
    vertices.push({ id: `${region.id}/history`, name: '', kind: 'deepHistory', position: region.position });
  return { ...region, vertices };
}

/** A triggered transition from an entry or exit point is a transition of the point's state. */
export function withUmlRtRules(machine: StateMachine): StateMachine {
  const points = new Map<ElementId, { owner: ElementId; isEntry: boolean }>();
  for (const { id: owner, connectionPoints } of verticesOf(machine).filter(isState))
    for (const { id, kind } of connectionPoints) points.set(id, { owner, isEntry: kind === 'entryPoint' });
  return {
    ...machine,
    regions: machine.regions.map((region) => withHistories(region, true)),
    transitions: machine.transitions.map((transition) => {
      const point = transition.triggers.length > 0 ? points.get(transition.source) : undefined;
      return point
        ? { ...transition, source: point.owner, kind: point.isEntry ? 'local' : 'external' }
        : transition;
    }),
  };
}
