// Conditions. Where the model cannot evaluate one, it is a free choice.
import type { Expression, NodeOf } from '../../code/syntax';
import { descendantsOf, namesAlong } from '../../code/walk';
import { allOf, and, FALSE, isFalse, not, or, read, type Term } from '../../system/term';
import { negation } from './condition';
import { truthOf } from './conversions';
import type { FreeGuard } from './free-guards';
import { shortened, type Frame } from './frame';
import { isDeclared, lookUp } from './names';
import { applyOperator } from './operators';
import { isUnknown, type SymbolicValue } from './value';

/** A free choice that no other condition shares. */
export function freshChoice(frame: Frame, needed: Term, source: string): Term {
  const { emitter, instance, execution } = frame;
  if (isFalse(needed) || !emitter.reachable) return FALSE;
  const guard = execution.guard?.written.text.trim();
  const shown = (guard ?? shortened(source)).replace(/\s+/g, ' ');
  const { then } = emitter.branch(needed, () => {
    const variable = emitter.choice(`guard ${shortened(source)}`);
    const note = {
      id: `guard ${shown}`,
      kind: 'guard',
      text: `The guard [${shown}] cannot be evaluated from the model, so it may be true or false.`,
      replaceable: guard === undefined ? undefined : ({ kind: 'guard', text: guard } as const),
      position: frame.code.position,
    };
    emitter.emit([
      instance.builder.overApproximate(instance.name, note, { onlyIf: [variable], values: [read(variable)] }),
    ]);
    return read(variable);
  });
  return then ?? FALSE;
}

/** Whether a truth value is true, with a new choice where it is unknown. */
export function decide(frame: Frame, truth: SymbolicValue, source: string): Term {
  const unknown = isUnknown(truth);
  return or(truth.number, and(unknown, freshChoice(frame, unknown, frame.code.shownAs ?? source)));
}

/** `a != b` is the negation of `a == b`, so the two share one choice. So are `>=` and `<`, unless a side is NaN. */
function positiveForm(frame: Frame, expression: Expression): { text: string; negated: boolean } {
  const whole = { text: frame.source(expression), negated: false };
  if (expression.kind !== 'binary') return whole;
  const { operator } = expression;
  const [left, right] = [expression.left, expression.right].map((side) => `(${frame.source(side)})`);
  if (['==', '!=', '===', '!=='].includes(operator))
    return { text: `${left} =${operator.slice(1)} ${right}`, negated: operator.startsWith('!') };
  if (operator === '<' || operator === '>')
    return { text: operator === '<' ? `${left} < ${right}` : `${right} < ${left}`, negated: false };
  const question = {
    kind: 'not-a-number',
    text: 'Unknown values that are compared by size are taken to be numbers.',
    addsRuns: true,
  };
  if ((operator !== '<=' && operator !== '>=') || (frame.isEcmascript && frame.otherReading(question)))
    return whole;
  return { text: operator === '>=' ? `${left} < ${right}` : `${right} < ${left}`, negated: true };
}

function isRepeatable(frame: Frame, expression: Expression): boolean {
  return descendantsOf([expression]).every((node) => {
    if (node.kind === 'assign' || node.kind === 'update' || node.kind === 'new') return false;
    if (node.kind !== 'call') return true;
    const name = namesAlong(node.callee).at(-1);
    return name !== undefined && !isDeclared(frame, name) && !frame.instance.operation(name)?.body.length;
  });
}

function sourceOf(frame: Frame, expression: Expression): FreeGuard['source'] {
  const parts = descendantsOf([expression]);
  if (parts.some(({ kind }) => kind === 'call')) return 'call';
  const isOutside = (name: string): boolean => !isDeclared(frame, name) && !lookUp(frame, name);
  return parts.some((part) => part.kind === 'name' && isOutside(part.name)) ? 'outside' : 'data';
}

/** Nobody wrote the parts of an XState guard's meaning, so there only the whole guard has a name. */
function claimOf(frame: Frame, expression: Expression, text: string, negated: boolean): FreeGuard['claim'] {
  const { written } = frame.execution.guard!;
  if (!written.meaning) return { text };
  const parsed = frame.context.program.expression(frame.code.text, frame.syntax);
  let [whole, isOpposite] = [parsed.ok ? parsed.expression : undefined, negated];
  while (whole?.kind === 'unary' && whole.operator === '!')
    [whole, isOpposite] = [whole.operand, !isOpposite];
  return whole === expression ? { text: written.text, negated: isOpposite } : undefined;
}

/** Guards with the same text agree until something happens, and the code of an effect always chooses anew. */
function leaf(frame: Frame, expression: Expression, value: SymbolicValue): Term {
  const { instance, emitter, execution } = frame;
  const { guard } = execution;
  const truth = truthOf(frame, value);
  const unknown = isUnknown(truth);
  if (isFalse(unknown) || !emitter.reachable) return truth.number;
  if (!guard || frame.isCalled || frame.memory.hasWritten || !isRepeatable(frame, expression))
    return decide(frame, truth, frame.source(expression));
  const { text, negated } = positiveForm(frame, expression);
  const isProse = expression.kind === 'name' && !frame.isEcmascript && !isDeclared(frame, expression.name);
  const chosen = instance.freeGuards.choice(
    {
      key: isProse ? text.toLowerCase() : text,
      text,
      claim: claimOf(frame, expression, text, negated),
      source: sourceOf(frame, expression),
      needed: unknown,
      code: frame.code,
      offset: expression.from,
      written: guard.written,
    },
    guard.use,
  );
  guard.choices.push(chosen);
  emitter.emit(chosen.prepare);
  return or(truth.number, and(unknown, (negated ? negation(chosen) : chosen).value));
}

/** `=` in a guard is likely a slip. It assigns where the language says so, and is read as a comparison where none is stated. */
function loneEquals(frame: Frame, node: NodeOf<'assign'>): SymbolicValue {
  const quoted = `"${frame.source(node)}"`;
  if (!frame.isEcmascript || frame.instance.store.isStrict) {
    frame.warn('lone-equals', `${quoted} assigns. To compare, write "==".`);
    return frame.value(node);
  }
  const text = `${quoted} is read as a comparison, but in ECMAScript "=" assigns. Write "==".`;
  frame.warn('lone-equals', text);
  if (frame.otherReading({ kind: 'lone-equals', text })) return frame.value(node);
  return applyOperator(frame, '==', frame.value(node.target), frame.value(node.value));
}

/** Each operand is evaluated only while those before it leave the result open. */
function junction(frame: Frame, { operator, operands }: NodeOf<'logical'>): Term {
  const open = (term: Term): Term => (operator === '&&' ? term : not(term));
  let passed: Term[] = [];
  for (const operand of operands) {
    const { test, then, emitted } = frame.emitter.branch(allOf(passed), () => open(frame.test(operand)));
    if (emitted) passed = [test];
    passed.push(then ?? FALSE);
  }
  return open(allOf(passed));
}

export function test(frame: Frame, expression: Expression): Term {
  if (expression.kind === 'unary' && expression.operator === '!') return not(frame.test(expression.operand));
  if (expression.kind === 'logical' && expression.operator !== '??') return junction(frame, expression);
  // Asking whether there is an event reads nothing of it.
  const event = expression.kind === 'name' && expression.name === '_event' && lookUp(frame, expression.name);
  if (event) return leaf(frame, expression, event);
  const isSlip =
    expression.kind === 'assign' && !expression.operator && frame.execution.guard && !frame.isCalled;
  return leaf(frame, expression, isSlip ? loneEquals(frame, expression) : frame.value(expression));
}
