import { isC } from '../../code/language';
import type { Expression } from '../../code/syntax';
import { descendantsOf, mayHaveEffects, namesWrittenIn } from '../../code/walk';
import { shortened, type Frame } from './frame';
import type { SymbolicValue } from './value';

/** C does not say which operand comes first. That shows where one may write what another uses. */
function assumeOrder(frame: Frame, expressions: Expression[]): void {
  const uses = expressions.map((expression) =>
    descendantsOf([expression]).flatMap((node) => (node.kind === 'name' ? [node.name] : [])),
  );
  const runsCode = (name: string): boolean =>
    Boolean(
      frame.instance
        .operation(name)
        ?.body.some((action) => action.kind !== 'code' || writes(frame, action.code.text)),
    );
  const conflicts = expressions.some((expression, index) => {
    const others = uses.filter((_, other) => other !== index).flat();
    return (
      (uses[index].some(runsCode) && others.length > 0) ||
      namesWrittenIn([expression]).some((name) => others.includes(name) && frame.instance.store.find(name))
    );
  });
  const text = shortened(frame.source({ from: expressions[0].from, to: expressions.at(-1)!.to }));
  if (conflicts)
    frame.assume('order', `The operands in "${text}" are taken to be evaluated from left to right.`);
}

function writes({ context, language }: Frame, body: string): boolean {
  return descendantsOf(context.program.effect(body, language).instructions).some(({ kind }) =>
    ['assign', 'update', 'call'].includes(kind),
  );
}

/** Evaluates from left to right. Each value still holds when the last has been evaluated. */
export function operands(frame: Frame, expressions: Expression[]): SymbolicValue[] {
  const last = expressions.findLastIndex(mayHaveEffects);
  if (last >= 0 && expressions.length > 1 && isC(frame.language)) assumeOrder(frame, expressions);
  return expressions.map((expression, index) => {
    const value = frame.value(expression);
    return index < last ? frame.hold(value, expression) : value;
  });
}
