// The value of an expression. Whatever evaluating it does is emitted first.
import { isCFamily } from '../../code/language';
import type { Expression, NodeOf } from '../../code/syntax';
import { namesAlong } from '../../code/walk';
import { FALSE, not, TRUE } from '../../system/term';
import { NULL, NUMBER, UNDECLARED, UNDEFINED } from '../facts/symbols';
import { unreadable } from './assignment';
import { call, creation } from './calls';
import { constantValue, overCases } from './constants';
import { commonType, convert, heldAs, promotedType, truthOf } from './conversions';
import { typeNamed } from './data-type';
import { typeOf } from './ecmascript-operators';
import { isNumeric } from './equality';
import type { Frame } from './frame';
import { functionValue } from './functions';
import { isArrayValue } from './library';
import { concatenated, iterated } from './lists';
import {
  assumeNoConversion,
  fieldNameOf,
  hasProperty,
  readMember,
  requireObject,
  spreadInto,
} from './members';
import { isDeclared, lookUp, nameValue } from './names';
import { negated } from './numbers';
import { operands } from './operands';
import { applyOperator, applyPrefix } from './operators';
import { assignment, deletion, operate, update } from './places';
import { decide } from './tests';
import { toArithmetic } from './typed-operators';
import {
  arrayValue,
  booleanValue,
  compoundValue,
  isNothing,
  isUnknown,
  mapTags,
  NO_VALUE,
  select,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  withoutTags,
  type SymbolicValue,
} from './value';

const COMPARISONS = new Set(['==', '!=', '===', '!==', '<', '<=', '>', '>=']);

function numberLiteral(frame: Frame, { value, type: named }: NodeOf<'number'>): SymbolicValue {
  const { context, language } = frame;
  if (frame.isEcmascript || !named) return constantValue(context.symbols, value);
  const type = typeNamed(context, named, language);
  return {
    ...constantValue(context.symbols, type?.kind === 'integer' ? heldAs(BigInt(value), type) : value),
    type,
  };
}

/** Evaluates a comparison. Where it is of the event's name with literals alone, the name is known exactly. */
export function comparingEventName<T>(
  frame: Frame,
  subject: Expression,
  others: Expression[],
  evaluate: () => T,
): T {
  const { instance, scope, execution } = frame;
  const isName = subject.kind === 'member' && subject.name === 'name' && isEvent(frame, subject.object);
  const literals = others.flatMap((other) => (other.kind === 'string' ? [other.value] : []));
  const event =
    isName && literals.length === others.length
      ? instance.translator.eventValue?.('_event', { ...scope, comparesEventName: true })
      : undefined;
  if (!event || subject.kind !== 'member') return evaluate();
  // An event that a chart asks for by name must be one that the environment can send.
  for (const literal of literals) instance.facts.testedEvents.add(literal);
  const owner = subject.optional ? event : requireObject(frame, event, subject);
  execution.given.set(
    subject,
    frame.byTag(owner, (single, tag) =>
      tag === UNDEFINED ? single : readMember(frame, single, 'name', subject),
    ),
  );
  const result = evaluate();
  execution.given.delete(subject);
  return result;
}

function isEvent(frame: Frame, expression: Expression): boolean {
  return expression.kind === 'name' && expression.name === '_event' && !isDeclared(frame, expression.name);
}

function binary(frame: Frame, node: NodeOf<'binary'>): SymbolicValue {
  const { operator } = node;
  if (operator === 'instanceof') {
    const value = frame.value(node.left);
    const isArray = namesAlong(node.right).join() === 'Array' && !isDeclared(frame, 'Array');
    return isArray ? isArrayValue(frame, value) : UNKNOWN_VALUE;
  }
  const both = (): SymbolicValue[] => operands(frame, [node.left, node.right]);
  const [subject, other] = node.left.kind === 'string' ? [node.right, node.left] : [node.left, node.right];
  const [left, right] = /^[=!]=/.test(operator) ? comparingEventName(frame, subject, [other], both) : both();
  if (operator === 'in') {
    const { symbols } = frame.context;
    const isPrimitive = (tag: number): boolean => isNumeric(symbols, tag) || symbols.isText(tag);
    return frame.byTag(requireObject(frame, right, node), (single, tag) =>
      isPrimitive(tag) ? frame.throwIf(TRUE) : hasProperty(frame, single, left),
    );
  }
  return COMPARISONS.has(operator)
    ? applyOperator(frame, operator, left, right)
    : operate(frame, operator as '+', left, right, node);
}

