import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defaultSettings } from '../../model/settings';
import { evaluate, initialSteps, nextSteps, stateKey } from '../../system/interpreter';
import { IDLE } from '../../system/system';
import { lower } from '../lower';
import { interaction, modelOf } from './testing/diagrams';
import { TooMany, validTraces } from './testing/trace-semantics';

const lowered = (items, ...others) => lower(modelOf(interaction('d', items), ...others), defaultSettings());

/** Every complete run's events. A run that stops unfinished ends in STUCK. */
function systemTraces({ system, markMeanings, objects }) {
  const known = new Map();
  const from = (state) => {
    const key = stateKey(system, state);
    if (known.has(key)) return known.get(key);
    expect(
      state.every(
        (value, index) => value >= system.variables[index].min && value <= system.variables[index].max,
      ),
    ).toBe(true);
    const steps = [...nextSteps(system, state)].filter(({ move }) => move.command !== IDLE);
    const found = new Set(
      steps.length > 0 ? [] : [evaluate(system, objects[0].finished, state) ? '' : 'STUCK'],
    );
    for (const step of steps) {
      const event = step.marks.map(({ mark }) => markMeanings[mark]).find(({ lifeline }) => lifeline);
      const label = event ? `${event.lifeline}${event.kind === 'sent' ? '!' : '?'}${event.event}` : '';
      for (const rest of from(step.state)) found.add(`${label} ${rest}`.trim());
    }
    return known.set(key, found).get(key);
  };
  return [...from(initialSteps(system).next().value.state)].sort();
}

const message = fc
  .tuple(fc.constantFrom(...'AABBC'), fc.constantFrom(...'ABBCD'), fc.constantFrom(...'mnop'))
  .map(([from, to, name]) => `${from}>${to} ${name}`);

function items(depth) {
  if (depth === 0) return fc.array(message, { minLength: 1, maxLength: 1 });
  const inner = fc.oneof(items(0), items(depth - 1));
  const unary = fc.constantFrom(
    'opt',
    'break',
    'break',
    'critical',
    'critical',
    'neg',
    'assert',
    'consider m',
    'ignore x',
    'loop 0 2',
    'loop 1 2',
    'loop 2 2',
    'loop 1 3',
  );
  const fragment = fc.oneof(
    fc.tuple(unary, inner),
    fc.tuple(fc.constantFrom('alt', 'alt', 'seq', 'strict', 'strict', 'par'), inner, inner),
  );
  return fc.array(fc.oneof(message, fragment, fragment), { minLength: 1, maxLength: 2 });
}

describe('the traces of an interaction', () => {
  it('are those of the UML trace semantics, on random nested fragments', { timeout: 300_000 }, () => {
    fc.assert(
      fc.property(items(3), (diagram) => {
        let expected;
        try {
          expected = [...validTraces(diagram)].sort();
        } catch (error) {
          fc.pre(!(error instanceof TooMany));
          throw error;
        }
        expect(systemTraces(lowered(diagram))).toEqual(expected);
      }),
      { seed: 5, numRuns: 250 },
    );
  });

  it('order two sends only on a shared lifeline, unless strict says so', () => {
    expect(systemTraces(lowered(['A>B m', 'C>D n']))).toHaveLength(6);
    expect(systemTraces(lowered([['strict', ['A>B m'], ['C>D n']]]))).toEqual(['A!m B?m C!n D?n']);
  });

  it('run a loop for exactly its rounds, though they are more than its window holds', () => {
    const found = lowered([['loop 9 9', ['A>B ask', 'B>A tell']]]);
    expect(systemTraces(found)).toEqual([Array(9).fill('A!ask B?ask B!tell A?tell').join(' ')]);
  });

  it('take else only where no guard is true, and respect negation', () => {
    expect(
      systemTraces(lowered([['alt', ['[ok]', 'A>B m'], ['[not ok]', 'A>B n'], ['[else]', 'A>B o']]])),
    ).toEqual(['A!m B?m', 'A!n B?n']);
    expect(systemTraces(lowered([['alt', ['[1 > 2]', 'A>B m'], ['[2 > 3]', 'A>B n']]]))).toEqual(['']);
  });

  it('join a referenced interaction by the names of its lifelines', () => {
    expect(systemTraces(lowered(['A>B m', ['ref inner'], 'A>B o'], interaction('inner', ['B>A n'])))).toEqual(
      ['A!m B?m B!n A?n A!o B?o'],
    );
  });

  it('have one event for a lost or a found message', () => {
    expect(systemTraces(lowered(['>A m', 'A> n']))).toEqual(['A?m A!n']);
  });

  it('need a System that grows gently with the nesting of loops', () => {
    const nested = (depth) => (depth === 0 ? ['A>B m'] : ['A>B n', ['loop', nested(depth - 1)]]);
    expect(lowered(nested(30)).system.variables.length).toBeLessThan(200);
  });
});
