import { expect, test } from 'vitest';
import { LineIndex } from './span';

const lines = new LineIndex('f', 'ab\n\ncde');

test('a span knows the line and column at which it begins', () => {
  expect(lines.span(0, 2)).toEqual({ file: 'f', from: 0, to: 2, line: 1, column: 1 });
  expect(lines.span(3)).toMatchObject({ line: 2, column: 1 });
  expect(lines.span(5, 7)).toMatchObject({ line: 3, column: 2 });
});

test('a line and column give an offset inside the text', () => {
  expect(lines.restOfLine(3, 2)).toMatchObject({ from: 5, to: 7 });
  expect(lines.restOfLine(1)).toMatchObject({ from: 0, to: 2 });
  expect(lines.offset(9, 9)).toBe(7);
});
