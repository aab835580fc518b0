// The lines written inside a state: its behaviours, its internal transitions, or mere description.
import type { State, Transition } from '../../model/state-machine';
import type { Label } from '../xmi/label';
import type { Excerpt } from './excerpt';
import { actionsOf, changesModel, isStatement, readLabel } from './label';
import { quoted, type Sketch } from './sketch';

const BEHAVIOUR = /^(?:on[ _]?)?(entry|enter|exit|do)\s*[/:](.*)$/is;
const DEFERRAL = /^(.*)\/\s*defer$/s;

/** A block in braces, or what follows a slash, may go on over several lines. */
export function statementsOf(text: Excerpt): Excerpt[] {
  const statements: Excerpt[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.text.matchAll(/"[^"\n]*"|[{}\n]/g)) {
    depth = Math.max(0, depth + Number(token === '{') - Number(token === '}'));
    if (token !== '\n' || depth > 0 || /\/ ?$/.test(text.text.slice(Math.max(0, index - 2), index))) continue;
    statements.push(text.slice(start, index));
    start = index + 1;
  }
  return [...statements, text.slice(start)].map((one) => one.trim()).filter((one) => one.text);
}

/**
 * Prose such as `comment / not available` must not become a transition, which would hide a dead end. So a line
 * is one only if it begins with "on", runs code, or has an event that is on some arrow.
 */
function internalLabel(sketch: Sketch, line: Excerpt, events: Set<string>): Label | undefined {
  const [, marked] = line.match(/^on (.*\/.*)$/s) ?? [];
  const label = readLabel(sketch, marked ?? line);
  if (marked) return label;
  const [[trigger], [action]] = [label.triggers, label.effect];
  if (!trigger || !line.text.includes('/')) return undefined;
  if (trigger.kind !== 'event' || events.has(trigger.name)) return label;
  const runsCode =
    action?.kind === 'code' && (isStatement(action.code.text) || action.code.text.includes('_'));
  return runsCode && !/ |^\$/.test(trigger.name) ? label : undefined;
}

/** Whether a line says what the state does, so that it cannot be the state's name. */
export function isBehaviour(sketch: Sketch, line: Excerpt): boolean {
  return (
    BEHAVIOUR.test(line.text) ||
    DEFERRAL.test(line.text) ||
    internalLabel(sketch, line, new Set()) !== undefined
  );
}

/** Fills in the state, and gives its internal transitions. `events` are those on the diagram's arrows. */
export function readStateLines(
  sketch: Sketch,
  state: State,
  lines: Excerpt[],
  events: Set<string>,
): Transition[] {
  return lines.flatMap(statementsOf).flatMap((line): Transition[] => {
    const { text, position } = line;
    const [, keyword, code] = line.match(BEHAVIOUR) ?? [];
    if (keyword) {
      const word = keyword.text.toLowerCase();
      state[word === 'do' ? 'doActivity' : word === 'exit' ? 'exit' : 'entry'].push(
        ...actionsOf(sketch, code),
      );
      return [];
    }
    const [, deferred] = line.match(DEFERRAL) ?? [];
    if (deferred) {
      state.deferred.push(...readLabel(sketch, deferred).triggers);
      return [];
    }
    const label = internalLabel(sketch, line, events);
    if (label) {
      const id = sketch.idFor(`${state.alias ?? state.name}:internal`);
      return [{ id, name: '', position, source: state.id, targets: [], kind: 'internal', ...label }];
    }
    (state.description ??= []).push(line.oneLine().text);
    if (text.split('/').some((part) => changesModel(sketch, part.trim()))) {
      const message = `${quoted(text)} does not say when it runs, so it is read as a description. Put "entry /", "exit /" or an event before it.`;
      sketch.omit(
        'statement-as-description',
        message,
        `${quoted(text)} in ${state.name} never runs.`,
        position,
      );
    }
    return [];
  });
}
