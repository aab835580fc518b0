// JavaScript's operators on values that may be known only when the machine runs.
import { UNKNOWN_PREFIX, variableFor } from '../../../model/xstate';
import {
  constant,
  FALSE,
  isOpen,
  isThrow,
  primitiveOf,
  TRUE,
  UNDEFINED,
  type Effect,
  type ObjectValue,
  type Primitive,
  type Residual,
  type Run,
  type Unknown,
  type Value,
} from './value';

/** Past these an expression counts as unknown, so that a small file cannot make a huge one. */
const MAX_TEXT = 4000;
const MAX_CHOICES = 200;
const MAX_DEPTH = 6;

export const CONTEXT: Residual = { kind: 'residual', text: `${UNKNOWN_PREFIX}context`, path: [] };

/** The unknown that this text stands for. */
export function unknown(text: string): Unknown {
  let [low, high] = [0x811c9dc5, 0x1505];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high, 33) + text.charCodeAt(index);
  }
  return {
    kind: 'unknown',
    name: `${UNKNOWN_PREFIX}${(low >>> 0).toString(36)}_${(high >>> 0).toString(36)}`,
  };
}

export function residual(text: string): Residual {
  return { kind: 'residual', text: text.length > MAX_TEXT ? unknown(text).name : text };
}

const serials = new WeakMap<Value, number>();
let serialCount = 0;

/** Tells apart values that have no text, such as two functions. */
function serialOf(value: Value): number {
  if (!serials.has(value)) serials.set(value, serialCount++);
  return serials.get(value)!;
}

/** The value as ECMAScript. With `opaque`, that gives the text of each part that cannot be written. */
export function textOf(
  value: Value,
  arrays = true,
  opaque: (part: Value) => string = () => `${UNKNOWN_PREFIX}object`,
): string {
  let parts = 0;
  const write = (part: Value, depth: number): string => {
    if (++parts > MAX_TEXT && (part.kind === 'object' || part.kind === 'array')) return opaque(part);
    switch (part.kind) {
      case 'constant':
        if (typeof part.value === 'string') return JSON.stringify(part.value);
        return typeof part.value === 'number' && part.value < 0 ? `(${part.value})` : String(part.value);
      case 'residual':
        return part.text;
      case 'unknown':
        return part.name;
      case 'choice':
        return `(${part.test.text} ? ${write(part.whenTrue, depth)} : ${write(part.whenFalse, depth)})`;
      case 'array':
        if (part.open || !arrays || depth > MAX_DEPTH) return opaque(part);
        return capped(`[${part.items.map((item) => write(item, depth + 1)).join(', ')}]`, part);
      case 'object': {
        if (depth > MAX_DEPTH) return opaque(part);
        const entries = part.entries.map((entry) =>
          'key' in entry
            ? `${JSON.stringify(entry.key)}: ${write(entry.value, depth + 1)}`
            : `...${write(entry.spread, depth + 1)}`,
        );
        const hidden = entries.some((entry) => entry.startsWith(`...${UNKNOWN_PREFIX}`));
        return hidden ? opaque(part) : capped(`({ ${entries.join(', ')} })`, part);
      }
      default:
        return opaque(part);
    }
  };
  const capped = (text: string, part: Value): string => (text.length > MAX_TEXT ? opaque(part) : text);
  return write(value, 0);
}

/** A text that two values share only if they are the same. */
export function identityOf(value: Value): string {
  return textOf(value, true, (part) => `<${serialOf(part)}>`);
}

/** A constant or a residual that is truthy just when the value is. */
export function truthOf(value: Value): Value {
  switch (value.kind) {
    case 'constant':
      return value.value ? TRUE : FALSE;
    case 'residual':
      if (value.path?.length === 0) return TRUE;
      // Written so that the test of a variable can be found again.
      return value.path?.length === 1 || value.path?.[1] === 'length' ? residual(`(!!${value.text})`) : value;
    case 'unknown':
      return residual(value.name);
    case 'choice': {
      const { test } = value;
      const [yes, no] = [truthOf(value.whenTrue), truthOf(value.whenFalse)];
      if (yes === no) return yes;
      if (yes === TRUE || textOf(yes) === test.text) return either(test, no);
      if (no === FALSE || textOf(no) === test.text) return both(test, yes);
      if (no === TRUE) return either(negation(test), yes);
      return either(both(test, yes), both(negation(test), no));
    }
    default:
      return TRUE;
  }
}

export function negation(value: Value): Value {
  const truth = truthOf(value);
  return truth.kind === 'constant' ? (truth.value ? FALSE : TRUE) : residual(`(!${textOf(truth)})`);
}

