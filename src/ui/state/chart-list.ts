import type { ModelSummary } from '../../index';
import type { Element, ElementId } from '../../model/element';
import type { Fragment } from '../../model/interaction';
import type { Behaviour, Model } from '../../model/model';
import { verticesOf } from '../../model/state-machine';

/** One diagram, as one object runs it. */
export interface Chart {
  key: string;
  title: string;
  kind: Behaviour['kind'];
  behaviour: ElementId;
  object?: string;
  /** The object's own diagram, and not one that it calls. */
  main: boolean;
  elements: ReadonlyMap<ElementId, Element>;
}

export const OVERVIEW = 'overview';

export const KIND_TITLES: Record<Behaviour['kind'], string> = {
  stateMachine: 'State machine',
  activity: 'Activity',
  interaction: 'Sequence diagram',
};

function framesOf(fragments: Fragment[]): Element[] {
  return fragments.flatMap((fragment): Element[] => {
    if (fragment.kind === 'ref') return [fragment];
    if (fragment.kind !== 'combined') return [];
    return [fragment, ...fragment.operands.flatMap((operand) => [operand, ...framesOf(operand.fragments)])];
  });
}

export function elementsOf(behaviour: Behaviour): Element[] {
  switch (behaviour.kind) {
    case 'stateMachine':
      return [...verticesOf(behaviour), ...behaviour.transitions];
    case 'activity':
      return [...behaviour.nodes, ...behaviour.edges];
    case 'interaction':
      return [...behaviour.lifelines, ...behaviour.messages, ...framesOf(behaviour.fragments)];
  }
}

export function listCharts(model: Model, objects: ModelSummary['objects']): Chart[] {
  const kinds = Object.keys(KIND_TITLES);
  const charts = model.behaviours.flatMap((behaviour): Chart[] => {
    const { id, kind } = behaviour;
    const name = behaviour.name || KIND_TITLES[kind];
    const elements = new Map(elementsOf(behaviour).map((element) => [element.id, element]));
    const runners = objects.filter(({ behaviours }) => behaviours.includes(id));
    if (runners.length === 0) return [{ key: id, title: name, kind, behaviour: id, main: false, elements }];
    return runners.map(({ name: object, className, behaviours }) => {
      const main = behaviours[0] === id;
      const ownTitle = className && className !== object ? `${object} : ${className}` : object;
      const title = main ? ownTitle : `${name} (in ${object})`;
      return { key: `${id} ${object}`, title, kind, behaviour: id, object, main, elements };
    });
  });
  const rank = (chart: Chart): number => kinds.indexOf(chart.kind) * 2 + (chart.main ? 0 : 1);
  return charts.sort((a, b) => rank(a) - rank(b));
}

/** The own chart of each object of the leading kind. */
export function objectChartsOf(charts: Chart[]): Chart[] {
  return charts.filter(({ main, kind }) => main && kind !== 'interaction' && kind === charts[0].kind);
}
