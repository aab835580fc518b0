import type { Behaviour } from '../model/model';
import { compartmentRules, drawnNodes } from './connect/connect';
import { kindName, type Diagram, type Link, type Shape } from './diagram';
import { leaning } from './connect/labels';
import { framePicture } from './frame';
import { textsOf, titleHeight } from './graph/compartments';
import { lineage, subtree, type Graph, type GraphEdge, type GraphNode } from './graph/graph';

const isShown = (node: GraphNode): boolean =>
  node.kind !== 'region' || node.place || Boolean(node.outlined || node.title);

function shapeOf(node: GraphNode, drawn: Set<GraphNode>): Shape {
  const { id, kind, name, place, box, fold, opens, icon, outlined, caption } = node;
  let { parent } = node;
  while (parent && !drawn.has(parent)) parent = parent.parent;
  const rules = compartmentRules(node);
  return {
    ...{ id, kind, name, place, box, fold, opens, icon, outlined },
    parent: parent?.id,
    container: node.children.length > 0 || kind === 'partition',
    inset:
      kind === 'state' &&
      lineage(node).filter((each) => each.kind === 'state' && drawn.has(each)).length % 2 === 0,
    header: rules.length > 0 && node.title ? titleHeight(node) : undefined,
    texts: [...textsOf(node), ...(caption ? [caption] : [])],
    dividers: [
      ...rules.map(([from, to]) => ({ from, to, dashed: false })),
      ...node.dividers.map(([from, to]) => ({ from, to, dashed: true })),
    ],
  };
}

function linkOf({ id, source, target, text, route = [], label, dashed }: GraphEdge): Link {
  const ends = [source, target].map(({ name, kind }) => name || kindName(kind));
  const description = `${ends.join(' → ')}${text && `: ${text}`}`;
  return {
    id,
    source: source.id,
    target: target.id,
    description,
    points: route,
    label: label && leaning(label, route),
    dashed,
    head: 'open',
  };
}

/** The picture of a graph that is arranged and connected. */
export function graphDiagram({ id, kind, name }: Behaviour, graph: Graph): Diagram {
  const nodes = drawnNodes(graph);
  const drawn = new Set(nodes.filter(isShown));
  return {
    behaviour: id,
    kind,
    name,
    ...framePicture(
      [...drawn].map((node) => shapeOf(node, drawn)),
      graph.edges.map(linkOf),
    ),
    arrangement: [graph.root, ...nodes].some((node) => node.asAuthored) ? 'author' : 'automatic',
    hasGeometry: nodes.some((node) => node.authored && node.kind !== 'note'),
    hidden: graph.hidden,
    patched: graph.patched,
    directions: Object.fromEntries(
      subtree(graph.root).flatMap(({ id, direction }) => (direction ? [[id, direction]] : [])),
    ),
  };
}
