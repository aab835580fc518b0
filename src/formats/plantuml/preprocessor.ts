// PlantUML's preprocessor: includes, macros, variables, procedures and conditions. Loops are not run.
import type { TextFile } from '../format';
import { Excerpt } from '../sketch/excerpt';
import { checkNesting, Refusal, type Sketch, type Sketchbook } from '../sketch/sketch';
import { blocksOf, includedBy } from './blocks';
import { codeLines } from './comments';
import { evaluate, type Names, type Value } from './conditions';

/** No statement is near this long, and the patterns that read one need not be linear below it. */
export const LONGEST_LINE = 4000;
/** Characters that macros and includes may add to one file. */
const MOST_EXPANDED = 4_000_000;
const expanded = new WeakMap<Sketchbook, number>();

const NAME = /\$?[\p{L}_][\p{L}\p{N}_]*/gu;
const HARMLESS = /^(theme|pragma|log|dump_memory|assert|option|startsub|endsub|import)$/;

interface Macro {
  parameters?: { name: string; fallback?: string }[];
  body: Excerpt[];
  /** A procedure's or function's arguments are expressions. Those of a `!define` are text. */
  evaluates: boolean;
  returns?: boolean;
}

function keywordOf({ text }: Excerpt): string {
  return (
    /^!\s*(?:(?:unquoted|final)\s+)*(end\s?\w+|\w*)/.exec(text)?.[1].replace(/\s/, '').toLowerCase() ?? ''
  );
}

/** The arguments in the brackets that open at `start`, and where those end. */
function argumentsAt(text: string, start: number): { given: string[]; end: number } | undefined {
  if (text[start] !== '(') return undefined;
  const given: string[] = [];
  let [depth, from] = [0, start + 1];
  for (const { 0: token, index } of text.slice(start).matchAll(/"[^"]*"|[(),]/g)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth > 0 && (token !== ',' || depth > 1)) continue;
    given.push(text.slice(from, start + index).trim());
    from = start + index + 1;
    if (depth === 0) return { given: given.join('') ? given : [], end: from };
  }
  return undefined;
}

class Preprocessor implements Names {
  readonly output: Excerpt[] = [];
  private readonly macros = new Map<string, Macro>();
  /** The globals, then the locals of each call. */
  private readonly scopes = [new Map<string, Value | undefined>()];
  private readonly included = new Set<string>();
  private depth = 0;
  private result?: { value?: Value };

  constructor(
    private readonly sketch: Sketch,
    private readonly book: Sketchbook,
  ) {}

  valueOf(name: string): Value | undefined {
    const constant = this.macros.get(name);
    if (constant && !constant.parameters) return constant.body.at(0)?.text.replace(/^"(.*)"$/, '$1') ?? '';
    return this.scopes.at(-1)!.get(name) ?? this.scopes[0].get(name);
  }

  isDefined(name: string): boolean {
    return this.macros.has(name) || this.scopes[0].has(name) || this.scopes.at(-1)!.has(name);
  }

  call(name: string, values: Value[]): Value | undefined {
    const macro = this.macros.get(name);
    if (!macro?.returns) return undefined;
    this.within(macro, values, () => this.run(macro.body));
    const value = this.result?.value;
    this.result = undefined;
    return value;
  }

  private spend(characters: number): void {
    const total = (expanded.get(this.book) ?? 0) + characters;
    expanded.set(this.book, total);
    if (total <= MOST_EXPANDED) return;
    const message = `The macros and includes of ${this.book.file.name} make more than ${MOST_EXPANDED / 1e6} million characters.`;
    throw new Refusal({ code: 'too-large', message, position: this.sketch.position });
  }

  private nested<T>(lines: Excerpt[], work: () => T): T {
    checkNesting(++this.depth, lines.at(0)?.position ?? this.sketch.position);
    this.spend(lines.reduce((sum, { text }) => sum + text.length + 20, 20));
    const result = work();
    this.depth--;
    return result;
  }

  private within<T>(
    { parameters = [], body, evaluates }: Macro,
    values: (Value | undefined)[],
    work: () => T,
  ): T {
    const bound = parameters.map(
      ({ name, fallback }, index) =>
        [name, values[index] ?? (fallback && this.argument(fallback, evaluates))] as const,
    );
    this.scopes.push(new Map(bound));
    const result = this.nested(body, work);
    this.scopes.pop();
    return result;
  }

  private argument(text: string, evaluates: boolean): Value {
    return (
      (evaluates ? evaluate(text, this) : undefined) ?? this.valueOf(text) ?? text.replace(/^"(.*)"$/, '$1')
    );
  }

