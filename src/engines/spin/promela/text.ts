const LONGEST_NAME = 48;

/** Hands out distinct identifiers. The prefixes keep them apart from the words of Promela, C and pan.c. */
export class Identifiers {
  private readonly taken = new Set<string>();
  private readonly lastSuffix = new Map<string, number>();

  make(prefix: string, name: string): string {
    const words = name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? ['unnamed'];
    const stem = `${prefix}_${words.join('_').slice(0, LONGEST_NAME)}`;
    let identifier = stem;
    let suffix = this.lastSuffix.get(stem) ?? 1;
    while (this.taken.has(identifier)) identifier = `${stem}_${++suffix}`;
    this.lastSuffix.set(stem, suffix);
    this.taken.add(identifier);
    return identifier;
  }
}

/** One line, whatever the text: nothing in it can end the comment or reach the preprocessor. */
export function comment(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, ' ').trim();
  return `/* ${line.replace(/\*(?=\/)|\/(?=\*)/g, '$& ')} */`;
}

export interface Line {
  text: string;
  command?: number;
  mark?: number;
}

/** Collects indented lines. */
export class Writer {
  readonly lines: Line[] = [];
  private margin = '';

  line(text: string, mark?: number): void {
    this.lines.push({ text: text && this.margin + text, mark });
  }

  indented(width: number, write: () => void): void {
    const margin = this.margin;
    this.margin += ' '.repeat(width);
    write();
    this.margin = margin;
  }

  block(opening: string, write: () => void, closing: string): void {
    this.line(opening);
    this.indented(2, write);
    this.line(closing);
  }

  /** An option of an `if` or `do` that is one block. */
  option(opening: string, write: () => void): void {
    this.line(`:: ${opening}`);
    this.indented(5, write);
    this.line('   }');
  }
}
