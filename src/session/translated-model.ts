import type { Translation } from '../engines/engine';
import type { ElementId } from '../model/element';
import type { TraceStep } from '../trace/trace';

export interface TranslatedModel extends Translation {
  /** One for each entry of `commandLines`. */
  commandNames: string[];
  /** The states and transitions that a line enters, leaves or fires. */
  elementsByLine: Record<number, ElementId[]>;
}

/** Goes by name, because a trace may come from another lowering, in which the commands are numbered otherwise. */
export function linesOfStep(
  { commandNames, commandLines }: TranslatedModel,
  { command }: TraceStep,
): number[] {
  return commandLines.filter((_, index) => commandNames[index] === command).flat();
}
