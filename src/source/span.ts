/** A stretch of a file's decoded text, in which every line ends with a line feed. */
export interface Span {
  file: string;
  /** Offsets in UTF-16 code units. `to` is past the last character. */
  from: number;
  to: number;
  /** Where it begins, counted from 1, so that a span can be shown without the text at hand. */
  line: number;
  column: number;
}

/** For what concerns a file as a whole. */
export function startOf(file: string): Span {
  return { file, from: 0, to: 0, line: 1, column: 1 };
}

/** Makes the spans of one text. */
export class LineIndex {
  private readonly starts = [0];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  span(from: number, to: number = from): Span {
    let [low, high] = [0, this.starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= from) low = middle;
      else high = middle;
    }
    return { file: this.file, from, to, line: low + 1, column: from - this.starts[low] + 1 };
  }

  offset(line: number, column: number = 1): number {
    const start = this.starts[Math.min(Math.max(line, 1), this.starts.length) - 1];
    return Math.min(start + column - 1, this.text.length);
  }

  /** From the column to the end of the line. */
  restOfLine(line: number, column: number = 1): Span {
    const from = this.offset(line, column);
    const end = this.text.indexOf('\n', from);
    return this.span(from, end < 0 ? this.text.length : end);
  }
}
