// The parts of JavaScript's own library that machines are commonly built with.
import { alias, handOver, write, writeThroughAlias } from '../values/changes';
import {
  binary,
  both,
  choose,
  either,
  identityOf,
  negation,
  record,
  residual,
  textOf,
  truthOf,
  unary,
  under,
  unknown,
} from '../values/operations';
import {
  constant,
  FALSE,
  fieldsOf,
  isOpen,
  native,
  primitiveOf,
  stringOf,
  TRUE,
  UNDEFINED,
  type ArrayValue,
  type FunctionValue,
  type ObjectValue,
  type Run,
  type Value,
} from '../values/value';
import { ARRAY_CHANGERS } from './parse';

type Method = (values: Value[], run: Run) => Value | undefined;

/** These throw for some arguments, such as a malformed text or null. */
const MAY_THROW = /^(parse|stringify|structuredClone|keys|values|entries|fromEntries|from|Set|Map)$/;

function arrayOf(items: Value[], run: Run): ArrayValue {
  return { kind: 'array', items, owner: run };
}

/** A call that changes none of its arguments. `method` gives its value where it can tell. */
function pure(name: string, method?: Method): FunctionValue {
  return native(name, (values, run) => {
    const known = method?.(values, run);
    if (known) return known;
    if (values.length > 0 && MAY_THROW.test(name)) record(run, { kind: 'host' });
    for (const value of values) alias(value, run);
    for (const value of values) handOver(value, run, false);
    return /random|now|Date/.test(name) ? run.fresh() : unknown(`${name}(${values.map(identityOf).join()})`);
  });
}

function folded(name: string, fold: (...numbers: number[]) => number, residually?: Method): FunctionValue {
  return pure(name, (values, run) =>
    values.every(({ kind }) => kind === 'constant')
      ? constant(fold(...values.map((value) => Number(primitiveOf(value)))))
      : residually?.(values, run),
  );
}

function mathOf(name: 'min' | 'max' | 'abs' | 'floor' | 'ceil' | 'round' | 'trunc' | 'pow'): [string, Value] {
  const residually: Method = (values) =>
    name !== 'pow' && values.every(({ kind }) => kind !== 'unknown')
      ? residual(`Math.${name}(${values.map((value) => textOf(value)).join(', ')})`)
      : undefined;
  return [name, folded(name, Math[name], residually)];
}

function listing(name: string, item: (key: Value, value: Value, run: Run) => Value): [string, Value] {
  const list: Method = ([object], run) =>
    object?.kind === 'object' && !isOpen(object)
      ? arrayOf(
          fieldsOf(object).map(({ key, value }) => item(constant(key), value, run)),
          run,
        )
      : undefined;
  return [name, pure(name, list)];
}

const fromEntries: Method = ([list], run) => {
  if (list?.kind !== 'array' || list.open) return undefined;
  const entries = list.items.map((pair): ObjectValue['entries'][number] =>
    pair.kind === 'array' && pair.items[0]?.kind === 'constant'
      ? { key: String(pair.items[0].value), value: pair.items[1] ?? UNDEFINED }
      : { spread: run.fresh() },
  );
  return { kind: 'object', entries, owner: run };
};

const assignAll = native('assign', ([target = UNDEFINED, ...sources], run) => {
  for (const source of sources) {
    const followed =
      target.kind === 'object' && target.owner === run && both(run.outer, run.path) === TRUE && !run.vague;
    if (followed && source.kind === 'residual') target.entries.push({ spread: source });
    else {
      for (const { key, value } of fieldsOf(source)) write(target, key, value, run);
      if (isOpen(source) || source.kind === 'array' || stringOf(source)) write(target, '*', UNDEFINED, run);
    }
  }
  return target;
});

/** Such as `Reflect.set`, which changes its first argument in some way. */
function changing(name: string): [string, Value] {
  const change = native(name, ([target = UNDEFINED, ...rest], run) => {
    for (const value of rest) handOver(value, run, false);
    write(target, '*', UNDEFINED, run);
    return run.fresh();
  });
  return [name, change];
}

function namespace(name: string, members: [string, Value][], method?: Method): [string, Value] {
  return [name, { ...pure(name, method), members: new Map(members) }];
}

const pureMembers = (...names: string[]): [string, Value][] => names.map((name) => [name, pure(name)]);

export const GLOBALS = new Map<string, Value>([
  ['undefined', UNDEFINED],
  ['NaN', constant(NaN)],
  ['Infinity', constant(Infinity)],
  namespace('Math', [
    ...(['min', 'max', 'abs', 'floor', 'ceil', 'round', 'trunc', 'pow'] as const).map(mathOf),
    ...pureMembers('random'),
  ]),
  namespace('Object', [
    listing('keys', (key) => key),
    listing('values', (_, value) => value),
    listing('entries', (key, value, run) => arrayOf([key, value], run)),
    ['fromEntries', pure('fromEntries', fromEntries)],
    ['freeze', pure('freeze', ([value]) => value)],
    ['assign', assignAll],
    ...['defineProperty', 'defineProperties'].map(changing),
  ]),
  namespace('Reflect', ['set', 'defineProperty', 'deleteProperty'].map(changing)),
  namespace('Boolean', [], ([value = UNDEFINED]) => negation(negation(value))),
  namespace('Number', [], ([value = constant(0)]) => unary('+', value)),
  namespace('String', [], ([value]) =>
    value?.kind === 'constant' ? constant(String(value.value)) : undefined,
  ),
  namespace('Array', pureMembers('isArray', 'from')),
  namespace('Date', pureMembers('now')),
  namespace('JSON', pureMembers('stringify', 'parse')),
  namespace('console', pureMembers('log', 'info', 'warn', 'error', 'debug', 'trace', 'table', 'dir')),
  ...pureMembers('structuredClone', 'Error', 'Set', 'Map', 'parseInt', 'parseFloat', 'isNaN'),
]);

