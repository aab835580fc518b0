import type { ElementId } from '../../../model/element';
import {
  isState,
  type Region,
  type State,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../../model/state-machine';
import { childNamed, childrenNamed, type XmlElement } from '../../xml';
import { area, encloses, smallest } from '../drawings/geometry';
import { emptyState } from '../fork-regions';
import { codeActions, parseBranchLabel, parseLabel } from '../label';
import { boxOf, type Arrow, type UmbrelloDiagram } from './diagram';

/** By `statetype`. The last is a combined state, whose inside is another diagram. */
const kinds: Vertex['kind'][] = [
  'initial',
  'state',
  'final',
  'fork',
  'join',
  'junction',
  'deepHistory',
  'shallowHistory',
  'choice',
  'state',
];

export interface StateDiagram {
  machine: StateMachine;
  /** For each combined state, the id of the diagram that it stands for. */
  links: Map<State, string>;
}

export function readStateDiagram(diagram: UmbrelloDiagram): StateDiagram {
  const internal: Transition[] = [];
  const links = new Map<State, string>();
  const widgets = new Map(
    diagram.widgets('statewidget', 'forkjoin').map((widget) => [widget, vertexOf(diagram, widget)]),
  );
  for (const [widget, vertex] of widgets) {
    if (vertex.kind !== 'state') continue;
    for (const line of childrenNamed(childNamed(widget, 'Activities'), 'Activity'))
      internal.push(...readLine(diagram, vertex, line));
    if (widget.attributes.statetype === '9') links.set(vertex, widget.attributes.diagramlinkid ?? '');
  }

  const arrows = diagram.arrows(widgets);
  diagram.adoptLooseLabels(arrows, ({ source }) => isState(source) || isBranch(source));
  const vertices = [...widgets.values()];
  const transitions = [...arrows.map((arrow) => transitionOf(arrow, arrows)), ...internal];
  const machine: StateMachine = {
    ...diagram.element,
    kind: 'stateMachine',
    semantics: 'sketch',
    regions: nest(diagram.element.id, vertices, arrows),
    transitions,
    connectionPoints: [],
    attributes: [],
    notes: diagram.notes(),
  };
  return { machine, links };
}

function isBranch({ kind }: Vertex): boolean {
  return kind === 'choice' || kind === 'junction';
}

function vertexOf(diagram: UmbrelloDiagram, widget: XmlElement): Vertex {
  const code = widget.attributes.statetype ?? '1';
  const known: Vertex['kind'] | undefined = widget.name === 'forkjoin' ? 'fork' : kinds[Number(code)];
  if (!known)
    diagram.reading.leaveOut(
      'not-read',
      `Umbrello's state type ${code} is unknown, so this is read as a plain state.`,
      widget,
    );
  const kind = known ?? 'state';
  // Everything but a plain state carries a name that Umbrello never shows.
  const element = diagram.elementOf(widget, kind === 'state' ? 'statename' : undefined);
  const bounds = boxOf(widget);
  return kind === 'state' || kind === 'final'
    ? { ...emptyState(element), kind, bounds }
    : { ...element, kind, bounds };
}

/** One line inside a state: `entry / x`, `exit / x`, `do / x`, `event / defer`, or an internal transition. */
function readLine(diagram: UmbrelloDiagram, state: State, line: XmlElement): Transition[] {
  const { position } = line;
  const text = line.attributes.name?.trim() ?? '';
  const [, keyword, code] = /^(?:on ?)?(entry|enter|exit|do)\s*[/:](.*)$/is.exec(text) ?? [];
  if (keyword) {
    const word = keyword.toLowerCase();
    state[word === 'do' ? 'doActivity' : word === 'exit' ? 'exit' : 'entry'].push(
      ...codeActions(code, position),
    );
    return [];
  }
  const label = parseLabel(text, position);
  if (label.triggers.length === 0 || label.effect.length === 0)
    state.doActivity.push(...codeActions(text.replace(/^\//, ''), position));
  else if (/\/\s*defer$/.test(text)) state.deferred.push(...label.triggers);
  else return [{ ...diagram.elementOf(line), source: state.id, targets: [], kind: 'internal', ...label }];
  return [];
}

function transitionOf({ source, target, ...arrow }: Arrow<Vertex>, all: Arrow<Vertex>[]): Transition {
  const label = (isBranch(source) ? parseBranchLabel : parseLabel)(arrow.name, arrow.position);
  // Nothing waits on the way out of an initial state, a fork or a history, so a word there is only a name.
  const isJoin = /fork|join/.test(source.kind) && all.filter((other) => other.source === source).length === 1;
  const mayWait = isState(source) || isJoin;
  const name = !mayWait && label.triggers.length > 0 ? arrow.name : '';
  return {
    ...arrow,
    name,
    source: source.id,
    targets: [target.id],
    kind: 'external',
    ...label,
    triggers: mayWait ? label.triggers : [],
  };
}

/** A vertex belongs to the smallest state that is drawn around it. */
function nest(machine: ElementId, vertices: Vertex[], arrows: Arrow<Vertex>[]): Region[] {
  const states = vertices.filter((vertex): vertex is State => vertex.kind === 'state');
  const parents = new Map<Vertex, State | undefined>();
  const children = new Map<State | undefined, Vertex[]>([
    [undefined, []],
    ...states.map((state): [State, Vertex[]] => [state, []]),
  ]);
  for (const vertex of vertices) {
    const parent = smallest(states, ({ bounds }) =>
      encloses(bounds!, vertex.bounds!) ? area(bounds!) : Infinity,
    );
    parents.set(vertex, parent);
    children.get(parent)!.push(vertex);
  }
  const regionsOf = (owner: State | undefined): Region[] => {
    const childAround = (vertex: Vertex | undefined): Vertex | undefined =>
      !vertex || parents.get(vertex) === owner ? vertex : childAround(parents.get(vertex));
    return separate(children.get(owner)!, arrows, childAround).map((group, index) => ({
      id: `${owner?.id ?? machine}/region${index + 1}`,
      name: '',
      vertices: group,
    }));
  };
  for (const state of states) state.regions = regionsOf(state);
  return regionsOf(undefined);
}

/** Umbrello has no regions. Unconnected charts that each have an initial state are read as such. */
function separate(
  vertices: Vertex[],
  arrows: Arrow<Vertex>[],
  childAround: (vertex: Vertex) => Vertex | undefined,
): Vertex[][] {
  const initials = vertices.filter(({ kind }) => kind === 'initial');
  if (initials.length < 2) return vertices.length > 0 ? [vertices] : [];
  const links = arrows.map(({ source, target }) => [childAround(source), childAround(target)]);
  const groups: Set<Vertex | undefined>[] = [];
  for (const initial of initials) {
    if (groups.some((group) => group.has(initial))) continue;
    const group = new Set<Vertex | undefined>([initial]);
    for (const vertex of group) {
      for (const ends of links)
        if (ends.includes(vertex) && !ends.includes(undefined)) ends.forEach((end) => group.add(end));
    }
    if (group.size > 1) groups.push(group);
  }
  const indexOf = (vertex: Vertex): number =>
    Math.max(
      groups.findIndex((group) => group.has(vertex)),
      0,
    );
  return groups.length < 2
    ? [vertices]
    : groups.map((_, index) => vertices.filter((vertex) => indexOf(vertex) === index));
}
