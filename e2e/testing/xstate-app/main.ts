import { inspect } from '@xstate/inspect';
import { createMachine, interpret } from 'xstate';
import { inspectorUrl } from './inspector-url';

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

const service = interpret(lamp, { devTools: true });
document.querySelector('#press').addEventListener('click', () => service.send('PRESS'));
document.querySelector('#inspect').addEventListener('click', () => {
  inspect({ url: inspectorUrl, iframe: false });
  service.start();
});
