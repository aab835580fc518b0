import type { ElementId } from '../../model/element';
import { actionsLabel, transitionLabel, triggerLabel } from '../../model/labels';
import type { Model } from '../../model/model';
import type { Pseudostate, Region, State, StateMachine, Transition, Vertex } from '../../model/state-machine';
import { isState, verticesOf } from '../../model/state-machine';
import type { TextBlock } from '../diagram';
import { textBlock } from '../text';
import type { Graph, GraphEdge, GraphNode } from './graph';
import { CAPTION_LIMITS, DETAIL_LIMITS, graphEdge, graphNode, noteNodes, TITLE_LIMITS } from './graph';

const MOST_DETAILS = 12;
/** Names that tools give to what the author left unnamed. */
const DEFAULT_NAME =
  /^(choice|junction|terminate|region|pseudo ?state|state|(deep|shallow)? ?history|h\*?|connection ?point ?reference)[ _]?\d*$/i;

const isInternal = ({ kind, targets }: Transition): boolean => kind === 'internal' || targets.length === 0;

function detail(text: string): TextBlock {
  const block = textBlock(text, 'detail', DETAIL_LIMITS, 'start');
  const hanging = block.lines.length > 1 ? 10 : 0;
  return { ...block, hanging, box: { ...block.box, width: block.box.width + hanging } };
}

class StateGraphBuilder {
  private readonly nodes = new Map<ElementId, GraphNode>();
  private readonly hidden: Graph['hidden'] = [];
  private readonly internal = new Map<ElementId, Transition[]>();
  private readonly connected = new Set<ElementId>();
  private readonly names: Map<ElementId, string>;

  constructor(
    model: Model,
    private readonly machine: StateMachine,
    private readonly folded: Set<ElementId>,
  ) {
    this.names = new Map(model.behaviours.map(({ id, name }) => [id, name]));
    for (const transition of machine.transitions) {
      const { source, targets } = transition;
      if (isInternal(transition))
        this.internal.set(source, [...(this.internal.get(source) ?? []), transition]);
      else for (const end of [source, ...targets]) this.connected.add(end);
    }
  }

  build(): Graph {
    const { id, name, regions, connectionPoints, notes } = this.machine;
    const details = this.internalLines(id);
    const framed =
      regions.length > 1 || connectionPoints.length > 0 || details.length > 0 || this.connected.has(id);
    const root = this.add(
      graphNode(id, 'state', {
        name,
        title: framed && name ? textBlock(name, 'name', TITLE_LIMITS, 'start') : undefined,
        details,
        children: regions.map((region) => this.region(region, regions.length > 1)),
        points: connectionPoints.map((point) => this.pseudostate(point)),
        drawnApart: true,
      }),
    );
    return { root, framed, edges: this.edges(), notes: noteNodes(id, notes), lanes: [], hidden: this.hidden };
  }

  private readonly nameOf = (id: ElementId): string => this.names.get(id) || 'activity';

  private add(node: GraphNode): GraphNode {
    this.nodes.set(node.id, node);
    return node;
  }

  private edges(): GraphEdge[] {
    const standIns = new Map(this.hidden.map(({ id, within }) => [id, within]));
    const drawn = (id: ElementId): GraphNode | undefined => this.nodes.get(standIns.get(id) ?? id);
    return this.machine.transitions.flatMap((transition) => {
      const source = drawn(transition.source);
      if (!source || isInternal(transition)) return [];
      // In a sketch a transition's name is the words on an arrow that waits for no event.
      const words = this.machine.freehand ? transition.name : '';
      const text = `${words} ${transitionLabel(transition, this.nameOf)}`.trim();
      const reached = new Set<GraphNode>();
      return transition.targets.flatMap((id) => {
        const target = drawn(id);
        const moved = standIns.has(id) || standIns.has(transition.source);
        if (!target || reached.has(target) || (moved && target === source)) return [];
        const first = reached.size === 0;
        reached.add(target);
        return [graphEdge(first && !moved ? transition : { id: transition.id }, source, target, text)];
      });
    });
  }

  private region(region: Region, named: boolean): GraphNode {
    const { id, name, vertices } = region;
    const shown = named && name && !DEFAULT_NAME.test(name);
    return graphNode(`${id}#region`, 'region', {
      name,
      title: shown ? textBlock(name, 'detail', { ...TITLE_LIMITS, lines: 1 }, 'start') : undefined,
      children: this.vertices(vertices),
    });
  }

