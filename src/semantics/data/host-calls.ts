// Calls of what the model does not define.
import type { Expression } from '../../code/syntax';
import { namesAlong, namesWrittenIn } from '../../code/walk';
import { TRUE } from '../../system/term';
import { free, recordsReached, slotNamed } from './assignment';
import { shortened, type Frame } from './frame';
import type { Slot } from './slot';
import { UNKNOWN_VALUE, type SymbolicValue } from './value';

/** Output, which changes no variable. */
const PRINTS =
  /^(printf|puts|putchar|(console|Serial|System\.(out|err))\.(print\w*|log|info|warn|error|debug|trace))$/;
/** By their names these take their arguments by value. The call is an assumption either way. */
const LIKELY_BY_VALUE = /log|print|trace|debug|write|set|send|show|display|delay|sleep|mode$/i;

export interface HostCall {
  /** The callee's names: `Serial`, `print`. */
  path: string[];
  /** The receiver, if there is one, and the arguments. */
  values: SymbolicValue[];
  written: Expression[];
  /** A custom element reports its errors in its own way. */
  neverThrows?: boolean;
}

/** Notes what the functions among these values assign. Whoever gets one may call it, now or in a later call. */
function handOver({ context: { symbols }, instance }: Frame, values: SymbolicValue[]): void {
  for (const value of values) {
    for (const meaning of value.tags.map((tag) => symbols.meaning(tag)))
      if (meaning.kind === 'function') instance.store.learnScripted(namesWrittenIn([meaning.source.node]));
  }
}

/** C++ may take any variable by reference. */
function references(frame: Frame, { path, written }: HostCall): Slot[] {
  if (frame.language !== 'c++' || path.some((name) => LIKELY_BY_VALUE.test(name))) return [];
  return written.flatMap((argument) => {
    const names = argument.kind === 'index' ? [] : namesAlong(argument).filter((name) => name !== 'this');
    const slot = names.length === 1 ? slotNamed(frame, names[0]) : undefined;
    return slot && !frame.instance.referenced(names[0]) ? [slot] : [];
  });
}

/** The host may change what the call can reach, and is taken to change nothing else. Its result is unknown. */
export function hostCall(frame: Frame, call: HostCall): SymbolicValue {
  const { instance, context, emitter, execution } = frame;
  const { builder, store } = instance;
  const name = call.path.at(-1) ?? '';
  if (!emitter.reachable) return UNKNOWN_VALUE;
  if (!execution.guard) {
    const called = { kind: 'called', object: instance.name, name } as const;
    emitter.emit([context.mentions.has(name) ? builder.mark(called) : builder.incidentalMark(called, [])]);
  }
  if (PRINTS.test(call.path.join('.'))) return UNKNOWN_VALUE;
  handOver(frame, call.values);
  const quoted = `"${shortened(frame.written)}" calls what the model does not define.`;
  const reached = recordsReached(frame, call.values);
  if (execution.guard || frame.scope.quiet === 'value') {
    // UML asks of a guard that it change nothing (14.5.11), so only a chart's own records are in doubt.
    if (instance.isScxml && reached.length > 0)
      frame.assume('host-call', `${quoted} That is taken to change no variable.`, true);
  } else {
    const scripted = store.scripted().flatMap((variable) => store.find(variable) ?? []);
    const changed = [...new Set([...reached, ...references(frame, call), ...scripted])];
    const names = changed.filter(({ address }) => !address.temporary).map((slot) => slot.name);
    const outcome =
      names.length > 0
        ? `may give any value to ${names.join(', ')}, and is taken to change no other variable`
        : 'is taken to change no variable';
    if (
      store.declaresData ||
      store.names().some((variable) => !store.declared.has(variable)) ||
      changed.length > 0
    )
      frame.assume('host-call', `${quoted} That ${outcome}.`, true);
    for (const slot of changed) free(frame, slot);
  }
  if (!call.neverThrows) frame.mayThrowIf(TRUE);
  return UNKNOWN_VALUE;
}
