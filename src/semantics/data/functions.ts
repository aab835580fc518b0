// Expands a call of a function or an operation in place.
import { isC } from '../../code/language';
import type { Expression, Extent, Instruction, NodeOf } from '../../code/syntax';
import { descendantsOf, namesWrittenIn } from '../../code/walk';
import type { Operation } from '../../model/structure';
import { variablesIn } from '../../system/term';
import type { FunctionSource } from '../facts/symbols';
import { assignTo, slotNamed, unreadable } from './assignment';
import { convert } from './conversions';
import { typeNamed, typeOfAttribute, type DataType } from './data-type';
import { Environment, type Frame } from './frame';
import { instructionsOf, valueOfCode } from './pieces';
import type { DataOwner } from './scope';
import { NO_VALUE, symbolValue, termsOf, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from './value';

const MAX_RECURSION = 8;
const MAX_CALL_DEPTH = 24;

export function functionValue(frame: Frame, node: NodeOf<'function'>): SymbolicValue {
  const { execution, context, code, environment } = frame;
  const names = descendantsOf(node.body).flatMap((inner) => (inner.kind === 'name' ? [inner.name] : []));
  const isOuter = (name: string): boolean =>
    name === 'this'
      ? node.arrow && frame.self !== undefined
      : !node.parameters.includes(name) &&
        Boolean(environment.scopeOf(name) ?? frame.scope.locals?.has(name));
  const captures = names.some(isOuter);
  const site = frame.site(frame.instance.name, node);
  const tag = context.symbols.function(captures ? frame.memory.numbered(site) : site, {
    node,
    code,
    captures,
  });
  if (captures) execution.closures.set(tag, frame);
  return symbolValue(tag);
}

/** A new local with its first value. */
export function bind(
  frame: Frame,
  name: string,
  value: SymbolicValue,
  node: Pick<Extent, 'from'>,
  type?: DataType,
  constant = false,
): void {
  const slot = frame.memory.local(frame.site(name, node));
  slot.setType(type, frame.language);
  assignTo(frame, slot, value, name);
  frame.environment.names.set(name, { slot, constant });
}

/** Runs a body, and gives what it returns. */
function resultOf(
  frame: Frame,
  body: Instruction[],
  node: Pick<Extent, 'from'>,
  type?: DataType,
): SymbolicValue {
  const { emitter, memory } = frame;
  const fallsOff = frame.isEcmascript ? UNDEFINED_VALUE : UNKNOWN_VALUE;
  const returns = descendantsOf(body, ({ kind }) => kind !== 'function').filter(
    ({ kind }) => kind === 'return',
  );
  if (returns.length === 0) return (frame.run(body), fallsOff);
  const result = memory.local(frame.site('the result', node));
  result.setType(type, frame.language);
  emitter.labelled((label) => {
    frame.with({ exits: { return: { label, result } } }).run(body);
    memory.store(result, fallsOff);
  });
  return emitter.reachable ? memory.read(result) : NO_VALUE;
}

/** Undefined where recursion would go on. */
function expanding(frame: Frame, key: string, expand: () => SymbolicValue): SymbolicValue | undefined {
  const { calls, budget } = frame.execution;
  const depth = calls.filter((call) => call === key).length;
  if (depth > 0 && !frame.emitter.reachable) return NO_VALUE;
  if (depth >= MAX_RECURSION || calls.length >= MAX_CALL_DEPTH || (budget <= 0 && calls.length > 0))
    return undefined;
  calls.push(key);
  const result = expand();
  calls.pop();
  return result;
}

export function callFunction(
  frame: Frame,
  tag: number,
  source: FunctionSource,
  given: SymbolicValue[],
  self: SymbolicValue | undefined,
  call: Extent,
): SymbolicValue {
  const { node } = source;
  const maker = frame.execution.closures.get(tag);
  const expand = (): SymbolicValue => {
    const around = maker ?? frame.enter(source.code, { ...frame.scope, locals: undefined }, frame.written);
    const named = new Environment(around.environment);
    const inner = around.with({
      environment: new Environment(named),
      exits: {},
      isCalled: true,
      isSetup: false,
      isLenient: false,
      self: node.arrow ? around.self : self,
    });
    if (node.name && !around.environment.scopeOf(node.name) && !frame.instance.store.find(node.name))
      bind(inner.with({ environment: named }), node.name, symbolValue(tag), node);
    node.parameters.forEach((name, index) => bind(inner, name, given[index] ?? UNDEFINED_VALUE, node));
    return resultOf(inner, node.body, node);
  };
  const result =
    source.captures && !maker ? undefined : expanding(frame, `${source.code.text} ${node.from}`, expand);
  if (!result) unreadable(frame, frame.source(call), namesWrittenIn(node.body));
  return result ?? UNKNOWN_VALUE;
}

function bindParameters(
  frame: Frame,
  inner: Frame,
  { parameters }: Operation,
  given: SymbolicValue[],
  written: Expression[],
): void {
  parameters.forEach((parameter, index) => {
    const type = typeOfAttribute(frame.context, parameter, inner.language);
    const argument = written.at(index);
    const suffix =
      isC(inner.language) && !parameter.type?.startsWith('const') ? parameter.type?.trim().at(-1) : undefined;
    const isReference = parameter.out || suffix === '&';
    const shared =
      (isReference || suffix === '*') && argument?.kind === 'name' && slotNamed(frame, argument.name);
    if (shared) return void inner.environment.names.set(parameter.name, { slot: shared });
    if (isReference && argument)
      frame.assume('copy', `"${frame.source(argument)}" is copied where the operation would share it.`);
    const value =
      given[index] ?? (parameter.value ? valueOfCode(inner.enter(parameter.value)) : UNKNOWN_VALUE);
    // C passes an array as a pointer.
    bind(
      inner,
      parameter.name,
      value,
      { from: index },
      type?.kind === 'array' ? { ...type, length: undefined } : type,
    );
  });
}

export function callOperation(
  frame: Frame,
  owner: DataOwner,
  operation: Operation,
  given: SymbolicValue[],
  call: { arguments: Expression[] } & Extent,
): SymbolicValue {
  const { memory, emitter, execution } = frame;
  const key = `${owner.name}.${operation.name}()`;
  const within = frame.scope.within ?? [];
  const [first] = operation.body;
  const isCode = first.kind === 'code' && operation.body.length === 1;
  const expand = (): SymbolicValue => {
    const scope = {
      instance: owner,
      within: [...within, key],
      betweenStatements: frame.scope.betweenStatements,
    };
    const text = isCode ? first.code.text.trim() : key;
    const { effects } = frame.context.settings;
    const code = {
      ...(isCode ? first.code : frame.code),
      text: Object.hasOwn(effects, text) ? effects[text] : text,
    };
    const inner = frame.enter(code, scope, text).with({ isCalled: true });
    bindParameters(frame, inner, operation, given, call.arguments);
    if (isCode) {
      const type = typeNamed(frame.context, operation.returns, inner.language);
      return convert(inner, resultOf(inner, instructionsOf(inner), { from: 0 }, type), type);
    }
    // An activity is compiled apart, and reads the parameters as they are now.
    const locals = new Map(
      [...inner.environment.names].map(([name, local]) => [name, memory.contents(memory.read(local!.slot))]),
    );
    for (const term of [...locals.values()].flatMap(termsOf))
      for (const variable of variablesIn(term)) emitter.temporaries.delete(variable);
    execution.perform(frame.enter(code, { ...scope, locals }), operation.body);
    return UNKNOWN_VALUE;
  };
  const result = !isCode && within.includes(key) ? undefined : expanding(frame, key, expand);
  if (!result) {
    const written = isCode
      ? namesWrittenIn(
          frame.context.program.effect(first.code.text, frame.enter(first.code).syntax).instructions,
        )
      : [];
    unreadable(frame.enter(frame.code, { instance: owner }, frame.written), frame.source(call), written);
  }
  return result ?? UNKNOWN_VALUE;
}
