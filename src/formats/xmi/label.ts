// The text on an arrow, `trigger, trigger [guard] / effect`, by UML 2.5.1 clause 14.2.4.8.
import type { Action, Trigger } from '../../model/action';
import type { Span } from '../../source/span';
import type { Code } from '../../model/element';

export interface Label {
  triggers: Trigger[];
  guard?: Code;
  effect: Action[];
}

const identifier = /^[\p{L}_$][\p{L}\p{N}_$.]*$/u;

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function codeActions(text: string, position?: Span): Action[] {
  return text.trim() ? [{ kind: 'code', code: { text: text.trim(), position }, position }] : [];
}

/** The first of `characters` that no bracket encloses, or the text's length. */
function outerIndex(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    if (depth === 0 && characters.includes(text[index])) return index;
    if ('(['.includes(text[index])) depth++;
    else if (')]'.includes(text[index]) && depth > 0) depth--;
  }
  return text.length;
}

function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = outerIndex(text, ',', start);
    parts.push(text.slice(start, end).trim());
  }
  return parts.filter(Boolean);
}

/** `name(a, b) : result`. Text of any other shape is all name. */
export function parseCall(text: string): { name: string; arguments: string[] } {
  const line = oneLine(text);
  const open = line.indexOf('(');
  const close = outerIndex(line, ')', open + 1);
  if (open < 1 || !/^\) ?(:|;?$)/.test(line.slice(close))) return { name: line, arguments: [] };
  return { name: line.slice(0, open).trim(), arguments: splitAtCommas(line.slice(open + 1, close)) };
}

function unwrapped(text: string): string {
  const closesAtEnd = '(['.includes(text[0]) && outerIndex(text, ')]', 1) === text.length - 1;
  return closesAtEnd ? text.slice(1, -1).trim() : text;
}

export function parseTrigger(text: string, position?: Span): Trigger {
  const line = oneLine(text);
  // "after lunch" and "at home" are names of events; a time has a number or parentheses.
  const time = /^(after|at|tm) ?([(\d].*)$/i.exec(line);
  if (time) {
    const delay = { text: unwrapped(time[2]), position };
    return time[1].toLowerCase() === 'at' ? { kind: 'time', delay, absolute: true } : { kind: 'time', delay };
  }
  const change = /^when(?: |(?=\())(.+)$/i.exec(line);
  if (change) return { kind: 'change', condition: { text: unwrapped(change[1]), position } };

  const call = parseCall(line);
  const parameters = call.arguments.map((argument) => argument.replace(/ ?:.*/, '').replace(/^\w+ /, ''));
  // In `key(1)` and `key(2)` the argument is what tells two events apart.
  if (!parameters.every((name) => identifier.test(name))) return { kind: 'event', name: line };
  return parameters.length > 0
    ? { kind: 'event', name: call.name, parameters }
    : { kind: 'event', name: call.name };
}

/** A condition as people write it beside a branch: bare, in brackets, or after `if`. */
export function parseGuard(text: string, position?: Span): Code | undefined {
  const line = oneLine(text);
  const condition = /^(\[|(else )?(if|while) ?\()/.test(line)
    ? unwrapped(line.replace(/^[a-z ]+/, ''))
    : line;
  return condition ? { text: condition, position } : undefined;
}

export function parseLabel(text: string, position?: Span): Label {
  const slash = outerIndex(text, '/^');
  const effect = codeActions(text.slice(text[slash] === '/' ? slash + 1 : slash), position);
  const head = text.slice(0, slash);
  const open = outerIndex(head, '[');
  const close = outerIndex(head, ']', open + 1);
  const guard = parseGuard(head.slice(open + 1, close), position);
  const events = oneLine(`${head.slice(0, open)} ${head.slice(close + 1)}`);
  if (events === 'else' && !guard) return { triggers: [], guard: { text: events, position }, effect };

  const listed = splitAtCommas(events).map((part) => parseTrigger(part, position));
  const isSentence =
    listed.length > 1 && listed.some((one) => one.kind === 'event' && !identifier.test(one.name));
  return { triggers: isSentence ? [{ kind: 'event', name: events }] : listed, guard, effect };
}

/** No event can be awaited on the way out of a choice, so a bare text there is the condition. */
export function parseBranchLabel(text: string, position?: Span): Label {
  const label = parseLabel(text, position);
  const guard = label.guard ?? parseGuard(text.slice(0, outerIndex(text, '/^')), position);
  return { triggers: [], guard, effect: label.effect };
}

/** Whether a name is really a statement, as in `count = count + 1`. */
export function looksLikeCode(name: string): boolean {
  return /^[\w.[\]]+ ?([-+*:]?=(?!=)|\+\+|--)|^assert ?\(|^if ?\(.*\) ?\S|^send \w+(\(.*\))? to [\w.]+$|;$/.test(
    oneLine(name),
  );
}
