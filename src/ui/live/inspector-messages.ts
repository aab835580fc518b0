import * as v from 'valibot';
import { limits } from '../../formats/limits';

/** XState's state value: a state's name, or the value of each active child by name. */
export type StateValue = string | { [name: string]: StateValue };

/** What an inspected app tells of one of its running machines. */
export interface MachineNews {
  session: string;
  /** As JSON. It comes once, when the machine starts. */
  definition?: string;
  value?: StateValue;
  stopped?: boolean;
}

/** `farewell`: the app has gone, with all its machines. */
export type News = MachineNews | 'farewell';

/** A receiver greets its app with these, for XState 4 and XState 5. */
export const GREETINGS = [{ type: 'xstate.inspecting' }, { type: '@statelyai.connected' }];

const json = v.pipe(v.string(), v.maxLength(limits.fileBytes));
const stateValue: v.GenericSchema<StateValue> = v.lazy(() =>
  v.union([v.string(), v.record(v.string(), stateValue)]),
);
const snapshot = v.object({ value: v.optional(stateValue), status: v.optional(v.string(), 'active') });
const snapshotText = v.pipe(json, v.parseJson(), snapshot);
const sessionId = v.string();

const messageSchema = v.variant('type', [
  v.object({ type: v.literal('service.register'), sessionId, machine: json, state: snapshotText }),
  v.object({ type: v.literal('service.state'), sessionId, state: snapshotText }),
  v.object({ type: v.literal('@xstate.actor'), sessionId, definition: json, snapshot: v.optional(snapshot) }),
  v.object({ type: v.literal('@xstate.snapshot'), sessionId, snapshot }),
  v.object({ type: v.literal('service.stop'), sessionId }),
  v.object({ type: v.literal('xstate.disconnect') }),
  v.object({ type: v.literal('@statelyai.disconnected') }),
]);

/** Anything else that a window may be sent gives nothing. */
export function readInspectorMessage(data: unknown): News | undefined {
  const parsed = v.safeParse(messageSchema, data);
  if (!parsed.success) return undefined;
  const message = parsed.output;
  if (!('sessionId' in message)) return 'farewell';
  const session = message.sessionId;
  switch (message.type) {
    case 'service.register':
      return { session, definition: message.machine, value: message.state.value };
    case 'service.state':
      return { session, value: message.state.value };
    case 'service.stop':
      return { session, stopped: true };
    case '@xstate.actor':
      // Promises and callbacks are actors too, and have no states.
      return message.definition.includes('"states"')
        ? { session, definition: message.definition, value: message.snapshot?.value }
        : undefined;
    case '@xstate.snapshot':
      return { session, value: message.snapshot.value, stopped: message.snapshot.status !== 'active' };
  }
}
