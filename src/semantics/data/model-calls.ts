// Sends, calls of operations and tests for states: what code asks of the rest of the model.
import type { Expression, Extent, NodeOf } from '../../code/syntax';
import { mayHaveEffects } from '../../code/walk';
import { didYouMean } from '../../source/suggestion';
import type { Statement } from '../../system/system';
import { TRUE } from '../../system/term';
import { COMPOUND, UNKNOWN } from '../facts/symbols';
import { casesOf, integerValue } from './constants';
import { numberOfLiteral } from './conversions';
import type { Frame } from './frame';
import { callOperation } from './functions';
import { objectOf } from './members';
import { isDeclared } from './names';
import { operands } from './operands';
import { applyOperator } from './operators';
import type { DataOwner, Evaluator } from './scope';
import { booleanValue, itemsOf, mapTags, selectAmong, UNKNOWN_VALUE, type SymbolicValue } from './value';

export const STATE_TESTS = new Set([
  'In',
  'in',
  'inState',
  'isInState',
  'oclInState',
  'oclIsInState',
  'IS_IN',
]);

export interface Call extends Extent {
  name: string;
  receiver?: Expression;
  arguments: Expression[];
}

/** The receiver and the arguments, each evaluated once. */
export interface Evaluated {
  receiver?: SymbolicValue;
  given: SymbolicValue[];
}

export function evaluateCall(
  frame: Frame,
  { receiver, arguments: written }: Pick<Call, 'receiver' | 'arguments'>,
  isQuiet: boolean,
): Evaluated {
  const lenient = frame.with({ isLenient: true });
  if (!receiver) return { given: operands(isQuiet ? lenient : frame, written) };
  frame.execution.given.set(receiver, lenient.value(receiver));
  const [self, ...given] = operands(isQuiet ? lenient : frame, [receiver, ...written]);
  frame.execution.given.delete(receiver);
  return { receiver: self, given };
}

/** Has the model compile a send or a call. False if it does not define it. */
function delegate(
  frame: Frame,
  call: Pick<Call, 'receiver' | 'arguments'>,
  values: Evaluated,
  compile: (evaluator: Evaluator) => Statement[] | undefined,
): boolean {
  const { memory, scope, code, language } = frame;
  const known = new Map([
    [call.receiver, values.receiver],
    ...call.arguments.map((argument, index) => [argument, values.given[index]] as const),
  ]);
  // A port is found from the object that has it, which is a part of the receiver.
  const value = (expression: Expression): SymbolicValue =>
    known.get(expression) ??
    (mayHaveEffects(expression) ? UNKNOWN_VALUE : frame.with({ isLenient: true }).value(expression));
  const statements = compile({
    scope,
    code,
    value: (expression) => memory.contents(value(expression)),
    source: (expression) => frame.source(expression),
  });
  if (!statements) return false;
  const shared = call.arguments.find((_, index) =>
    values.given[index].tags.some((tag) => memory.target(tag)),
  );
  if (shared && (language === 'java' || language === 'ecmascript'))
    frame.assume('copy', `"${frame.source(shared)}" is sent as a copy, where the receiver would share it.`);
  frame.emitter.emit(statements);
  memory.doubtVariables();
  return true;
}

export function send(frame: Frame, signal: string, written: Expression[], target?: Expression): void {
  const call = { receiver: target, arguments: written };
  delegate(frame, call, evaluateCall(frame, call, false), (evaluator) =>
    frame.instance.actions.send(evaluator, signal, written, target),
  );
}

/** The operation whose body runs in place. One that triggers a transition of another object is an event. */
function bodyOf(
  frame: Frame,
  owner: DataOwner,
  { name, receiver, arguments: written }: Call,
): ReturnType<DataOwner['operation']> {
  const operation = owner.operation(name);
  const isOverload = operation !== undefined && operation.parameters.length < written.length;
  return operation?.body.length && !isOverload && !(receiver && owner.translator.handles(name))
    ? operation
    : undefined;
}

