import { expect, test } from 'vitest';
import { chart } from '../checks/testing/pipeline';
import { defaultSettings } from '../model/settings';
import { lower, Lowering } from './lower';

test('a lowering is the same whichever came before it, though they share their analysis where they can', () => {
  const { model } = chart(
    `<state id="a">
       <onentry><send event="tick"/><send event="late" delay="1s"><param name="n" expr="x"/></send></onentry>
       <transition event="tick" target="a"><script>x = missing; y = 'text'</script></transition>
       <transition event="late" cond="_event.data.n == 1" target="a"/>
     </state>`,
    { x: 0 },
  );
  const { openQuestions, bounds, assumptions } = lower(model, defaultSettings());
  const keys = [...bounds, ...assumptions.flatMap(({ room }) => room ?? [])].map(({ key }) => key);
  expect(openQuestions.length).toBeGreaterThan(0);
  expect(keys.length).toBeGreaterThan(1);

  const variants = [
    ...keys.map((key) => ({ capacities: { [key]: 6 } })),
    ...openQuestions.map(({ id }) => ({ otherReadings: [id] })),
    { mentions: ['x'] },
  ];
  const lowering = new Lowering(model, defaultSettings());
  for (const options of variants.flatMap((variant) => [{}, variant]))
    expect(lowering.lower(options)).toEqual(lower(model, defaultSettings(), options));
});
