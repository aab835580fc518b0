// Built-in functions that change nothing. One that is not followed gives an unknown value.
import { FALSE, not, or, TRUE } from '../../system/term';
import { NUMBER, UNKNOWN } from '../facts/symbols';
import {
  constantValue,
  integerValue,
  NOT_KNOWN,
  overConstants,
  type Constant,
  type Result,
} from './constants';
import { commonType, convert, promotedType, truthOf } from './conversions';
import { DOUBLE } from './data-type';
import { toNumber } from './ecmascript-operators';
import type { Frame } from './frame';
import { fieldsOf, isArray } from './members';
import { isInteger, pairwise, roundFraction } from './numbers';
import { applyOperator, applyPrefix } from './operators';
import { toArithmetic } from './typed-operators';
import {
  booleanValue,
  hasTag,
  isNothing,
  isUnknown,
  mapTags,
  select,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

type Native = (...given: Constant[]) => Result;
type BuiltIn = (frame: Frame, given: SymbolicValue[]) => SymbolicValue;

const TEXT_METHODS = new Set(
  `at charAt charCodeAt concat endsWith includes indexOf lastIndexOf replace replaceAll slice split startsWith substr
   substring toLowerCase toString toUpperCase trim trimEnd trimStart`.split(/\s+/),
);

function folded(frame: Frame, native: Native, given: SymbolicValue[]): SymbolicValue {
  return overConstants(frame.context.symbols, given, native);
}

/** A function of one number that is the given one on an integer. */
function onNumber(
  native: (number: number) => number | boolean,
  onInteger: (value: SymbolicValue) => SymbolicValue,
): BuiltIn {
  return (frame, [value = UNDEFINED_VALUE]) =>
    mapTags(frame.isEcmascript ? toNumber(frame.context.symbols, value) : value, (single) =>
      isInteger(single)
        ? onInteger(single)
        : folded(frame, (held) => (typeof held === 'number' ? native(held) : NOT_KNOWN), [single]),
    );
}

function rounding(name: 'floor' | 'ceil' | 'trunc' | 'round'): BuiltIn {
  return (frame, given) => {
    // C rounds a half away from zero.
    if (name === 'round' && !frame.isEcmascript && frame.language !== 'java') return UNKNOWN_VALUE;
    const { fraction } = given[0] ?? UNDEFINED_VALUE;
    const result = fraction
      ? roundFraction(fraction, name)
      : onNumber(Math[name], (whole) => whole)(frame, given);
    return { ...result, type: frame.isEcmascript || name === 'round' ? undefined : DOUBLE };
  };
}

function extreme(name: 'min' | 'max'): BuiltIn {
  return (frame, given) => {
    const { symbols } = frame.context;
    if (given.length === 0) return UNKNOWN_VALUE;
    const type = given.map((value) => promotedType(frame, value)).reduce(commonType);
    const numbers = given.map((value) =>
      frame.isEcmascript ? toNumber(symbols, value) : toArithmetic(frame, value, type),
    );
    const pick = (one: SymbolicValue, other: SymbolicValue): SymbolicValue => {
      if ([one, other].some(({ tags: [tag] }) => tag !== NUMBER && symbols.label(tag) === 'NaN'))
        return frame.isEcmascript ? constantValue(symbols, NaN) : UNKNOWN_VALUE;
      const first = applyOperator(frame, name === 'min' ? '<' : '>', one, other);
      return select(isUnknown(first), UNKNOWN_VALUE, select(first.number, one, other));
    };
    return numbers.reduce((best, next) => frame.memory.compact(pairwise(best, next, pick)));
  };
}

const absolute: BuiltIn = (frame, [value = UNDEFINED_VALUE]) =>
  extreme('max')(frame, [value, applyPrefix(frame, '-', value)]);

const MATH: Record<string, BuiltIn> = {
  min: extreme('min'),
  max: extreme('max'),
  abs: absolute,
  floor: rounding('floor'),
  ceil: rounding('ceil'),
  trunc: rounding('trunc'),
  round: rounding('round'),
  pow: (frame, [base = UNDEFINED_VALUE, power = UNDEFINED_VALUE]) =>
    frame.isEcmascript
      ? applyOperator(frame, '**', base, power)
      : applyOperator(frame, '**', convert(frame, base, DOUBLE), power),
  sqrt: (frame, given) => ({
    ...folded(frame, (held) => Math.sqrt(held as number), given.slice(0, 1)),
    type: DOUBLE,
  }),
};

const isNumber =
  (test: (value: unknown) => boolean): BuiltIn =>
  (frame, [value = UNDEFINED_VALUE]) =>
    mapTags(value, (single) =>
      isInteger(single) && !single.sometimesBoolean
        ? constantValue(frame.context.symbols, test(0))
        : folded(frame, test, [single]),
    );

const parsing =
  (native: Native): BuiltIn =>
  (frame, given) => {
    const [value = UNDEFINED_VALUE, radix] = given;
    if (radix && !(radix.number.kind === 'constant' && radix.number.value === 10))
      return folded(frame, native, given);
    return mapTags(value, (single) =>
      isInteger(single) && !single.sometimesBoolean
        ? single
        : folded(frame, native, [single, ...given.slice(1)]),
    );
  };

function isJson(text: Constant): boolean {
  try {
    JSON.parse(String(text));
    return true;
  } catch {
    return false;
  }
}

const parseJson: BuiltIn = (frame, [text = UNDEFINED_VALUE]) => {
  const isValid = folded(frame, isJson, [text]);
  frame.mayThrowIf(isUnknown(isValid));
  frame.throwIf(not(or(isUnknown(isValid), isValid.number)));
  return UNKNOWN_VALUE;
};

const ECMASCRIPT: Record<string, BuiltIn> = {
  parseInt: parsing(parseInt as Native),
  parseFloat: parsing(parseFloat as Native),
  Number: (frame, [value = integerValue(0)]) => toNumber(frame.context.symbols, value),
  String: (frame, given) => folded(frame, String, given.slice(0, 1)),
  Boolean: (frame, [value = UNDEFINED_VALUE]) => truthOf(frame, value),
  isNaN: onNumber(Number.isNaN, () => booleanValue(FALSE)),
  isFinite: onNumber(Number.isFinite, () => booleanValue(TRUE)),
  'Number.isNaN': isNumber(Number.isNaN),
  'Number.isFinite': isNumber(Number.isFinite),
  'Number.isInteger': isNumber(Number.isInteger),
  'Array.isArray': (frame, [value = UNDEFINED_VALUE]) => isArrayValue(frame, value),
  'JSON.parse': parseJson,
};

/** These read what they are given and change nothing. */
const HARMLESS =
  /^(Math\.\w+|Date(\.now)?|JSON\.stringify|Object\.keys|(Range|Type)?Error|(en|de)codeURI(Component)?)$/;

export function isArrayValue(frame: Frame, value: SymbolicValue): SymbolicValue {
  return mapTags(value, (single, tag) => {
    const fields = fieldsOf(frame, single);
    return tag === UNKNOWN ? single : booleanValue(fields ? isArray(fields) : FALSE);
  });
}

/** JEXL's test for a value that is missing or an empty text. */
const isEmpty: BuiltIn = (frame, [value = UNDEFINED_VALUE]) => {
  const { symbols } = frame.context;
  const isPlain = not(
    or(
      isUnknown(value),
      ...value.tags.filter((tag) => symbols.isPlace(tag)).map((tag) => hasTag(value, tag)),
    ),
  );
  return select(isPlain, booleanValue(or(isNothing(value), hasTag(value, symbols.text('')))), UNKNOWN_VALUE);
};

/** `path` is the callee as names, none of which the model declares: `Math`, `min`. */
export function builtInFunction(frame: Frame, path: string[]): BuiltIn | undefined {
  const [name, whole] = [path.at(-1)!, path.join('.')];
  const { isStrict } = frame.instance.store;
  const inMath =
    path.length === 1 ? !isStrict : path.length === 2 && (path[0] === 'Math' || path[0] === 'std');
  if (inMath && Object.hasOwn(MATH, name)) return MATH[name];
  if (whole === 'empty' && !isStrict) return isEmpty;
  if (frame.isEcmascript && Object.hasOwn(ECMASCRIPT, whole)) return ECMASCRIPT[whole];
  return HARMLESS.test(whole) || whole === 'sizeof' ? () => UNKNOWN_VALUE : undefined;
}

/** A method of a text, a number or a truth value in ECMAScript. Undefined for one that it does not have. */
export function primitiveMethod(
  frame: Frame,
  receiver: SymbolicValue,
  name: string,
  given: SymbolicValue[],
): SymbolicValue | undefined {
  const isText = frame.context.symbols.isText(receiver.tags[0]);
  const prototype = isText
    ? String.prototype
    : receiver.boolean && isInteger(receiver)
      ? Boolean.prototype
      : Number.prototype;
  if (name === 'length' || !(name in prototype)) return undefined;
  if (isText ? !TEXT_METHODS.has(name) : name !== 'toString' || given.length > 0) return UNKNOWN_VALUE;
  return folded(frame, (self, ...rest) => (Object(self) as Record<string, Native>)[name](...rest), [
    receiver,
    ...given,
  ]);
}
