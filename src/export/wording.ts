import type { EngineName, Result, ResultKind } from '../index';

export const ENGINE_TITLES: Record<EngineName, string> = {
  explicit: 'Explicit search',
  symbolic: 'Symbolic',
  spin: 'SPIN',
  nusmv: 'NuSMV',
};

/** With commas between the thousands. A page's first `toLocaleString` takes over 10 ms, which small numbers are spared. */
export function numberText(count: number): string {
  return count < 1000 ? String(count) : count.toLocaleString('en');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${numberText(count)} ${count === 1 ? one : many}`;
}

/** One line for several results of a kind that share a verdict. `all` says that the kind has no others. */
export function groupHeadlineOf(results: Result[], all: boolean, statesOnly: boolean): string {
  const [places, edges] = statesOnly ? ['states', 'transitions'] : ['elements', 'transitions and edges'];
  const [{ kind, verdict }] = results;
  const count = numberText(results.length);
  const some = all ? `All ${count}` : count;
  const sentences: Record<ResultKind, [holds: string, unknown: string]> = {
    reachable: [`${some} ${places} can be reached`, `Can ${count} ${places} be reached?`],
    fires: [`${some} ${edges} can fire`, `Can ${count} ${edges} fire?`],
    'deadlock-free': [all ? 'No deadlock' : `No deadlock in ${count} parts`, 'Is there a deadlock?'],
    'never-stuck': [
      all ? 'No object gets stuck' : `${count} objects never get stuck`,
      'Can an object get stuck?',
    ],
    'livelock-free': [all ? 'No livelock' : `No livelock in ${count} objects`, 'Is there a livelock?'],
    'within-bounds': [`${some} bounds are kept`, `Are ${count} bounds kept?`],
    assertion: [`${some} assertions hold`, `Do ${count} assertions hold?`],
    property: [`${some} properties hold`, `Do ${count} properties hold?`],
  };
  return sentences[kind][verdict === 'holds' ? 0 : 1];
}
