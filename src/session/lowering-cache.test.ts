import { expect, test, vi } from 'vitest';
import { chart, sessionOf } from '../checks/testing/pipeline';
import { Lowering } from '../semantics/lower';

test('the summary, the checks and each step of a simulation share one lowering', async () => {
  const lower = vi.spyOn(Lowering.prototype, 'lower');
  const session = sessionOf(
    chart(`<state id="off"><transition event="press" target="on"/></state>
      <state id="on"><transition event="press" target="off"/></state>`),
  );
  session.summary();
  await session.report();
  let simulation = session.play().value;
  for (let step = 0; step < 5; step++) simulation = session.play(simulation.next[0].run).value;
  expect(simulation.trace.steps).toHaveLength(6);
  expect(lower).toHaveBeenCalledTimes(1);
});