/** An operation's result, or unknown after a send. Undefined when the model does not define the name. */
export function modelCall(
  frame: Frame,
  call: Call,
  { receiver, given }: Evaluated,
): SymbolicValue | undefined {
  const { instance, memory } = frame;
  const invoke = (to: SymbolicValue | undefined): SymbolicValue | undefined => {
    const compile = (evaluator: Evaluator): Statement[] | undefined =>
      instance.actions.invoke(evaluator, call.name, call.arguments, call.receiver);
    return !frame.execution.guard && delegate(frame, call, { receiver: to, given }, compile)
      ? UNKNOWN_VALUE
      : undefined;
  };
  if (!receiver) {
    const operation = bodyOf(frame, instance, call);
    return operation ? callOperation(frame, instance, operation, given, call) : invoke(undefined);
  }
  const addressees = [receiver, ...itemsOf(memory.contents(receiver))];
  const runsBody = (tag: number): boolean =>
    Boolean(objectOf(frame, tag) && bodyOf(frame, objectOf(frame, tag)!, call));
  if (!addressees.some(({ tags }) => tags.some(runsBody))) return invoke(receiver);
  const held =
    addressees.length > 1 ? given.map((value, index) => frame.hold(value, call.arguments[index])) : given;
  const results = addressees
    .map((addressee) => memory.kept(addressee))
    .map((addressee) =>
      frame.byTag(addressee, (single, tag) => {
        const owner = objectOf(frame, tag);
        if (owner && runsBody(tag))
          return callOperation(frame, owner, bodyOf(frame, owner, call)!, held, call);
        if (owner || tag === UNKNOWN) return invoke(single) ?? UNKNOWN_VALUE;
        return UNKNOWN_VALUE;
      }),
    );
  return results.length > 1 ? UNKNOWN_VALUE : results[0];
}

/** Java's methods of texts and enumerations. */
export function javaMethod(
  frame: Frame,
  name: string,
  { receiver, given }: Evaluated,
): SymbolicValue | undefined {
  const { context } = frame;
  if (!receiver?.tags.every((tag) => tag === UNKNOWN || context.symbols.isText(tag))) return undefined;
  if (name === 'equals' && given.length === 1) return applyOperator(frame, '==', receiver, given[0]);
  if (name !== 'ordinal' || receiver.type?.kind !== 'enumeration') return undefined;
  const type = { ...receiver.type, values: undefined };
  return {
    ...mapTags(receiver, (single, tag) =>
      tag === UNKNOWN
        ? single
        : integerValue(numberOfLiteral(context, context.symbols.label(tag), type) ?? 0),
    ),
    type: undefined,
  };
}

export function stateTest(frame: Frame, { callee, arguments: written }: NodeOf<'call'>): SymbolicValue {
  const {
    instance,
    context: { symbols },
  } = frame;
  const named = written.at(-1)!;
  const isWord = named.kind === 'member' || (named.kind === 'name' && !isDeclared(frame, named.name));
  const states = isWord
    ? [{ when: TRUE, constant: frame.source(named) }]
    : casesOf(symbols, frame.value(named));
  const inState = (object: DataOwner | undefined): SymbolicValue =>
    selectAmong(
      states.map(({ when, constant: state }) => {
        const active = typeof state === 'string' ? object?.translator.inState(state) : undefined;
        if (!active && typeof state === 'string' && states.length === 1)
          frame.warn(
            'unknown-state',
            `There is no state "${state}", so the test for it is taken as unknown.${didYouMean(state, object?.translator.stateNames() ?? [])}`,
          );
        return [when, active ? booleanValue(active) : UNKNOWN_VALUE];
      }),
    );
  const subject = written.length > 1 ? written[0] : callee.kind === 'member' ? callee.object : undefined;
  const owner = subject && frame.with({ isLenient: true }).value(subject);
  if (owner?.tags.some((tag) => symbols.isReference(tag)))
    return mapTags(owner, (_, tag) =>
      symbols.isReference(tag) ? inState(objectOf(frame, tag)) : UNKNOWN_VALUE,
    );
  // A tool's own prefix, such as `ALH.`, names no object.
  return owner?.tags.some((tag) => tag === COMPOUND || symbols.isPlace(tag))
    ? UNKNOWN_VALUE
    : inState(instance);
}
