/** SMV's keywords that are not all capitals, and the name of the main module. */
const RESERVED = new Set(
  `Integer Real Word abs array bool boolean case count esac extend floor in init integer main max min mod
  next of process real resize running self signed sizeof swconst toint typeof union unsigned uwconst word word1 xnor
  xor`.split(/\s+/),
);
const LONGEST_STEM = 80;

/** Hands out distinct identifiers, as close to the author's names as SMV allows. */
export class Names {
  private readonly taken = new Set(RESERVED);
  private readonly lastSuffix = new Map<string, number>();

  /** A name that is taken gets `qualifier` after it, if there is one, and else a number. */
  make(wanted: string, qualifier?: string): string {
    const words = wanted
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? ['unnamed'];
    let stem = words.join('_').slice(0, LONGEST_STEM).replace(/^\d/, 'n$&');
    // Any word in capitals could be a keyword.
    if (/^[A-Z]+$/.test(stem) || RESERVED.has(stem)) stem += '_';
    if (qualifier && this.taken.has(stem)) return this.make(`${wanted} ${qualifier}`);
    let name = stem;
    let suffix = this.lastSuffix.get(stem) ?? 1;
    while (this.taken.has(name)) name = `${stem.replace(/_$/, '')}_${++suffix}`;
    this.lastSuffix.set(stem, suffix);
    this.taken.add(name);
    return name;
  }
}

/** One line, so that nothing in the text can end the comment. */
export function comment(text: string): string {
  return `-- ${text.replace(/[\s\p{Cc}\p{Cs}\p{Bidi_Control}]+/gu, ' ').trim()}`.trimEnd();
}