  private valuesFor({ parameters = [], evaluates }: Macro, given: string[]): (Value | undefined)[] {
    const isNamed = (text: string): boolean => evaluates && /^\$\w+\s*=(?!=)/.test(text);
    return parameters.map(({ name }, index) => {
      const named = given.find((text) => isNamed(text) && text.split('=')[0].trim() === name);
      const text =
        named?.replace(/^[^=]*=\s*/, '') ?? (isNamed(given[index] ?? '') ? undefined : given.at(index));
      return text === undefined ? undefined : this.argument(text, evaluates);
    });
  }

  private substitute(line: Excerpt): Excerpt {
    if (this.macros.size === 0 && this.scopes.every(({ size }) => size === 0)) return line;
    const parts: Excerpt[] = [];
    let done = 0;
    for (const { 0: name, index } of line.text.matchAll(NAME)) {
      if (index < done) continue;
      const macro = this.macros.get(name);
      const call = macro?.parameters && argumentsAt(line.text, index + name.length);
      const text =
        macro && (call || !macro.parameters)
          ? this.expand(name, macro, call ? call.given : [])
          : this.valueOf(name);
      if (text === undefined) continue;
      const end = call ? call.end : index + name.length;
      this.spend(`${text}`.length);
      parts.push(line.slice(done, index), line.slice(index, end).as(`${text}`));
      done = end;
    }
    return parts.length > 0 ? Excerpt.join([...parts, line.slice(done)], '') : line;
  }

