import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { constant, equals, FALSE, read, type Term } from '../../system/term';
import type { Owner } from './owner';

/**
 * Sets a new scratch variable to the number (from 1) of any open option, or to 0 when none is open.
 * A choice is made only where two options really are open together.
 */
export function chooseAmong(
  owner: Owner,
  name: string,
  open: Term[],
): { statements: Statement[]; variable: number } {
  const { builder } = owner;
  const variable = builder.variable(owner.name, name, { max: open.length, lifetime: 'scratch' });
  const options = open.flatMap((test, index) => {
    const take = [assign(variable, constant(index + 1))];
    return when(
      test,
      index === 0 ? take : when(equals(variable, 0), take, eitherOr(owner, `${name} ${index + 1}`, take, [])),
    );
  });
  return { statements: [assign(variable, FALSE), ...options], variable };
}

export function eitherOr(owner: Owner, name: string, first: Statement[], second: Statement[]): Statement[] {
  const variable = owner.builder.flag(owner.name, `prefers ${name}`, 'scratch');
  return [{ kind: 'choose', variable, min: 0, max: 1 }, ...when(read(variable), second, first)];
}
