import { codeMayAssign } from '../../code/may-assign';
import { parseExpression } from '../../code/parse-expression';
import type { Action } from '../../model/action';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { compare, constant, isFalse, isTrue } from '../../system/term';
import { COMPOUND } from '../facts/symbols';
import { compileEffect, Effect } from './effects';
import { Evaluation } from './evaluation';
import { compileGuard } from './guards';
import type { Scope } from './scope';
import { fieldOf, hasTag, isUnknown, itemsOf, numberValue, UNKNOWN_VALUE, type Value } from './value';

type ActionOf<Kind> = Extract<Action, { kind: Kind }>;

export function compileActions(actions: Action[], scope: Scope): Statement[] {
  return actions.flatMap((action) => compileAction(action, scope));
}

function compileAction(action: Action, scope: Scope): Statement[] {
  const { instance } = scope;
  switch (action.kind) {
    case 'code':
      return compileEffect(action.code, scope);
    case 'activity':
      return instance.actions.runActivity(scope, action.activity);
    case 'assign':
      return assignment(action, scope);
    case 'raise':
    case 'send':
    case 'cancel':
      return [
        ...(instance.translator.eventAction?.(action, scope) ?? []),
        ...(action.kind === 'send' ? [instance.freeGuards.forget()] : []),
      ];
    case 'if':
      return action.branches.reduceRight<Statement[]>((otherwise, branch) => {
        const test = compileGuard(branch.condition, scope);
        return [...test.prepare, ...when(test.value, compileActions(branch.actions, scope), otherwise)];
      }, []);
    case 'foreach':
      return loop(action, scope);
    case 'group':
      throw new Error('Only the XState translator compiles a group of actions.');
    case 'log':
      return [];
    case 'foreign': {
      const code = { text: action.text, position: action.position };
      if (Object.hasOwn(instance.context.settings.effects, action.text.trim()))
        return compileEffect(code, scope);
      const effect = new Effect(scope, code);
      // A custom element can write only a variable that it names.
      const named = instance.store.names().filter((name) => words(action.text).includes(name));
      const mayAssign = /\b(name|location|id|var\w*|result)=/.test(action.text) ? named : [];
      const element = action.text.match(/[\p{L}\p{N}_.-]+(?=[\s/>]|$)/u)?.[0] ?? action.text;
      return [
        ...(mayAssign.length > 0 ? effect.unreadable(action.text, mayAssign) : effect.hostCall(element, [])),
        instance.freeGuards.forget(),
      ];
    }
  }
}

function assignment({ location, value }: ActionOf<'assign'>, scope: Scope): Statement[] {
  const effect = new Effect(scope, location, `${location.text} = ${value.text}`);
  const [target, source] = [parseExpression(location.text), parseExpression(value.text)];
  if (!target.ok) return effect.unreadable(`${location.text} = ${value.text}`, words(location.text));
  const evaluation = new Evaluation(scope, value);
  const statements = effect.assign(
    target.expression,
    source.ok ? effect.storable(evaluation, source.expression) : UNKNOWN_VALUE,
    value,
  );
  const changed = source.ok
    ? []
    : codeMayAssign(value.text).filter((name) => scope.instance.store.find(name));
  return [
    ...(changed.length > 0 ? effect.unreadable(value.text, changed) : []),
    ...evaluation.takeFaults(),
    ...effect.evaluation.takeFaults(),
    ...statements,
    ...effect.sideEffects(evaluation),
    scope.instance.freeGuards.forget(),
  ];
}

/** A loop runs over a copy of its array (SCXML 4.6), which matters only if its body assigns to that. */
function loop(action: ActionOf<'foreach'>, scope: Scope): Statement[] {
  const { text, position } = action.array;
  const array = new Evaluation(scope, action.array).whole();
  const assigned = assignedIn(action.actions);
  if (!words(text).some((name) => name && assigned.includes(name))) return unrolled(action, array, scope);
  const copy = scope.instance.store.temporary(`copy of ${text} at ${position?.line}:${position?.column}`);
  return [...copy.write(array), ...unrolled(action, copy.read(), scope)];
}

/** One round for each cell that the array may have. */
function unrolled(action: ActionOf<'foreach'>, array: Value, scope: Scope): Statement[] {
  const { store } = scope.instance;
  const rounds = itemsOf(array).flatMap((item, index) => {
    const bound = new Map([
      [action.item, item],
      ...(action.index ? [[action.index, numberValue(constant(index))] as const] : []),
    ]);
    const locals = new Map([...(scope.locals ?? []), ...bound]);
    const kept = [...bound].flatMap(([name, value]) =>
      store.declared.has(name) ? store.findOrCreate(name).write(value) : [],
    );
    return when(compare('>', fieldOf(array, 'length').number, constant(index)), [
      ...kept,
      scope.instance.freeGuards.forget(),
      ...compileActions(action.actions, { ...scope, locals }),
    ]);
  });
  if (isFalse(isUnknown(array))) return rounds;
  const skipped = new Effect(scope, action.array).unreadable(
    `the loop over ${action.array.text}`,
    assignedIn(action.actions),
  );
  return isTrue(isUnknown(array)) ? skipped : when(hasTag(array, COMPOUND), rounds, skipped);
}

function assignedIn(actions: Action[]): string[] {
  return actions.flatMap((action) => {
    if (action.kind === 'assign') return words(action.location.text);
    if (action.kind === 'code') return words(action.code.text);
    if (action.kind === 'if') return action.branches.flatMap((branch) => assignedIn(branch.actions));
    return action.kind === 'foreach' ? assignedIn(action.actions) : [];
  });
}

function words(text: string): string[] {
  return text.split(/[^\p{L}\p{N}_$]+/u);
}
