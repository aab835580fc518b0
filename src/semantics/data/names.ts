// What a name means. Whatever the model declares goes before a built-in name.
import type { NodeOf } from '../../code/syntax';
import { didYouMean } from '../../source/suggestion';
import { FALSE, TRUE } from '../../system/term';
import { NUMBER, UNDECLARED } from '../facts/symbols';
import { constantValue, NULL_VALUE } from './constants';
import type { Frame } from './frame';
import { valueOfCode } from './pieces';
import type { DataOwner } from './scope';
import type { Slot } from './slot';
import {
  booleanValue,
  hasTag,
  symbolValue,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  withoutTags,
  type SymbolicValue,
} from './value';

const SELF = new Set(['this', 'self', 'me', '_data']);

/** What ECMAScript or its usual hosts declare. Reading one is no error. */
const GLOBALS = new Set(
  `arguments Array BigInt Boolean console Date Error Function globalThis In Intl isFinite isNaN JSON Map Math Number
   Object parseFloat parseInt Promise RangeError Reflect RegExp Set String Symbol TypeError`.split(/\s+/),
);

function builtIn(frame: Frame, name: string): SymbolicValue | undefined {
  const { instance, context, isEcmascript } = frame;
  const { symbols } = context;
  if (name === 'this' && frame.self) return frame.self;
  const { isStrict } = instance.store;
  if (name === 'this' && isStrict)
    frame.assume('this', '"this" is taken to hold the chart\'s data. Processors differ.');
  if (SELF.has(name) && (!isStrict || name === 'this' || name === '_data'))
    return symbolValue(symbols.reference(instance.name), instance.name);
  if (isEcmascript) {
    if (name === 'null' || name === 'undefined') return name === 'null' ? NULL_VALUE : UNDEFINED_VALUE;
    if (name === 'NaN' || name === 'Infinity') return constantValue(symbols, Number(name));
    if (GLOBALS.has(name)) return UNKNOWN_VALUE;
    if (isStrict) return undefined;
  }
  if (['null', 'NULL', 'nullptr', 'nil', 'None', 'undefined'].includes(name)) return UNDEFINED_VALUE;
  if (['True', 'TRUE'].includes(name)) return booleanValue(TRUE);
  return ['False', 'FALSE'].includes(name) ? booleanValue(FALSE) : undefined;
}

function isLiteral({ context: { model }, instance: { store } }: Frame, name: string): boolean {
  return store.literals.has(name) || model.enumerations.some(({ literals }) => literals.includes(name));
}

export function readVariable(frame: Frame, slot: Slot): SymbolicValue {
  const value = frame.memory.read(slot);
  if (frame.isEcmascript) frame.throwIf(hasTag(value, UNDECLARED));
  const declared = withoutTags(value, UNDECLARED);
  // In ECMAScript a declared type only bounds the variable.
  return frame.isEcmascript && declared.type && declared.tags.includes(NUMBER)
    ? { ...declared, type: undefined }
    : declared;
}

export function attributeOf(frame: Frame, owner: DataOwner, name: string): SymbolicValue | undefined {
  const derivation = owner.store.derivation(name);
  if (!derivation) {
    const slot = owner.store.find(name);
    return slot ? readVariable(frame, slot) : owner.referenced(name);
  }
  const key = `${owner.name}.${name}`;
  const within = frame.scope.within ?? [];
  if (within.includes(key)) return UNKNOWN_VALUE;
  return valueOfCode(frame.enter(derivation, { instance: owner, within: [...within, key] }));
}

/** Whether the model, or the code around, gives the name a meaning of its own. */
export function isDeclared({ environment, scope, instance }: Frame, name: string): boolean {
  const { store } = instance;
  return (
    Boolean(environment.scopeOf(name) ?? scope.locals?.has(name) ?? false) ||
    store.declared.has(name) ||
    store.find(name) !== undefined
  );
}

/** Undefined for a name that means nothing here. */
export function lookUp(frame: Frame, name: string): SymbolicValue | undefined {
  const { instance, context, scope } = frame;
  const { symbols } = context;
  const locals = frame.environment.scopeOf(name);
  if (locals) {
    const local = locals.names.get(name);
    if (local) return readVariable(frame, local.slot);
    frame.throwIf(TRUE);
    return UNDEFINED_VALUE;
  }
  // It is kept as a variable, which gives it an identity.
  if (name === '_ioprocessors' && instance.translator.raiseError) instance.facts.implicitVariables.add(name);
  const known =
    scope.locals?.get(name) ??
    attributeOf(frame, instance, name) ??
    instance.translator.eventValue?.(name, scope);
  if (known) return known;
  if (isLiteral(frame, name)) return textValue(symbols, name);
  if (instance.isScxml || !instance.peers.has(name)) return builtIn(frame, name);
  instance.facts.namedObjects.add(name);
  return symbolValue(symbols.reference(name), name);
}

export function warnUndeclared(
  frame: Frame,
  name: string,
  { store }: DataOwner,
  outcome = 'its value is taken as unknown',
): void {
  if (frame.scope.quiet || frame.isLenient || !store.declaresData || name.startsWith('_')) return;
  frame.warn(
    'undeclared-name',
    `"${name}" is not declared, so ${outcome}.${didYouMean(name, store.names())}`,
  );
}

/** In a chart, a name that is not declared is either an error or the host's. */
function undeclared(frame: Frame, name: string): SymbolicValue {
  const { store, translator } = frame.instance;
  const mayFail =
    frame.isEcmascript && translator.raiseError && !frame.isLenient && (store.isStrict || store.declaresData);
  // A guard is often a sketch, and a capital marks a constant.
  const failsByDefault = store.isStrict && !frame.execution.guard && /^\p{Ll}/u.test(name);
  const text = failsByDefault
    ? `"${name}" is not declared, so reading it is taken to be an error. The host could supply it.`
    : `"${name}" is not declared, so the host is taken to supply it.`;
  const fails = mayFail && failsByDefault !== frame.otherReading({ kind: 'undeclared-name', text });
  warnUndeclared(frame, name, frame.instance, fails ? 'reading it raises error.execution' : undefined);
  if (fails) frame.throwIf(TRUE);
  return UNKNOWN_VALUE;
}

export function nameValue(frame: Frame, { name }: NodeOf<'name'>): SymbolicValue {
  if (name === '_event') frame.instance.facts.eventFields.add('name');
  return lookUp(frame, name) ?? undeclared(frame, name);
}
