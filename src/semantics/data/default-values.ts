import { constant, FALSE } from '../../system/term';
import { COMPOUND } from '../facts/symbols';
import { typeOfAttribute, type DataType } from './data-type';
import type { Frame } from './frame';
import { valueOfCode } from './pieces';
import {
  arrayValue,
  booleanValue,
  compoundValue,
  itemsOf,
  numberValue,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

export const MAX_ARRAY_LENGTH = 256;
const MAX_RECORD_DEPTH = 2;

/** Whether a variable of this class holds a record. Otherwise it refers to an object, or lies too deep. */
export function holdsRecord({ context }: Pick<Frame, 'context'>, name: string, within: string[]): boolean {
  return !within.includes(name) && within.length < MAX_RECORD_DEPTH && !context.objectTypes.has(name);
}

/** What a variable holds when it is given no value. In what Java's `new` makes, a reference is null. */
export function defaultValue(
  frame: Frame,
  type: DataType | undefined,
  isNew = false,
  within: string[] = [],
): SymbolicValue {
  const { context, language, instance } = frame;
  switch (type?.kind) {
    case undefined:
      return instance.dynamic ? UNDEFINED_VALUE : booleanValue(FALSE);
    case 'boolean':
      return booleanValue(FALSE);
    case 'integer':
    case 'real':
      return numberValue(FALSE);
    case 'range':
      return numberValue(constant(Math.min(type.max, Math.max(type.min, 0))));
    case 'enumeration':
      return isNew ? UNDEFINED_VALUE : textValue(context.symbols, type.literals[0]);
    case 'array': {
      if (type.length === undefined || type.length > MAX_ARRAY_LENGTH) return UNKNOWN_VALUE;
      const item =
        isNew && type.item?.kind === 'record'
          ? UNDEFINED_VALUE
          : defaultValue(frame, type.item, isNew, within);
      return arrayValue(Array<SymbolicValue>(type.length).fill(item));
    }
    case 'record':
      if (isNew && within.length > 0) return UNDEFINED_VALUE;
      if (!holdsRecord(frame, type.name, within)) return UNKNOWN_VALUE;
      return compoundValue(
        type.attributes.map((field) => {
          const fieldType = typeOfAttribute(context, field, language);
          const given = field.value && valueOfCode(frame.enter(field.value, { instance, quiet: 'value' }));
          return [
            field.name,
            given
              ? fitted(frame, given, fieldType)
              : defaultValue(frame, fieldType, isNew, [...within, type.name]),
          ];
        }),
      );
    default:
      return UNKNOWN_VALUE;
  }
}

/** One value for an array fills it, as in Promela, and a short list leaves the rest at its default, as in C. */
export function fitted(frame: Frame, value: SymbolicValue, type: DataType | undefined): SymbolicValue {
  if (type?.kind !== 'array' || type.length === undefined || frame.isEcmascript) return value;
  if (type.length > MAX_ARRAY_LENGTH) return UNKNOWN_VALUE;
  if (value.tags.some((tag) => frame.context.symbols.isPlace(tag))) return value;
  if (!value.tags.includes(COMPOUND)) return arrayValue(Array<SymbolicValue>(type.length).fill(value));
  const items = itemsOf(value);
  return arrayValue(
    Array.from({ length: type.length }, (_, index) => items[index] ?? defaultValue(frame, type.item)),
  );
}
