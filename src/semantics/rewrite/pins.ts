// Pins, weights and exception handlers, restated with the control nodes that the token game knows.
import type { Activity, ActivityEdge, ActivityNode } from '../../model/activity';
import { addTo } from '../maps';

function groupsOf(
  edges: ActivityEdge[],
  keyOf: (edge: ActivityEdge) => string | undefined,
): ActivityEdge[][] {
  const groups = new Map<string | undefined, ActivityEdge[]>();
  for (const edge of edges) addTo(groups, keyOf(edge), edge);
  groups.delete(undefined);
  return [...groups.values()];
}

export function withPinsAsNodes(original: Activity): Activity {
  if (!original.edges.some((edge) => edge.sourcePin || edge.targetPin || edge.weight || edge.catches))
    return original;
  const activity = {
    ...original,
    nodes: [...original.nodes],
    edges: original.edges.map((edge) => ({ ...edge })),
    interruptibleRegions: original.interruptibleRegions?.map((region) => ({
      ...region,
      nodes: [...region.nodes],
    })),
  };
  const { nodes, edges } = activity;
  const byId = new Map(nodes.map((node) => [node.id, node]));

  /** It lies in the same interruptible regions as `owner`. */
  const addNode = (owner: string, kind: ActivityNode['kind'], role: string): string => {
    const id = `${owner}/${kind} ${nodes.length}`;
    const { name = '', position } = byId.get(owner) ?? {};
    const node = { id, name: name && `${role} of ${name}`, position, kind, body: [], tags: {} };
    nodes.push(node);
    byId.set(id, node);
    for (const region of activity.interruptibleRegions ?? [])
      if (region.nodes.includes(owner)) region.nodes.push(id);
    return id;
  };
  const addEdge = (
    source: string,
    target: string,
    kind: ActivityEdge['kind'],
    more?: Partial<ActivityEdge>,
  ): void =>
    void edges.push({ id: `${source}/edge ${edges.length}`, name: '', source, target, kind, ...more });

  // A pin has one token, and the edges from it compete for that (UML 2.5.1, 15.4.3.2).
  for (const rivals of groupsOf(edges, ({ sourcePin }) => sourcePin).filter(({ length }) => length > 1)) {
    const [{ source }] = rivals;
    const pin = addNode(source, 'object', 'output');
    for (const edge of rivals) edge.source = pin;
    addEdge(source, pin, 'object');
  }

  // When a handler ends, the flow goes on as if the protected node had (15.5.3.2).
  for (const handlers of groupsOf(edges, ({ catches, source }) => catches && source)) {
    const [{ source }] = handlers;
    const exits = edges.filter((edge) => edge.source === source && edge.kind !== 'exception');
    if (exits.length === 0) continue;
    const after = addNode(source, 'merge', 'end');
    const onward =
      exits.length === 1
        ? after
        : addNode(source, exits.every(({ guard }) => guard) ? 'decision' : 'fork', 'exit');
    for (const edge of exits) edge.source = onward;
    if (onward !== after) addEdge(after, onward, 'control');
    addEdge(source, after, 'control');
    for (const body of new Set(handlers.map(({ target }) => target))) addEdge(body, after, 'control');
  }

  // An action needs a token in each pin, by any of the edges into it.
  for (const alternatives of groupsOf(edges, ({ targetPin }) => targetPin).filter(
    ({ length }) => length > 1,
  )) {
    const [{ target, targetPin }] = alternatives;
    const pin = addNode(target, 'merge', 'input');
    for (const edge of alternatives) edge.target = pin;
    addEdge(pin, target, 'object', { targetPin });
  }

  // A join of one edge collects that edge's weight in tokens.
  const fed = new Set(edges.map(({ target }) => target));
  for (const edge of edges.filter(({ weight }) => weight)) {
    if (byId.get(edge.source)?.kind === 'object' && !fed.has(edge.source)) edge.weight = undefined;
    else {
      const gate = addNode(edge.target, 'join', 'input');
      const { targetPin, decisionInput, interrupts } = edge;
      addEdge(gate, edge.target, edge.kind, { targetPin, decisionInput, interrupts });
      Object.assign(edge, { target: gate, decisionInput: undefined, interrupts: undefined });
    }
  }
  return activity;
}
