import type { Action, Trigger } from './action';
import type { Code } from './element';
import type { Transition } from './state-machine';

function literalOrCode(value: string | Code): string {
  return typeof value === 'string' ? value : value.text;
}

export function triggerLabel(trigger: Trigger): string {
  switch (trigger.kind) {
    case 'event':
      return trigger.parameters?.length ? `${trigger.name}(${trigger.parameters.join(', ')})` : trigger.name;
    case 'any':
      return 'all';
    case 'time':
      return `${trigger.absolute ? 'at' : 'after'} ${trigger.delay.text}`;
    case 'change':
      return `when ${trigger.condition.text}`;
  }
}

/** `nameOf` gives the name of a called activity. */
export function actionsLabel(actions: Action[], nameOf: (id: string) => string = () => 'activity'): string {
  const label = (action: Action): string => {
    switch (action.kind) {
      case 'code':
        return action.code.text;
      case 'activity':
        return nameOf(action.activity);
      case 'assign':
        return `${action.location.text} = ${action.value.text}`;
      case 'raise':
        return `raise ${action.event}`;
      case 'send':
        return `send ${literalOrCode(action.event)}${action.delay ? ` after ${literalOrCode(action.delay)}` : ''}`;
      case 'cancel':
        return `cancel ${literalOrCode(action.sendId)}`;
      case 'if':
        return action.branches
          .map(({ condition, actions }, index) => {
            const head = [index > 0 && 'else', condition && `if (${condition.text})`].filter(Boolean);
            return `${head.join(' ')} { ${actionsLabel(actions, nameOf)} }`;
          })
          .join(' ');
      case 'foreach':
        return `for ${action.item} in ${action.array.text} { ${actionsLabel(action.actions, nameOf)} }`;
      case 'group':
        return action.label;
      case 'log':
        return '';
      case 'foreign':
        return action.text;
    }
  };
  return actions.map(label).filter(Boolean).join('; ').replace(/\s+/g, ' ').trim();
}

/** `event [guard] / action`, with the parts that the transition has. */
export function transitionLabel(transition: Transition, nameOf?: (id: string) => string): string {
  const effect = actionsLabel(transition.effect, nameOf);
  return [
    transition.triggers.map(triggerLabel).join(', '),
    transition.guard && `[${transition.guard.text.replace(/\s+/g, ' ').trim()}]`,
    effect && `/ ${effect}`,
  ]
    .filter(Boolean)
    .join(' ');
}
