// Mermaid accepts many slips in silence, and draws something else. We read what it draws, and say so.
import type { StateModel, StateStatementNode } from '@mermaid-js/diagram-state/language';
import type { Excerpt } from '../sketch/excerpt';
import { quoted, type Sketch } from '../sketch/sketch';
import { lineAt } from './source';

/** A statement, and the composite state that it is written in. */
export interface Scoped {
  node: StateStatementNode;
  scope?: string;
}

const ODD_NAMES: [RegExp, string][] = [
  [/^\|\|$/, 'Write "--" between regions.'],
  [/\[H\*?\]$/, 'Mermaid has no history states; PlantUML has.'],
  [/.;$/, 'Leave out the semicolon.'],
  [/^<<.*>>$/, 'Mermaid knows only <<choice>>, <<fork>> and <<join>>, after "state NAME".'],
];

/** A line with several statements, as when `;` ends a label or a name has a space in it. */
function splitLines(sketch: Sketch, source: Excerpt, statements: Scoped[]): void {
  let [previous, reported]: [StateStatementNode | undefined, number] = [undefined, -1];
  for (const { node } of statements) {
    const before = previous;
    previous = node;
    if (!before || before.range.end > node.range.start || !/^(State|Transition)$/.test(before.type)) continue;
    const between = source.text.slice(before.range.end, node.range.start);
    if (between.includes('\n') || !/^(State|Transition)$/.test(node.type) || 'declaredOnly' in node) continue;
    const { line: number } = source.slice(node.range.start).position;
    if (number === reported) continue;
    reported = number;
    const line = lineAt(source, node.range.start);
    const message = /;/.test(between + source.text[node.range.start])
      ? 'Mermaid ends a label at ";" and draws the rest of the line as states. Write "," between statements, or "#59;".'
      : 'Mermaid draws each word here as a state of its own. For a name with spaces, write: state "Two words" as id';
    const assumption = `${quoted(line.text)} is taken to mean the separate states that Mermaid draws for it.`;
    sketch.omit('misread-by-mermaid', message, assumption, line.position);
  }
}

export function warnOfMisreadings(
  sketch: Sketch,
  source: Excerpt,
  statements: Scoped[],
  model: StateModel,
): void {
  const states = new Map(model.states.map((state) => [state.id, state]));
  const composites = new Map(model.regions.map(({ id, parent }) => [id, parent]));
  const parentOf = (id: string): string | undefined => {
    const parent = states.get(id)?.parent;
    return composites.get(parent ?? '') ?? parent;
  };
  const isWithin = (id: string | undefined, scope: string): boolean =>
    id !== undefined && (id === scope || isWithin(parentOf(id), scope));
  const warned = new Set<string>();
  splitLines(sketch, source, statements);
  for (const { node, scope } of statements) {
    const warn = (key: string, message: string): void => {
      if (!warned.has(key))
        sketch.warn('misread-by-mermaid', message, source.slice(node.range.start, node.range.end).position);
      warned.add(key);
    };
    if (node.type === 'Transition' && node.label?.includes('%%'))
      warn(
        node.id,
        'After a label, "%%" begins no comment: it is part of the label. Put it on a line of its own.',
      );
    const mentions = node.type === 'Transition' ? node.children : node.type === 'State' ? [node] : [];
    for (const { name, pseudo, declaredOnly } of mentions) {
      const state = states.get(name);
      const advice = ODD_NAMES.find(([pattern]) => pattern.test(name))?.[1];
      if (declaredOnly && !state)
        warn(
          `line ${lineAt(source, node.range.start).position.line}`,
          `Mermaid draws nothing for ${quoted(lineAt(source, node.range.start).text)}. Write the name alone, or "name : description".`,
        );
      else if (advice) warn(name, `Mermaid draws ${quoted(name)} as an ordinary state. ${advice}`);
      else if (pseudo && state?.kind !== pseudo)
        warn(
          name,
          `${name} is used before this line, so Mermaid draws an ordinary state. Move <<${pseudo}>> above its first use.`,
        );
      else if (
        state &&
        scope &&
        !declaredOnly &&
        !isWithin(name, scope) &&
        !isWithin(scope, parentOf(name) ?? scope)
      )
        warn(
          name,
          `${name} is named in ${scope} and later in ${parentOf(name)}. Mermaid draws one state, in ${parentOf(name)}. For two states, use two ids.`,
        );
    }
  }
}
