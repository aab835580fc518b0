// From the boxes and arrows of any notation to a state machine.
import { mayAssign } from '../../code/parse';
import type { Box, Point } from '../../model/element';
import {
  isState,
  verticesOf,
  type Pseudostate,
  type Region,
  type State,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../model/state-machine';
import type { Span } from '../../source/span';
import { didYouMean } from '../../source/suggestion';
import { emptyState, supplyForkRegions } from '../xmi/fork-regions';
import { actionsIn } from './addresses';
import { Answers, asAnswer, isOtherwise } from './answers';
import type { Excerpt } from './excerpt';
import { labelsIn, mentionsVariable, readBranchLabel, readLabel, readPassingLabel } from './label';
import { checkNesting, quoted, type Sketch } from './sketch';
import { supplyStarts } from './starts';
import { readStateLines } from './state-lines';

export interface Shape {
  /** What the arrows call it. */
  key: string;
  kind: Vertex['kind'];
  name: string;
  alias?: string;
  position: Span;
  /** The text inside it, below its name. */
  lines: Excerpt[];
  regions: Shape[][];
  validEnd?: boolean;
  drawnApart?: boolean;
  bounds?: Box;
}

export interface Arrow {
  source: Shape;
  target: Shape;
  label?: Excerpt;
  position: Span;
  route?: Point[];
  labelAt?: Point;
}

function isPoint(vertex: Vertex): vertex is Pseudostate {
  return vertex.kind === 'entryPoint' || vertex.kind === 'exitPoint';
}

function withInner(top: Shape[]): Shape[] {
  const shapes = [...top];
  for (const shape of shapes)
    for (const region of shape.regions) for (const inner of region) shapes.push(inner);
  return shapes;
}

/** In StateSmith's diagrams a box called `$PARENT_ALIAS` stands for the state around it. */
function resolveParentAliases(shapes: Shape[], arrows: Arrow[]): Arrow[] {
  const parents = new Map<Shape, Shape>();
  const isAlias = ({ name }: Shape): boolean => name.toLowerCase() === '$parent_alias';
  for (const shape of shapes) {
    for (const alias of shape.regions.flat().filter(isAlias)) parents.set(alias, shape);
    shape.regions = shape.regions.map((region) => region.filter((inner) => !isAlias(inner)));
  }
  return arrows.map((arrow) => {
    const [source, target] = [arrow.source, arrow.target].map((end) => parents.get(end) ?? end);
    return source === arrow.source && target === arrow.target
      ? arrow
      : { ...arrow, source, target, route: undefined };
  });
}

function applyAdditions(sketch: Sketch, shapes: Shape[]): void {
  const byKey = new Map(shapes.map((shape) => [shape.key, shape]));
  for (const { id, kind, line } of sketch.additions) {
    const shape = byKey.get(id.text);
    if (!shape) sketch.unread(id, `No state has this id.${didYouMean(id.text, byKey.keys())}`);
    else if (kind) shape.kind = kind;
    else shape.lines.push(line);
  }
}

/** `n = 0` on the first arrow makes `n` the diagram's own, as `@var` does. */
function declareInitialised(sketch: Sketch, top: Shape[], arrows: Arrow[]): void {
  const starts = arrows.filter(({ source }) => source.kind === 'initial' && top.includes(source));
  const label = starts.length === 1 ? starts[0].label : undefined;
  if (!label) return;
  const assignment = /(?:\/|[;,\n])\s*([\p{L}_]\w*)\s*:?=\s*(-?\d+|true|false)\s*(?=$|[;,\n])/gu;
  for (const [, name, value] of label.text.matchAll(assignment)) {
    if (sketch.variables.has(name)) continue;
    const type = /\d/.test(value) ? 'int' : 'bool';
    sketch.variables.set(name, { id: sketch.idFor(`@var ${name}`), name, type, position: label.position });
  }
}

/** In `finish(ok)` beside `finish(error)` the word in brackets is no parameter: it tells two events apart. */
function separateByArguments(transitions: Transition[]): void {
  const spellings = new Map<string, Set<string>>();
  const calls = transitions.flatMap(({ source, triggers, guard, effect }) =>
    triggers.flatMap((trigger) => {
      if (trigger.kind !== 'event' || !trigger.parameters || guard || effect.length > 0) return [];
      const [key, spelling] = [`${source} ${trigger.name}`, trigger.parameters.join(', ')];
      spellings.set(key, (spellings.get(key) ?? new Set<string>()).add(spelling));
      return [{ trigger, key, spelling }];
    }),
  );
  for (const { trigger, spelling } of calls.filter(({ key }) => spellings.get(key)!.size > 1)) {
    trigger.name = `${trigger.name}(${spelling})`;
    delete trigger.parameters;
  }
}

/** `transitions` are those of the arrows, in order. */
function readAnswers(sketch: Sketch, arrows: Arrow[], transitions: Transition[]): void {
  const isBranch = ({ kind }: Shape): boolean => kind === 'choice' || kind === 'junction';
  // Only choices that follow one another can share a value: a step forgets it.
  const chained = new Set(
    arrows.flatMap(({ source, target }) => (isBranch(source) && isBranch(target) ? [source, target] : [])),
  );
  const open = new Set(
    transitions.filter(({ guard, triggers }) => !guard && triggers.length === 0).map(({ source }) => source),
  );
  const answers = new Answers();
  arrows.forEach(({ source, label }, index) => {
    const transition = transitions[index];
    const { guard, triggers } = transition;
    if (!guard || triggers.length > 0 || mentionsVariable(sketch, guard.text)) return;
    // An arrow with no label has only left out its condition, so an `else` beside it can be taken too.
    if (isOtherwise(guard) && open.has(transition.source))
      Object.assign(transition, { guard: undefined, name: guard.text });
    else if (chained.has(source) && !label?.text.includes('['))
      transition.guard = answers.to(source.name, guard);
    else if (isBranch(source)) transition.guard = asAnswer(guard);
  });
}

/** Whoever sets a variable and tests it may think it the diagram's own. */
function remarkOnUndeclared(sketch: Sketch, machine: StateMachine): void {
  const tested = new Set(
    machine.transitions.flatMap(({ guard }) => guard?.text.match(/[\p{L}\p{N}_$]+/gu) ?? []),
  );
  for (const { name } of sketch.variables.values()) tested.delete(name);
  for (const action of actionsIn(machine)) {
    for (const name of action.kind === 'code' ? mayAssign(action.code.text, true) : []) {
      if (!tested.delete(name)) continue;
      const message = `${name} is not declared, so it belongs to the host and a guard on it may be true or false. To follow its value, add a comment such as "@var ${name}: 0..3 = 0".`;
      sketch.remark('undeclared-variable', message, action.position);
    }
  }
}

function markEnds(sketch: Sketch, machine: StateMachine): void {
  const states = sketch.ends.length > 0 ? verticesOf(machine).filter(isState) : [];
  const named = (name: string): State[] => states.filter((state) => [state.name, state.alias].includes(name));
  for (const { text, position } of sketch.ends) {
    const names = named(text).length > 0 ? [text] : text.split(',');
    for (const name of names.map((one) => one.trim().replace(/^"(.*)"$/, '$1'))) {
      for (const state of named(name)) state.validEnd = true;
      if (named(name).length > 0) continue;
      const known = states.map((state) => state.alias ?? state.name);
      sketch.warn(
        'unknown-end',
        `@end names no state of this diagram: ${quoted(name)}.${didYouMean(name, known)}`,
        position,
      );
    }
  }
}

/** Only the first keeps the author's route, so that the labels do not lie on one another. */
function oneForEachLabel(sketch: Sketch, arrow: Arrow): Arrow[] {
  const { source, target, label, position } = arrow;
  if (!label || source.kind !== 'state') return [arrow];
  return labelsIn(sketch, label).map((line, place) =>
    place === 0 ? { ...arrow, label: line } : { source, target, label: line, position },
  );
}

class ChartBuilder {
  private readonly vertices = new Map<Shape, Vertex>();

  constructor(private readonly sketch: Sketch) {}

  build(top: Shape[][], drawn: Arrow[]): StateMachine {
    const { sketch } = this;
    const shapes = withInner(top.flat());
    applyAdditions(sketch, shapes);
    const arrows = resolveParentAliases(shapes, drawn).flatMap((arrow) => oneForEachLabel(sketch, arrow));
    declareInitialised(sketch, top.flat(), arrows);
    const inside = this.inside(sketch.id, top, 1);
    const exits = new Map<Shape, number>();
    for (const { source } of arrows) exits.set(source, (exits.get(source) ?? 0) + 1);
    const transitions = arrows.map((arrow) => this.transition(arrow, exits.get(arrow.source)!));
    if (sketch.semantics === 'sketch') readAnswers(sketch, arrows, transitions);
    if (!sketch.object) separateByArguments(transitions);
    const events = new Set(
      transitions.flatMap(({ triggers }) =>
        triggers.flatMap((one) => (one.kind === 'event' ? [one.name] : [])),
      ),
    );
    const internal = [...this.vertices].flatMap(([{ lines }, vertex]) =>
      isState(vertex) ? readStateLines(sketch, vertex, lines, events) : [],
    );
    const machine: StateMachine = {
      ...sketch.element,
      kind: 'stateMachine',
      semantics: sketch.semantics,
      freehand: true,
      ...inside,
      transitions: [...transitions, ...internal],
      attributes: [...sketch.variables.values()],
    };
    remarkOnUndeclared(sketch, machine);
    markEnds(sketch, machine);
    supplyStarts(sketch, machine);
    supplyForkRegions(machine);
    return machine;
  }

  private inside(
    owner: string,
    shapes: Shape[][],
    depth: number,
  ): Pick<State, 'regions' | 'connectionPoints'> {
    const groups = shapes.map((group) => group.map((shape) => this.vertex(shape, depth)));
    const regions = groups
      .map((group) => group.filter((vertex) => !isPoint(vertex)))
      .filter((vertices) => vertices.length > 0)
      .map((vertices, index): Region => ({ id: `${owner}/region ${index + 1}`, name: '', vertices }));
    return { regions, connectionPoints: groups.flat().filter(isPoint) };
  }

  private vertex(shape: Shape, depth: number): Vertex {
    const { kind, name, position, alias, validEnd, drawnApart, bounds } = shape;
    checkNesting(depth, position);
    const element = { id: this.sketch.idFor(shape.key), name, position };
    const vertex: Vertex =
      kind === 'state' || kind === 'final'
        ? {
            ...emptyState(element),
            ...this.inside(element.id, shape.regions, depth + 1),
            ...{ kind, alias: alias === name ? undefined : alias, validEnd, drawnApart, bounds },
          }
        : { ...element, kind, bounds };
    this.vertices.set(shape, vertex);
    return vertex;
  }

  private transition({ source, target, label, ...drawn }: Arrow, exits: number): Transition {
    const read =
      source.kind === 'state' || (source.kind === 'join' && exits === 1)
        ? readLabel
        : exits > 1 && (source.kind === 'choice' || source.kind === 'junction')
          ? readBranchLabel
          : readPassingLabel;
    return {
      id: this.sketch.idFor(`${source.key}>${target.key}`),
      name: '',
      ...drawn,
      source: this.vertices.get(source)!.id,
      targets: [this.vertices.get(target)!.id],
      kind: 'external',
      ...(label ? read(this.sketch, label) : { triggers: [], effect: [] }),
    };
  }
}

/** `top` has the shapes of each outermost region. There is no machine if it has none. */
export function chartOf(sketch: Sketch, top: Shape[][], arrows: Arrow[]): StateMachine | undefined {
  return top.some((shapes) => shapes.length > 0) ? new ChartBuilder(sketch).build(top, arrows) : undefined;
}
