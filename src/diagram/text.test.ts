import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textBlock, textWidth } from './text';

test("a width is at least Helvetica's", () => {
  // Adobe's metrics, in thousandths of an em: H 722, e 556, l 222, o 556.
  expect(textWidth('Hello', 'label')).toBeGreaterThanOrEqual((12 * (722 + 556 + 222 + 222 + 556)) / 1000);
  expect(textWidth('状態遷移', 'label')).toBeGreaterThanOrEqual(4 * 12);
  expect(textWidth('é', 'label')).toBe(textWidth('e\u0301', 'label'));
});

test('a label breaks before its guard and its effect', () => {
  const { lines, full } = textBlock('coin inserted [credit > price] / dispense()', 'label', {
    width: 130,
    lines: 3,
  });
  expect(lines).toEqual(['coin inserted', '[credit > price]', '/ dispense()']);
  expect(full).toBeUndefined();
});

test('any text fits its limits, and is either all there or kept whole for a tooltip', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aWi .[/_é状😀'), maxLength: 120 });
  const property = fc.property(
    texts,
    fc.integer({ min: 40, max: 200 }),
    fc.integer({ min: 1, max: 4 }),
    (text, width, lines) => {
      const block = textBlock(text, 'name', { width, lines });
      expect(block.box.width).toBeLessThanOrEqual(width + 1);
      expect(block.lines.length).toBeLessThanOrEqual(lines);
      expect((block.full ?? block.lines.join('')).replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
      expect(block.lines.join('').endsWith('…')).toBe(block.full !== undefined);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
