// Declared types, from their names.
import { isC, type Language } from '../../code/language';
import type { Attribute, Enumeration } from '../../model/structure';
import type { Context } from '../context';
import { entryOf } from '../maps';

/** The widths are those of a 64-bit C compiler, which are also Java's. */
export interface IntegerType {
  kind: 'integer';
  bits: number;
  signed: boolean;
  /** Only C has this name, so it wraps even in code that states no language. */
  fromC?: boolean;
  character?: boolean;
}

export type DataType =
  | IntegerType
  | { kind: 'boolean' }
  /** Passing its ends is a bound. */
  | { kind: 'range'; min: number; max: number }
  | { kind: 'real'; single?: boolean }
  | ({ kind: 'enumeration' } & Pick<Enumeration, 'literals' | 'values'>)
  | { kind: 'array'; item?: DataType; length?: number }
  | { kind: 'record'; name: string; attributes: Attribute[] }
  | { kind: 'text' }
  /** A name that the model does not define. */
  | { kind: 'foreign'; name: string };

export const INT: IntegerType = { kind: 'integer', bits: 32, signed: true };
export const DOUBLE: DataType = { kind: 'real' };

function integerNamed(name: string, language: Language): IntegerType | undefined {
  const sized = /^(u|s|)(?:int|i|)(?:_least)?(8|16|32|64)(_t)?$/.exec(name);
  if (sized)
    return { kind: 'integer', bits: Number(sized[2]), signed: sized[1] !== 'u', fromC: Boolean(sized[3]) };
  if (name === 'size_t') return { kind: 'integer', bits: 64, signed: false, fromC: true };
  if (/^(e?int(eger)?|(unlimited)?natural|number)$/.test(name)) return INT;
  if (name === 'byte' || name === 'ebyte')
    return { kind: 'integer', bits: 8, signed: language === 'java' || name === 'ebyte' };
  if (/^(e?char(acter)?)$/.test(name) && (language === 'java' || name !== 'char'))
    return { kind: 'integer', bits: 16, signed: false, character: true };
  const words = name
    .replace(/^e(?=short|long)/, '')
    .replace(/^u(?=int|char|short|long)/, 'unsigned ')
    .split(' ');
  if (!words.every((word) => /^(signed|unsigned|char|short|int|long)$/.test(word))) return undefined;
  const bits = words.includes('char') ? 8 : words.includes('short') ? 16 : words.includes('long') ? 64 : 32;
  const signed = !words.includes('unsigned');
  return { kind: 'integer', bits, signed, fromC: !signed, character: name === 'char' };
}

const parsedTypes = new WeakMap<Context['index'], Map<string, DataType | undefined>>();

/** `language` settles `byte` and `char`. The model's own types go before the built-in ones. */
export function typeNamed(
  context: Context,
  written: string | undefined,
  language: Language = 'unstated',
): DataType | undefined {
  if (!written) return undefined;
  const known = entryOf(parsedTypes, context.index, () => new Map<string, DataType | undefined>());
  return entryOf(known, `${language} ${written}`, () => parseType(context, written, language));
}

function parseType(context: Context, written: string, language: Language): DataType | undefined {
  const name = written
    .replace(/\b(const|volatile|final)\b|\bstd::|&/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (!name) return undefined;
  const array = /^(.*?) ?\[(\d*)\]$/.exec(name);
  if (array)
    return {
      kind: 'array',
      item: typeNamed(context, array[1], language),
      length: array[2] ? Number(array[2]) : undefined,
    };
  const [min, max] = /(-?\d+) ?\.\. ?(-?\d+)/.exec(name)?.slice(1).map(Number) ?? [];
  if (min <= max) return { kind: 'range', min, max };
  const listed = /^\{(.*)\}$/.exec(name)?.[1].split(',');
  if (listed) return { kind: 'enumeration', literals: listed.map((literal) => literal.trim()) };
  const enumeration = context.model.enumerations.find(
    (type) => type.name === name && type.literals.length > 0,
  );
  if (enumeration) return { kind: 'enumeration', literals: enumeration.literals, values: enumeration.values };
  const attributes = context.index
    .lineage(context.index.classNamed(name)?.id)
    .flatMap((type) => type.attributes);
  if (attributes.length > 0) return { kind: 'record', name, attributes };

  const lower = name.toLowerCase();
  if (lower === 'bit') return { kind: 'range', min: 0, max: 1 };
  if (/^(e?bool(ean)?|_bool)$/.test(lower)) return { kind: 'boolean' };
  if (/^(e?(real|double|float)|long double)$/.test(lower))
    return { kind: 'real', single: lower.endsWith('float') };
  if (/^(e?string|char ?\*)$/.test(lower)) return { kind: 'text' };
  return integerNamed(lower, language) ?? { kind: 'foreign', name };
}

export function typeOfAttribute(
  context: Context,
  { type, count }: Pick<Attribute, 'type' | 'count'>,
  language: Language,
): DataType | undefined {
  const item = typeNamed(context, type, language);
  const isSingle = count === undefined || (count !== 'many' && count <= 1) || item?.kind === 'array';
  return isSingle ? item : { kind: 'array', item, length: count === 'many' ? undefined : count };
}

export function typeOfField(
  context: Context,
  type: DataType | undefined,
  field: string,
  language: Language,
): DataType | undefined {
  if (type?.kind === 'array') return field === 'length' ? undefined : type.item;
  const attribute = type?.kind === 'record' ? type.attributes.find(({ name }) => name === field) : undefined;
  return attribute && typeOfAttribute(context, attribute, language);
}

export function limitsOf({ bits, signed }: IntegerType): { min: number; max: number } {
  return signed ? { min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 } : { min: 0, max: 2 ** bits - 1 };
}

/** Whether an assignment in this language brings a value into the type's range, where a bound would cut the run. */
export function wraps(type: IntegerType, language: Language): boolean {
  return isC(language) || language === 'java' || (language === 'unstated' && type.fromC === true);
}

/** C numbers a literal that has no value of its own from the one before it. */
export function numbersOfLiterals({ literals, values }: Pick<Enumeration, 'literals' | 'values'>): number[] {
  let last = -1;
  return literals.map((_, index) => (last = values?.[index] ? Number(values[index]) : last + 1));
}
