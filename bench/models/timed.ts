import type { Edge, Network, Place } from '../../src/checks/testing/timed-networks';

/** No two processes are in `exclusive` at once: the first two are asked about. */
export interface TimedBenchmark {
  network: Network;
  exclusive: [string, string];
}

function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

function benchmark(
  family: string,
  count: number,
  largestValue: number,
  exclusive: string,
  process: (id: number) => Place[],
): TimedBenchmark {
  return {
    network: { name: `${family}-${count}`, largestValue, processes: numbers(count).map(process) },
    exclusive: [`${exclusive}1`, `${exclusive}2`],
  };
}

/** The variable is the process that wrote last. */
export function fischer(count: number): TimedBenchmark {
  return benchmark('fischer', count, count, 'critical', (id) => [
    { name: `idle${id}`, edges: [{ on: 'outside', test: ['==', 0], to: `writing${id}` }] },
    { name: `writing${id}`, timer: [997, 997], edges: [{ on: 'timer', set: id, to: `waiting${id}` }] },
    {
      name: `waiting${id}`,
      timer: [1009, 1009],
      edges: [
        { on: 'timer', test: ['==', id], to: `critical${id}` },
        { on: 'timer', test: ['!=', id], to: `idle${id}` },
      ],
    },
    { name: `critical${id}`, edges: [{ on: 'outside', set: 0, to: `idle${id}` }] },
  ]);
}

/** The variable is the bus: free, taken but not yet sensed by all, or sensed to be busy. */
export function csmaCd(count: number): TimedBenchmark {
  const [FREE, UNSENSED, BUSY] = [0, 1, 2];
  return benchmark('csma-cd', count, BUSY, 'sending', (id) => {
    const attempt = (on: string): Edge[] => [
      { on, test: ['==', FREE], set: UNSENSED, to: `starting${id}` },
      { on, test: ['==', UNSENSED], set: FREE, raise: 'collision', to: `backingOff${id}` },
      { on, test: ['==', BUSY], to: `backingOff${id}` },
    ];
    return [
      { name: `silent${id}`, edges: attempt('outside') },
      {
        name: `starting${id}`,
        timer: [26, 26],
        edges: [
          { on: 'timer', set: BUSY, to: `sending${id}` },
          { on: 'collision', to: `backingOff${id}` },
        ],
      },
      { name: `sending${id}`, timer: [782, 782], edges: [{ on: 'timer', set: FREE, to: `silent${id}` }] },
      { name: `backingOff${id}`, timer: [0, 52], edges: attempt('timer') },
    ];
  });
}

/** The variable counts the trains at the gate. One that finds others there stops, and moves up as they leave. */
export function trainGate(count: number): TimedBenchmark {
  return benchmark('train-gate', count, count, 'crossing', (id) => {
    const behind = (ahead: number): string => `train${id}Behind${ahead}`;
    const arrivals = numbers(count).map((place): Edge => ({
      on: 'outside',
      test: ['==', place - 1],
      set: place,
      to: place === 1 ? `approaching${id}` : behind(place - 1),
    }));
    const departures = numbers(count).map((present): Edge => ({
      on: 'timer',
      test: ['==', present],
      set: present - 1,
      raise: 'go',
      to: `away${id}`,
    }));
    return [
      { name: `away${id}`, edges: arrivals },
      { name: `approaching${id}`, timer: [10_000, 20_000], edges: [{ on: 'timer', to: `crossing${id}` }] },
      ...numbers(count - 1).map((ahead) => ({
        name: behind(ahead),
        edges: [{ on: 'go', to: ahead === 1 ? `starting${id}` : behind(ahead - 1) }],
      })),
      { name: `starting${id}`, timer: [7000, 15_000], edges: [{ on: 'timer', to: `crossing${id}` }] },
      { name: `crossing${id}`, timer: [3000, 5000], edges: departures },
    ];
  });
}
