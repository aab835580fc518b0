// A guard such as `[0]` or `[false]` after a decision is a value, which is compared with the token's (UML 2.5.1, 15.3.3.6).
import type { Activity, ActivityEdge, ActivityNode } from '../../model/activity';
import type { Code, ElementId } from '../../model/element';
import type { Enumeration } from '../../model/structure';
import { addTo } from '../maps';

const NUMBER = /^-?\d+(\.\d+)?$/;
const LITERAL = /^(-?\d+(\.\d+)?|true|false|null|"[^"]*"|'[^']*')$/i;
const ELSE = /^(else|otherwise|default)$/i;

/** These hand a token on with its value. */
const PASSES: ActivityNode['kind'][] = ['merge', 'fork', 'join', 'decision', 'object'];

interface ConditionedEdge extends ActivityEdge {
  /** What its guard means, where that is a value. */
  condition?: Code;
}

export function conditionOf(edge: ConditionedEdge): Code | undefined {
  return edge.condition ?? edge.guard;
}

function compared(value: string, guard: string): string {
  if (/^(true|false)$/i.test(guard)) return /^t/i.test(guard) ? value : `!(${value})`;
  return `(${value}) == (${guard})`;
}

/** Text that is no expression, and so a free choice. */
function asked(decision: ActivityNode, guard: string): string {
  if (/^(true|false)$/i.test(guard)) return /^t/i.test(guard) ? 'yes' : 'no';
  return `the value at ${decision.name || 'a decision'} happens to be ${guard}`;
}

export function withValueGuards(activity: Activity, enumerations: Enumeration[]): Activity {
  const literals = new Set(enumerations.flatMap((enumeration) => enumeration.literals));
  const isValue = (text: string): boolean =>
    LITERAL.test(text) || literals.has(text.replace(/^\w+(::|\.)/, ''));
  const tokens = new TokenValues(activity, isValue);
  const conditions = new Map<ActivityEdge, Code>();
  for (const decision of activity.nodes.filter(({ kind }) => kind === 'decision')) {
    const guarded = tokens.outgoing(decision).filter(({ guard }) => guard && !ELSE.test(guard.text));
    const inputs = tokens.inputsOf(decision);
    const tested = guarded.filter(({ guard }) =>
      decision.result ? true : inputs.length > 0 ? isValue(guard!.text) : NUMBER.test(guard!.text),
    );
    if (tested.length === 0) continue;
    const value = decision.result?.text.replace(/^return\b|;$/g, '') ?? tokens.valueAt(decision);
    for (const edge of tested) {
      const { text } = edge.guard!;
      conditions.set(edge, { ...edge.guard, text: value ? compared(value, text) : asked(decision, text) });
    }
  }
  if (conditions.size === 0) return activity;
  return {
    ...activity,
    nodes: activity.nodes.map((node) => tokens.storing(node)),
    edges: activity.edges.map((edge) => ({ ...edge, condition: conditions.get(edge) })),
    attributes: [
      ...activity.attributes,
      ...tokens.variables.map((name) => ({ id: `${activity.id}/${name}`, name })),
    ],
  };
}

/** Tokens carry no values. Where only one can be on its way to a decision, a variable carries it instead. */
class TokenValues {
  readonly variables: string[] = [];
  private readonly nodes: Map<ElementId, ActivityNode>;
  private readonly into = new Map<ElementId, ActivityEdge[]>();
  private readonly outOf = new Map<ElementId, ActivityEdge[]>();
  private readonly stores = new Map<ActivityNode, string[]>();

  constructor(
    private readonly activity: Activity,
    private readonly isValue: (text: string) => boolean,
  ) {
    this.nodes = new Map(activity.nodes.map((node) => [node.id, node]));
    for (const edge of activity.edges.filter(({ source }) => this.nodes.has(source))) {
      addTo(this.into, edge.target, edge);
      addTo(this.outOf, edge.source, edge);
    }
  }

  outgoing({ id }: ActivityNode): ActivityEdge[] {
    return this.outOf.get(id) ?? [];
  }

  private incoming({ id }: ActivityNode): ActivityEdge[] {
    return this.into.get(id) ?? [];
  }

  /** The edges that bring the value that a decision tests. */
  inputsOf(decision: ActivityNode): ActivityEdge[] {
    const flows = this.incoming(decision).filter(({ kind }) => kind === 'object');
    return flows.some(({ decisionInput }) => decisionInput)
      ? flows.filter((edge) => edge.decisionInput)
      : flows;
  }

  /** An expression for the value at a decision, where that is known. */
  valueAt(decision: ActivityNode): string | undefined {
    const reached = new Set(this.inputsOf(decision).map(({ source }) => this.nodes.get(source)!));
    const producers: ActivityNode[] = [];
    for (const node of reached) {
      const earlier = this.incoming(node).filter(
        ({ kind, decisionInput }) => kind === 'object' && !decisionInput,
      );
      if (!PASSES.includes(node.kind) || earlier.length === 0) producers.push(node);
      else for (const { source } of earlier) reached.add(this.nodes.get(source)!);
    }
    if (producers.length === 0 || producers.some(({ kind, result }) => kind !== 'action' || !result))
      return undefined;
    const [only] = producers.length === 1 ? producers : [];
    if (only && this.isValue(only.result!.text)) return only.result!.text;
    if (!(only && this.runsOnce(only)) && !this.hasOneToken()) return undefined;
    const variable = `value_${this.variables.length + 1}_in_${this.activity.name.replace(/\W+/g, '_')}`;
    this.variables.push(variable);
    for (const producer of producers) addTo(this.stores, producer, variable);
    return variable;
  }

  storing(node: ActivityNode): ActivityNode {
    const stores = (this.stores.get(node) ?? []).map((variable) => ({
      kind: 'code' as const,
      code: { ...node.result, text: `${variable} = ${node.result!.text};` },
    }));
    return stores.length > 0 ? { ...node, body: [...node.body, ...stores] } : node;
  }

  private runsOnce(node: ActivityNode): boolean {
    const upstream = new Set([node]);
    for (const next of upstream) {
      const edges = this.incoming(next);
      const waitsForAll =
        next.kind === 'join' || new Set(edges.map(({ targetPin }) => targetPin)).size === edges.length;
      if (!waitsForAll || (next.kind === 'acceptEvent' && edges.length === 0)) return false;
      for (const { source } of edges) upstream.add(this.nodes.get(source)!);
    }
    return true;
  }

  private hasOneToken(): boolean {
    const { nodes } = this.activity;
    const starts = nodes.filter((node) => this.incoming(node).length === 0);
    const forks = (node: ActivityNode): boolean =>
      !['decision', 'merge', 'object'].includes(node.kind) && this.outgoing(node).length > 1;
    return starts.length === 1 && starts[0].kind !== 'acceptEvent' && !nodes.some(forks);
  }
}
