import { expect, test } from 'vitest';
import { chart, propertyResult, sessionOf } from '../checks/testing/pipeline';
import { linesOfStep } from './translated-model';

const source =
  chart(`<state id="waiting"><transition event="begin" target="busy">${'<raise event="work"/>'.repeat(6)}</transition></state>
  <state id="busy"><transition event="work"/><transition event="finish" target="done"/></state><final id="done"/>`);
const translated = (language, ...properties) => sessionOf(source).translate(language, properties);

test.each(['smv', 'promela'])('%s: a step has its lines, and a line its elements', async (language) => {
  const { value } = await translated(language, 'G !received(finish)', 'F in(done)');
  const { trace } = await propertyResult(source, 'G !in(busy)');
  const lines = linesOfStep(value, trace.steps[1]);
  expect(lines.map((line) => value.text.split('\n')[line - 1]).join('\n')).toContain('begin');
  const [fired] = trace.steps[1].markMeanings.filter(({ kind }) => kind === 'fired');
  expect(lines.flatMap((line) => value.elementsByLine[line] ?? [])).toContain(fired.element);
  expect(linesOfStep(value, trace.steps[0])).toEqual([]);
});

test('Promela keeps AG of a condition, and says that it leaves other CTL out', async () => {
  const { value, diagnostics } = await translated('promela', 'AG !in(done)', 'AG EF in(done)');
  expect(value.text.match(/Question \d+: ".*"/g)).toEqual(['Question 1: "AG !in(done)"']);
  expect(diagnostics).toMatchObject([{ severity: 'warning', code: 'property-left-out' }]);
});
