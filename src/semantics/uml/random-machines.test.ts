// Any tangle of states and pseudostates, well-formed or not, must keep to legal configurations.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../model/settings';
import { evaluate, initialSteps, nextSteps, stateKey } from '../../system/interpreter';
import { lower } from '../lower';
import { single } from '../testing/machines';

const STRUCTURE = 'A <f >j ?c !t P{@way $out a1 a2 ?ca ^h | Q{q1 q2 +jq !tq | r1 .r2} b2 ~hb} .end';
const SOURCES = 'A A P Q a1 a1 a2 q1 q1 q2 r1 b2 f f j c c ca ca jq way out Q.init P.init'.split(' ');
const TARGETS = 'A P Q a1 a2 q1 q2 r1 r2 b2 f j j c ca jq way out h hb t tq end'.split(' ');
const isState = (name) => /^([APQ]|[abqr]\d)$/.test(name);
const code = fc.constantFrom('', '', 'x = 1', 'x = 0', 'x = 1 - x', 'if (in(a2)) x = 1');

const transition = fc
  .tuple(
    fc.constantFrom(...SOURCES),
    fc.constantFrom('->', '->', '->', '=>'),
    fc.constantFrom(...TARGETS),
    fc.constantFrom('e', 'e', 'g', ''),
    fc.constantFrom('', '', '', '[x == 0]', '[else]'),
    code,
  )
  .map(([source, arrow, target, event, guard, effect]) =>
    `${source} ${arrow} ${target}: ${isState(source) ? event : ''} ${guard} ${effect && `/ ${effect}`}`.trim(),
  );
const behaviours = fc.dictionary(
  fc.constantFrom('P', 'Q', 'a1', 'q1', 'r1'),
  fc.record({ entry: code, exit: code, does: code, defers: fc.subarray(['g']) }),
);

function illegalConfigurations(lines, states) {
  const { system, objects, cut } = lower(
    single(STRUCTURE, ['A -> P: enter', ...lines], { states, data: { x: '0..1' } }),
    defaultSettings(),
  );
  const [{ places, finished }] = objects;
  const reached = new Map([...initialSteps(system)].map(({ state }) => [stateKey(system, state), state]));
  const faults = [];
  for (const state of reached.values()) {
    if (evaluate(system, cut, state)) continue;
    const active = places.filter((place) => evaluate(system, place.active, state));
    const orphans = active.filter(({ parent }) => parent !== undefined && !active.includes(places[parent]));
    const isLost = active.length === 0 && !evaluate(system, finished, state);
    if (orphans.length > 0 || isLost) faults.push(active.map(({ name }) => name).join(' '));
    if (reached.size < 300)
      for (const next of nextSteps(system, state)) reached.set(stateKey(system, next.state), next.state);
  }
  return faults;
}

test('no state is active without its parent, and the machine is in some state until it ends', () => {
  fc.assert(
    fc.property(fc.array(transition, { minLength: 4, maxLength: 14 }), behaviours, (lines, states) => {
      expect(illegalConfigurations(lines, states)).toEqual([]);
    }),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 60) },
  );
}, 600_000);
