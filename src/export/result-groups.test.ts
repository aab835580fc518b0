import { expect, it } from 'vitest';
import { failuresOf, groupsOf, marksOf } from './result-groups';

const result = (id, kind, verdict, more = {}) => ({
  id,
  kind,
  subject: id,
  verdict,
  engine: 'explicit',
  assumptions: [],
  ...more,
});
const outline = (failures) =>
  failures.map(({ result, consequences }) => [result.id, ...consequences.map(({ id }) => id)]);

it('folds consequences at any remove under their first cause, with the gravest failure first', () => {
  const failures = failuresOf([
    result('far', 'reachable', 'fails', { causedBy: 'near' }),
    result('near', 'reachable', 'fails', { causedBy: 'edge' }),
    result('edge', 'fires', 'fails'),
    result('halt', 'deadlock-free', 'fails'),
  ]);
  expect(outline(failures)).toEqual([['halt'], ['edge', 'far', 'near']]);
});

it('hides no failure whose cause is missing, holds, or goes round in a circle', () => {
  const failures = failuresOf([
    result('orphan', 'fires', 'fails', { causedBy: 'gone' }),
    result('fine', 'fires', 'holds'),
    result('odd', 'fires', 'fails', { causedBy: 'fine' }),
    result('hen', 'fires', 'fails', { causedBy: 'egg' }),
    result('egg', 'fires', 'fails', { causedBy: 'hen' }),
  ]);
  expect(outline(failures).flat().sort()).toEqual(['egg', 'hen', 'odd', 'orphan']);
});

it('says "all" only of a kind in which every result holds for certain', () => {
  const certain = [result('a', 'reachable', 'holds'), result('b', 'reachable', 'holds')];
  const titles = (results) => groupsOf(results, true).map(({ title }) => title);
  expect(titles(certain)).toEqual(['All 2 states can be reached']);
  expect(titles([...certain, result('c', 'reachable', 'fails')])).toEqual(['2 states can be reached']);
  expect(
    titles([
      ...certain,
      result('c', 'reachable', 'holds', { assumptions: ['x'] }),
      result('d', 'reachable', 'unknown'),
    ]),
  ).toEqual(['Can d be reached?', '2 states can be reached', 'c can be reached']);
});

it('marks a state only on the chart of the object that never reaches it', () => {
  const results = [result('a', 'reachable', 'fails', { object: 'T1', element: 'busy' })];
  expect(marksOf(results, 'T1')).toEqual({ busy: 'unreachable' });
  expect(marksOf(results, 'T2')).toEqual({});
});
