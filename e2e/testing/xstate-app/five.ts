import { createBrowserInspector } from '@statelyai/inspect';
import { createActor, createMachine } from 'xstate5';
import { inspectorUrl } from './inspector-url';

/** Its root has transitions of its own, and two of its states have one key. */
const player = createMachine({
  id: 'player',
  initial: 'stopped',
  on: { EJECT: '.stopped' },
  states: {
    stopped: { initial: 'idle', states: { idle: {} }, on: { PLAY: 'playing' } },
    playing: { initial: 'idle', states: { idle: { on: { SEEK: 'seeking' } }, seeking: {} } },
  },
});

// The inspector waits for idle time, which a window in the background of a busy machine may never get.
window.requestIdleCallback = (callback) => setTimeout(callback);

let actor;
document.querySelector('#inspect').addEventListener('click', () => {
  const { inspect } = createBrowserInspector({ url: inspectorUrl });
  actor = createActor(player, { inspect }).start();
});
document.querySelector('#play').addEventListener('click', () => actor.send({ type: 'PLAY' }));
document.querySelector('#stop').addEventListener('click', () => actor.stop());
