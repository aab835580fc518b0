import { expect, test } from 'vitest';
import { chart, checked, findingsOf } from '../../checks/testing/pipeline';
import { FactSet } from './fact-set';
import { Solver } from './solver';

test('a site is evaluated again only when a fact that it read has grown', () => {
  const solver = new Solver();
  const [first, second, third] = ['first', 'second', 'third'].map((topic) => new FactSet(solver, topic));
  const runs = [];
  const copy = (name, from, to) => () => (runs.push(name), from.items().forEach((item) => to.add(item)));
  solver.solve([copy('late', second, third), () => first.add('x'), copy('early', first, second)]);
  expect(third.items()).toEqual(['x']);
  expect(runs).toEqual(['late', 'early', 'late']);
});

test('a fact that the analysis missed is a fault, and a known one is none', () => {
  const solver = new Solver();
  const events = new FactSet(solver, 'the events');
  events.add('known');
  solver.freeze();
  events.add('known');
  expect(() => events.add('new')).toThrow('missed a fact about the events: new');
});

test.for([2, 12, 40])('a text that is copied %i times means the same', async (length) => {
  const numbers = Array.from({ length }, (_, index) => index + 1);
  // The copies are written last first, so that each is known only after the one below it.
  const copies = numbers
    .toReversed()
    .map(
      (n) =>
        `<state id="s${n}"><transition target="s${n + 1}"><assign location="v${n}" expr="v${n - 1}"/></transition></state>`,
    );
  const source = chart(
    `<state id="s0"><transition target="s1"><assign location="v0" expr="'a.b'"/></transition></state>${copies.join('')}
    <state id="s${length + 1}"><transition cond="v${length}.replace('.', '-').slice(1, 3).startsWith('-b')" target="end"/></state>
    <final id="end"/>`,
    Object.fromEntries([0, ...numbers].map((n) => [`v${n}`, "''"])),
  );
  const report = await checked(source);
  expect(findingsOf(report)).toEqual([]);
  expect(report.results.flatMap(({ assumptions }) => assumptions)).toEqual([]);
});

test('a text that feeds on itself is widened, so that the analysis ends', async () => {
  const source = chart(
    `<state id="run">
      <transition event="grow"><assign location="text" expr="text.replace('a', 'aa')"/></transition>
      <transition event="stop" cond="text == 'aaaa'" target="end"/></state><final id="end"/>`,
    { text: "'a'" },
  );
  const { results } = await checked(source);
  expect(results.find(({ subject }) => subject === 'end')).toMatchObject({ verdict: 'holds' });
});
