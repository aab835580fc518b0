import { expect, test } from 'vitest';
import { pngSize } from './png';

test('a PNG is twice the size, unless no canvas could hold that', () => {
  expect(pngSize({ width: 300, height: 200 })).toEqual({ width: 600, height: 400 });
  expect(pngSize({ width: 64_000, height: 400 })).toEqual({ width: 16_000, height: 100 });
});
