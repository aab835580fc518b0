import { describe, expect, it } from 'vitest';
import { parseDuration } from './duration';

describe('parseDuration', () => {
  it.each([
    ['3s', 3000],
    ['500ms', 500],
    ['2 min', 120_000],
    ['.5s', 500],
    ['1.1s', 1100],
    ["'1s'", 1000],
    ['1h 30min', 5_400_000],
    ['250', 250],
    ['', undefined],
    ['soon', undefined],
    ['3 apples', undefined],
    ['1 000', undefined],
    ['-1s', undefined],
    ['2 * t', undefined],
  ])('reads "%s" as %s', (text, milliseconds) => {
    expect(parseDuration(text)).toBe(milliseconds);
  });
});
