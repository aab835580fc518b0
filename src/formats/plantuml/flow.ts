// Builds an activity from top to bottom, for both of PlantUML's notations.
import type { Activity, ActivityEdge, ActivityNode, Partition } from '../../model/activity';
import type { Code } from '../../model/element';
import type { Span } from '../../source/span';
import { Answers, withoutBrackets } from '../sketch/answers';
import type { Excerpt } from '../sketch/excerpt';
import { actionsOf, changesModel, mentionsVariable } from '../sketch/label';
import type { Sketch } from '../sketch/sketch';

/** An edge that has a source and no target yet. */
export interface LooseEnd {
  node: ActivityNode;
  guard?: Code;
  name?: string;
}

const DENIAL = /^(no?|false)$/i;

export class Flow {
  readonly nodes: ActivityNode[] = [];
  private readonly edges: ActivityEdge[] = [];
  private readonly lanes = new Map<string, Partition>();
  private lane?: Partition;
  private readonly answers = new Answers();

  constructor(private readonly sketch: Sketch) {}

  node(kind: ActivityNode['kind'], position: Span, label?: Excerpt): ActivityNode {
    const { sketch } = this;
    const name = label?.oneLine().text ?? '';
    const body =
      label && kind === 'action' && (changesModel(sketch, name) || /^assert ?\(/.test(name))
        ? actionsOf(sketch, label)
        : [];
    const node = {
      id: sketch.idFor(name || `[${kind}]`),
      name,
      position,
      kind,
      body,
      tags: {},
      implicitMerge: true,
    };
    this.nodes.push(node);
    this.lane?.nodes.push(node.id);
    return node;
  }

  connect(ends: LooseEnd[], target: ActivityNode): void {
    for (const { node, guard, name = '' } of ends) {
      const id = this.sketch.idFor(`${node.name}>${target.name}`);
      const position = guard?.position ?? target.position;
      this.edges.push({ id, name, position, kind: 'control', source: node.id, target: target.id, guard });
    }
  }

  enterLane(key: string, name: string, position: Span): void {
    this.lane = this.lanes.get(key) ?? { id: this.sketch.idFor(`|${key}|`), name, position, nodes: [] };
    this.lanes.set(key, this.lane);
  }

  /** The way on which the question of a decision is answered with `answer`, or else with yes. */
  branch(node: ActivityNode, question: Excerpt, answer: Excerpt | undefined): LooseEnd {
    const condition = question.oneLine().replace(/\s*\?$/g, '');
    if (!mentionsVariable(this.sketch, condition.text))
      return this.answered(node, answer?.text ? answer : question.as('yes'));
    if (!answer?.text || /^(y(es)?|true)$/i.test(answer.text)) return { node, guard: condition.code };
    const text = DENIAL.test(answer.text) ? `!(${condition.text})` : `${condition.text} == ${answer.text}`;
    const isQuestion = /[<>=!&|]/.test(condition.text) && !DENIAL.test(answer.text);
    return { node, guard: isQuestion ? condition.code : { text, position: condition.position } };
  }

  otherwise(node: ActivityNode, answer: Excerpt | undefined): LooseEnd {
    if (answer?.text && !mentionsVariable(this.sketch, node.name)) return this.answered(node, answer);
    return { node, guard: { text: 'else', position: node.position } };
  }

  answered(node: ActivityNode, answer: Excerpt): LooseEnd {
    const { code } = withoutBrackets(answer);
    return {
      node,
      guard: mentionsVariable(this.sketch, code.text) ? code : this.answers.to(node.name, code),
    };
  }

  /** `ends` are what is left loose at the last line. */
  finish(ends: LooseEnd[]): Activity | undefined {
    const { sketch, nodes, edges } = this;
    this.leave(ends);
    for (const { position } of sketch.ends)
      sketch.warn('unused-directive', 'An activity has no valid ends, so this is not used.', position);
    if (nodes.length === 0) return undefined;
    const partitions = [...this.lanes.values()].filter((lane) => lane.nodes.length > 0);
    return {
      ...sketch.element,
      kind: 'activity',
      freehand: true,
      nodes,
      edges,
      partitions,
      attributes: [...sketch.variables.values()],
      tags: {},
    };
  }

  /** A token may vanish at an action, but each branch of a decision or a fork must lead somewhere. */
  leave(ends: LooseEnd[]): void {
    const branches = ends.filter(({ node }) => node.kind !== 'action');
    if (branches.length > 0) this.connect(branches, this.node('flowFinal', branches[0].node.position!));
  }
}
