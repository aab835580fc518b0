import { inspect } from '@xstate/inspect';
import { createMachine, interpret } from 'xstate';

const lamp = createMachine({
  id: 'lamp',
  predictableActionArguments: true,
  initial: 'off',
  states: {
    off: { on: { PRESS: 'on' } },
    on: {
      initial: 'dim',
      states: { dim: { on: { PRESS: 'bright' } }, bright: {} },
      on: { SURGE: 'blown' },
    },
    blown: {},
  },
});

// Without a `url` the inspector would open a remote site, so this app refuses to start without a local one.
const url = new URL(new URLSearchParams(location.search).get('inspector'));
if (url.hostname !== 'localhost') throw new Error('The inspector must be on localhost.');

const service = interpret(lamp, { devTools: true });
document.querySelector('#press').addEventListener('click', () => service.send('PRESS'));
document.querySelector('#inspect').addEventListener('click', () => {
  inspect({ url: url.href, iframe: false });
  service.start();
});
