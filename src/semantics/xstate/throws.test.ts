import { expect, test } from 'vitest';
import { assign, createActor, createMachine } from 'xstate5';
import { checked, propertyResult, sourceOf, textFile } from '../../checks/testing/pipeline';

const IMPORTS =
  "import { createMachine, assign, sendParent } from 'xstate'; import { api } from 'elsewhere';";
const source = (text) => sourceOf(textFile('m.ts', `${IMPORTS} ${text}`));
const machine = ({ a = '', go = '', b = '', top = '' }) =>
  source(`createMachine({ types: {}, initial: 'a', ${top} states: {
    a: { on: { GO: [{ target: 'b', ${go} }, 'b'] }, ${a} }, b: { on: { BACK: 'a' }, ${b} }, c: {} } })`);
const ARRIVES = 'G (received(GO) -> in(b))';
const NO_THROW = expect.stringContaining('taken not to throw');

async function outcome(model, property, settings) {
  const { verdict, assumptions } = await propertyResult(model, property, { engine: 'explicit', settings });
  return [verdict, ...assumptions];
}

test('XState 5 stops in the state that it was in when a guard or an action throws', () => {
  const fail = () => JSON.parse('{');
  for (const go of [{ guard: fail }, { actions: fail }, { actions: assign(fail) }]) {
    const states = { a: { on: { GO: { target: 'b', ...go } } }, b: {} };
    const actor = createActor(createMachine({ initial: 'a', states }));
    actor.subscribe({ error: () => {} });
    actor.start().send({ type: 'GO' });
    expect(actor.getSnapshot()).toMatchObject({ status: 'error', value: 'a' });
  }
});

test.each([
  ['an action', { go: 'actions: () => api.save()' }],
  ['an assign', { go: 'actions: assign({ n: () => api.next() })' }],
  ['a guard', { go: 'guard: () => api.isReady()' }],
  ['a guard that is false anyway', { go: 'guard: () => { api.note(); return false; }' }],
  ['a guard that is only named', { go: "guard: 'isReady'" }],
  ['a guard that is imported', { go: 'guard: api.isReady' }],
  ['a field of data from outside', { go: 'actions: ({ event }) => console.log(event.user.name)' }],
  ['JSON.parse', { go: 'actions: ({ event }) => JSON.parse(event.text)' }],
  ['an exit action', { a: 'exit: () => api.save()' }],
  ['an entry action', { b: 'entry: () => api.save()' }],
  ['the guard of an always', { b: "always: { target: 'c', guard: () => { api.note(); return false; } }" }],
  ['the input of a service', { b: "invoke: { src: 'load', input: () => api.key(), onError: {} }" }],
])('a verdict that a throw in %s would overturn lists it', async (_, parts) => {
  expect(await outcome(machine(parts), ARRIVES)).toEqual(['holds', NO_THROW]);
});

test.each([
  ['is caught', { go: 'actions: () => { try { api.save(); } catch {} }' }],
  ['rejects a promise', { go: 'actions: async () => { await api.save(); }' }],
  ['comes only in a later step', { b: 'exit: () => api.save()' }],
  ['would have come when the file was loaded', { a: 'meta: api.text()' }],
  ['cannot come from logging', { go: 'actions: ({ event }) => console.log(event.user?.name)' }],
])('a throw that %s leaves the verdict plain', async (_, parts) => {
  expect(await outcome(machine(parts), ARRIVES)).toEqual(['holds']);
});

test('a machine that stops breaks no invariant, and has no deadlock', async () => {
  const saving = source(`createMachine({ types: {}, initial: 'a', states: {
    a: { on: { GO: 'b' }, exit: () => api.save() }, b: { on: { BACK: 'a' }, entry: () => api.show() } } })`);
  const { results } = await checked(saving, ['!in(b) W received(GO)'], { engine: 'explicit' });
  expect(results.filter(({ verdict, assumptions }) => verdict !== 'holds' || assumptions.length > 0)).toEqual(
    [],
  );
});

test('a throw at the start counts, until the user rules it out', async () => {
  const starting = source(
    `createMachine({ types: {}, context: () => ({ id: api.id() }), initial: 'a', states: { a: { always: 'b' }, b: {} } })`,
  );
  const [verdict, text] = await outcome(starting, 'F in(b)');
  expect([verdict, text]).toEqual(['holds', NO_THROW]);
  expect(await outcome(starting, 'F in(b)', { confirmed: [text] })).toEqual(['holds']);
});

test('a child that throws takes its parent to onError, each time that it is invoked', async () => {
  const family =
    source(`const child = createMachine({ id: 'child', types: {}, initial: 'x', states: { x: { entry: () => api.load() } } });
    createMachine({ id: 'top', types: {}, initial: 'first', states: {
      first: { invoke: { id: 'one', src: child, onError: 'again' } }, again: { entry: assign({ n: ({ context }) => Math.min(context.n + 1, 2) }), on: { RETRY: 'first' } } }, context: { n: 0 } })`);
  expect(await outcome(family, 'G n < 2')).toEqual(['holds', NO_THROW]);
});

// Run on XState 4.38: the send throws to its caller, the machine is in b, and the timer of b never fires.
test('in XState 4 a throw can leave a state without its timer', async () => {
  const timed = source(`createMachine({ schema: {}, initial: 'a', states: {
    a: { on: { GO: 'b' } }, b: { entry: () => api.show(), after: { 10: 'a' }, on: { NEXT: 'late' } }, late: {} } })`);
  expect(await outcome(timed, 'G (in(b) -> F !in(b))')).toEqual(['holds', NO_THROW]);
});
