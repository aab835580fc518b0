/** Offsets into the text; `end` is past the last character. */
export interface Span {
  at: number;
  end: number;
}

/** A fault in the SMV text. It unwinds to the checker's entry, which returns it as data. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly at: number,
  ) {
    super(message);
  }
}

export class Source {
  private lineStarts?: number[];

  constructor(readonly text: string) {}

  position(at: number): { line: number; column: number } {
    const starts = (this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1),
    ]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= at) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: at - starts[low] + 1 };
  }

  /** Without comments, and with single spaces. */
  excerpt({ at, end }: Span): string {
    const namesAndGaps = /"[^"\n]*"|[A-Za-z_][\w$#-]*|((?:\s|\/--[^]*?--\/|--.*)+)/g;
    return this.text.slice(at, end).replace(namesAndGaps, (match, gap?: string) => (gap ? ' ' : match));
  }
}