/** For conditions, of which only the truth matters. */
export function both(left: Value, right: Value): Value {
  if (left === FALSE || right === TRUE) return left;
  return left === TRUE || right === FALSE ? right : residual(`(${textOf(left)} && ${textOf(right)})`);
}

export function either(left: Value, right: Value): Value {
  if (left === TRUE || right === FALSE) return left;
  return left === FALSE || right === TRUE ? right : residual(`(${textOf(left)} || ${textOf(right)})`);
}

export function choose(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const test = truthOf(condition);
  if (test.kind !== 'residual') return test === TRUE ? whenTrue : whenFalse;
  const same =
    whenTrue.kind === 'constant' && whenFalse.kind === 'constant'
      ? Object.is(whenTrue.value, whenFalse.value)
      : whenTrue === whenFalse;
  if (same) return whenTrue;
  const sizeOf = (part: Value): number => (part.kind === 'choice' ? part.size : 0);
  const choice: Value = {
    kind: 'choice',
    test,
    whenTrue,
    whenFalse,
    size: 1 + sizeOf(whenTrue) + sizeOf(whenFalse),
  };
  return choice.size > MAX_CHOICES ? unknown(identityOf(choice)) : choice;
}

/** Evaluates something that happens only under a condition. */
export function under(run: Run, condition: Value, evaluate: () => Value): Value {
  const before = run.path;
  run.path = both(before, truthOf(condition));
  const value = run.path === FALSE ? UNDEFINED : evaluate();
  run.path = before;
  return value;
}

/** Applies an operation to each branch of a choice. */
export function eachBranch(value: Value, run: Run, apply: (branch: Value) => Value): Value {
  if (value.kind !== 'choice') return apply(value);
  return choose(
    value.test,
    under(run, value.test, () => eachBranch(value.whenTrue, run, apply)),
    under(run, negation(value.test), () => eachBranch(value.whenFalse, run, apply)),
  );
}

export function record(run: Run, effect: Effect): void {
  const when = both(run.outer, run.path);
  if (when !== FALSE && !(isThrow(effect) && run.vague === 'callback')) run.effects.push({ ...effect, when });
}

// The casts only satisfy the compiler: each operator coerces its operands as it would in the machine.
const FOLDED: Record<string, (left: number, right: number) => Primitive> = {
  '===': (left, right) => left === right,
  '!==': (left, right) => left !== right,
  /* eslint-disable eqeqeq -- these are the machine's own loose comparisons */
  '==': (left, right) => left == right,
  '!=': (left, right) => left != right,
  /* eslint-enable eqeqeq */
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '**': (left, right) => left ** right,
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '<<': (left, right) => left << right,
  '>>': (left, right) => left >> right,
  '>>>': (left, right) => left >>> right,
};

function isObject({ kind }: Value): boolean {
  return kind === 'object' || kind === 'array' || kind === 'function' || kind === 'call';
}

export function binary(operator: string, left: Value, right: Value): Value {
  const opaque = (): Value => unknown(`${identityOf(left)} ${operator} ${identityOf(right)}`);
  if (!Object.hasOwn(FOLDED, operator)) return opaque();
  if (left.kind === 'constant' && right.kind === 'constant') {
    const value = FOLDED[operator](left.value as number, right.value as number);
    return typeof value === 'string' && value.length > MAX_TEXT ? unknown(value) : constant(value);
  }
  const isEquality = /^[=!]==?$/.test(operator);
  if (isEquality && left.kind === 'choice' && right.kind === 'constant')
    return choose(left.test, binary(operator, left.whenTrue, right), binary(operator, left.whenFalse, right));
  // Written as one test, so that an unknown list cannot be both empty and not. `OpenValues` does so for a variable.
  if (
    isEquality &&
    left.kind === 'residual' &&
    left.path?.length !== 2 &&
    /[^?]\.length$/.test(left.text) &&
    primitiveOf(right) === 0
  ) {
    const filled = binary('>', left, right);
    return operator.startsWith('!') ? filled : negation(filled);
  }
  if (isObject(left) || isObject(right)) {
    const other = isObject(left) ? right : left;
    const differs = other.kind === 'constant' && (operator.length === 3 || (other.value ?? null) === null);
    return isEquality && differs ? constant(operator.startsWith('!')) : opaque();
  }
  const compares = isEquality || /^[<>]=?$/.test(operator);
  if (!compares && (left.kind === 'unknown' || right.kind === 'unknown')) return opaque();
  // Text that grows has no end of values.
  const joinsText = [left, right].some((part) => part.kind === 'constant' && typeof part.value === 'string');
  if (!compares && joinsText) return opaque();
  return residual(`(${textOf(left)} ${operator} ${textOf(right)})`);
}