function typeOfName(frame: Frame, name: string): SymbolicValue {
  const { symbols } = frame.context;
  const slot =
    frame.environment.scopeOf(name) || frame.scope.locals?.has(name)
      ? undefined
      : frame.instance.store.find(name);
  const value = slot ? frame.memory.read(slot) : (lookUp(frame, name) ?? UNKNOWN_VALUE);
  return typeOf(
    symbols,
    mapTags(value, (single, tag) => (tag === UNDECLARED ? UNDEFINED_VALUE : single)),
  );
}

function unary(frame: Frame, node: NodeOf<'unary'>): SymbolicValue {
  const { operator, operand } = node;
  switch (operator) {
    case '!':
      return negated(truthOf(frame, frame.value(operand)));
    case 'typeof':
      if (!frame.isEcmascript) return UNKNOWN_VALUE;
      return operand.kind === 'name'
        ? typeOfName(frame, operand.name)
        : typeOf(frame.context.symbols, frame.value(operand));
    case 'void':
      frame.value(operand);
      return UNDEFINED_VALUE;
    case 'delete':
      return deletion(frame, node);
    case '&':
      // Pointers are not followed, so whoever gets this one may write through it.
      unreadable(frame, frame.written, namesAlong(operand));
      return UNKNOWN_VALUE;
    default:
      return applyPrefix(frame, operator, frame.value(operand));
  }
}

function isTruthValue(expression: Expression): boolean {
  if (expression.kind === 'logical')
    return expression.operator !== '??' && expression.operands.every(isTruthValue);
  if (expression.kind === 'binary') return COMPARISONS.has(expression.operator);
  return expression.kind === 'boolean' || (expression.kind === 'unary' && expression.operator === '!');
}

/** In ECMAScript the result is the operand that settles it. */
function logical(frame: Frame, node: NodeOf<'logical'>): SymbolicValue {
  const {
    operator,
    operands: [first, ...rest],
  } = node;
  if (!frame.isEcmascript || isTruthValue(node)) return booleanValue(frame.test(node));
  return rest.reduce((left, operand) => {
    if (left.tags.length === 0) return left;
    const truth =
      operator === '??'
        ? select(isUnknown(left), UNKNOWN_VALUE, booleanValue(not(isNothing(left))))
        : truthOf(frame, left);
    const holds = decide(frame, truth, frame.source(first));
    const kept = operator === '&&' ? left : withoutTags(left, UNDEFINED, NULL);
    return frame.memory.compact(
      frame.cases([
        [operator === '&&' ? not(holds) : holds, () => kept],
        [TRUE, () => frame.value(operand)],
      ]),
    );
  }, frame.value(first));
}

function conditional(frame: Frame, { test, whenTrue, whenFalse }: NodeOf<'conditional'>): SymbolicValue {
  const sides: SymbolicValue[] = [];
  const side = (expression: Expression) => (): SymbolicValue =>
    sides[sides.push(frame.value(expression)) - 1];
  const result = frame.emitter.branch(frame.test(test), side(whenTrue), side(whenFalse));
  let [then, otherwise] = [result.then ?? NO_VALUE, result.otherwise ?? NO_VALUE];
  const isNumber = ({ tags, boolean }: SymbolicValue): boolean =>
    tags.some((tag) => (tag === NUMBER ? !boolean : isNumeric(frame.context.symbols, tag)));
  if (!frame.isEcmascript && sides.some(isNumber)) {
    // The result has the type that the two sides have in common, whichever is taken.
    const type = sides.map((value) => promotedType(frame, value)).reduce(commonType);
    if (isCFamily(frame.language) || type.kind === 'real')
      [then, otherwise] = [then, otherwise].map((value) => toArithmetic(frame, value, type));
  }
  return select(result.test, then, otherwise);
}

type Link = NodeOf<'member' | 'index' | 'call'>;

function isLink(expression: Expression): expression is Link {
  return expression.kind === 'member' || expression.kind === 'index' || expression.kind === 'call';
}

function linksOf(expression: Expression): Link[] {
  return isLink(expression)
    ? [...linksOf(expression.kind === 'call' ? expression.callee : expression.object), expression]
    : [];
}

/** `a?.b.c` is undefined as a whole where `a` is nothing. Undefined for a chain with no `?.` left. */
function optionalChain(frame: Frame, node: Link): SymbolicValue | undefined {
  const { given } = frame.execution;
  const link = linksOf(node).find((part) => part.kind !== 'call' && part.optional && !given.has(part.object));
  if (!link || link.kind === 'call') return undefined;
  const base = frame.value(link.object);
  const rest = (): SymbolicValue => {
    given.set(link.object, withoutTags(base, UNDEFINED, NULL));
    const value = frame.value(node);
    given.delete(link.object);
    return value;
  };
  return frame.cases([
    [isNothing(base), () => UNDEFINED_VALUE],
    [not(isNothing(base)), rest],
  ]);
}

