import type { Question } from '../../system/question';
import { assign } from '../../system/statement';
import type { System } from '../../system/system';
import { and, constant, enabled, equals, FALSE, read, TRUE, type Term } from '../../system/term';
import { Random } from './random';
import { QUESTION_KINDS, randomQuestions } from './random-systems';
import { pass, SystemBuilder } from './system-builder';

/**
 * Processes that race for a shared variable. A place may have a timer, of any kind, and a guard may hold it up. With
 * no `longest` delay there are no timers. Some moves are strongly fair.
 */
export function randomTimedProblem(seed: number, longest: number): { system: System; questions: Question[] } {
  const random = new Random(seed);
  const builder = new SystemBuilder();
  const shared = builder.integer('shared', 0, 1);
  const moved = builder.boolean('moved', { lifetime: 'pulse' });
  const atoms: Term[] = [equals(shared, 0), read(moved)];
  random.times(2, 3, (process) => {
    const count = random.between(2, 3);
    const at = builder.integer(`at${process}`, 0, count - 1);
    const timers = random.times(count, count, (place) => {
      atoms.push(equals(at, place));
      if (longest === 0 || (builder.system.timers?.length ?? 0) >= 4 || random.chance(0.35)) return undefined;
      const earliest = random.between(0, longest);
      const latest = random.pick([earliest, earliest, earliest, random.between(earliest, longest), Infinity]);
      return builder.timer(`timer${process}.${place}`, equals(at, place), earliest, latest);
    });
    if (timers[0]) builder.system.start.push(timers[0].start);
    const fair: number[] = [];
    timers.forEach((own, place) =>
      random.times(1, 2, (index) => {
        const name = `move${process}.${place}.${index}`;
        const [target, mark] = [random.between(0, count - 1), builder.mark(name)];
        const guard = and(
          equals(at, place),
          random.chance(0.35) ? equals(shared, random.between(0, 1)) : TRUE,
        );
        const body = [
          pass(mark),
          assign(at, constant(target)),
          ...(timers[target] && (target !== place || random.chance(0.7) || index === 0)
            ? [timers[target].start]
            : []),
          ...(random.chance(0.5) ? [assign(shared, constant(random.between(0, 1)))] : []),
          ...(random.chance(0.3) ? [assign(moved, TRUE)] : []),
        ];
        const kind = own && index === 0 ? 'timer' : random.pick(['optional', 'optional', 'free', 'urgent']);
        const urgent = kind === 'urgent' && target > place;
        const command = builder.command(name, guard, body, {
          optional: kind === 'optional',
          urgent,
          timer: kind === 'timer' ? own!.timer : undefined,
        });
        if (kind === 'free' || kind === 'urgent') fair.push(command);
        if (kind === 'timer' || !random.chance(longest > 0 ? 0.08 : 0.3)) return;
        const byRequest = random.chance(0.3);
        (builder.system.strongFairness ??= []).push({
          name,
          possible: byRequest ? FALSE : enabled([command]),
          requested: byRequest ? [Math.max(0, mark - 1)] : [],
          taken: [mark],
        });
      }),
    );
    if (fair.length > 0) builder.fair(`process${process}`, fair);
  });
  const { system } = builder;
  if (random.chance(0.15)) system.justice.push(random.pick(atoms));
  atoms.push(enabled(random.some([...system.commands.keys()], 0.3)));
  const questions = randomQuestions(seed, system, QUESTION_KINDS, 2, { atoms, next: true, depth: 2 }).map(
    (question) =>
      question.kind === 'acyclic'
        ? {
            ...question,
            commands: question.commands.filter((command) => system.commands[command].timer === undefined),
          }
        : question,
  );
  return { system, questions };
}