export function unary(operator: string, operand: Value): Value {
  if (operator === '!') return negation(operand);
  if (operator === 'void') return UNDEFINED;
  if (operand.kind === 'constant') {
    const number = Number(operand.value);
    return constant(
      operator === 'typeof' ? typeof operand.value : { '-': -number, '+': number, '~': ~number }[operator],
    );
  }
  if (operand.kind === 'residual' || operand.kind === 'choice')
    return residual(`(${operator} ${textOf(operand)})`);
  if (operator === 'typeof' && operand.kind !== 'unknown' && operand.kind !== 'call')
    return constant(operand.kind === 'function' ? 'function' : 'object');
  return unknown(`${operator} ${identityOf(operand)}`);
}

/** Whether the host decides if it is null or undefined. */
function mayBeMissing(value: Value, { use }: Run): boolean {
  if (value.kind === 'unknown') return !value.imported;
  if (value.kind !== 'residual') return false;
  const [key] = value.path ?? [];
  return key === undefined ? value.text.startsWith('_event.data?') : !use.structuredKeys.has(key);
}

/** `value.key`, or with `optional`, `value?.key`. */
export function member(value: Value, key: string, run: Run, optional = false): Value {
  const opaque = (): Unknown => unknown(`${identityOf(value)}.${key}`);
  if (!optional && mayBeMissing(value, run)) record(run, { kind: 'host' });
  switch (value.kind) {
    case 'constant':
      if (value.value !== null && value.value !== undefined)
        return typeof value.value === 'string' && key === 'length' ? constant(value.value.length) : opaque();
      if (!optional) record(run, { kind: 'throw' });
      return UNDEFINED;
    case 'residual':
      return residualMember(value, key, run, optional);
    case 'choice':
      return eachBranch(value, run, (branch) => member(branch, key, run, optional));
    case 'object':
      return objectMember(value, key, run);
    case 'array':
      if (value.open) return opaque();
      if (key === 'length') return constant(value.items.length);
      return /^\d+$/.test(key) ? (value.items[Number(key)] ?? UNDEFINED) : opaque();
    case 'function':
      return value.members?.get(key) ?? opaque();
    case 'unknown':
      return value.imported ? { ...opaque(), imported: { ...value.imported, word: key } } : opaque();
    case 'call':
      return opaque();
  }
}

function residualMember(value: Residual, key: string, { use }: Run, optional: boolean): Value {
  const path = value.path && [...value.path, key];
  const isKey = path?.length === 1;
  if (isKey) use.keys.add(key);
  const access = /^[A-Za-z_$][\w$]*$/.test(key)
    ? `${optional ? '?' : ''}.${key}`
    : `${optional ? '?.' : ''}[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`;
  const text = isKey ? (value.copyOf?.(variableFor(key)) ?? variableFor(key)) : `${value.text}${access}`;
  const changed = isKey ? use.changedKeys : use.changedFields;
  const hidden = changed.has(key) || changed.has('*') || (!isKey && value.text.startsWith(UNKNOWN_PREFIX));
  return { ...residual(hidden ? unknown(text).name : text), path };
}

function objectMember(object: ObjectValue, key: string, run: Run): Value {
  const at = object.entries.findLastIndex((entry) => 'spread' in entry || entry.key === key);
  const last = object.entries[at];
  if (!last) return key in Object.prototype ? unknown(`${identityOf(object)}.${key}`) : UNDEFINED;
  if ('key' in last) return last.value;
  const earlier = object.entries.slice(0, at).some((entry) => 'spread' in entry || entry.key === key);
  if (last.spread.kind === 'residual' && !earlier) return member(last.spread, key, run, true);
  return unknown(`${identityOf(object)}.${key}`);
}

/** `value[key]`, for a key that may not be known yet. */
export function index(value: Value, key: Value, run: Run, optional = false): Value {
  return eachBranch(key, run, (name) => {
    if (name.kind === 'constant') return member(value, String(name.value), run, optional);
    const opaque = unknown(`${identityOf(value)}[${identityOf(name)}]`);
    if (name.kind !== 'residual' || isOpen(value) || (value.kind !== 'object' && value.kind !== 'array')) {
      // The part is not known, so a change to it may be a change to any.
      return value.kind === 'residual' && value.path
        ? { ...residual(opaque.name), path: [...value.path, '*'] }
        : opaque;
    }
    const keys =
      value.kind === 'array'
        ? value.items.map((_, place) => String(place))
        : value.entries.flatMap((entry) => ('key' in entry ? [entry.key] : []));
    return keys.reduceRight((otherwise, known) => {
      const asText = binary('===', name, constant(known));
      const test = [Number(known), true, false, null, undefined]
        .filter((literal) => String(literal) === known)
        .reduce((others: Value, literal) => either(binary('===', name, constant(literal)), others), asText);
      return choose(test, member(value, known, run), otherwise);
    }, UNDEFINED);
  });
}
