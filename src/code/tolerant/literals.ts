import { isC, isCFamily, type Language } from '../language';

export interface NumberLiteral {
  value: number;
  type?: string;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(u?l{0,2}|l{1,2}u)$/;
const REAL = /^((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([fdl]?)$/;

function integer(digits: string, suffix: string, language: Language): NumberLiteral | undefined {
  const isOctal = /^0\d/.test(digits);
  // Languages disagree on `010`.
  if (isOctal && !isCFamily(language)) return undefined;
  const value = Number(isOctal ? `0o${digits}` : digits);
  if (!(value <= Number.MAX_SAFE_INTEGER)) return undefined;
  // A literal in another base than ten takes the first type that holds its bits.
  const fillsInt = digits.startsWith('0') && value >= 2 ** 31 && value < 2 ** 32 && !suffix.includes('l');
  if (fillsInt && language === 'java') return { value: value - 2 ** 32 };
  const unsigned = suffix.includes('u') || (fillsInt && isC(language));
  const long = suffix.includes('l') || value >= 2 ** (unsigned ? 32 : 31);
  const type = [unsigned && 'unsigned', long && 'long'].filter(Boolean).join(' ');
  return type ? { value, type } : { value };
}

/** Undefined where a unit follows (`5s`), and where precision is lost. */
export function numberLiteral(written: string, language: Language): NumberLiteral | undefined {
  const text = (language === 'java' ? written.replaceAll('_', '') : written).toLowerCase();
  const whole = INTEGER.exec(text);
  if (whole) return integer(whole[1], whole[2], language);
  const [, digits, suffix] = REAL.exec(text) ?? [];
  if (digits === undefined || (suffix === 'd' && language !== 'java')) return undefined;
  return suffix === 'f'
    ? { value: Math.fround(Number(digits)), type: 'float' }
    : { value: Number(digits), type: 'double' };
}

const ESCAPES: Record<string, string> = {
  0: '\0',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

/** The value of a quoted string, or undefined if it has an escape that we do not know. */
export function stringValue(quoted: string): string | undefined {
  let known = true;
  const value = quoted
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|\d+|.)/g, (_, escape: string) => {
      if (/^[ux]./.test(escape)) return String.fromCharCode(parseInt(escape.slice(1), 16));
      known &&= Object.hasOwn(ESCAPES, escape);
      return ESCAPES[escape];
    });
  return known ? value : undefined;
}
