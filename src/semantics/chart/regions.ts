import type { Statement } from '../../system/system';
import type { Owner } from '../emit/owner';
import type { Thread } from '../threads/concurrency';

/** Runs the threads of one object's step in every order that can make a difference. */
export function concurrently({ name, builder }: Owner, threads: Thread[]): Statement[] {
  const note = {
    id: `order of regions ${name}`,
    kind: 'order',
    text: `Regions of ${name} that change the same data in one step are taken to do so in document order: there are too many orders to follow.`,
  };
  return builder.concurrency.fork('the regions', {
    owner: name,
    threads,
    inOneOrder: (onlyIf) => [builder.assume(name, note, { onlyIf })],
  });
}
