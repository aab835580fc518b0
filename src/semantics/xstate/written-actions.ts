// What can be told of actions before they are compiled.
import type { Action } from '../../model/action';
import { HOST_ACTOR } from '../../model/xstate';
import type { Chart } from '../chart/tree';

export function actionsIn({ states, transitions }: Chart): Action[] {
  return [
    ...states.flatMap(({ element }) => [...element.entry, ...element.exit]),
    ...transitions.flatMap(({ element }) => element.effect),
  ];
}

export function wordsOf(texts: string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.split(/[^\p{L}\d_$]+/u)));
}

export function leavesOf(actions: Action[]): Action[] {
  return actions.flatMap((action) => {
    if (action.kind === 'group') return leavesOf(action.actions);
    return action.kind === 'if' ? action.branches.flatMap((branch) => leavesOf(branch.actions)) : [action];
  });
}

/** All the ECMAScript that the actions evaluate. */
export function textsIn(actions: Action[]): string[] {
  return actions.flatMap((action) => {
    if (action.kind === 'group')
      return [...action.constants.map(({ value }) => value.text), ...textsIn(action.actions)];
    if (action.kind === 'if')
      return action.branches.flatMap((branch) => [branch.condition?.text ?? '', ...textsIn(branch.actions)]);
    if (action.kind === 'assign') return [action.value.text];
    if (action.kind !== 'send') return [];
    return [
      ...action.payload.map(({ value }) => value.text),
      typeof action.event === 'string' ? '' : action.event.text,
    ];
  });
}

/** Whether the actions may change a variable, or send or cancel an event. */
export function doesSomething(actions: Action[]): boolean {
  return leavesOf(actions).some(({ kind }) => kind !== 'foreign');
}

/** Whether two lists of actions may give another result in the other order. */
export function dependOnOrder(first: Action[], second: Action[]): boolean {
  const written = (actions: Action[]): string[] =>
    leavesOf(actions).flatMap((leaf) => (leaf.kind === 'assign' ? [leaf.location.text] : []));
  const disturbs = (one: Action[], other: Action[]): boolean => {
    const touched = wordsOf([...textsIn(other), ...written(other)]);
    return written(one).some((variable) => touched.has(variable));
  };
  const sends = (actions: Action[]): boolean =>
    leavesOf(actions).some(
      (leaf) => leaf.kind === 'cancel' || (leaf.kind === 'send' && leaf.target !== HOST_ACTOR),
    );
  return disturbs(first, second) || disturbs(second, first) || (sends(first) && sends(second));
}