  /** A parallel's child is drawn as the region itself, unless a transition needs its border. */
  private parallelChild(region: Region): GraphNode {
    const [child] = region.vertices;
    const plain = region.vertices.length === 1 && isState(child) && child.kind === 'state' && !child.parallel;
    if (!plain || child.regions.length !== 1 || child.connectionPoints.length > 0)
      return this.region(region, false);
    if (this.connected.has(child.id) || this.folded.has(child.id)) return this.region(region, false);
    const children = this.vertices(child.regions[0].vertices);
    return this.add(
      graphNode(child.id, 'region', { ...this.stateFields(child), fold: 'unfolded', children }),
    );
  }

  /** What the author did not draw gives way to what it holds. */
  private vertices(vertices: Vertex[]): GraphNode[] {
    return vertices.flatMap((vertex) => {
      if (!isState(vertex)) return vertex.implicit ? [] : this.pseudostate(vertex);
      if (!vertex.implicit || this.connected.has(vertex.id)) return this.state(vertex);
      return vertex.regions.flatMap((region) => this.vertices(region.vertices));
    });
  }

  private pseudostate({ id, kind, name, bounds }: Pseudostate): GraphNode {
    const isBar = kind === 'fork' || kind === 'join';
    const captioned = !isBar && kind !== 'initial' && name && !DEFAULT_NAME.test(name);
    const caption = captioned ? textBlock(name, 'detail', CAPTION_LIMITS) : undefined;
    return this.add(graphNode(id, isBar ? 'bar' : kind, { name, caption, authored: bounds }));
  }

  private state(state: State): GraphNode {
    const { id, name, bounds } = state;
    const fields = this.stateFields(state);
    if (state.kind === 'final') {
      const text = [name, this.detailLines(state).join('; ')].filter(Boolean).join(' ');
      const caption = text ? textBlock(text, 'detail', { width: 170, lines: 3 }) : undefined;
      return this.add(graphNode(id, 'final', { name, place: true, caption, authored: bounds }));
    }
    const regions = state.regions.filter((region) => region.vertices.length > 0);
    if (regions.length > 0 && this.folded.has(id)) {
      for (const inner of verticesOf(state))
        this.hidden.push({ id: inner.id, name: isState(inner) ? inner.name : '', within: id });
      return this.add(graphNode(id, 'state', { ...fields, fold: 'folded' }));
    }
    const children = regions.map((region) =>
      state.parallel ? this.parallelChild(region) : this.region(region, regions.length > 1),
    );
    const points = state.connectionPoints.map((point) => this.pseudostate(point));
    const fold = regions.length > 0 ? 'unfolded' : undefined;
    return this.add(graphNode(id, 'state', { ...fields, children, points, fold }));
  }

  private stateFields(state: State): Partial<GraphNode> {
    const { name, submachine, bounds, drawnApart, insideMissing } = state;
    const title = submachine ? `${name} : ${this.names.get(submachine) ?? ''}` : name;
    const composite = state.regions.some((region) => region.vertices.length > 0);
    const details = [...this.detailLines(state).map(detail), ...this.internalLines(state.id)];
    const rest = details.length > MOST_DETAILS + 1 ? details.splice(MOST_DETAILS) : [];
    if (rest.length > 0) {
      const full = rest.map((block) => block.full ?? block.lines.join(' ')).join('\n');
      details.push({ ...detail(`and ${rest.length} more`), full });
    }
    return {
      name,
      place: true,
      title: textBlock(title, 'name', TITLE_LIMITS, composite ? 'start' : 'middle'),
      details,
      authored: bounds,
      drawnApart,
      opens: submachine ?? state.invokes?.find((invoke) => invoke.machine)?.machine,
      icon: !composite && (submachine || insideMissing) ? 'submachine' : undefined,
    };
  }

  private detailLines(state: State): string[] {
    const behaviours = [
      ['entry', actionsLabel(state.entry, this.nameOf)],
      ['do', actionsLabel(state.doActivity, this.nameOf)],
      ...(state.invokes ?? []).map((invoke) => ['invoke', invoke.name || invoke.description]),
      ['exit', actionsLabel(state.exit, this.nameOf)],
      ...state.deferred.map((trigger) => [triggerLabel(trigger), 'defer']),
    ];
    const lines = behaviours.filter(([, text]) => text).map((parts) => parts.join(' / '));
    return [...(state.description ?? []), ...lines];
  }

  private internalLines(id: ElementId): TextBlock[] {
    return (this.internal.get(id) ?? []).map((transition) => ({
      ...detail(transitionLabel(transition, this.nameOf) || '/'),
      element: transition.id,
    }));
  }
}

export function stateGraph(model: Model, machine: StateMachine, folded: ElementId[]): Graph {
  return new StateGraphBuilder(model, machine, new Set(folded)).build();
}
