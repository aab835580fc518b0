// Takes out what all PlantUML diagrams share and no check needs: titles, notes, legends and styles.
import { Excerpt } from '../sketch/excerpt';
import type { Sketch } from '../sketch/sketch';
import { shown } from './creole';
import { LONGEST_LINE } from './preprocessor';

/** What follows a keyword when that word is only the name of a state or a participant. */
const AS_NAME = String.raw`(?!\s*(?:<?<?[-.]+[^\s]*>|<<?-))`;
const STYLE = new RegExp(
  String.raw`^(?:skinparam\w*|skin|scale|hide|show|set|sprite|mainframe|caption|allow_?mixing|autonumber|@?newpage|ignore ?newpage|page \d+x\d+|rotate|minwidth|url (?:of|for)|remove @unlinked|left to right direction|top to bottom direction)\b${AS_NAME}(?!\s*:)`,
  'i',
);
const MARGIN = new RegExp(
  String.raw`^(?:(?:left|right|center) +)?(title|header|footer|legend)\b${AS_NAME}\s*:?(.*)$`,
  'is',
);
const NOTE = new RegExp(String.raw`^(?:[/&] *|floating +)?[hr]?note\b${AS_NAME}(.*)$`, 'is');
export const ACTION =
  /^(?:(?:repeat|(?:\([^()]*\)\s*)?backward)\s*)?(?:#[^\s:]+(?::[^\s:]+){0,4}?\s*)?(?:<<\w+>>\s*)?:(?!\(\S\)$)/i;
export const ACTION_END = /;(\s*<<[^<>]*>>)*(\s*\([^()]*\))?$/;
/** The shapes of SDL end an action too, but so may a line of its text. */
const SHAPED_END = /(?<![-=<>/|\\])[|<>/\]}]$/;

export interface Statements {
  lines: Excerpt[];
  /** The ids of notes, which a line may link to. */
  noteNames: Set<string>;
}

/** Where the block that begins at a line ends. Each pattern searches on from where it last did. */
class Closers {
  private readonly found = new Map<string, number>();

  constructor(private readonly lines: Excerpt[]) {}

  after(index: number, pattern: RegExp): number | undefined {
    let end = Math.max(index + 1, this.found.get(pattern.source) ?? 0);
    while (end < this.lines.length && !pattern.test(this.lines[end].text.slice(-LONGEST_LINE))) end++;
    this.found.set(pattern.source, end);
    return end < this.lines.length ? end : undefined;
  }
}

function endOfBraces(lines: Excerpt[], index: number): number {
  let depth = 0;
  for (let end = index; end < lines.length; end++) {
    depth += Number(lines[end].text.endsWith('{')) - Number(lines[end].text === '}');
    if (depth <= 0) return end;
  }
  return lines.length;
}

function endOfAction(lines: Excerpt[], index: number, closers: Closers): number {
  const isShaped = (text: string): boolean =>
    SHAPED_END.test(text) && !/<[^<>]*>$|\[[^[\]]*\]$|\{[^{}]*\}$/.test(text);
  const semicolon = closers.after(index - 1, ACTION_END);
  for (let end = index; end < (semicolon ?? index + 1); end++)
    if (isShaped(lines[end].text.slice(-LONGEST_LINE))) return end;
  return semicolon ?? index;
}

