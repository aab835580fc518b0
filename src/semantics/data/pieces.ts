// A frame's whole text, as a value or as an effect.
import { isProse, mayAssign, startsWithLabel } from '../../code/parse';
import type { Expression, Instruction } from '../../code/syntax';
import { TRUE } from '../../system/term';
import { slotNamed, unreadable } from './assignment';
import { shortened, type Frame } from './frame';
import { UNKNOWN_VALUE, type SymbolicValue } from './value';

/** A longer text may have been too deep for the parser, and not wrong. */
const MAX_JUDGED_LENGTH = 2000;

/** Where the data model is ECMAScript, other text raises an error. Prose and other notations may be meant as a sketch. */
function checkSyntax(frame: Frame, syntaxError: string | undefined, isReadable: boolean): void {
  const { code, instance, isReplaced } = frame;
  const { store, translator } = instance;
  if (
    !syntaxError ||
    isReplaced ||
    !translator.raiseError ||
    !(store.isStrict || translator.awaitsErrors?.())
  )
    return;
  const quoted = `"${shortened(code.text)}" is no ECMAScript`;
  const maySketch =
    isReadable || isProse(code.text) || startsWithLabel(code.text) || code.text.length > MAX_JUDGED_LENGTH;
  const text = `${quoted}. It is read as a sketch, though a processor would raise error.execution.`;
  frame.warn('not-ecmascript', maySketch ? text : `${quoted}, so it raises error.execution: ${syntaxError}.`);
  if (!maySketch || frame.otherReading({ kind: 'not-ecmascript', text })) frame.throwIf(TRUE);
}

/** Undefined where the text is no expression. */
export function expressionOf(frame: Frame): Expression | undefined {
  const parsed = frame.context.program.expression(frame.code.text, frame.syntax);
  checkSyntax(frame, parsed.syntaxError, parsed.ok);
  return parsed.ok ? parsed.expression : undefined;
}

/** The value of text that is no expression is unknown, and the text may assign what it appears to. */
export function unreadableValue(frame: Frame): SymbolicValue {
  const changed = mayAssign(frame.code.text, true).filter((name) => slotNamed(frame, name));
  if (changed.length > 0 && !isProse(frame.code.text)) unreadable(frame, frame.code.text, changed);
  return UNKNOWN_VALUE;
}

export function valueOfCode(frame: Frame): SymbolicValue {
  const expression = expressionOf(frame);
  return expression ? frame.value(expression) : unreadableValue(frame);
}

export function instructionsOf(frame: Frame): Instruction[] {
  const { instructions, syntaxError } = frame.context.program.effect(frame.code.text, frame.syntax);
  checkSyntax(
    frame,
    syntaxError,
    instructions.every(({ kind }) => kind !== 'unreadable'),
  );
  return instructions;
}
