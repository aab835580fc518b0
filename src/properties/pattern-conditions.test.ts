import { expect, test } from 'vitest';
import { chart, propertyResult } from '../checks/testing/pipeline';
import { atMostOneFilling, conditionOf, joinedFilling } from './pattern-conditions';

const state = (name, more) => ({
  ...conditionOf({ kind: 'state', text: `in(${name})`, phrase: `m is in ${name}` }),
  ...more,
});

test('"and" binds tighter than "or", in the formula and in the words', () => {
  expect(joinedFilling([state('a'), state('b', { negated: true }), state('c', { join: 'or' })])).toEqual({
    text: 'in(a) && !in(b) || in(c)',
    phrase: '((m is in a and m is not in b) or m is in c)',
  });
});

// `b` and `c` are inside `p`, and `a` is outside it.
const nested = () =>
  chart(`<state id="a"><transition event="go" target="b"/></state>
    <state id="p"><state id="b"><transition event="go" target="c"/></state><state id="c"/></state>`);

test.each([
  [[state('a'), state('b'), state('c')], 'holds'],
  [[state('a'), state('c'), state('p')], 'fails'],
  [[state('p', { negated: true }), state('b'), state('c')], 'holds'],
  [[state('a', { negated: true }), state('a'), state('c')], 'fails'],
])('at most one of, case %#', async (conditions, verdict) => {
  expect((await propertyResult(nested(), atMostOneFilling(conditions).text)).verdict).toBe(verdict);
});

const calls = () =>
  chart(`<datamodel><data id="req" expr="[false, false, false]"/><data id="at" expr="0"/></datamodel>
    <state id="a">
      <transition event="up" cond="at &lt; 2"><assign location="at" expr="at + 1"/></transition>
      <transition event="call"><assign location="req[at]" expr="true"/></transition>
    </state>`);

test.each([
  ['EF req[1] == true', 'holds'],
  ['req[1] == false', 'fails'],
  ['req[1] == false || req[1]', 'holds'],
  ['at == 0 -> true != req[1] && !req[1]', 'holds'],
])('an element of an array of booleans is a boolean: %s %s', async (text, verdict) => {
  expect((await propertyResult(calls(), text)).verdict).toBe(verdict);
});