  /** A macro is not expanded again inside its own text. */
  private expand(name: string, macro: Macro, given: string[]): Value | undefined {
    const values = this.valuesFor(macro, given);
    if (macro.returns)
      return this.call(
        name,
        values.filter((value) => value !== undefined),
      );
    const start = this.output.length;
    if (!macro.evaluates) this.macros.delete(name);
    this.within(macro, values, () =>
      this.run(macro.body.map((line) => line.replace(/(?<=\w)##(?=\w)/g, '\0'))),
    );
    this.macros.set(name, macro);
    return this.output
      .splice(start)
      .map(({ text }) => text.replaceAll('\0', ''))
      .join('\n');
  }

  run(lines: Excerpt[]): void {
    /** For each open `!if`: whether the branch at hand counts, and whether one has been taken. */
    const conditions: { active: boolean; taken: boolean }[] = [];
    for (let index = 0; index < lines.length && !this.result; index++) {
      const line = lines[index];
      const keyword = keywordOf(line);
      const open = conditions.at(-1);
      const active = open?.active ?? true;
      if (/^if(n?def)?$/.test(keyword)) {
        const holds = active && this.holds(keyword, line);
        conditions.push({ active: holds, taken: holds || !active });
      } else if (open && /^else(if)?$/.test(keyword)) {
        open.active = !open.taken && (keyword === 'else' || this.holds(keyword, line));
        open.taken ||= open.active;
      } else if (open && keyword === 'endif') conditions.pop();
      else if (!active) continue;
      else if (line.text.length > LONGEST_LINE) this.output.push(line);
      else if (line.text.startsWith('!')) index = this.command(keyword, lines, index);
      else for (const part of this.substitute(line).lines()) this.output.push(part);
    }
  }

  private holds(keyword: string, line: Excerpt): boolean {
    const test = line.text.replace(/^!\s*\w+/, '').trim();
    const value = keyword.endsWith('def')
      ? this.anyDefined(test) !== (keyword === 'ifndef')
      : evaluate(test, this);
    if (value !== undefined) return Boolean(value);
    const assumption = `The condition on line ${line.position.line} of ${line.position.file} is taken to be true.`;
    this.sketch.omit(
      'not-read',
      'This condition cannot be worked out, and is taken to be true.',
      assumption,
      line.position,
    );
    return true;
  }

  private anyDefined(test: string): boolean {
    return test.split('||').some((part) => part.split('&&').every((name) => this.isDefined(name.trim())));
  }

  /** Carries out the command at `index`, and gives the index of its last line. */
  private command(keyword: string, lines: Excerpt[], index: number): number {
    const line = lines[index];
    const rest = line.match(/^!\s*(?:(?:unquoted|final)\s+)*\w*\s*(.*)$/)![1];
    const [, scope, name, ifUnset, value] =
      /^!\s*(?:(global|local)\s+)?(\$?\w+)\s*(\??)=(.*)$/.exec(line.text) ?? [];
    const endOf = (closing: RegExp): number => {
      let end = index;
      while (end < lines.length && !closing.test(keywordOf(lines[end]))) end++;
      return end;
    };
    if (name) {
      const isGlobal =
        scope === 'global' || (!scope && this.scopes[0].has(name) && !this.scopes.at(-1)!.has(name));
      const result = evaluate(value, this);
      this.spend(`${result}`.length);
      if (!ifUnset || !this.isDefined(name)) this.scopes.at(isGlobal ? 0 : -1)!.set(name, result);
      return this.endOfData(lines, index);
    }
    if (/^(definelong|procedure|function)$/.test(keyword)) {
      const [, inline] = rest.match(/\)\s*(!?return\b.*)$/) ?? [];
      const end = inline ? index : endOf(/^end(definelong|procedure|function)$/);
      this.define(keyword, line, rest, inline ? [inline.replace(/^!?/g, '!')] : lines.slice(index + 1, end));
      return end;
    }
    if (keyword === 'while' || keyword === 'foreach') {
      this.sketch.unread(line, "The preprocessor's loops are not run. Write the lines out.");
      return endOf(/^end(while|for)$/);
    }
    if (keyword === 'define') this.define(keyword, line, rest);
    else if (keyword === 'undef') this.macros.delete(rest.text);
    else if (keyword === 'return')
      this.result = this.scopes.length > 1 ? { value: evaluate(rest.text, this) } : undefined;
    else if (keyword.startsWith('include')) this.include(this.substitute(line));
    else if (!HARMLESS.test(keyword))
      this.sketch.unread(line, 'It is no command of the preprocessor that is known here.');
    return index;
  }

  /** A variable's JSON may go on over several lines. */
  private endOfData(lines: Excerpt[], index: number): number {
    if (!/=\s*[[{]/.test(lines[index].text)) return index;
    let depth = 0;
    for (let end = index; end < lines.length; end++) {
      for (const [token] of lines[end].text.matchAll(/"[^"]*"|[[\]{}]/g))
        depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
      if (depth <= 0) return end;
    }
    return index;
  }

  private define(keyword: string, line: Excerpt, rest: Excerpt, body?: Excerpt[]): void {
    const name = /^[$\p{L}\p{N}_]*/u.exec(rest.text)![0];
    const head = argumentsAt(rest.text, body ? rest.text.indexOf('(') : name.length);
    const parameters = head?.given.map((text) => {
      const [, parameter, fallback] = /^([^=\s]*)\s*(?:=\s*(.*))?/.exec(text)!;
      return { name: parameter, fallback };
    });
    const evaluates = !keyword.startsWith('define') && !/^!\s*unquoted/.test(line.text);
    const lines = body ?? rest.slice(head?.end ?? name.length).lines();
    const returns = keyword === 'function' && lines.some((one) => keywordOf(one) === 'return');
    this.macros.set(name, { parameters, evaluates, returns, body: lines });
  }

  private include(line: Excerpt): void {
    const { address, part } = includedBy(line.text) ?? { address: '', part: '' };
    // The standard library holds only sprites and macros. A line that uses such a macro is reported.
    if (address.startsWith('<')) return;
    const isUrl = /^\w+:\/\//.test(address);
    const file = isUrl ? undefined : this.book.opened.find(address, line.position.file);
    if (!file) {
      const advice = isUrl
        ? 'Nothing is fetched. Save it, and include it by its name.'
        : 'Open it together with this file.';
      const assumption = `${address} is not at hand, and is taken to hold only styles.`;
      return this.sketch.omit(
        'missing-file',
        `${address} is not at hand. ${advice}`,
        assumption,
        line.position,
      );
    }
    const key = `${file.name}!${part}`;
    if (this.included.has(key) && keywordOf(line) !== 'include_many') return;
    this.included.add(key);
    this.spend(file.text.length);
    const lines = this.partOf(file, part, keywordOf(line) === 'includesub');
    if (lines) this.nested([], () => this.run(lines));
    else this.sketch.unread(line, `${file.name} has no part "${part}".`);
  }

  private partOf(file: TextFile, part: string, isSub: boolean): Excerpt[] | undefined {
    const source = Excerpt.of(file);
    if (isSub) {
      let inside = false;
      const lines = codeLines(this.sketch, source).filter(({ text }) => {
        if (/^!(start|end)sub\b/.test(text)) inside = text.split(/\s+/)[1] === part;
        return inside;
      });
      return lines.length > 0 ? lines : undefined;
    }
    const blocks = blocksOf(source);
    const block = /^\d*$/.test(part) ? blocks.at(Number(part)) : blocks.find(({ name }) => name === part);
    return block || (!part && blocks.length === 0)
      ? codeLines(this.sketch, block?.body ?? source)
      : undefined;
  }
}

/** The lines of a diagram, with no comment or command of the preprocessor left. */
export function preprocess(sketch: Sketch, book: Sketchbook, body: Excerpt): Excerpt[] {
  const preprocessor = new Preprocessor(sketch, book);
  preprocessor.run(codeLines(sketch, body));
  return preprocessor.output;
}
