import {
  parseState,
  type StateCompositeStmt,
  type StateDocument,
  type StateNode,
  type StateStatementNode,
  type StateStmt,
} from '@mermaid-js/diagram-state/language';
import type { StateMachine } from '../../model/state-machine';
import { chartOf, type Arrow, type Shape } from '../sketch/chart';
import type { Excerpt } from '../sketch/excerpt';
import type { Sketch } from '../sketch/sketch';
import { isBehaviour, statementsOf } from '../sketch/state-lines';
import { warnOfMisreadings, type Scoped } from './misreadings';
import { PARSE_OPTIONS, readComments, reportErrors, shown, type Range } from './source';

const KINDS: Record<StateNode['kind'], Shape['kind']> = {
  plain: 'state',
  composite: 'state',
  embed: 'state',
  start: 'initial',
  end: 'final',
  choice: 'choice',
  fork: 'fork',
  join: 'join',
};

function statementsIn(
  children: StateDocument['children'] | StateCompositeStmt['children'],
  scope?: string,
): Scoped[] {
  return children.flatMap((node): Scoped[] => {
    if (node.type === 'Region') return statementsIn(node.children, scope);
    return [{ node, scope }, ...(node.type === 'Composite' ? statementsIn(node.children, node.name) : [])];
  });
}

/** Mermaid shows the first description in place of the id. One that says what the state does is no name. */
function describe(sketch: Sketch, shape: Shape, source: Excerpt, node: StateStmt | StateCompositeStmt): void {
  const statement = source.slice(node.range.start, node.range.end);
  const [, title] = statement.match(/^state\s+"([^"]*)"/) ?? [];
  const [, text] =
    node.type === 'State'
      ? (source.slice(node.nameRange.end, node.range.end).match(/^(?::::\S+)?\s*:(.*)$/s) ?? [])
      : [];
  const isFirst = shape.alias === undefined;
  const lines = [title, text].flatMap((part) => (part ? statementsOf(shown(part.trim())) : []));
  if (isFirst) {
    const behaviour = lines.findIndex((line, index) => !(title && index === 0) && isBehaviour(sketch, line));
    const titled = title && text ? statementsOf(shown(title)).length : lines.length;
    const name = lines.splice(0, behaviour < 0 ? titled : Math.min(behaviour, titled));
    shape.alias = shape.key;
    shape.name = name.map((line) => line.oneLine().text).join(' ') || shape.name;
    if (node.type === 'State' && shape.regions.length === 0) shape.position = statement.position;
  }
  shape.lines.push(...lines);
}

export function readMermaidState(sketch: Sketch, source: Excerpt): StateMachine | undefined {
  const { model, ast, diagnostics } = parseState(source.text, PARSE_OPTIONS);
  const at = ({ start, end }: Range): Excerpt => source.slice(start, end).trim();
  sketch.title = model.title ?? '';
  readComments(sketch, source);
  reportErrors(sketch, source, diagnostics, ['COMPOSITE_DESCRIPTION']);
  const statements = statementsIn(ast.children);
  warnOfMisreadings(sketch, source, statements, model);
  const nodes = new Map<string, StateStatementNode>(
    statements
      .flatMap(({ node }) => [
        node,
        ...(node.type === 'Transition' || node.type === 'Note' ? ((node.children ?? []) as StateStmt[]) : []),
      ])
      .map((node) => [node.id, node]),
  );

  const shapes = new Map<string, Shape>();
  for (const { id, kind, ast: first } of model.states) {
    const { position } = at((nodes.get(first) ?? ast).range);
    const name = kind === 'start' || kind === 'end' ? '' : id;
    shapes.set(id, { key: id, kind: KINDS[kind], name, position, lines: [], regions: [] });
    if (kind === 'embed')
      sketch.omit(
        'not-read',
        `The diagram inside ${id} is not read.`,
        `${id} is taken to have nothing inside.`,
        position,
      );
  }
  const top: Shape[] = [];
  const members = new Map<string | undefined, Shape[]>([[undefined, top]]);
  const regionOf = (id: string | undefined, owner = id): Shape[] => {
    if (!members.has(id)) shapes.get(owner!)!.regions.push(members.set(id, []).get(id)!);
    return members.get(id)!;
  };
  for (const { id, parent } of model.regions) regionOf(id, parent);
  for (const { id, parent } of model.states) regionOf(parent).push(shapes.get(id)!);

  for (const { node } of statements) {
    if (node.type === 'Note') sketch.notes.push({ text: shown(source.as(node.text.replace(/^:/, ''))).text });
    if (node.type !== 'State' && node.type !== 'Composite') continue;
    const shape = shapes.get(node.name);
    if (shape && node.description) describe(sketch, shape, source, node);
  }
  const arrows = model.transitions.flatMap(({ from, to, ast: id }): Arrow[] => {
    const [node, first, second] = [nodes.get(id), shapes.get(from), shapes.get(to)];
    if (node?.type !== 'Transition' || !first || !second) return [];
    const [, label] = source.slice(node.children[1].range.end, node.range.end).match(/:(.*)/s) ?? [];
    return [
      {
        source: first,
        target: second,
        label: label && shown(label.trim()),
        position: at(node.range).position,
      },
    ];
  });
  return chartOf(sketch, [top], arrows);
}
