import { expect, test } from 'vitest';
import { randomSystem } from '../../engines/testing/random-systems';
import { referenceGraph } from '../../engines/testing/reference-graph';
import { evaluate } from '../interpreter';
import { possibilityOf } from './possibility';

test('the condition is true in just the states from which the command can pass the mark', () => {
  let possible = 0;
  for (let seed = 0; seed < 40; seed++) {
    const system = randomSystem(seed, 60);
    const { states, edges } = referenceGraph(system, 1000)!;
    for (const mark of system.marks.keys()) {
      for (const command of system.commands.keys()) {
        const condition = possibilityOf(system, [mark])(command)!;
        const expected = edges.map((out) =>
          out.some((edge) => edge.command === command && edge.marks.includes(mark)),
        );
        expect(
          states.map((state) => evaluate(system, condition, state) !== 0),
          `seed ${seed}`,
        ).toEqual(expected);
        possible += Number(expected.includes(true));
      }
    }
  }
  expect(possible).toBeGreaterThan(20);
});
