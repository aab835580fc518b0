// What a notation lacks goes in its comments, so that the file still renders everywhere.
import { didYouMean } from '../../source/suggestion';
import type { Excerpt } from './excerpt';
import { withLineBreaks } from './markup';
import type { Sketch } from './sketch';
import { kindNamed } from './stereotypes';

const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
const NAMED_TYPE = /^(bool|boolean|bit|byte|short|int|integer|u?int(8|16)(_t)?)$/i;

/** Each gives what is wrong with the text after its keyword, if anything is. */
const directives: Record<string, (sketch: Sketch, rest: Excerpt) => string | undefined> = {
  object(sketch, rest) {
    if (sketch.object) return `This diagram is ${sketch.object.text} already.`;
    if (!NAME.test(rest.text)) return 'Write one word after it, as in "@object Client".';
    sketch.object = rest;
    return undefined;
  },
  var: readVariable,
  semantics(sketch, rest) {
    if (rest.text !== 'uml' && rest.text !== 'sketch')
      return 'Write "@semantics uml" or "@semantics sketch".';
    sketch.semantics = rest.text;
    return undefined;
  },
  state(sketch, rest) {
    const [, id, stereotype, line] = rest.match(/^([^\s:<]+)\s*(?:<<(.*)>>|:(.*))$/s) ?? [];
    const kind = id && kindNamed(stereotype.text);
    if (!id || (!kind && !line.text)) return 'Write "@state A : entry / n = 0" or "@state H <<history>>".';
    sketch.additions.push({ id, kind, line: withLineBreaks(line) });
    return undefined;
  },
  end(sketch, rest) {
    if (!rest.text) return 'Write the name of a state after it.';
    sketch.ends.push(rest);
    return undefined;
  },
  check(sketch, rest) {
    const [, name, formula] = rest.match(/^([^:]*):(?!:)(.*)$/s) ?? [];
    // A colon inside a quoted name belongs to the formula.
    const named = name && name.text.split('"').length % 2 === 1;
    const written = (named ? formula : rest).trim();
    if (!written.text) return 'Write a property after it, as in "@check never both: !(in(a) && in(b))".';
    sketch.checks.push({ name: named ? name.text.trim() : '', formula: written.code });
    return undefined;
  },
};

/** Whether a type has the initial value. It is undefined for a text that is no type. */
function valuesOf(type: string): ((value: string) => boolean) | undefined {
  const [min, max] = /^(-?\d+) *\.\. *(-?\d+)$/.exec(type)?.slice(1).map(Number) ?? [];
  if (min <= max) return (value) => /^-?\d+$/.test(value) && min <= Number(value) && Number(value) <= max;
  const literals = /^\{(.*)\}$/
    .exec(type)?.[1]
    .split(',')
    .map((literal) => literal.trim());
  if (literals?.every((literal) => NAME.test(literal))) return (value) => literals.includes(value);
  if (/^bool/i.test(type) && NAMED_TYPE.test(type)) return (value) => /^(true|false)$/.test(value);
  return type === '' || NAMED_TYPE.test(type) ? () => true : undefined;
}

export function isVariableType(type: string): boolean {
  return valuesOf(type) !== undefined;
}

function readVariable(sketch: Sketch, rest: Excerpt): string | undefined {
  const [, name, type, value] = rest.match(/^([^:=]*)(?::([^=]*))?(?:=(.*))?$/s)!.map((part) => part.trim());
  const admits = valuesOf(type.text);
  if (!NAME.test(name.text) || !admits || (!type.text && !value.text))
    return 'Write "@var tries: 0..3 = 0". A type is a range, bool, int, or a list such as {red, green}.';
  if (sketch.variables.has(name.text)) return `${name.text} is declared already.`;
  if (value.text && !admits(value.text)) return `${value.text} is no value of ${type.text}.`;
  const least = /^-?\d+/.exec(type.text)?.[0];
  const initial = value.text ? value : least && type.as(least);
  sketch.variables.set(name.text, {
    id: sketch.idFor(`@var ${name.text}`),
    name: name.text,
    position: rest.position,
    type: type.text || undefined,
    value: initial ? initial.code : undefined,
  });
  return undefined;
}

/** `comment` is without its comment mark. One that is no directive, such as `@author`, is passed over. */
export function readDirective(sketch: Sketch, comment: Excerpt): void {
  const [whole, keyword, rest] = comment.trim().match(/^@(\w+):?(.*)$/s) ?? [];
  if (!whole) return;
  const word = keyword.text.toLowerCase();
  if (Object.hasOwn(directives, word)) {
    const fault = directives[word](sketch, rest.trim());
    if (fault) sketch.unread(whole, fault);
    return;
  }
  const suggestion = rest.text && didYouMean(word, Object.keys(directives));
  if (suggestion) {
    const message = `@${word} is no directive, so this line is only a comment.${suggestion}`;
    const assumption = `The comment @${word} on line ${whole.position.line} is taken to be no directive.`;
    sketch.omit('unknown-directive', message, assumption, whole.position);
  }
}
