import { expect, it } from 'vitest';
import { fileOfText } from '../../formats/input-file';
import { readModel } from '../../formats/read-model';
import { layoutBehaviour, plansOf } from '../layout';

it('a picture is drawn from the plans that it is given, and a plan that does not fit is ignored', async () => {
  const { value: model } = await readModel([
    fileOfText('a.mmd', 'stateDiagram-v2\n[*] --> A\nA --> B: go\nB --> A: back'),
  ]);
  const [{ id }] = model.behaviours;
  const plans = await plansOf(model, [id]);
  const changed = (change) =>
    Object.fromEntries(Object.entries(plans).map(([key, plan]) => [key, change(plan)]));
  const widthOfA = async (given) =>
    (await layoutBehaviour(model, id, { plans: given })).shapes.find(({ name }) => name === 'A').box.width;

  const own = await widthOfA(undefined);
  expect(await widthOfA(plans)).toBeCloseTo(own, 0);
  const narrowed = (plan) => ({
    ...plan,
    boxes: plan.boxes.map(([x, y, width, height]) => [x, y, width - 4, height]),
  });
  expect(await widthOfA(changed(narrowed))).toBeCloseTo(own - 4, 0);
  expect(await widthOfA(changed((plan) => ({ ...narrowed(plan), lines: [] })))).toBe(own);
});
