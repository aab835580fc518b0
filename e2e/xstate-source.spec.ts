import { test } from './testing/app';

const machine = `import { assign, setup } from 'xstate';
import { MAX_TRIES } from './limits';

export const login = setup({
  guards: { mayRetry: ({ context }) => context.tries < MAX_TRIES },
}).createMachine({
  context: { tries: 0 },
  initial: 'asking',
  states: {
    asking: {
      on: {
        RIGHT: 'inside',
        WRONG: [{ guard: 'mayRetry', actions: assign({ tries: ({ context }) => context.tries + 1 }) }, 'locked'],
      },
    },
    inside: { type: 'final' },
    locked: {},
  },
});`;

test('an XState source is checked with its guards and the constants that it imports', async ({ app }) => {
  await app.open(
    { name: 'login.ts', text: machine },
    { name: 'limits.ts', text: 'export const MAX_TRIES = 2;' },
  );
  await app.expectVerdict('Deadlock', 'fails');
  await app.ask('G (in(locked) -> tries == 2)');
  await app.expectVerdict('in(locked)', 'holds');
});
