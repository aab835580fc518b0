import type { ElkNode } from 'elkjs/lib/elk-api';
import type { Plan } from '../diagram';
import { simplified } from '../geometry';

/** The same for regions of the same form: 64 bits of two FNV-1a hashes with different primes. */
export function keyOf(graph: ElkNode): string {
  const text = JSON.stringify(graph);
  const hash = (prime: number): string => {
    let sum = 0x811c9dc5;
    for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), prime);
    return (sum >>> 0).toString(36);
  };
  return `${hash(0x01000193)}-${hash(0x5bd1e995)}`;
}

/** Nodes have the ids `n0`, `n1` and so on, and edges `e0`, `e1`. */
export function planOf({ width = 0, height = 0, children = [], edges = [] }: ElkNode): Plan {
  const plan: Plan = { size: [width, height], boxes: [], lines: [] };
  for (const { id, x = 0, y = 0, width = 0, height = 0 } of children)
    if (id.startsWith('n')) plan.boxes[Number(id.slice(1))] = [x, y, width, height];
  for (const { id, sections: [section] = [], labels: [label] = [] } of edges) {
    const corners = section ? [section.startPoint, ...(section.bendPoints ?? []), section.endPoint] : [];
    plan.lines[Number(id.slice(1))] = [label ?? {}, ...simplified(corners)].map(({ x = 0, y = 0 }) => [x, y]);
  }
  return plan;
}
