import { expect, test } from 'vitest';
import { assign, when } from '../statement';
import { read, TRUE } from '../term';
import { accessAnalysis, conflictsOf } from './access';

const accessOf = accessAnalysis({
  queues: [{ length: 10, slots: [[11], [12]] }],
  procedures: [
    { body: [{ kind: 'call', procedure: 1 }] },
    { body: when(read(0), [assign(1, read(2))], [{ kind: 'send', queue: 0, values: [read(3)] }]) },
  ],
});

test('follows calls, both branches and queues', () => {
  expect(accessOf([{ kind: 'call', procedure: 0 }])).toEqual({
    reads: new Set([0, 2, 3, 10, 11, 12]),
    writes: new Set([1, 10, 11, 12]),
    queues: new Set([0]),
  });
});

test('two reads do not conflict, but a write conflicts with a read or a write, in either order', () => {
  const [copy, otherCopy, set] = [assign(1, read(0)), assign(2, read(0)), assign(0, TRUE)].map((statement) =>
    accessOf([statement]),
  );
  expect(conflictsOf(copy, otherCopy)).toEqual([]);
  expect([conflictsOf(copy, set), conflictsOf(set, copy), conflictsOf(set, set)]).toEqual([[0], [0], [0]]);
});
