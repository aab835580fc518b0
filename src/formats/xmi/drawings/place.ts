// Copies the author's geometry onto a behaviour, from the drawing that shows most of it.
import type { Activity } from '../../../model/activity';
import type { Box, ElementId, Point } from '../../../model/element';
import type { Behaviour } from '../../../model/model';
import { isState, verticesOf, type State, type StateMachine } from '../../../model/state-machine';
import type { Drawing } from './drawing';
import { crossing, distance, distanceToBox, nearestOnBorder, smallest } from './geometry';
import { placeInteraction } from './place-interaction';

/** Returns the drawing that was used. */
export function place(behaviour: Behaviour, drawings: Drawing[]): Drawing | undefined {
  switch (behaviour.kind) {
    case 'stateMachine':
      return placeMachine(behaviour, drawings);
    case 'activity':
      return placeActivity(behaviour, drawings);
    case 'interaction': {
      const drawing = showingMost(drawings, [...behaviour.messages, ...behaviour.lifelines]);
      if (drawing) placeInteraction(behaviour, drawing);
      return drawing;
    }
  }
}

function showingMost(drawings: Drawing[], elements: { id: ElementId }[]): Drawing | undefined {
  const shown = ({ shapes, lines }: Drawing): number =>
    elements.filter(({ id }) => shapes.has(id) || lines.has(id)).length;
  return smallest(drawings, (drawing) => -shown(drawing) || Infinity);
}

function placeMachine(machine: StateMachine, drawings: Drawing[]): Drawing | undefined {
  const inside = (owner: StateMachine | State): { id: ElementId }[] =>
    owner.regions.flatMap(({ vertices }) => vertices);
  const main = showingMost(drawings, inside(machine));
  if (!main) return undefined;
  const shownIn = new Map<ElementId, Drawing>();
  const visit = (owner: StateMachine | State, drawing: Drawing): void => {
    for (const point of owner.connectionPoints)
      point.bounds = shownIn.get(owner.id)?.shapes.get(point.id) ?? drawing.shapes.get(point.id);
    for (const { id } of owner.connectionPoints) shownIn.set(id, shownIn.get(owner.id) ?? drawing);
    for (const region of owner.regions) {
      region.bounds = drawing.shapes.get(region.id);
      for (const vertex of region.vertices) {
        vertex.bounds = drawing.shapes.get(vertex.id);
        shownIn.set(vertex.id, drawing);
        if (!isState(vertex)) continue;
        const isHidden =
          vertex.regions.length > 0 &&
          !vertex.implicit &&
          !showingMost([drawing], verticesOf(vertex).filter(isState));
        const own = isHidden ? showingMost(drawings, inside(vertex)) : undefined;
        if (own && own !== drawing) vertex.drawnApart = true;
        visit(vertex, own ?? drawing);
      }
    }
  };
  visit(machine, main);
  for (const transition of machine.transitions) {
    const drawing = shownIn.get(transition.source);
    const [target] = transition.targets;
    if (drawing && drawing === shownIn.get(target))
      transition.route = routeIn(drawing, transition.id, transition.source, target);
  }
  return main;
}

function placeActivity(activity: Activity, drawings: Drawing[]): Drawing | undefined {
  const drawing = showingMost(drawings, activity.nodes);
  // Nodes from several diagrams have no common origin.
  if (!drawing || !activity.nodes.every(({ id }) => drawing.shapes.has(id))) return drawing;
  for (const shape of [...activity.nodes, ...activity.partitions])
    shape.bounds = drawing.shapes.get(shape.id);
  for (const edge of activity.edges) edge.route = routeIn(drawing, edge.id, edge.source, edge.target);
  return drawing;
}

function routeIn(drawing: Drawing, line: ElementId, from: ElementId, to: ElementId): Point[] | undefined {
  const points = drawing.lines.get(line);
  const source = drawing.shapes.get(from);
  const target = drawing.shapes.get(to);
  if (!points || !source || !target || (from === to && points.length < 3)) return undefined;
  const gap = (box: Box, point: Point): number =>
    distanceToBox(box, point) * 100 + distance(point, nearestOnBorder(box, point));
  const misfit = (route: Point[]): number => gap(source, route[0]) + gap(target, route.at(-1)!);
  const route = smallest([points, points.toReversed()], misfit)!;
  return [
    endOn(source, route[0], route[1]),
    ...route.slice(1, -1),
    endOn(target, route.at(-1)!, route.at(-2)!),
  ];
}

function endOn(box: Box, end: Point, next: Point): Point {
  if (distanceToBox(box, end) > 0) return end;
  const onBorder = nearestOnBorder(box, end);
  if (distance(onBorder, end) < 3) return onBorder;
  return distanceToBox(box, next) > 0 ? crossing(box, end, next) : nearestOnBorder(box, next);
}