const TEXT_METHODS =
  /^(toUpperCase|toLowerCase|trim|startsWith|endsWith|includes|slice|charAt|indexOf|toString)$/;

/** `receiver.name(...values)` for a text or an array, where the result can be told. */
export function builtInMethod(receiver: Value, name: string, values: Value[], run: Run): Value | undefined {
  if (ARRAY_CHANGERS.test(name) && receiver.kind !== 'object')
    return changeArray(receiver, name, values, run);
  if (receiver.kind === 'function' && name === 'call') {
    alias(values[0] ?? UNDEFINED, run);
    return receiver.call(values.slice(1), run);
  }
  if (receiver.kind === 'array' && !receiver.open) {
    const items = [...receiver.items];
    const result = arrayMethod(items, name, values, run);
    // A callback that changes the array changes what it is called with.
    return hasChanged(receiver, items) ? undefined : result;
  }
  const text = primitiveOf(receiver);
  if (typeof text !== 'string' || !TEXT_METHODS.test(name) || values.some(({ kind }) => kind !== 'constant'))
    return undefined;
  const method = String.prototype[name as 'slice'] as (...given: unknown[]) => string | number | boolean;
  return constant(method.apply(text, values.map(primitiveOf)));
}

export function hasChanged(array: ArrayValue, before: Value[]): boolean {
  return array.open === true || array.items.length !== before.length;
}

function changeArray(receiver: Value, name: string, values: Value[], run: Run): Value {
  const certain = both(run.outer, run.path) === TRUE && !run.vague;
  if (receiver.kind === 'array' && receiver.owner === run && name === 'push' && certain) {
    receiver.items.push(...values);
    return run.fresh();
  }
  for (const value of [receiver, ...values]) alias(value, run);
  if (receiver.kind === 'array' || receiver.kind === 'choice') write(receiver, '*', UNDEFINED, run);
  else run.use.changesArrays = true;
  if (receiver.kind === 'residual' && receiver.path)
    record(run, { kind: 'change', path: [...receiver.path, '*'] });
  else if (receiver.kind === 'unknown') writeThroughAlias('*', run);
  return run.fresh();
}

function arrayMethod(items: Value[], name: string, [first, second]: Value[], run: Run): Value | undefined {
  if (name === 'includes' && first && !second && !items.some((item) => Number.isNaN(primitiveOf(item))))
    return asBoolean(
      items.reduce((found, item) => either(found, truthOf(binary('===', first, item))), FALSE),
    );
  if (name === 'join' && [...items, first ?? UNDEFINED].every(({ kind }) => kind === 'constant'))
    return constant(items.map(primitiveOf).join(primitiveOf(first) as string | undefined));
  if (first?.kind !== 'function') return undefined;
  const apply = (item: Value, place: number): Value =>
    first.call([item, constant(place), arrayOf(items, run)], run);
  switch (name) {
    case 'map':
      return arrayOf(items.map(apply), run);
    case 'forEach':
      items.forEach(apply);
      return UNDEFINED;
    case 'some':
      return asBoolean(
        items.reduce(
          (found, item, place) =>
            either(found, truthOf(under(run, negation(found), () => apply(item, place)))),
          FALSE,
        ),
      );
    case 'every':
      return asBoolean(
        items.reduce(
          (all, item, place) => both(all, truthOf(under(run, all, () => apply(item, place)))),
          TRUE,
        ),
      );
    case 'find':
      return firstFound(items, apply, run);
    case 'filter': {
      const kept = items.map((item, place) => truthOf(apply(item, place)));
      const open = kept.some(({ kind }) => kind !== 'constant');
      if (open) for (const item of items) alias(item, run);
      return {
        ...arrayOf(
          items.filter((_, place) => kept[place] === TRUE),
          run,
        ),
        open,
      };
    }
    case 'reduce':
      return (
        second &&
        items.reduce(
          (total, item, place) => first.call([total, item, constant(place), arrayOf(items, run)], run),
          second,
        )
      );
    default:
      return undefined;
  }
}

/** The callback is not called again once it has found an item. */
function firstFound(items: Value[], test: (item: Value, place: number) => Value, run: Run): Value {
  let found = FALSE;
  const tests = items.map((item, place) => {
    const holds = truthOf(under(run, negation(found), () => test(item, place)));
    found = either(found, holds);
    return holds;
  });
  return items.reduceRight((rest, item, place) => choose(tests[place], item, rest), UNDEFINED);
}

/** A condition as `true` or `false`. */
function asBoolean(condition: Value): Value {
  return negation(negation(condition));
}
