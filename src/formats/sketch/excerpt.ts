import type { Code } from '../../model/element';
import { LineIndex, type Span } from '../../source/span';
import type { TextFile } from '../format';

/** Text that knows where each of its characters stands in a file, even after parts of it are replaced. */
export class Excerpt {
  private constructor(
    readonly text: string,
    private readonly index: LineIndex,
    /** The offset of the first character, or of each character and of the end. */
    private readonly offsets: number | Int32Array,
  ) {}

  /** Text that is copied from a web page has no-break spaces. */
  static of({ name, text }: TextFile): Excerpt {
    return new Excerpt(text.replaceAll('\u00a0', ' '), new LineIndex(name, text), 0);
  }

  get position(): Span {
    return this.index.span(this.offsetOf(0), this.offsetOf(this.text.length));
  }

  get code(): Code {
    return { text: this.text, position: this.position };
  }

  private offsetOf(index: number): number {
    return typeof this.offsets === 'number' ? this.offsets + index : this.offsets[index];
  }

  slice(from: number, to: number = this.text.length): Excerpt {
    const end = Math.min(to, this.text.length);
    const start = Math.min(from, end);
    const offsets =
      typeof this.offsets === 'number' ? this.offsets + start : this.offsets.subarray(start, end + 1);
    return new Excerpt(this.text.slice(start, end), this.index, offsets);
  }

  trim(): Excerpt {
    const end = this.text.trimEnd().length;
    return this.slice(this.text.length - this.text.trimStart().length, end);
  }

  /** Trimmed, and without the empty ones. */
  lines(): Excerpt[] {
    return [...this.text.matchAll(/.+/g)]
      .map((line) => this.slice(line.index, line.index + line[0].length).trim())
      .filter(({ text }) => text !== '');
  }

  /** The whole match and its groups. A group that took no part is empty. */
  match(pattern: RegExp): Excerpt[] | undefined {
    if (!pattern.test(this.text)) return undefined;
    const { indices } = new RegExp(pattern, `${pattern.flags}d`).exec(this.text)!;
    return [...indices!].map((range) => (range ? this.slice(...range) : this.slice(0, 0)));
  }

  /** Another text in the same place. */
  as(text: string): Excerpt {
    const offsets = new Int32Array(text.length + 1).fill(this.offsetOf(0));
    offsets[text.length] = this.offsetOf(this.text.length);
    return new Excerpt(text, this.index, offsets);
  }

  /** `pattern` is global. A replacement stands where the text that it replaces began. */
  replace(pattern: RegExp, replacement: string | ((match: RegExpExecArray) => string)): Excerpt {
    const matches = [...this.text.matchAll(pattern)];
    if (matches.length === 0) return this;
    const parts: Excerpt[] = [];
    let done = 0;
    for (const match of matches) {
      const end = match.index + match[0].length;
      const text = typeof replacement === 'string' ? replacement : replacement(match);
      parts.push(this.slice(done, match.index), this.slice(match.index, end).as(text));
      done = end;
    }
    return Excerpt.join([...parts, this.slice(done)], '');
  }

  /** The parts are of one file, and there is at least one. */
  static join(parts: Excerpt[], separator: string): Excerpt {
    const text = parts.map((part) => part.text).join(separator);
    const offsets = new Int32Array(text.length + 1);
    let next = 0;
    for (const part of parts) {
      for (let index = 0; index < part.text.length; index++) offsets[next++] = part.offsetOf(index);
      offsets.fill(part.offsetOf(part.text.length), next, next + separator.length + 1);
      next += separator.length;
    }
    return new Excerpt(text, parts[0].index, offsets);
  }

  /** With each run of white space as one space. */
  oneLine(): Excerpt {
    return this.trim().replace(/\s{2,}|[^\S ]/g, ' ');
  }
}
