import { headline, qualifiedVerdict, type Result, type ResultKind } from '../index';
import type { ElementId } from '../model/element';
import { groupHeadlineOf } from './wording';

export type Mark = 'unreachable' | 'never-fires';

export interface Failure {
  result: Result;
  /** Every failure that follows from this one, at any remove. */
  consequences: Result[];
}

export interface Group {
  key: string;
  title: string;
  standing: string;
  results: Result[];
}

/** The gravest first. */
const KIND_ORDER: ResultKind[] = [
  'property',
  'assertion',
  'deadlock-free',
  'never-stuck',
  'livelock-free',
  'within-bounds',
  'reachable',
  'fires',
];

function byKind(first: Result, second: Result): number {
  return KIND_ORDER.indexOf(first.kind) - KIND_ORDER.indexOf(second.kind);
}

export function failuresOf(results: Result[]): Failure[] {
  const failing = new Map(
    results.filter(({ verdict }) => verdict === 'fails').map((result) => [result.id, result]),
  );
  const roots = new Map<Result, Result>();
  const rootOf = (result: Result): Result => {
    const path = new Set<Result>();
    let root = result;
    for (let cause: Result | undefined = result; cause && !path.has(cause);) {
      root = roots.get(cause) ?? cause;
      if (roots.has(cause)) break;
      path.add(cause);
      cause = failing.get(cause.causedBy ?? '');
    }
    for (const step of path) roots.set(step, root);
    return root;
  };
  const failures = new Map<Result, Failure>();
  for (const result of failing.values()) {
    const root = rootOf(result);
    const failure = failures.get(root) ?? { result: root, consequences: [] };
    failures.set(root, failure);
    if (root !== result) failure.consequences.push(result);
  }
  return [...failures.values()].sort((a, b) => byKind(a.result, b.result));
}

/** The results that do not fail, with those of one kind and standing together, and the undecided ones first. */
export function groupsOf(results: Result[], statesOnly: boolean): Group[] {
  const groups = new Map<string, Result[]>();
  const undecidedFirst = (a: Result, b: Result): number =>
    Number(b.verdict === 'unknown') - Number(a.verdict === 'unknown') || byKind(a, b);
  for (const result of results.filter(({ verdict }) => verdict !== 'fails').sort(undecidedFirst)) {
    // Each property of a file is a question of its own.
    const key = result.kind === 'property' ? result.id : `${result.kind} ${qualifiedVerdict(result)}`;
    groups.set(key, groups.get(key) ?? []);
    groups.get(key)?.push(result);
  }
  return [...groups].map(([key, members]) => {
    const [first] = members;
    const all = (): boolean => results.filter(({ kind }) => kind === first.kind).length === members.length;
    const title = members.length === 1 ? headline(first) : groupHeadlineOf(members, all(), statesOnly);
    return { key, title, standing: qualifiedVerdict(first), results: members };
  });
}

/** What to mark on the chart of one object. */
export function marksOf(results: Result[], object: string | undefined): Record<ElementId, Mark> {
  const marks: Partial<Record<ResultKind, Mark>> = { reachable: 'unreachable', fires: 'never-fires' };
  return Object.fromEntries(
    results.flatMap((result) => {
      const mark = marks[result.kind];
      const own = result.object === undefined || result.object === object;
      return mark && own && result.verdict === 'fails' && result.element ? [[result.element, mark]] : [];
    }),
  );
}
