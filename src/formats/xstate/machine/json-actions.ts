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
  if (reading.isJson && /^xstate\.after\b/.test(event ?? stringOf(at('sendId')) ?? '')) return NOTHING;
  if (reading.version === 5) return undefined;
  switch (type) {
    case 'xstate.start':
    case 'xstate.stop':
    case 'xstate.log':
      return reading.isJson ? NOTHING : undefined;
    case 'xstate.assign': {
      if (!reading.isJson) return call('assign', at('assignment'));
      // The functions among its values are gone.
      const kept = at('assignment').kind === 'object' ? [call('assign', at('assignment'))] : [];
      return { kind: 'array', items: [...kept, constant('assign')] };
    }
    case 'xstate.raise':
    case 'xstate.send':
      // Written by hand, it lacks the id that `send` would give it.
      if (!reading.isJson && !isNothing(at('delay'))) return undefined;
      return event === undefined ? undefined : call(type.slice('xstate.'.length), at('event'), action);
    case 'xstate.cancel':
      return isNothing(at('sendId')) ? undefined : call('cancel', at('sendId'));
    default:
      return undefined;
  }
}
