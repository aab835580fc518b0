import { anyOf, not } from '../../system/term';
import { ancestorsOf, type TransitionNode } from '../chart/tree';
import { certain, disjunction, type Condition } from '../data/condition';
import type { GuardUse } from '../data/free-guards';
import { compileGuard } from '../data/guards';
import type { Scope } from '../data/scope';

/**
 * The condition of an eventless transition. A state that only such transitions leave is a branch point. Where its
 * conditions are prose, the author means one of them to be true, so the last is the way out. Code gets no such help.
 */
export function eventlessCondition(transition: TransitionNode, scope: Scope): Condition {
  const compile = ({ element }: TransitionNode, use: GuardUse): Condition =>
    compileGuard(element.guard, scope, use);
  const guard = compile(transition, { remembered: true });
  const { source } = transition;
  if (!guard.prose || source.outgoing.length < 2) return guard;
  const waits = [source, ...ancestorsOf(source)].some(({ outgoing }) =>
    outgoing.some(({ element }) => element.triggers.length > 0),
  );
  if (waits) return guard;
  const later = source.outgoing
    .slice(source.outgoing.indexOf(transition) + 1)
    .map((other) => compile(other, {}).may);
  const { name, builder } = scope.instance;
  const mayBeShut = builder.otherReading({
    id: `way out ${name} ${source.element.id}`,
    kind: 'way-out',
    text: `One of the conditions out of ${source.name} is taken to be true.`,
    addsRuns: true,
    object: name,
    element: source.element.id,
    position: source.element.position,
  });
  return mayBeShut ? guard : disjunction([guard, certain(not(anyOf(later)))]);
}
