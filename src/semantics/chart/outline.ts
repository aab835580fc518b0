import { triggerLabel } from '../../model/labels';
import { allOf, and, anyOf, FALSE, or, TRUE, type Term } from '../../system/term';
import type { Edge, Place } from '../lowered';
import type { Outline } from '../objects/translator';
import { describeTransition, type Configuration } from './configuration';
import { isActive, isHistory, type Chart, type ChartNode, type TransitionNode, type StateNode } from './tree';

function description(transition: TransitionNode): string {
  const { triggers, guard } = transition.element;
  const on = triggers.map((trigger) =>
    trigger.kind === 'event' ? `on ${trigger.name}` : triggerLabel(trigger),
  );
  return [
    describeTransition(transition),
    on.join(', '),
    guard && `[${guard.text.replace(/\s+/g, ' ').trim()}]`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A chart's states and transitions, for results and traces. `shown` tells when properties see a state as active. */
export function outlineOf(
  chart: Chart,
  configuration: Configuration,
  finished: Term,
  shown: (state: StateNode) => Term = isActive,
): Outline {
  const drawn = chart.states.filter(({ element }) => !element.implicit);
  const indices = new Map<ChartNode | undefined, number>(drawn.map((state, index) => [state, index]));
  // A submachine that is used twice is one drawing, and gets one result.
  const seen = new Set<string>();
  const isFirst = (id: string): boolean => !seen.has(id) && seen.add(id).has(id);
  const drawnParent = (state: StateNode): StateNode | undefined => {
    const parent = state.region?.parent;
    return parent?.element.implicit ? drawnParent(parent) : parent;
  };
  const places = drawn.map((state): Place => ({
    element: state.element.id,
    name: state.name,
    alias: state.element.alias,
    parent: indices.get(drawnParent(state)),
    atomic: state.regions.length === 0,
    active: shown(state),
    marks: [configuration.enteredMark(state)],
    checked: isFirst(state.element.id),
    position: state.element.position,
  }));

  // A pseudostate stands for the states that lead to it, or that it leads to.
  const statesBeyond = (nodes: ChartNode[], next: (node: ChartNode) => ChartNode[]): number[] => {
    const found = new Set(nodes);
    for (const node of found)
      if (node.kind === 'pseudo') for (const further of next(node)) found.add(further);
    return [...found].flatMap((node) => indices.get(node) ?? []);
  };
  const edges = chart.transitions.map((transition): Edge => {
    const events = transition.element.triggers.flatMap((trigger) =>
      trigger.kind === 'event' ? [trigger.name] : [],
    );
    const byDefault = transition.source.element.kind === 'initial' || isHistory(transition.source);
    return {
      element: transition.element.id,
      description: description(transition),
      names: [transition.element.name, ...events].filter(Boolean),
      sources: statesBeyond([transition.source], ({ incoming }) => incoming.map(({ source }) => source)),
      targets: statesBeyond(transition.targets, ({ outgoing }) => outgoing.flatMap(({ targets }) => targets)),
      events,
      marks: [configuration.firedMark(transition)],
      checked: !byDefault && isFirst(transition.element.id),
      position: transition.element.position,
    };
  });

  const { name, context } = chart.instance;
  const { validEnds } = context.settings;
  const ends = drawn.filter(
    (state) =>
      state.element.validEnd || validEnds.includes(state.name) || validEnds.includes(`${name}.${state.name}`),
  );
  // A sketch often frames a whole chart in one state, whose final states are then the chart's.
  const hasEnded = ({ element, regions, outgoing }: StateNode): Term =>
    regions.length > 0 && outgoing.length === 0
      ? allOf(regions.map(({ states }) => anyOf(states.map((state) => and(shown(state), hasEnded(state))))))
      : element.kind === 'final'
        ? TRUE
        : FALSE;
  const mayRest = or(
    finished,
    anyOf(ends.map(shown)),
    chart.instance.freehand ? hasEnded(chart.root) : FALSE,
  );
  return { behaviours: [...chart.machines], places, edges, mayRest };
}
