import type { Result, ResultKind } from './report';

const HEADLINES: Record<ResultKind, Record<Result['verdict'], string>> = {
  reachable: { holds: '# can be reached', fails: '# is never reached', unknown: 'Can # be reached?' },
  fires: { holds: '# can fire', fails: '# never fires', unknown: 'Can # fire?' },
  'deadlock-free': {
    holds: 'No deadlock in #',
    fails: 'Deadlock in #',
    unknown: 'Is there a deadlock in #?',
  },
  'never-stuck': { holds: '# cannot get stuck', fails: '# can get stuck', unknown: 'Can # get stuck?' },
  'livelock-free': {
    holds: 'No livelock in #',
    fails: 'Livelock in #',
    unknown: 'Is there a livelock in #?',
  },
  'within-bounds': { holds: 'Within bounds: #', fails: 'Bound passed: #', unknown: 'Within bounds? #' },
  assertion: { holds: 'Assertion holds: #', fails: 'Assertion fails: #', unknown: 'Assertion: #' },
  property: { holds: '#', fails: '#', unknown: '#' },
};

export function headline({
  kind,
  verdict,
  subject,
  name,
}: Pick<Result, 'kind' | 'verdict' | 'subject' | 'name'>): string {
  return HEADLINES[kind][verdict].replace('#', () => name || subject);
}

/** A verdict with assumptions is "possible" where it rests on one run, and conditional where on all. */
export function qualifiedVerdict({ verdict, assumptions, existential, vacuous }: Result): string {
  if (verdict === 'unknown') return verdict;
  if (vacuous) return 'holds vacuously';
  if (assumptions.length === 0) return verdict;
  if (verdict === 'holds') return existential ? 'possible' : 'holds if';
  return existential ? 'fails if' : 'may fail';
}
