import type { Statement } from '../../system/system';
import { and, FALSE, not, read, type Term } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { mapBodies } from './draft';

/** Makes a step stop where it passes a bound, and no command run after it. Returns the term for a cut run. */
export function stopAtCuts(builder: SystemBuilder): Term {
  const cutting = new Map<number, boolean>();
  const mayCut = (statement: Statement): boolean => {
    if (statement.kind === 'assign') return statement.variable === builder.cut;
    if (statement.kind === 'if') return statement.then.some(mayCut) || statement.otherwise.some(mayCut);
    if (statement.kind !== 'call') return false;
    const cuts =
      cutting.get(statement.procedure) ?? builder.procedures[statement.procedure].body.some(mayCut);
    cutting.set(statement.procedure, cuts);
    return cuts;
  };
  if (![builder.start, ...builder.commands.map(({ body }) => body)].some((body) => body.some(mayCut)))
    return FALSE;

  const running = not(read(builder.cut));
  const stop = (body: Statement[]): Statement[] => {
    if (!body.some(mayCut)) return body;
    const stopped: Statement[] = [];
    let stretch: Statement[] | undefined = stopped;
    for (const statement of body) {
      if (!stretch) stopped.push({ kind: 'if', test: running, then: (stretch = []), otherwise: [] });
      const cuts = mayCut(statement);
      stretch.push(
        cuts && statement.kind === 'if'
          ? { ...statement, then: stop(statement.then), otherwise: stop(statement.otherwise) }
          : statement,
      );
      if (cuts) stretch = undefined;
    }
    return stopped;
  };
  mapBodies(builder, stop);
  for (const command of builder.commands) command.guard = and(command.guard, running);
  return read(builder.cut);
}
