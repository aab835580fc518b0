import { expect, test } from 'vitest';
import { IDLE } from '../../system/system';
import { readLasso } from './trail';

const CYCLE = '<<<<<START OF CYCLE>>>>>';

test('a cycle that begins between steps loops back to the state there', () => {
  expect(readLasso(['start', 'choice -1', 'step 2', 'MSC: ~G 4', CYCLE, 'idle'])).toEqual({
    startChoices: [-1],
    moves: [
      { command: 2, choices: [] },
      { command: IDLE, choices: [] },
    ],
    loopStart: 1,
  });
});

test('a cycle that begins inside a step is closed with the rest of that step', () => {
  expect(readLasso(['start', 'step 0', 'choice 1', CYCLE, 'choice 2', 'step 0', 'choice 3'])).toEqual({
    startChoices: [],
    moves: [
      { command: 0, choices: [1, 2] },
      { command: 0, choices: [3, 2] },
    ],
    loopStart: 1,
  });
});
