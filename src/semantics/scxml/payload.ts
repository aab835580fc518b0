import type { NamedValue } from '../../model/action';
import type { Code } from '../../model/element';
import type { Statement } from '../../system/system';
import { compileBlock, pureValue } from '../data/block';
import { evaluatePayload } from '../data/executable-content';
import { attempt } from '../data/frame';
import { fieldNameOf } from '../data/members';
import type { Scope } from '../data/scope';
import { compoundValue, UNDEFINED_VALUE, type SymbolicValue } from '../data/value';

export function payloadOf(values: NamedValue[], scope: Scope): SymbolicValue {
  const evaluated = values.map(({ name, value }): [string, SymbolicValue] => [
    fieldNameOf(name),
    pureValue(scope, value),
  ]);
  return (
    evaluated.find(([name]) => name === '')?.[1] ??
    (values.length > 0 ? compoundValue(evaluated) : UNDEFINED_VALUE)
  );
}

/** Evaluates the values, and then runs `use`. If one raises an error, `otherwise` runs instead. */
export function withPayload(
  values: NamedValue[],
  scope: Scope,
  use: (data: SymbolicValue) => Statement[],
  otherwise: () => Statement[] = () => [],
): Statement[] {
  if (values.length === 0) return use(UNDEFINED_VALUE);
  return compileBlock(scope, values[0].value, (frame) => {
    const { emitter } = frame;
    emitter.labelled((done) => {
      attempt(frame, () => {
        const evaluated = new Map<Code, SymbolicValue>();
        evaluatePayload(frame, values, evaluated);
        if (emitter.reachable) emitter.emit(use(payloadOf(values, { ...scope, evaluated })));
        emitter.jump(done);
      });
      if (emitter.reachable) emitter.emit(otherwise());
    });
  });
}
