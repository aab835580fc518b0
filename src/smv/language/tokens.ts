import { Refusal } from './source';

export type TokenKind = 'name' | 'integer' | 'word' | 'keyword' | 'punctuation' | 'end';

/** Words of the language that the checker does not take, with what each is for. */
const unsupported = new Map(
  Object.entries({
    PSLSPEC: 'PSL properties',
    'READ WRITE CONSTARRAY typeof': 'word arrays',
    MDEFINE: 'matrix definitions',
    FUN: 'uninterpreted functions',
    'PRED PREDICATES MIRROR': 'predicate abstraction',
    'CONSTRAINT ITYPE COMPID COMPWFF SIMPWFF CTLWFF LTLWFF': 'commands of an interactive checker',
  }).flatMap(([words, purpose]) => words.split(' ').map((word) => [word, purpose] as const)),
);

const keywords = new Set(
  `MODULE VAR IVAR FROZENVAR DEFINE CONSTANTS ASSIGN INIT INVAR TRANS FAIRNESS JUSTICE COMPASSION ISA
  SPEC CTLSPEC LTLSPEC INVARSPEC NAME IN TRUE FALSE A E F G H O S T U V X Y Z AF AG AX EF EG EX
  COMPUTE MIN MAX EBF ABF EBG ABG BU
  in mod union xor xnor next init self case esac process array of boolean word Word word1 bool signed unsigned
  extend resize sizeof uwconst swconst count abs max min toint`.split(/\s+/),
);

const gap = /\s+|\/--[^]*?--\/|--.*/y;
const name = /[A-Za-z_][\w$#-]*|"[^"\n]*"/y;
const punctuation = /<->|->|:=|::|\.\.|<<|>>|<=|>=|!=|[()[\]{}.,;:?!&|=<>+*/-]/y;
const word = /0[us]?[bodhBODH]\d*_[\da-fA-F_]+/y;
const real = /\d+(\.\d+|[eE][+-]?\d)/y;
const integer = /\d+/y;

/** Reads one token at a time, so that a large file is never held as a list of tokens. */
export class Tokens {
  kind: TokenKind = 'end';
  text = '';
  at = 0;
  /** Where the token before this one ended. */
  previousEnd = 0;

  constructor(private readonly source: string) {
    this.advance();
  }

  private match(pattern: RegExp, kind: TokenKind): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.source)) return false;
    this.kind = kind;
    this.text = this.source.slice(this.at, pattern.lastIndex);
    return true;
  }

  /** Returns the text of the token that it leaves. */
  advance(): string {
    const left = this.text;
    this.at = this.previousEnd = this.at + left.length;
    for (gap.lastIndex = this.at; gap.test(this.source);) this.at = gap.lastIndex;
    if (this.match(name, 'name')) this.classifyName();
    else if (!this.match(punctuation, 'punctuation')) this.readNumberOrEnd();
    return left;
  }

  private classifyName(): void {
    if (keywords.has(this.text)) this.kind = 'keyword';
    const purpose = unsupported.get(this.text);
    if (purpose)
      throw new Refusal(`${this.text} is not supported (${purpose}). Remove or rename it.`, this.at);
  }

  private readNumberOrEnd(): void {
    if (this.match(word, 'word')) return;
    if (this.match(real, 'integer')) throw new Refusal('Real numbers are not supported.', this.at);
    if (this.match(integer, 'integer')) return;
    if (this.source[this.at] === '#') {
      throw new Refusal('Preprocessor lines (#) are not supported. Run the preprocessor first.', this.at);
    }
    if (this.at < this.source.length) {
      const character = String.fromCodePoint(this.source.codePointAt(this.at)!);
      throw new Refusal(`The character ${JSON.stringify(character)} has no meaning in SMV.`, this.at);
    }
    this.kind = 'end';
    this.text = '';
  }

  is(text: string): boolean {
    return this.text === text;
  }

  isFollowedBy(sticky: RegExp): boolean {
    sticky.lastIndex = this.at + this.text.length;
    return sticky.test(this.source);
  }

  accept(text: string): boolean {
    if (this.text !== text) return false;
    this.advance();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}"`);
  }

  expectName(): string {
    if (this.kind !== 'name') throw this.unexpected('a name');
    return this.advance();
  }

  unexpected(wanted: string): Refusal {
    const reserved = this.kind === 'keyword' ? 'the reserved word ' : '';
    const found = this.kind === 'end' ? 'the end of the file' : `${reserved}"${this.text}"`;
    return new Refusal(`Expected ${wanted}, but found ${found}.`, this.at);
  }
}
