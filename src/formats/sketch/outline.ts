// A state machine in the terms that Mermaid and PlantUML share: ids, labels and directives.
import { mayAssign } from '../../code/parse';
import type { Action, Trigger } from '../../model/action';
import type { ElementId } from '../../model/element';
import { actionsLabel, triggerLabel } from '../../model/labels';
import type { Model } from '../../model/model';
import {
  isState,
  verticesOf,
  type Region,
  type State,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../model/state-machine';
import type { Attribute } from '../../model/structure';
import { actionsIn } from './addresses';
import { isVariableType } from './directives';

/** Words that begin a statement of their own in one notation or the other. */
const RESERVED =
  /^(state\w*|note|class(def)?|style|click|direction|default|href|as|scale|hide|show|set|skin\w*|title|header|footer|legend|caption|remove|sprite|frame|package|mermaid|root|acc(title|descr)|page|rotate|url|left|right|center|floating|ref|[hr]note|newpage|mainframe)$/i;

const LONGEST_ID = 24;

export interface Box {
  vertex: Vertex;
  /** `[*]` for a plain initial or final state. */
  id: string;
  /** Its behaviours and internal transitions. */
  lines: string[];
  regions: Area[];
}

export interface Area {
  boxes: Box[];
  /** Those for which this is the innermost region around both ends. */
  arrows: Link[];
}

export interface Link {
  source: Box;
  target: Box;
  label: string;
  /** Both ends lie directly in its area. */
  isLocal: boolean;
}

function triggerText(trigger: Trigger): string {
  if (trigger.kind === 'change') return `when(${trigger.condition.text})`;
  const isPlain =
    trigger.kind !== 'time' || /^\d[\d. ]*[a-z]+(\.\.\d[\d. ]*[a-z]+)?$/.test(trigger.delay.text);
  return isPlain ? triggerLabel(trigger) : `after(${trigger.delay.text})`;
}

function statementOf(action: Action): string {
  switch (action.kind) {
    case 'code':
      return action.code.text.trim().replace(/;$/, '');
    case 'raise':
      return `send ${action.event}`;
    case 'if':
      return action.branches
        .map(
          ({ condition, actions }) =>
            `${condition ? `if (${condition.text}) ` : ''}{ ${effectText(actions)} }`,
        )
        .join(' else ');
    case 'assign':
    case 'foreign':
      return actionsLabel([action]);
    default:
      return '';
  }
}

export function effectText(actions: Action[]): string {
  const statements = actions.map(statementOf).filter(Boolean);
  // A comment would swallow the semicolon.
  return statements.join(statements.some((text) => text.includes('//')) ? '\n;' : '; ');
}

export function labelText({ triggers, guard, effect }: Transition): string {
  const text = effectText(effect);
  return [
    triggers.map(triggerText).join(', '),
    guard && `[${guard.text.replace(/\s+/g, ' ').trim()}]`,
    text && `/ ${text}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a state does, one line for each thing. Code of several lines goes in braces. */
export function behaviourLines(state: State, internal: Transition[]): string[] {
  const braced = (actions: Action[]): string => effectText(actions).replace(/^[^{][^]*\n[^]*$/, '{\n$&\n}');
  const behaviours = Object.entries({ entry: state.entry, do: state.doActivity, exit: state.exit });
  return [
    ...behaviours
      .filter(([, actions]) => effectText(actions))
      .map(([word, actions]) => `${word} / ${braced(actions)}`),
    ...state.deferred.map((trigger) => `${triggerText(trigger)} / defer`),
    ...internal.map((transition) =>
      `on ${labelText({ ...transition, effect: [] })} / ${braced(transition.effect)}`.trim(),
    ),
  ];
}

/** The type after `@var name:`. It is undefined where there is none for the attribute. */
export function typeText(
  model: Model,
  { type = '', value, derived, count = 1, port, part }: Attribute,
): string | undefined {
  if (derived || port || part || count !== 1) return undefined;
  const literals = model.enumerations.find(({ name }) => name === type)?.literals;
  const plain = literals
    ? `{${literals.join(', ')}}`
    : /^e?bool(ean)?$/i.test(type)
      ? 'bool'
      : /^(e?int(eger)?|e?long|int(32|64)(_t)?)$/i.test(type)
        ? 'int'
        : (/-?\d+ *\.\. *-?\d+/.exec(type)?.[0] ?? type);
  if (plain === '') return /^(-?\d+|true|false|"[^"]*"|'[^']*')$/.test(value?.text ?? '') ? '' : undefined;
  return isVariableType(plain) ? plain : undefined;
}

export class Outline {
  readonly top: Area[];
  readonly boxes = new Map<ElementId, Box>();
  readonly attributes: Attribute[];
  /** Variables that the machine's code brings into being. */
  readonly undeclared: string[];
  readonly objectName: string;
  private readonly taken = new Set<string>();
  private readonly areasAround = new Map<Box, Area[]>();
  private readonly neighbours = new Map<ElementId, ElementId[]>();
  private readonly internal = new Map<ElementId, Transition[]>();

  constructor(
    readonly model: Model,
    readonly machine: StateMachine,
  ) {
    const owner = model.classes.find(({ id }) => id === machine.owner);
    this.objectName = (owner?.name || machine.name || 'machine')
      .replace(/[^\p{L}\p{N}_]+/gu, '_')
      .replace(/^(?=\p{N})/u, '_');
    this.attributes = [...(owner?.attributes ?? []), ...machine.attributes];
    const assigned = machine.freehand
      ? []
      : actionsIn(machine).flatMap((action) => mayAssign(statementOf(action), true));
    this.undeclared = [...new Set(assigned)].filter(
      (name) => !this.attributes.some((other) => other.name === name),
    );
    const note = <T>(map: Map<ElementId, T[]>, key: ElementId, item: T): unknown =>
      map.get(key)?.push(item) ?? map.set(key, [item]);
    for (const transition of machine.transitions) {
      const { source, targets } = transition;
      if (targets.length === 0) note(this.internal, source, transition);
      else
        for (const [one, other] of [
          [source, targets[0]],
          [targets[0], source],
        ])
          note(this.neighbours, one, other);
    }
    this.top = this.areasOf(machine, []);
    for (const transition of machine.transitions) this.link(transition);
  }

  idFor(wanted: string): string {
    const word =
      [...wanted.normalize().replace(/[^\p{L}\p{N}]+/gu, '_')]
        .slice(0, LONGEST_ID)
        .join('')
        .replace(/^_|_$/g, '') || 'unnamed';
    const stem = /^\w+$/.test(wanted) ? wanted : word;
    let id = RESERVED.test(stem) ? `s_${stem}` : stem;
    for (let copy = 2; this.taken.has(id); copy++) id = `${id.replace(/_\d+$/, '')}_${copy}`;
    this.taken.add(id);
    return id;
  }

  /** What nobody drew is supplied again when the text is read. */
  private drawn({ vertices }: Region): Vertex[] {
    return vertices.flatMap((vertex) =>
      !vertex.implicit
        ? [vertex]
        : isState(vertex)
          ? vertex.regions.flatMap((region) => this.drawn(region))
          : [],
    );
  }

  private areasOf(owner: StateMachine | State, around: Area[]): Area[] {
    const groups = owner.regions
      .map((region) => this.drawn(region))
      .filter((vertices) => vertices.length > 0);
    if (owner.connectionPoints.length > 0) groups[0] = [...owner.connectionPoints, ...(groups.at(0) ?? [])];
    return groups.map((vertices) => {
      const area: Area = { boxes: [], arrows: [] };
      const siblings = new Set(vertices.map(({ id }) => id));
      const stars = ['initial', 'final'].map((kind) =>
        vertices.find((vertex) => vertex.kind === kind && this.canBeStar(vertex, siblings)),
      );
      for (const vertex of vertices) {
        const id = stars.includes(vertex)
          ? '[*]'
          : this.idFor((isState(vertex) && vertex.alias) || vertex.name || vertex.kind);
        const box: Box = { vertex, id, lines: [], regions: [] };
        area.boxes.push(box);
        this.boxes.set(vertex.id, box);
        this.areasAround.set(box, [...around, area]);
        if (!isState(vertex)) continue;
        box.lines = behaviourLines(vertex, this.internal.get(vertex.id) ?? []);
        box.regions = this.areasOf(vertex, [...around, area]);
      }
      return area;
    });
  }

  /** `[*]` has no name, and exists only by its arrows within one region. */
  private canBeStar(vertex: Vertex, siblings: Set<ElementId>): boolean {
    const isBare = !isState(vertex) || (!vertex.name && behaviourLines(vertex, []).length === 0);
    return isBare && (this.neighbours.get(vertex.id)?.every((id) => siblings.has(id)) ?? false);
  }

  private link(transition: Transition): void {
    const [source, target] = [this.boxes.get(transition.source), this.boxes.get(transition.targets[0])];
    if (!source || !target) return;
    const [from, to] = [this.areasAround.get(source)!, this.areasAround.get(target)!];
    const area = from.findLast((one) => to.includes(one)) ?? this.top[0];
    const words = this.machine.freehand && !isState(source.vertex) ? transition.name : '';
    const label = [words, labelText(transition)].filter(Boolean).join(' ');
    area.arrows.push({ source, target, label, isLocal: from.at(-1) === area && to.at(-1) === area });
  }

  /** Without their comment marks. */
  directives(): string[] {
    const { model, machine } = this;
    const variables = this.attributes.flatMap((attribute) => {
      const type = typeText(model, attribute);
      const value = attribute.value?.text.replace(/^\w+(::|\.)(?=\w+$)/, '').replace(/\s+/g, ' ');
      return type === undefined
        ? []
        : [`@var ${attribute.name}${type && `: ${type}`}${value ? ` = ${value}` : ''}`];
    });
    const ends = verticesOf(machine).filter((vertex) => isState(vertex) && vertex.validEnd);
    const checks = model.behaviours.length === 1 ? (model.checks ?? []) : [];
    return [
      `@object ${this.objectName}`,
      ...(machine.semantics === 'sketch' ? [] : ['@semantics uml']),
      ...variables,
      ...this.undeclared.map((name) => `@var ${name} = 0`),
      ...ends.map(({ id }) => `@end ${this.boxes.get(id)!.id}`),
      ...checks.map(({ name, formula }) => `@check ${name && `${name}: `}${formula.text}`),
    ];
  }
}

export function outlineOf(model: Model, id: ElementId): Outline {
  const machine = model.behaviours.find((behaviour) => behaviour.id === id);
  if (machine?.kind !== 'stateMachine') throw new Error(`${id} is no state machine of the model.`);
  return new Outline(model, machine);
}

/** These areas and all inside them, outer ones first. */
export function areasIn(top: Area[]): Area[] {
  const areas: Area[] = [];
  for (const waiting = top.toReversed(); waiting.length > 0;) {
    const area = waiting.pop()!;
    areas.push(area);
    for (const inner of area.boxes.flatMap(({ regions }) => regions).reverse()) waiting.push(inner);
  }
  return areas;
}

/** The lines for some regions, with `--` between them. */
export type RegionLines = (regions: Area[]) => string[];

/** Writes the inner areas first, since a browser's worker has too little stack to recurse into the deepest nests. */
export function linesOfRegions(top: Area[], write: (area: Area, inside: RegionLines) => string[]): string[] {
  const written = new Map<Area, string[]>();
  const joined: RegionLines = (regions) =>
    regions.flatMap((region, index) => [...(index > 0 ? ['--'] : []), ...written.get(region)!]);
  for (const area of areasIn(top).reverse()) written.set(area, write(area, joined));
  return joined(top);
}
