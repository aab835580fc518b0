// Labels as people write them. Few are a whole `event [guard] / action`, so prose is the name of an event.
import { parseDuration } from '../../code/duration';
import type { Action, Trigger } from '../../model/action';
import type { Code } from '../../model/element';
import type { Label } from '../xmi/label';
import type { Excerpt } from './excerpt';
import type { Sketch } from './sketch';

const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$.]*`;
const IDENTIFIER = new RegExp(`^${WORD}$`, 'u');
const CALL = new RegExp(String.raw`^(${WORD})\(([^()]*)\)$`, 'u');
const ASSIGNMENT = new RegExp(String.raw`^(${WORD})(?:\[[^\]]*\])?\s*(?:[-+*/%:]?=(?!=)|\+\+|--)`, 'u');
const SEND = new RegExp(
  String.raw`^(?:(?:send|raise) |\^)${WORD}(?:\(.*\))?(?: to ${WORD})?\s*(?:$|[;,])`,
  'u',
);
const STATEMENT = /^(?:[{[]|[\w.:>-]+\(.*\)|if\s*\(|assert\b)|;$/s;
const COMPARISON = /[<>]|[=!]=|&&|\|\||^!/;

/** Each offset of one of `characters` that no bracket or quotation encloses. */
function outerOffsets(text: string, characters: string): number[] {
  const offsets: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\n]*"|[^\w\s]/g)) {
    if (')]}'.includes(token) && depth > 0) depth--;
    if (depth === 0 && characters.includes(token)) offsets.push(index);
    if ('([{'.includes(token)) depth++;
  }
  return offsets;
}

/** Whether a text can only be code, and not one more name of an event. */
export function isStatement(text: string): boolean {
  return ASSIGNMENT.test(text) || SEND.test(text) || STATEMENT.test(text);
}

export function mentionsVariable({ variables }: Sketch, text: string): boolean {
  return variables.size > 0 && text.split(/[^\p{L}\p{N}_$]+/u).some((word) => variables.has(word));
}

/** A statement that surely bears on the model: it sets one of its variables, or sends to an object. */
export function changesModel(sketch: Sketch, text: string): boolean {
  const target = ASSIGNMENT.exec(text)?.[1];
  if (target) return sketch.variables.has(target);
  return SEND.test(text) && sketch.object !== undefined && / to |^\^/.test(text);
}

/** Prose that names no variable is work for the host, and no fault of the model. */
export function actionsOf(sketch: Sketch, written: Excerpt): Action[] {
  const effect = written.trim();
  const { text, position } = effect;
  if (!text || /^\{\s*\}$/.test(text)) return [];
  const isCode =
    IDENTIFIER.test(text) ||
    isStatement(text) ||
    /[=;]|\+\+/.test(text) ||
    mentionsVariable(sketch, text) ||
    (sketch.object !== undefined && /\bsend\b/i.test(text));
  return [
    isCode
      ? { kind: 'code', code: effect.code, position }
      : { kind: 'foreign', text: effect.oneLine().text, position },
  ];
}

function timeTrigger(sketch: Sketch, label: Excerpt): Trigger | undefined {
  const [, enclosed, bare] = label.match(/^after(?: ?\((.*)\)|(?: |(?=\d))(.+))$/i) ?? [];
  if (!enclosed) return undefined;
  const delay = (enclosed.text ? enclosed : bare).trim();
  const ends = delay.text.split('..');
  // "after lunch" and "after 3 retries" are names of events.
  const isTime =
    (ends.length <= 2 && ends.every((end) => parseDuration(end) !== undefined)) ||
    /^after\(/.test(label.text) ||
    sketch.variables.has(delay.text);
  return isTime && delay.text ? { kind: 'time', delay: delay.code } : undefined;
}

function triggerOf(sketch: Sketch, label: Excerpt): Trigger {
  const time = timeTrigger(sketch, label);
  if (time) return time;
  const [, condition] = label.match(/^when(?: |(?=\())(.+)$/i) ?? [];
  if (condition && (mentionsVariable(sketch, condition.text) || /^when\(/.test(label.text)))
    return { kind: 'change', condition: condition.code };
  const [, name, list] = CALL.exec(label.text) ?? [];
  const parameters = list?.trim() ? list.split(',').map((one) => one.replace(/:.*/, '').trim()) : [];
  // In `key(1)` and `key(2)` the argument is what tells two events apart.
  if (!name || !parameters.every((one) => IDENTIFIER.test(one))) return { kind: 'event', name: label.text };
  return parameters.length > 0 ? { kind: 'event', name, parameters } : { kind: 'event', name };
}

function triggersOf(sketch: Sketch, written: Excerpt): Trigger[] {
  const events = written.oneLine();
  if (!events.text) return [];
  const list = events.match(/^\(([^()]*,[^()]*)\)$/)?.[1] ?? events;
  const commas = outerOffsets(list.text, ',');
  const listed = [...commas, list.text.length].map((end, index) =>
    triggerOf(sketch, list.slice(index > 0 ? commas[index - 1] + 1 : 0, end).trim()),
  );
  const isSentence = listed.some((one) => one.kind === 'event' && !IDENTIFIER.test(one.name));
  return listed.length > 1 && isSentence ? [{ kind: 'event', name: events.text }] : listed;
}

/** A slash with no space beside it means "or", as in `ON/OFF`, unless code follows it. */
function startsEffect(text: string, offset: number): boolean {
  const [head, tail] = [text.slice(0, offset), text.slice(offset + 1)];
  if (text[offset] === '^') return /(^|[\s\]])$/.test(head.slice(-1)) && SEND.test(`^${tail}`);
  if (tail.startsWith('=') && IDENTIFIER.test(head.trim())) return false;
  if (/^$|\]$/.test(head.trim()) || !tail || isStatement(tail.trim())) return true;
  const spaces = Number(/\s/.test(head.slice(-1))) + Number(/^\s/.test(tail));
  return spaces === 2 || (spaces === 1 && (IDENTIFIER.test(head.trim()) || CALL.test(head.trim())));
}

/** Takes the bracketed guard from the end or the start of a text. */
function splitGuard(written: Excerpt): { rest: Excerpt; guard?: Excerpt } {
  const text = written.trim();
  const brackets = outerOffsets(text.text, '[]');
  const [open, close] = [brackets[0], brackets.at(-1)!];
  if (text.text[open] !== '[' || text.text[close] !== ']') return { rest: text };
  const after = text.slice(close + 1).trim();
  if (open > 0 && /\w/.test(after.text)) return { rest: text };
  const rest = open > 0 ? text.slice(0, open) : /[\p{L}\p{N}]/u.test(after.text) ? after : text.slice(0, 0);
  // `[a] or [b]` is one guard.
  const guard =
    brackets.length === 2
      ? text.slice(open + 1, close)
      : text.slice(open, close + 1).replace(/[[\]]/g, ([bracket]) => (bracket === '[' ? '(' : ')'));
  return { rest, guard: guard.oneLine() };
}

interface Parts {
  /** What is neither guard nor effect. */
  words: Excerpt;
  guard?: Excerpt;
  effect: Action[];
}

function partsOf(sketch: Sketch, written: Excerpt): Parts {
  const label = written.trim();
  const { text } = label;
  const slash = outerOffsets(text, '/^')
    .slice(0, 20)
    .find((offset) => startsEffect(text, offset));
  if (changesModel(sketch, text.slice(0, slash).trim()))
    return { words: label.slice(0, 0), effect: actionsOf(sketch, label) };
  const { rest: words, guard } = splitGuard(label.slice(0, slash));
  if (slash === undefined) return { words, guard, effect: [] };
  const tail = label.slice(text[slash] === '/' ? slash + 1 : slash).trim();
  // Some put the guard last. `a = b[i]` has none.
  const last = !guard && /(^|[\s)])\[[^[\]]*\]$/.test(tail.text) && !/[=,]\s*\[[^[\]]*\]$/.test(tail.text);
  const late = last ? splitGuard(tail) : { rest: tail, guard };
  return { words, guard: late.guard, effect: actionsOf(sketch, late.rest) };
}

function codeOf(guard: Excerpt | undefined): Code | undefined {
  return guard?.text ? guard.code : undefined;
}

/** The label of an arrow that leaves a state. */
export function readLabel(sketch: Sketch, label: Excerpt): Label {
  const { words, guard, effect } = partsOf(sketch, label);
  const bare = words.oneLine();
  const timer = !bare.text && guard && timeTrigger(sketch, guard);
  if (timer) return { triggers: [timer], effect };
  const isCondition =
    bare.text === 'else' ||
    (mentionsVariable(sketch, bare.text) && COMPARISON.test(bare.text) && !/^when\b/i.test(bare.text));
  if (isCondition && !guard) return { triggers: [], guard: withoutIf(bare).code, effect };
  return { triggers: triggersOf(sketch, bare), guard: codeOf(guard), effect };
}

/** One arrow stands for several transitions if each line of its label has a trigger, with a guard or an effect. */
export function labelsIn(sketch: Sketch, label: Excerpt): Excerpt[] {
  const lines = label.lines();
  const isWhole = (line: Excerpt): boolean => {
    const { words, guard, effect } = partsOf(sketch, line);
    const trigger = words.oneLine();
    // An expression may go on in the next line.
    if (sketch.variables.has(trigger.text)) return false;
    const isTrigger =
      IDENTIFIER.test(trigger.text) || CALL.test(trigger.text) || timeTrigger(sketch, trigger);
    return Boolean(isTrigger) && (effect.length > 0 || (guard !== undefined && /\s\[/.test(line.text)));
  };
  return lines.length > 1 && lines.every(isWhole) ? lines : [label];
}

function withoutIf(condition: Excerpt): Excerpt {
  return condition.match(/^if (.+)$/)?.[1] ?? condition;
}

/** Nothing waits on the way out of a choice, so bare words there are the condition. */
export function readBranchLabel(sketch: Sketch, label: Excerpt): Label {
  const { words, guard, effect } = partsOf(sketch, label);
  return { triggers: [], guard: codeOf(guard ?? withoutIf(words.oneLine())), effect };
}

/** Nothing waits on the way out of an initial state, a fork or a history, so bare words there are only a name. */
export function readPassingLabel(sketch: Sketch, label: Excerpt): Label & { name: string } {
  const { words, guard, effect } = partsOf(sketch, label);
  const name = words.oneLine().text;
  if (name === 'else' && !guard) return { name: '', triggers: [], guard: words.trim().code, effect };
  return { name, triggers: [], guard: codeOf(guard), effect };
}
