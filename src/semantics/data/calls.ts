// Finds what a call means: a function of the model's own, a built-in one, an operation or a send, or else the host's.
import type { Expression, Extent, NodeOf } from '../../code/syntax';
import { namesAlong } from '../../code/walk';
import { and, anyOf, compare, constant, TRUE } from '../../system/term';
import { COMPOUND, UNDEFINED, UNKNOWN } from '../facts/symbols';
import { arrayMethod, callbackMethod } from './array-methods';
import { unreadable } from './assignment';
import { casesOf, overCases } from './constants';
import { convert } from './conversions';
import { typeNamed } from './data-type';
import { defaultValue } from './default-values';
import type { Frame } from './frame';
import { callFunction } from './functions';
import { hostCall } from './host-calls';
import { builtInFunction, primitiveMethod } from './library';
import { listOf } from './lists';
import { fieldsOf, hasProperty, isArray, objectOf, readMember, requireObject } from './members';
import { evaluateCall, javaMethod, modelCall, STATE_TESTS, stateTest, type Call } from './model-calls';
import { isDeclared } from './names';
import { operands } from './operands';
import { valueOfCode } from './pieces';
import type { Slot } from './slot';
import {
  arrayValue,
  compoundValue,
  hasTag,
  select,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

const MUTATING = /^(push|pop|shift|unshift|splice|reverse|sort|fill)$/;

interface Site extends Extent {
  path: string[];
  written: Expression[];
}

function callValue(
  frame: Frame,
  callee: SymbolicValue,
  given: SymbolicValue[],
  self: SymbolicValue | undefined,
  site: Site,
): SymbolicValue {
  return frame.byTag(callee, (_, tag) => {
    const meaning = frame.context.symbols.meaning(tag);
    if (meaning.kind === 'function') return callFunction(frame, tag, meaning.source, given, self, site);
    if (tag === UNKNOWN || !frame.isEcmascript)
      return hostCall(frame, { ...site, values: [...(self ? [self] : []), ...given] });
    return frame.throwIf(TRUE);
  });
}

function methodOfArray(
  frame: Frame,
  slot: Slot,
  name: string,
  given: SymbolicValue[],
  site: Site,
): SymbolicValue {
  const self = frame.memory.pointerTo(slot);
  const text = callbackMethod(name, given.length);
  if (!text)
    return (
      arrayMethod(frame, slot, name, given, site) ?? hostCall(frame, { ...site, values: [self, ...given] })
    );
  const { cells, length } = listOf(fieldsOf(frame, self)!);
  const hasGap = anyOf(
    cells.map((cell, index) => and(compare('>', length.number, constant(index)), hasTag(cell, UNDEFINED))),
  );
  frame.emitter.branch(hasGap, () =>
    frame.assume('hole', 'An undefined item of an array is taken to be an item, and not a hole.'),
  );
  const method = valueOfCode(
    frame.enter({ text, language: 'ecmascript', position: frame.code.position }, frame.scope, text),
  );
  return callValue(frame, method, given, self, site);
}

/** SCION lets a script raise an event by `this.raise`. */
function raisesEvent(frame: Frame, [event]: SymbolicValue[]): boolean {
  const { instance, context, memory } = frame;
  const named = event && memory.contents(event);
  const names = named
    ? casesOf(context.symbols, named.fields.get('name') ?? named).map((one) => one.constant)
    : [];
  if (
    names.length !== 1 ||
    typeof names[0] !== 'string' ||
    named.fields.has('data') ||
    !instance.translator.eventAction
  )
    return false;
  frame.assume('host-call', '"this.raise" is taken to raise an event, as it does in SCION.');
  frame.emitter.emit(instance.translator.eventAction({ kind: 'raise', event: names[0] }, frame.scope));
  return true;
}

function callMethod(
  frame: Frame,
  receiver: SymbolicValue,
  name: string,
  given: SymbolicValue[],
  site: Site,
): SymbolicValue {
  const { memory, context } = frame;
  const host = (self: SymbolicValue): SymbolicValue => hostCall(frame, { ...site, values: [self, ...given] });
  if (receiver.tags.includes(COMPOUND) && site.path[0] === '_event' && MUTATING.test(name))
    unreadable(frame, frame.source(site), []);
  return frame.byTag(
    receiver.tags.includes(COMPOUND) ? frame.hold(receiver, site) : receiver,
    (self, tag) => {
      const [slot, object] = [memory.target(tag), objectOf(frame, tag)];
      const own = (): SymbolicValue =>
        callValue(frame, readMember(frame, self, name, site), given, self, site);
      if (object)
        return object.store.find(name)
          ? own()
          : name === 'raise' && raisesEvent(frame, given)
            ? UNDEFINED_VALUE
            : host(self);
      if (tag === UNKNOWN || context.symbols.meaning(tag).kind === 'function') return host(self);
      if (!slot) {
        if (given.some(({ tags }) => tags.some((kind) => context.symbols.meaning(kind).kind === 'function')))
          return host(self);
        return primitiveMethod(frame, self, name, given) ?? frame.throwIf(TRUE);
      }
      if (name === 'hasOwnProperty' && !slot.has(name))
        return hasProperty(frame, self, given[0] ?? UNDEFINED_VALUE);
      if (!(name in Array.prototype) || name === 'length') return own();
      return frame.cases([
        [isArray(fieldsOf(frame, self)!), () => methodOfArray(frame, slot, name, given, site)],
        [TRUE, own],
      ]);
    },
  );
}

/** `int(x)` in C++. */
function castOf(frame: Frame, name: string, given: SymbolicValue[]): SymbolicValue | undefined {
  const type =
    frame.isEcmascript || given.length !== 1 ? undefined : typeNamed(frame.context, name, frame.language);
  const isScalar = type && ['integer', 'real', 'boolean', 'enumeration'].includes(type.kind);
  return isScalar ? convert(frame, given[0], type, true) : undefined;
}

/** A call by name, which may also be a bare name that stands as a statement. */
export function callNamed(frame: Frame, call: Call, path: string[]): SymbolicValue {
  const { instance, execution } = frame;
  const { name, receiver } = call;
  const site = {
    path: path.length > 0 ? path : [name],
    written: call.arguments,
    from: call.from,
    to: call.to,
  };
  const isOwn = path.length === 0 || isDeclared(frame, path[0]) || instance.operation(path[0]) !== undefined;
  const builtIn = isOwn ? undefined : builtInFunction(frame, path);
  if (builtIn) return builtIn(frame, operands(frame, call.arguments));

  const isChecked = receiver !== undefined && execution.given.has(receiver);
  const values = evaluateCall(frame, call, !frame.isEcmascript);
  const { given } = values;
  const result = instance.dynamic
    ? undefined
    : (modelCall(frame, call, values) ??
      (receiver ? javaMethod(frame, name, values) : castOf(frame, name, given)));
  if (result) return result;
  if (!values.receiver || !frame.isEcmascript)
    return hostCall(frame, { ...site, values: [...(values.receiver ? [values.receiver] : []), ...given] });
  return callMethod(
    frame,
    requireObject(frame, values.receiver, site, isChecked || !isOwn),
    name,
    given,
    site,
  );
}

export function call(frame: Frame, node: NodeOf<'call'>): SymbolicValue {
  const { callee, arguments: written, from, to } = node;
  const isPath = (part: Expression): boolean =>
    part.kind === 'name' || (part.kind === 'member' && isPath(part.object));
  const path = isPath(callee) ? namesAlong(callee) : [];
  if (
    callee.kind === 'member' ||
    (callee.kind === 'name' && !(frame.isEcmascript && isDeclared(frame, callee.name)))
  ) {
    const receiver = callee.kind === 'member' ? callee.object : undefined;
    if (
      STATE_TESTS.has(callee.name) &&
      written.length > 0 &&
      !frame.instance.operation(callee.name)?.body.length
    )
      return stateTest(frame, node);
    return callNamed(frame, { name: callee.name, receiver, arguments: written, from, to }, path);
  }
  const site = { path: path.length > 0 ? path : [frame.source(callee)], written, from, to };
  if (callee.kind !== 'index') {
    const [target, ...given] = operands(frame, [callee, ...written]);
    return callValue(frame, target, given, undefined, site);
  }
  const [owner, key, ...given] = operands(frame, [callee.object, callee.index, ...written]);
  return callValue(
    frame,
    readMember(frame, requireObject(frame, owner, callee), key, callee),
    given,
    owner,
    site,
  );
}

function creationInJava(
  frame: Frame,
  node: NodeOf<'new'>,
  name: string,
  given: SymbolicValue[],
): SymbolicValue | undefined {
  const { context, language } = frame;
  const type = typeNamed(context, name, language);
  if (type?.kind === 'array')
    return overCases(context.symbols, given.slice(0, 1), (length) =>
      defaultValue(frame, { ...type, length: Math.max(0, Number(length)) }, true),
    );
  const hasConstructor = context.index
    .classNamed(name)
    ?.operations.some((operation) => operation.name === name);
  return type?.kind === 'record' && node.arguments.length === 0 && !hasConstructor
    ? defaultValue(frame, type, true)
    : undefined;
}

export function creation(frame: Frame, node: NodeOf<'new'>): SymbolicValue {
  const { callee, arguments: written, from, to } = node;
  const { memory, context } = frame;
  const path = namesAlong(callee);
  const site = { path, written, from, to };
  if (!frame.isEcmascript || (path.length > 0 && !isDeclared(frame, path[0]))) {
    const given = operands(frame, written);
    const name = path.join('.');
    if (!frame.isEcmascript)
      return creationInJava(frame, node, name, given) ?? hostCall(frame, { ...site, values: given });
    if (given.length === 0 && (name === 'Array' || name === 'Object'))
      return name === 'Array' ? arrayValue([]) : compoundValue([]);
    return /^(Date|Map|Set|\w*Error|RegExp)$/.test(name)
      ? UNKNOWN_VALUE
      : hostCall(frame, { ...site, values: given });
  }
  const [maker, ...given] = operands(frame, [callee, ...written]);
  const self = frame.hold(compoundValue([]), node);
  const result = callValue(frame, maker, given, self, site);
  const isObject = anyOf(
    result.tags
      .filter((tag) => tag === UNKNOWN || context.symbols.isPlace(tag))
      .map((tag) => hasTag(result, tag)),
  );
  const made = memory.target(self.tags[0]);
  return select(isObject, result, made ? memory.read(made) : self);
}
