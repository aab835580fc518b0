import { describe, expect, test } from 'vitest';
import { sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';
import { Random } from '../engines/testing/random';
import { COFFEE, LIFT } from '../testgen/testing/machines';
import { scionAdapter, xstateAdapter } from '../testgen/testing/real-engines';

/** Sends random events at random times, with random guards. `taken` is the engine's word that an event fired something. */
async function record({ start }, events, random) {
  let answer = false;
  const system = await start({ guard: (name) => answer && (name !== 'jammed' || random.chance(0.1)) });
  const entries = [];
  try {
    for (let time = 0; entries.length < 60;) {
      // Deadlines are whole hundreds after an event, and each event comes at another odd moment.
      const pause = 100 * random.pick([0, 0, 1, 4, 9]) + 1;
      for (let passed = 0; passed < pause; passed++) system.wait(1);
      time += pause;
      answer = random.chance(0.5);
      const event = random.pick(events);
      const taken = system.send(event);
      entries.push({ event, time, state: system.configuration(), taken });
    }
  } finally {
    system.stop();
  }
  return entries;
}

describe.each([
  [
    'XState',
    textFile('coffee.json', JSON.stringify(COFFEE)),
    () => xstateAdapter(COFFEE),
    ['POWER', 'BREW', 'BREW', 'TOUCH', 'TOUCH', 'OPEN', 'CLOSE', 'xstate.done.actor.brew'],
  ],
  [
    'SCION',
    textFile('lift.scxml', LIFT),
    () => scionAdapter(LIFT),
    ['up', 'up', 'down', 'close', 'close', 'reset'],
  ],
])('a log of real %s', (_, file, adapterOf, events) => {
  const session = sessionOf(sourceOf(file));
  const lineOf = async (entries, options) => {
    const bytes = Buffer.from(
      entries.map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry))).join('\n'),
    );
    const { conforms, line } = (await session.conform({ name: 'log', bytes }, options)).value;
    return conforms === null ? 'unknown' : line;
  };

  test.each([1, 2, 3, 4, 5])(
    'with seed %i conforms, and is refused at a line that is not its own',
    async (seed) => {
      const random = new Random(seed);
      const all = await record(await adapterOf(), events, random);
      const taken = all.filter((entry) => entry.taken);
      expect(taken.length).toBeGreaterThan(3);
      expect(await lineOf(taken)).toBe(null);
      expect(await lineOf(taken.map(({ event }) => event))).toBe(null);
      expect(
        await lineOf(taken.map((entry) => ({ ...entry, time: new Date(1.8e12 + entry.time).toISOString() }))),
      ).toBe(null);
      expect(await lineOf(taken.map((entry, at) => (at % 3 === 0 ? entry : entry.event)))).toBe(null);
      expect(await lineOf(all, { allowDrops: true })).toBe(null);

      // With times and states, the engine's word is the last: what it dropped is impossible.
      const dropped = random.pick(all.filter((entry) => !entry.taken));
      const withDrop = all.filter((entry) => entry.taken || entry === dropped);
      expect(await lineOf(withDrop)).toBe(withDrop.indexOf(dropped) + 1);
    },
  );
});
