import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { constant, equals, FALSE, read, type Term } from '../../system/term';
import type { Actor } from '../objects/actor';

/**
 * Sets a new scratch variable to the number (from 1) of any open option, or to 0 when none is open.
 * A choice is made only where two options really are open together.
 */
export function chooseAmong(
  actor: Actor,
  name: string,
  open: Term[],
): { statements: Statement[]; variable: number } {
  const { builder } = actor.world;
  const variable = builder.variable(actor.name, name, { max: open.length, lifetime: 'scratch' });
  const options = open.flatMap((test, index) => {
    const take = [assign(variable, constant(index + 1))];
    return when(
      test,
      index === 0 ? take : when(equals(variable, 0), take, eitherOr(actor, `${name} ${index + 1}`, take, [])),
    );
  });
  return { statements: [assign(variable, FALSE), ...options], variable };
}

export function eitherOr(actor: Actor, name: string, first: Statement[], second: Statement[]): Statement[] {
  const variable = actor.world.builder.flag(actor.name, `prefers ${name}`, 'scratch');
  return [{ kind: 'choose', variable, min: 0, max: 1 }, ...when(read(variable), second, first)];
}
