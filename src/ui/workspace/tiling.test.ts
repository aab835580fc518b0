import { expect, it } from 'vitest';
import { tile } from './tiling';

const room = { width: 1000, height: 1000 };

it('stacks wide diagrams, and sets tall ones side by side', () => {
  const wide = { width: 900, height: 100 };
  const tall = { width: 100, height: 900 };
  expect(tile([wide, wide], room)).toEqual(Array(2).fill({ width: 1, height: 0.5 }));
  expect(tile([tall, tall], room)).toEqual(Array(2).fill({ width: 0.5, height: 1 }));
});

it('gives the larger diagram the larger share', () => {
  const [large, small] = tile(
    [
      { width: 600, height: 900 },
      { width: 200, height: 900 },
    ],
    room,
  );
  expect(large.width).toBeGreaterThan(2 * small.width);
  expect(large.width + small.width).toBeCloseTo(1);
});
