import { expect, test } from 'vitest';
import { chart, sessionOf } from '../checks/testing/pipeline';
import { processRunner } from '../engines/nusmv/process-runner';

const source =
  chart(`<state id="idle"><transition event="begin" target="busy">${'<raise event="work"/>'.repeat(6)}</transition></state>
  <state id="busy"><transition event="work"/><transition event="finish" target="done"/></state><final id="done"/>`);

test("NuSMV's counterexample for the SMV, with its grown queue, plays on the chart", async () => {
  const property = 'G !in(done)';
  const { stdout } = await processRunner()(
    [],
    (await sessionOf(source).translate('smv', [property])).value.text,
    Infinity,
  );
  const { value } = await sessionOf(source).importTrace([property], stdout, 'out.txt');
  expect(value.steps.map(({ summary }) => summary)).toContain('chart receives finish and enters done');
  const other = chart('<state id="elsewhere"/>');
  expect((await sessionOf(other).importTrace([], stdout, 'out.txt')).diagnostics).toMatchObject([
    { code: 'foreign-trace' },
  ]);
});
