import { blocksOf, type Action } from '../../model/action';
import type { Statement } from '../../system/system';
import { compileBlock } from './block';
import { performActions } from './executable-content';
import type { Scope } from './scope';

/** Whether an action may change what a free guard depends on. */
function hasEffect(action: Action): boolean {
  if (action.kind === 'if') return action.branches.some(({ actions }) => actions.some(hasEffect));
  return !['log', 'raise', 'cancel', 'activity'].includes(action.kind);
}

export function compileActions(actions: Action[], scope: Scope): Statement[] {
  if (actions.length === 0) return [];
  const { freeGuards, builder } = scope.instance;
  const statements = blocksOf(actions).flatMap((block) =>
    compileBlock(scope, { text: '', position: block[0].position }, (frame) => performActions(frame, block)),
  );
  const assigns = statements.some(
    (statement) => statement.kind === 'assign' && builder.variables[statement.variable].lifetime === 'state',
  );
  return assigns || actions.some(hasEffect) ? [...statements, freeGuards.forget()] : statements;
}
