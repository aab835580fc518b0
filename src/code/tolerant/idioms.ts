// The macros and call shapes that modelling tools use for reading, writing and sending.
import type { Expression, Instruction } from '../syntax';

type Call = Extract<Expression, { kind: 'call' }>;

function macroName({ callee }: Call): string | undefined {
  return callee.kind === 'name' ? callee.name : undefined;
}

function attribute({ arguments: [object, name], from, to }: Call): Expression | undefined {
  return name?.kind === 'name' ? { kind: 'member', object, name: name.name, from, to } : undefined;
}

/** `GET(object, name)` is `object.name`, and `AT(array, i)` is `array[i]`. */
export function expandReadMacro(call: Call): Expression {
  if (call.arguments.length !== 2) return call;
  const [object, index] = call.arguments;
  if (macroName(call) === 'AT') return { kind: 'index', object, index, from: call.from, to: call.to };
  return (macroName(call) === 'GET' && attribute(call)) || call;
}

/** `sig`, `sig(args)`, `ref.sig` or `ref.sig(args)`, as a send. */
export function asSend(message: Expression, target?: Expression): Instruction | undefined {
  const { from, to } = message;
  const [head, values] = message.kind === 'call' ? [message.callee, message.arguments] : [message, []];
  if (head.kind === 'name') return { kind: 'send', signal: head.name, arguments: values, target, from, to };
  if (head.kind !== 'member' || target) return undefined;
  return { kind: 'send', signal: head.name, arguments: values, target: head.object, from, to };
}

/** `SEND`, `SET`, `INC` and `DEC`; UML-RT's `port.sig(args).send()`; Rhapsody's `ref->GEN(sig)`. */
export function expandStatementIdiom(call: Expression): Instruction | undefined {
  if (call.kind !== 'call') return undefined;
  const { callee, arguments: values, from, to } = call;
  const spanning = (send?: Instruction): Instruction | undefined => send && { ...send, from, to };
  if (callee.kind === 'member') {
    if (callee.name === 'GEN' && values.length === 1) return spanning(asSend(values[0], callee.object));
    const viaPort = callee.object.kind === 'call' && callee.object.callee.kind === 'member';
    return callee.name === 'send' && viaPort && !values.length ? spanning(asSend(callee.object)) : undefined;
  }
  const macro = macroName(call);
  if (macro === 'GEN' && values.length === 1) {
    return spanning(asSend(values[0], { kind: 'name', name: 'this', from, to }));
  }
  if (macro === 'SEND' && values[1]?.kind === 'name') {
    return { kind: 'send', signal: values[1].name, arguments: values.slice(2), target: values[0], from, to };
  }
  const target = attribute(call);
  if (!target || values.length > 3) return undefined;
  if (macro === 'SET' ? !values[2] : macro !== 'INC' && macro !== 'DEC') return undefined;
  const value: Expression = values[2] ?? { kind: 'number', value: 1, from, to };
  const operator = macro === 'SET' ? undefined : macro === 'INC' ? '+' : '-';
  return { kind: 'expression', expression: { kind: 'assign', target, operator, value, from, to }, from, to };
}
