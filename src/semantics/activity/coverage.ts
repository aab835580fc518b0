import type { ActivityNode } from '../../model/activity';
import type { Statement } from '../../system/system';
import { anyOf, type Term } from '../../system/term';
import type { Edge, Place, WaitingPoint } from '../lowered';
import type { ObjectInstance } from '../objects/instance';
import type { Outline } from '../objects/translator';
import { isAction, type Flow, type FlowEdge, type FlowNode } from './flow';
import type { Stage } from './stages';

function describeEdge({ source, target, edge }: FlowEdge): string {
  const guard = edge.guard?.text.replace(/\s+/g, ' ').trim();
  return `${source.name} → ${target.name}${guard ? ` [${guard}]` : ''}`;
}

function isCalled(node: ActivityNode, name: string): boolean {
  return node.name === name || node.tags['spin.label']?.trim() === name;
}

/** What an object shows of the activities that it runs. A node that runs in several calls is one place. */
export class Coverage {
  private readonly flows = new Set<Flow>();
  private readonly restingFlows = new Set<Flow>();
  private readonly occupied = new Map<FlowNode | FlowEdge, Term[]>();
  private readonly awaited = new Map<FlowNode, string[]>();
  readonly waits: WaitingPoint[] = [];

  constructor(private readonly instance: ObjectInstance) {}

  /** Code can ask only about the nodes of a flow whose tokens `rest` between steps. */
  include(flow: Flow, rest: boolean): void {
    this.flows.add(flow);
    if (rest) this.restingFlows.add(flow);
  }

  occupiedWhen(part: FlowNode | FlowEdge, term: Term): void {
    this.occupied.set(part, [...(this.occupied.get(part) ?? []), term]);
  }

  waitsAt(node: FlowNode, stage: Stage): void {
    if (stage.kind === 'channel' && stage.direction === 'receive') this.awaited.set(node, [stage.channel]);
    if (stage.kind === 'triggers') {
      this.awaited.set(
        node,
        stage.triggers.flatMap((trigger) => (trigger.kind === 'event' ? [trigger.name] : [])),
      );
    }
  }

  enteredMark({ node, name }: FlowNode): number {
    return this.instance.builder.markOf({
      kind: 'entered',
      object: this.instance.name,
      element: node.id,
      name,
    });
  }

  firedMark(edge: FlowEdge): number {
    const markMeaning = {
      kind: 'fired',
      object: this.instance.name,
      element: edge.edge.id,
      name: describeEdge(edge),
    } as const;
    return this.instance.builder.markOf(markMeaning);
  }

  entered(node: FlowNode): Statement {
    return { kind: 'mark', mark: this.enteredMark(node) };
  }

  fired(edge: FlowEdge): Statement {
    return { kind: 'mark', mark: this.firedMark(edge) };
  }

  private get nodes(): FlowNode[] {
    return [...this.flows].flatMap(({ nodes }) => nodes);
  }

  private active(part: FlowNode | FlowEdge): Term {
    return anyOf(this.occupied.get(part) ?? []);
  }

  inNode(name: string): Term | undefined {
    const nodes = [...this.restingFlows]
      .flatMap((flow) => flow.nodes)
      .filter(({ node }) => isCalled(node, name));
    return nodes.length > 0 ? anyOf(nodes.map((node) => this.active(node))) : undefined;
  }

  nodeNames(): string[] {
    return this.nodes.map(({ node }) => node.name).filter(Boolean);
  }

  /** `offset` is the number of places that come before these in the object's list. */
  outline(offset: number): Omit<Outline, 'mayRest'> {
    const places: Place[] = [];
    const indices = new Map<FlowNode, number>();
    for (const part of this.nodes) {
      const { node, name } = part;
      const place = {
        element: node.id,
        atomic: true,
        active: this.active(part),
        marks: [this.enteredMark(part)],
        position: node.position,
      };
      indices.set(part, offset + places.length);
      places.push({
        ...place,
        name,
        checked: isAction(part) || (node.kind === 'activityFinal' && part.incoming.length > 0),
      });
      const label = node.tags['spin.label']?.trim();
      if (label && label !== name) places.push({ ...place, name: label, atomic: false, checked: false });
    }
    const edges = [...this.flows]
      .flatMap(({ edges }) => edges)
      .map((part): Edge => {
        const { edge, source, target } = part;
        const marks = [this.firedMark(part)];
        if (this.occupied.has(part)) {
          const name = `the edge from ${source.name} to ${target.name}`;
          places.push({
            element: edge.id,
            name,
            atomic: true,
            active: this.active(part),
            marks,
            checked: false,
            position: edge.position,
          });
        }
        return {
          element: edge.id,
          description: describeEdge(part),
          names: edge.name ? [edge.name] : [],
          sources: [indices.get(source)!],
          targets: [indices.get(target)!],
          events: this.awaited.get(source) ?? [],
          marks,
          // An edge with no guard fires whenever its source is passed, so it would only repeat that result.
          checked: Boolean(edge.guard?.text.trim()),
          position: edge.position,
        };
      });
    return { behaviours: [...this.flows].map(({ activity }) => activity.id), places, edges };
  }
}
