// Assignments, `++` and `delete`.
import { isC } from '../../code/language';
import type { ArithmeticOperator, Expression, NodeOf } from '../../code/syntax';
import { mayHaveEffects, namesAlong } from '../../code/walk';
import { and, compare, FALSE, TRUE } from '../../system/term';
import { NUMBER, UNDECLARED, UNKNOWN } from '../facts/symbols';
import { assignTo, unreadable } from './assignment';
import { integerValue } from './constants';
import { numeric, promotedType } from './conversions';
import type { Frame } from './frame';
import { readMember, requireObject, writeMember, writeVariable } from './members';
import { lookUp, nameValue } from './names';
import { applyOperator, applyPrefix } from './operators';
import { booleanValue, hasTag, NO_VALUE, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from './value';

const SYSTEM_VARIABLES = new Set(['_event', '_sessionid', '_name', '_ioprocessors']);

export interface Place {
  read(): SymbolicValue;
  /** `source` is the text that the value comes from. */
  write(value: SymbolicValue, source: string): void;
}

export interface Locating {
  /** Code runs between finding the place and its last use. */
  lasts?: boolean;
  /** It is an SCXML `location`, which creates no variable. */
  mustExist?: boolean;
}

/** In a chart, whether assigning a name that is not declared is an error. */
function isIllegal(frame: Frame, name: string, mustExist: boolean): boolean {
  const { store, translator, facts } = frame.instance;
  if (!frame.isEcmascript || !translator.raiseError || store.declared.has(name)) return false;
  if (SYSTEM_VARIABLES.has(name) || facts.constants.has(name)) return true;
  if (mustExist && store.isStrict) {
    const slot = store.find(name);
    if (slot) frame.throwIf(hasTag(frame.memory.read(slot), UNDECLARED));
    else frame.warn('undeclared-name', `"${name}" is not declared, so assigning it raises error.execution.`);
    return !slot;
  }
  if (facts.localVariables.has(name) || frame.isSetup || !(store.isStrict || store.declaresData))
    return false;
  const text = `"${name}" is not declared, so assigning it is taken to create it. A processor may raise an error instead.`;
  return frame.otherReading({ kind: 'undeclared-name', text });
}

function variable(frame: Frame, node: NodeOf<'name'>, { mustExist = false }: Locating): Place {
  const { name } = node;
  const write = (value: SymbolicValue, source: string): void => {
    const locals = frame.environment.scopeOf(name);
    const local = locals?.names.get(name);
    if (local && !(local.constant && frame.isEcmascript)) return assignTo(frame, local.slot, value, source);
    if (locals || isIllegal(frame, name, mustExist)) return frame.throwIf(TRUE);
    if (name === 'this' || frame.scope.locals?.has(name) || frame.instance.store.derivation(name))
      return unreadable(frame, `${name} = ${source}`, []);
    writeVariable(frame, frame.instance, name, value, source);
  };
  return { read: () => nameValue(frame, node), write };
}

/** The object of a member that is assigned, or of an SCXML location. */
function container(frame: Frame, object: Expression, locating: Locating): SymbolicValue {
  if (object.kind === 'member' || object.kind === 'index')
    return mayHaveEffects(object)
      ? frame.value(object)
      : locate(frame, object, { mustExist: locating.mustExist }).read();
  if (object.kind !== 'name' || !locating.mustExist || !frame.instance.store.isStrict)
    return frame.value(object);
  return readLocation(frame, object);
}

/** The value at an SCXML location, which is an error unless its variable is declared. */
export function readLocation(frame: Frame, location: Expression): SymbolicValue {
  const { store, translator } = frame.instance;
  if (!store.isStrict || !translator.raiseError) return frame.value(location);
  if (location.kind !== 'name') return locate(frame, location, { mustExist: true }).read();
  const value = lookUp(frame, location.name);
  if (value) return value;
  frame.warn('undeclared-name', `"${location.name}" is not declared, so using it raises error.execution.`);
  frame.throwIf(TRUE);
  return NO_VALUE;
}

export function locate(frame: Frame, target: Expression, locating: Locating = {}): Place {
  if (target.kind === 'name') return variable(frame, target, locating);
  if (target.kind !== 'member' && target.kind !== 'index') {
    const write = (_: SymbolicValue, source: string): void =>
      frame.instance.store.isStrict
        ? frame.throwIf(TRUE)
        : unreadable(frame, `${frame.source(target)} = ${source}`, []);
    return { read: () => frame.value(target), write };
  }
  const lasting = (value: SymbolicValue, node: Expression, more = false): SymbolicValue =>
    locating.lasts || more ? frame.hold(value, node) : value;
  const found = container(frame, target.object, locating);
  // Event data lies in no variable, and holding it would make a copy that takes the write.
  const isEventData = namesAlong(target)[0] === '_event';
  const owner = isEventData
    ? found
    : lasting(found, target.object, target.kind === 'index' && mayHaveEffects(target.index));
  const key = target.kind === 'member' ? target.name : lasting(frame.value(target.index), target.index);
  return {
    read: () => readMember(frame, requireObject(frame, owner, target), key, target),
    write(value, source) {
      if (
        target.kind === 'member' &&
        target.arrow &&
        isC(frame.language) &&
        owner.tags.some((tag) => frame.memory.target(tag))
      )
        frame.assume(
          'alias',
          `"${frame.source(target.object)}" is taken to point at a record that nothing else points at.`,
        );
      writeMember(frame, requireObject(frame, owner, target), key, value, target, source);
    },
  };
}

/** An operator, with the assertion that integers are not divided by zero outside ECMAScript. */
export function operate(
  frame: Frame,
  operator: ArithmeticOperator,
  left: SymbolicValue,
  right: SymbolicValue,
  node: Expression,
): SymbolicValue {
  const isReal = [left, right].some((side) => promotedType(frame, side).kind === 'real');
  if ((operator === '/' || operator === '%') && !frame.isEcmascript && !isReal) {
    const divisor = numeric(frame, right);
    const mayBeZero = divisor.numbers === 'many' || divisor.numbers.includes(0);
    const isZero = mayBeZero ? and(hasTag(divisor, NUMBER), compare('==', divisor.number, FALSE)) : FALSE;
    frame.failAssertion(isZero, 'division', `${frame.source(node)} does not divide by zero`);
  }
  return applyOperator(frame, operator, left, right);
}

/** Writes the value, and gives it as the result if that is `used`. */
function written(
  frame: Frame,
  place: Place,
  target: Expression,
  value: SymbolicValue,
  source: Expression,
  used: boolean,
): SymbolicValue {
  const rereads =
    !frame.isEcmascript || (target.kind === 'name' && !frame.instance.store.belongsToHost(target.name));
  const held = used && !rereads ? frame.hold(value, source) : value;
  place.write(held, frame.source(source));
  return !used ? UNDEFINED_VALUE : rereads ? place.read() : held;
}

export function assignment(frame: Frame, node: NodeOf<'assign'>, used: boolean): SymbolicValue {
  const { target, operator } = node;
  const hasEffects = mayHaveEffects(node.value);
  const place = locate(frame, target, { lasts: hasEffects || used });
  // C++ reads the target of `+=` after its right side, and the others before.
  const before = operator && !isC(frame.language) ? place.read() : undefined;
  const held = before && hasEffects ? frame.hold(before, target) : before;
  const right = frame.value(node.value);
  const value = operator ? operate(frame, operator, held ?? place.read(), right, node) : right;
  return written(frame, place, target, value, operator ? node : node.value, used);
}

export function update(frame: Frame, node: NodeOf<'update'>, used: boolean): SymbolicValue {
  const place = locate(frame, node.target, { lasts: used });
  const current = frame.isEcmascript ? applyPrefix(frame, '+', place.read()) : place.read();
  const before = used && !node.prefix ? frame.memory.kept(current) : current;
  const after = written(
    frame,
    place,
    node.target,
    applyOperator(frame, node.operator, before, integerValue(1)),
    node,
    used && node.prefix,
  );
  return node.prefix ? after : before;
}

/** A field that is deleted is undefined. */
export function deletion(frame: Frame, node: NodeOf<'unary'>): SymbolicValue {
  const { operand } = node;
  const giveUp = (): SymbolicValue => (
    unreadable(frame, frame.source(node), namesAlong(operand)),
    UNKNOWN_VALUE
  );
  if (operand.kind !== 'member' && operand.kind !== 'index') return giveUp();
  const owner = frame.hold(frame.value(operand.object), operand.object);
  const key = operand.kind === 'member' ? operand.name : frame.value(operand.index);
  return frame.byTag(requireObject(frame, owner, operand), (single, tag) => {
    const slot = frame.memory.target(tag);
    const isPlain = typeof key === 'string' ? key !== 'length' : !slot?.has('length');
    if (tag !== UNKNOWN && !(slot && isPlain)) return giveUp();
    writeMember(frame, single, key, UNDEFINED_VALUE, operand, 'undefined');
    return booleanValue(TRUE);
  });
}
