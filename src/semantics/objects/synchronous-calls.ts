// A step that calls another object is not complete until that has handled the call (UML 2.5.1, 14.2.3.9.1).
import type { Element } from '../../model/element';
import { assign } from '../../system/statement';
import type { Procedure, Statement } from '../../system/system';
import { allOf, and, FALSE, not, read, TRUE } from '../../system/term';
import type { DraftCommand, SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import { Coroutines } from '../threads/coroutines';
import { deepAccessAnalysis, mayCall } from '../threads/workspace';
import type { ObjectInstance } from './instance';

/** For code that runs beside other threads of its object, which would go on while it waits. */
export function blockingAll(
  { builder, name }: ObjectInstance,
  { id, position }: Element,
  body: Statement[],
): Statement[] {
  if (!mayCall(builder, body, builder.awaitReply)) return [];
  const text = `While one of its activities waits for a call to return, all of ${name} is taken to wait.`;
  return [builder.assume(name, { id: `blocking ${id}`, kind: 'blocking-call', text, element: id, position })];
}

/** Ends each step at a synchronous call, and adds a command that does the rest. `starts` has each object's first step. */
export function suspendAtCalls(builder: SystemBuilder, starts: Map<ObjectInstance, Procedure>): void {
  const callFlags = [...starts.keys()].flatMap((instance) =>
    instance.facts.callees.items().map((callee) => instance.callFlag(callee)),
  );
  if (callFlags.length === 0) return;
  const commands = new Map<string, DraftCommand[]>();
  for (const command of builder.commands) addTo(commands, command.meaning.object, command);
  const accessOf = deepAccessAnalysis(builder);

  for (const [{ name, translator }, start] of starts) {
    const coroutines = new Coroutines(builder, name, (statement) => statement === builder.awaitReply);
    const own = commands.get(name) ?? [];
    const calling = [start, ...own].filter(({ body }) => coroutines.mayPause(body));
    if (calling.length === 0) continue;
    const waiting = builder.flag(name, 'is in a call');
    const view = translator.viewDuring?.(read(waiting));
    for (const command of own) command.guard = and(command.guard, not(read(waiting)));

    for (const step of calling) {
      const { writes } = accessOf(step.body);
      const answered = allOf(callFlags.filter((flag) => writes.has(flag)).map((flag) => not(read(flag))));
      const body: Statement[] = [...(view?.hold ?? []), ...step.body, ...(view?.release ?? [])];
      const coroutine = coroutines.of(step.name, body, [assign(waiting, TRUE), ...(view?.update ?? [])]);
      step.body = coroutine.start;
      builder.command(
        `${step.name}, after its call`,
        and(coroutine.isPaused, answered),
        [assign(waiting, FALSE), ...coroutine.resume],
        { object: name, cause: 'message' },
        `${name} goes on after a call`,
      );
    }
  }
}
