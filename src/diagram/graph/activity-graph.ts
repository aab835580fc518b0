import type { Activity, ActivityNode } from '../../model/activity';
import { actionsLabel, triggerLabel } from '../../model/labels';
import type { Model } from '../../model/model';
import type { ShapeKind } from '../diagram';
import { textBlock } from '../text';
import type { Graph, GraphNode } from './graph';
import { CAPTION_LIMITS, graphEdge, graphNode, noteNodes } from './graph';

const SHAPES: Record<ActivityNode['kind'], ShapeKind> = {
  initial: 'initial',
  action: 'action',
  call: 'action',
  sendSignal: 'sendSignal',
  acceptEvent: 'acceptEvent',
  object: 'object',
  decision: 'choice',
  merge: 'choice',
  fork: 'bar',
  join: 'bar',
  flowFinal: 'flowFinal',
  activityFinal: 'final',
};
const ACTION_LIMITS = { width: 180, lines: 4 };
/** Names that tools give to what the author left unnamed. */
const DEFAULT_NAME = /^(decision|merge|branch|activity|flow|final|end|node|state|[-/&_ \d])*$/i;

function activityNode(node: ActivityNode, nameOf: (id: string) => string): GraphNode {
  const { id, name, bounds: authored, triggers = [] } = node;
  const kind =
    triggers.length > 0 && triggers.every((each) => each.kind === 'time') ? 'timeEvent' : SHAPES[node.kind];
  const body = actionsLabel(node.body, nameOf);
  const meaning =
    body ||
    node.signal ||
    triggers.map(triggerLabel).join(', ') ||
    (node.callee && nameOf(node.callee)) ||
    '';
  const text = name || meaning;
  if (kind === 'initial' || kind === 'bar') return graphNode(id, kind, { name, authored });
  if (kind === 'choice' || kind === 'final' || kind === 'flowFinal' || kind === 'timeEvent') {
    const caption = DEFAULT_NAME.test(text)
      ? undefined
      : textBlock(text, 'detail', { ...CAPTION_LIMITS, lines: 3 });
    return graphNode(id, kind, { name, authored, caption, place: kind === 'timeEvent' });
  }
  const adds = meaning && meaning.replace(/\s/g, '') !== text.replace(/\s/g, '');
  return graphNode(id, kind, {
    name: text,
    place: true,
    authored,
    title: textBlock(text, 'body', ACTION_LIMITS),
    details: adds ? [textBlock(meaning, 'detail', { width: 220, lines: 10 })] : [],
    opens: node.callee,
    icon: node.kind === 'call' ? 'call' : undefined,
  });
}

export function activityGraph(model: Model, activity: Activity): Graph {
  const names = new Map(model.behaviours.map(({ id, name }) => [id, name]));
  const nodes = new Map(
    activity.nodes.map((node) => [node.id, activityNode(node, (id) => names.get(id) || 'activity')]),
  );
  const region = graphNode(`${activity.id}#region`, 'region', { children: [...nodes.values()] });
  const edges = activity.edges.flatMap((edge) => {
    const [source, target] = [nodes.get(edge.source), nodes.get(edge.target)];
    if (!source || !target) return [];
    const guard = edge.guard?.text.trim();
    const name = /^((control|object) ?flow|transition|edge)?[ _]?\d*$/i.test(edge.name) ? '' : edge.name;
    const text = guard && guard !== 'true' ? `[${guard}]` : name;
    return [{ ...graphEdge(edge, source, target, text), dashed: edge.kind === 'exception' }];
  });
  const lanes = activity.partitions.map(({ id, name, bounds, nodes: members }) => ({
    node: graphNode(id, 'partition', {
      name,
      authored: bounds,
      title: textBlock(name, 'name', { width: 220, lines: 1 }, 'start'),
    }),
    members: members.flatMap((member) => nodes.get(member) ?? []),
  }));
  const root = graphNode(activity.id, 'state', { name: activity.name, children: [region], drawnApart: true });
  return { root, framed: false, edges, notes: noteNodes(activity.id, activity.notes), lanes, hidden: [] };
}
