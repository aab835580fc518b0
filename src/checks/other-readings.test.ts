import { expect, test } from 'vitest';
import { Random } from '../engines/testing/random';
import { defaultSettings } from '../model/settings';
import { chart, checked, sessionOf } from './testing/pipeline';

const EVENTS = ['a', 'b', 'c', 'd'];
const STATES = ['s0', 's1', 's2', 's3', 's4'];
const PROPERTIES = ['G !in(s3)', 'AG EF in(s0)', 'EF in(s4)', 'G (in(s1) -> F in(s2))'];

/** Some transitions raise an event, which the environment then does not send. */
function randomChart(seed) {
  const random = new Random(seed);
  const transition = (event) => {
    const effect = random.chance(0.2) ? `<raise event="${random.pick(EVENTS)}"/>` : '';
    return `<transition event="${event}" target="${random.pick(STATES)}">${effect}</transition>`;
  };
  return chart(
    STATES.map(
      (id) => `<state id="${id}">${random.some(EVENTS, 0.45).map(transition).join('')}</state>`,
    ).join(''),
  );
}

test('a plain verdict stays when the settings offer any of the events in question, or all', async () => {
  const seen = { plain: 0, changed: 0 };
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 16); seed++) {
    const source = randomChart(seed);
    const { results } = await checked(source, PROPERTIES);
    const events = sessionOf(source)
      .summary()
      .openQuestions.flatMap(({ event, onlyIfUnfired }) => (onlyIfUnfired ? [] : event));
    for (const offer of events.length > 1 ? [...events.map((event) => [event]), events] : [events]) {
      const environment = {
        ...defaultSettings().environment,
        offer,
        withhold: EVENTS.filter((event) => events.includes(event) && !offer.includes(event)),
      };
      const other = await checked(source, PROPERTIES, { settings: { environment } });
      for (const { id, verdict, assumptions } of results) {
        const again = other.results.find((result) => result.id === id)?.verdict ?? verdict;
        if (assumptions.length === 0) expect(again, `seed ${seed}, ${id}, with ${offer}`).toBe(verdict);
        if (offer.length > 0) seen[again === verdict ? 'plain' : 'changed']++;
      }
    }
  }
  expect(Math.min(seen.plain, seen.changed)).toBeGreaterThan(10);
});
