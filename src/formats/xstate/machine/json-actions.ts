import { constant, isNothing, stringOf, UNDEFINED, valueAt, type Value } from '../values/value';
import type { Reading } from './reading';
import { wordOf } from './tree';

const NOTHING: Value = { kind: 'array', items: [] };

/** XState 4's own actions are plain objects, and survive in JSON but for their functions. Gives the calls that made one. */
export function spelledOutAction(action: Value, reading: Reading): Value | undefined {
  const at = (key: string): Value => valueAt(action, key) ?? UNDEFINED;
  const call = (name: string, ...values: Value[]): Value => ({ kind: 'call', name, values });
  const type = stringOf(valueAt(action, 'type'));
  const event = wordOf(valueAt(at('event'), 'type') ?? at('event'));
  // A saved definition spells out the sends and cancels behind `after`, and the starts and stops behind `invoke`.
  if (/^xstate\.after\b/.test(event ?? stringOf(at('sendId')) ?? '')) return NOTHING;
  switch (type) {
    case 'xstate.start':
    case 'xstate.stop':
    case 'xstate.log':
      return NOTHING;
    case 'xstate.assign': {
      // The functions among its values are gone.
      const kept = at('assignment').kind === 'object' ? [call('assign', at('assignment'))] : [];
      return { kind: 'array', items: reading.isJson ? [...kept, constant('assign')] : kept };
    }
    case 'xstate.raise':
    case 'xstate.send':
      return event === undefined ? undefined : call(type.slice('xstate.'.length), at('event'), action);
    case 'xstate.cancel':
      return isNothing(at('sendId')) ? undefined : call('cancel', at('sendId'));
    default:
      return undefined;
  }
}