/** A diagram inside a label, between `{{` and `}}`, is only a picture there. */
function withoutEmbedded(lines: Excerpt[]): Excerpt[] {
  let depth = 0;
  const kept = lines.filter(({ text }) => {
    const before = depth;
    depth += Number(/^\{\{\w*$/.test(text)) - Number(depth > 0 && text === '}}');
    return before === 0 && depth === 0;
  });
  return depth === 0 ? kept : lines;
}

/** With a state called `Header`, the line `Header : text` describes it. */
function stateNames(lines: Excerpt[]): Set<string> {
  const mentions = /^state +(\w+)|\bas +(\w+)|^(\w+) *<?-|->? *(\w+)/g;
  return new Set(
    lines.flatMap(({ text }) =>
      [...text.slice(0, LONGEST_LINE).matchAll(mentions)].map((match) => match.slice(1).join('')),
    ),
  );
}

export function statementsOf(sketch: Sketch, lines: Excerpt[]): Statements {
  const source = withoutEmbedded(lines);
  const names = stateNames(source);
  const statements: Statements = { lines: [], noteNames: new Set() };
  const closers = new Closers(source);
  for (let index = 0; index < source.length; index++) {
    const line = source[index];
    const { text } = line;
    /** The lines up to the closing one, which is passed over too. */
    const block = (closing: RegExp, word: string): string => {
      const end = closers.after(index, closing);
      if (end === undefined) sketch.unread(line, `It has no "${word}".`);
      const inside = source.slice(index + 1, end ?? index + 1);
      index = end ?? index;
      return inside.map((one) => shown(one.slice(0, LONGEST_LINE)).text).join('\n');
    };
    const [word = ''] = /^\w+(?= *:)/.exec(text) ?? [];
    const describes = names.has(word) || /^[A-Z]+$/.test(word);
    const [margin, note] = describes ? [] : [line.match(MARGIN), line.match(NOTE)];
    if (/^<style\b/i.test(text)) {
      if (!/<\/style>$|^<style \w+=/i.test(text)) block(/<\/style>$/i, '</style>');
    } else if (/^sprite\b.*<svg/.test(text.slice(0, LONGEST_LINE))) {
      if (!text.endsWith('</svg>')) block(/<\/svg>$/, '</svg>');
    } else if (STYLE.test(text)) {
      if (text.endsWith('{') || source.at(index + 1)?.text === '{')
        index = endOfBraces(source, text.endsWith('{') ? index : index + 1);
    } else if (margin) {
      const word = margin[1].text.toLowerCase();
      const isBlock = /^(\s*(top|bottom|left|right|center))*\s*$/i.test(margin[2].text);
      const words = isBlock
        ? block(new RegExp(`^end ?${word}$`, 'i'), `end ${word}`)
        : shown(margin[2].slice(0, LONGEST_LINE)).text;
      if (word === 'title') sketch.title = words.split('\n')[0].replace(/^[=\s]+|\s+$/g, '');
    } else if (note) {
      const head = note[1]
        .slice(0, LONGEST_LINE)
        .replace(/^([^:"]*?)(?:\[\[[^\]]*\]\]|#(?:\w+;)?(?:line|back|text)[:.]\S*)/g, ([, before]) => before);
      const [, floating] = head.match(/^\s*"(.*)"\s+as\s/) ?? [];
      const words = floating ?? head.match(/^(?:"[^"]*"|::|[^:"])*:(?!:)(.*)$/)?.[1];
      const name = /\bas\s+([\p{L}\p{N}_.]+)[^"]*$/u.exec(head.text)?.[1];
      if (name && (floating || !words)) statements.noteNames.add(name);
      const closing = text.endsWith('{') ? /^\}$/ : /^end ?[hr]?note$/i;
      sketch.notes.push({ text: words ? shown(words).text : block(closing, 'end note') });
    } else if (/^ref\b[^:]*\bover\b[^:]*$/i.test(text.slice(0, LONGEST_LINE))) {
      statements.lines.push(line.as(`${text} : ${block(/^end ?(ref)?$/i, 'end ref').replaceAll('\n', ' ')}`));
    } else {
      const end =
        text.length <= LONGEST_LINE && ACTION.test(text) ? endOfAction(source, index, closers) : index;
      const whole = end > index ? Excerpt.join(source.slice(index, end + 1), '\n') : line;
      index = end;
      if (whole.text.length > LONGEST_LINE)
        sketch.unread(whole, `It is longer than ${LONGEST_LINE} characters.`);
      else statements.lines.push(whole);
    }
  }
  return statements;
}
