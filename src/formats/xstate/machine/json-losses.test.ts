// Each machine is written with its functions, and saved as users save one. The right verdicts are those of the original.
import { expect, test } from 'vitest';
import { createMachine as createMachine4 } from 'xstate';
import { createActor, createMachine, raise } from 'xstate5';
import { propertyResult, sourceOf, textFile } from '../../../checks/testing/pipeline';

const LOST = 'JSON drops inline functions. No guard or action of m is taken to be lost.';
const asInspected = (_, value) => (typeof value === 'function' ? { type: value.name } : value);

async function outcome(config, property, { replacer, settings } = {}) {
  const source = sourceOf(textFile('m.json', JSON.stringify(config, replacer)));
  const { verdict, assumptions } = await propertyResult(source, property, { engine: 'explicit', settings });
  return [verdict, ...assumptions];
}

function stateAfter(config, type) {
  const actor = createActor(createMachine(config)).start();
  actor.send({ type });
  return actor.getSnapshot().value;
}

const door = (open, more) => ({
  id: 'm',
  initial: 'shut',
  states: { shut: { on: { OPEN: open } }, open: {}, alarm: {} },
  ...more,
});
const refusing = { target: 'open', guard: () => false };

test('a lost guard may keep a state from being reached', async () => {
  expect(stateAfter(door(refusing), 'OPEN')).toBe('shut');
  expect(await outcome(door(refusing), 'EF in(open)')).toEqual(['holds', LOST]);
  expect(await outcome(door(refusing), 'EF in(open)', { settings: { confirmed: [LOST] } })).toEqual([
    'holds',
  ]);
});

test('a lost guard may pass the event on to the parent', async () => {
  const guarded = door(refusing, { on: { OPEN: '.alarm' } });
  expect(stateAfter(guarded, 'OPEN')).toBe('alarm');
  expect(await outcome(guarded, '!in(alarm) W in(open)')).toEqual(['holds', LOST]);
});

test('the lost guard of an always may let its state take an event', async () => {
  const waiting = door('alarm');
  waiting.states.shut.always = refusing;
  expect(stateAfter(waiting, 'OPEN')).toBe('alarm');
  expect(await outcome(waiting, 'G !in(alarm)')).toEqual(['holds', LOST]);
});

test('a lost action may raise an event', async () => {
  const ringing = door({ target: 'open', actions: raise({ type: 'RING' }) }, { on: { RING: '.alarm' } });
  expect(stateAfter(ringing, 'OPEN')).toBe('alarm');
  expect(await outcome(ringing, 'G (in(open) -> F in(alarm))')).toEqual(['fails', LOST]);
});

test('what no lost function could overturn stays plain', async () => {
  expect(await outcome(door(refusing), '!in(open) W received(OPEN)')).toEqual(['holds']);
});

test('bare targets have no room for a guard', async () => {
  expect(await outcome(door('open'), 'EF in(open)')).toEqual(['holds']);
  expect(await outcome(door(['open', 'alarm']), 'G !in(alarm)')).toEqual(['holds']);
});

test('an inspector leaves a name for each function, so a transition with none had none', async () => {
  const inspected = door({ target: 'open' }, { on: { RING: { target: '.alarm', guard: () => false } } });
  expect(await outcome(inspected, 'EF in(open)', { replacer: asInspected })).toEqual(['holds']);
  expect(await outcome(inspected, 'EF in(open)')).toEqual(['holds', LOST]);
});

test('XState 4 names the functions in a definition, and not in a config', async () => {
  const config = door({ target: 'open' }, { predictableActionArguments: true });
  expect(await outcome(createMachine4(config), 'EF in(open)')).toEqual(['holds']);
  expect(await outcome(config, 'EF in(open)')).toEqual(['holds', LOST]);
});
