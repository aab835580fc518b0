import type { Language } from '../language';

export interface Token {
  kind: 'name' | 'number' | 'string' | 'symbol' | 'end';
  text: string;
  from: number;
  to: number;
  /** A line break stands between this token and the one before. */
  startsLine: boolean;
}

export const NAME = /[\p{L}\p{Nl}_$][\p{L}\p{Nl}\p{M}\p{Nd}_$]*/u;

// Operators that we do not read are tokens too, so that `a ** b` is never taken for `a * (*b)`.
const SYMBOL =
  /[$#]\{|>>>=?|===|!==|<<=?|>>=?|\*\*=?|&&=?|\|\|=?|\?\?=?|[-+*/%&|^:~<>=!]=|<>|->|=>|::|\+\+|--|\.\.+|[^]/u;

const TOKEN = new RegExp(
  [
    /(?<blank>\s+|\/\/.*|\/\*[^]*?(?:\*\/|$))/u,
    // Letters stay with a number: `5s` is not a 5.
    /(?<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]\d)?[\p{L}\d_]*)/u,
    /(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/u,
  ]
    .map((pattern) => pattern.source)
    .concat(`(?<name>(?!\\$\\{)${NAME.source})`, SYMBOL.source)
    .join('|'),
  'gu',
);

/** Never fails: a character that fits nothing is a symbol. The last token is `end`. */
export function tokenise(text: string, language: Language = 'unstated'): Token[] {
  const tokens: Token[] = [];
  let startsLine = false;
  for (const match of text.matchAll(TOKEN)) {
    // In Python `//` divides.
    if (match.groups?.blank && !(language === 'python' && match[0].startsWith('//'))) {
      startsLine ||= /[\r\n]/.test(match[0]);
      continue;
    }
    const kind = (['name', 'number', 'string'] as const).find((group) => match.groups?.[group]) ?? 'symbol';
    tokens.push({ kind, text: match[0], from: match.index, to: match.index + match[0].length, startsLine });
    startsLine = false;
  }
  tokens.push({ kind: 'end', text: '', from: text.length, to: text.length, startsLine });
  return tokens;
}

export const OPENING = new Set(['(', '[', '{', '${', '#{']);
export const CLOSING = new Set([')', ']', '}']);

const PRIMITIVE =
  /^(bit|bool|boolean|byte|char|short|int|integer|long|signed|unsigned|mtype|pid|float|double|string|u?int\d+|\w+_t)$/;

export function isPrimitiveType(word: string): boolean {
  return PRIMITIVE.test(word);
}
