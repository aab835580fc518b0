import { expect, test } from 'vitest';
import { chart, sessionOf } from '../checks/testing/pipeline';

const counter = chart(
  `<state id="low"><transition event="up" cond="host.ready" target="high"><script>inc</script></transition></state>
  <state id="high"><transition event="down" cond="count &lt; 3" target="low"/></state>`,
  { count: 5 },
);
const integer = (name, more) => ({ name, type: 'integer', min: 0, max: 9, ...more });
const environment = (more) => ({
  environment: { offer: [], withhold: [], pace: 'any', mayStaySilent: true, ...more },
});

const problemsOf = (settings) =>
  sessionOf(counter, settings)
    .describe()
    .diagnostics.filter(({ code }) => /setting|start/.test(code))
    .map(({ code, message }) => `${code}: ${message}`);

test('settings that fit draw no warning', () => {
  expect(
    problemsOf({
      diagrams: ['chart'],
      guards: { 'host.ready': 'count > 1 && fresh' },
      effects: { inc: 'count = count + 1' },
      variables: [integer('chart.count'), { name: 'fresh', type: 'boolean', initial: 'true' }],
      queues: { chart: 2 },
      validEnds: ['high', 'chart.low'],
      ...environment({ offer: ['up'], withhold: ['down'] }),
    }),
  ).toEqual([]);
});

test.each([
  [
    { effects: { 'inc()': 'count++' } },
    /^unmatched-setting: "inc\(\)" in the settings' effects matches no effect/,
  ],
  [{ guards: { 'host.redy': 'true' } }, /^unmatched-setting: .*Did you mean "host.ready"/],
  [{ guards: { inc: 'true' } }, /^unmatched-setting: .*no guard/],
  [{ diagrams: ['chrat'] }, /^unmatched-setting: .*Did you mean "chart"/],
  [{ variables: [integer('cuont')] }, /^unmatched-setting: .*Did you mean "count"/],
  [{ variables: [integer('chrat.count')] }, /^unmatched-setting: .*Did you mean "chart.count"/],
  [{ queues: { nobody: 2 } }, /^unmatched-setting: .*no object/],
  [{ validEnds: ['hihg'] }, /^unmatched-setting: .*Did you mean "high"/],
  [environment({ offer: ['sideways'] }), /^unmatched-setting: .*environment.offer/],
  [environment({ withhold: ['dwon'] }), /^unmatched-setting: .*Did you mean "down"/],
  [{ fairness: { off: ['luck'], extra: [] } }, /^unmatched-setting: .*fairness.off/],
  [{ guards: { 'host.ready': 'count <' } }, /^unreadable-setting: "count <".* is no expression/],
  [{ guards: { 'host.ready': 'host.other()' } }, /^unreadable-setting: .*cannot be worked out/],
  [
    { variables: [integer('count', { initial: '12' })] },
    /^start-out-of-range: count starts as 12, .* within 0\.\.9/,
  ],
  [{ variables: [integer('count', { max: 3 })] }, /^start-out-of-range: count starts as 5/],
  [
    { variables: [{ name: 'count', type: 'enumeration', literals: ['a'], initial: 'b' }] },
    /^start-out-of-range/,
  ],
  [{ variables: [{ name: 'count', type: 'boolean', initial: '7' }] }, /^start-out-of-range/],
])('%j draws one warning', (settings, expected) => {
  expect(problemsOf(settings)).toEqual([expect.stringMatching(expected)]);
});