function member(frame: Frame, node: NodeOf<'member' | 'index'>): SymbolicValue {
  const { object } = node;
  const { model, symbols } = frame.context;
  const isChecked = frame.execution.given.has(object);
  if (node.kind === 'index') {
    const [owner, key] = operands(frame, [object, node.index]);
    return readMember(frame, requireObject(frame, owner, node, isChecked), key, node);
  }
  const isType = object.kind === 'name' && !isDeclared(frame, object.name);
  const enumeration =
    isType &&
    model.enumerations.find(({ name, literals }) => name === object.name && literals.includes(node.name));
  if (enumeration)
    return { ...textValue(symbols, node.name), type: typeNamed(frame.context, enumeration.name) };
  if (isType && ['Math', 'Number'].includes(object.name)) return UNKNOWN_VALUE;
  if (isEvent(frame, object)) frame.instance.facts.eventFields.add(node.name);
  const owner = (isEvent(frame, object) && !isChecked && lookUp(frame, '_event')) || frame.value(object);
  return readMember(frame, requireObject(frame, owner, node, isChecked), node.name, node);
}

function array(frame: Frame, { items }: NodeOf<'array'>): SymbolicValue {
  const values = operands(frame, items);
  if (!items.some(({ kind }) => kind === 'spread')) return arrayValue(values);
  return concatenated(
    frame,
    values.map((value, index) => (items[index].kind === 'spread' ? value : arrayValue([value]))),
  );
}

function record(frame: Frame, { fields }: NodeOf<'record'>): SymbolicValue {
  const values = operands(
    frame,
    fields.flatMap(({ key, value }) => (key ? [key, value] : [value])),
  );
  return fields.reduce((earlier, { key }) => {
    if (!key) return spreadInto(frame, earlier, values.shift()!);
    const [name, value] = values.splice(0, 2);
    if (key.kind === 'string') assumeNoConversion(frame, key.value);
    const added = (text: string): SymbolicValue => ({
      ...earlier,
      fields: new Map([...earlier.fields, [frame.isEcmascript ? fieldNameOf(text) : text, value]]),
    });
    return select(
      isUnknown(earlier),
      UNKNOWN_VALUE,
      overCases(frame.context.symbols, [name], (text) =>
        text === '__proto__' ? UNKNOWN_VALUE : added(String(text)),
      ),
    );
  }, compoundValue([]));
}

function evaluate(frame: Frame, expression: Expression): SymbolicValue {
  const { context, language } = frame;
  switch (expression.kind) {
    case 'number':
      return numberLiteral(frame, expression);
    case 'boolean':
      return booleanValue(expression.value ? TRUE : FALSE);
    case 'string':
      return textValue(context.symbols, expression.value);
    case 'opaque':
      return UNKNOWN_VALUE;
    case 'name':
      return nameValue(frame, expression);
    case 'member':
    case 'index':
      return optionalChain(frame, expression) ?? member(frame, expression);
    case 'call':
      return optionalChain(frame, expression) ?? call(frame, expression);
    case 'new':
      return creation(frame, expression);
    case 'unary':
      return unary(frame, expression);
    case 'cast':
      return convert(
        frame,
        frame.value(expression.operand),
        typeNamed(context, expression.type, language),
        true,
      );
    case 'binary':
      return binary(frame, expression);
    case 'logical':
      return logical(frame, expression);
    case 'conditional':
      return conditional(frame, expression);
    case 'sequence':
      for (const operand of expression.operands.slice(0, -1)) perform(frame, operand);
      return frame.value(expression.operands.at(-1)!);
    case 'assign':
      return assignment(frame, expression, true);
    case 'update':
      return update(frame, expression, true);
    case 'array':
      return array(frame, expression);
    case 'spread':
      return iterated(frame, frame.value(expression.operand));
    case 'record':
      return record(frame, expression);
    case 'function':
      return functionValue(frame, expression);
    case 'unreadable':
      unreadable(frame, frame.source(expression), expression.mayAssign);
      return UNKNOWN_VALUE;
  }
}

export function valueOf(frame: Frame, expression: Expression): SymbolicValue {
  return frame.execution.given.get(expression) ?? frame.memory.compact(evaluate(frame, expression));
}

/** Evaluates an expression whose value is not used. */
export function perform(frame: Frame, expression: Expression): void {
  if (expression.kind === 'assign') assignment(frame, expression, false);
  else if (expression.kind === 'update') update(frame, expression, false);
  else if (expression.kind === 'sequence') for (const operand of expression.operands) perform(frame, operand);
  else frame.value(expression);
}
