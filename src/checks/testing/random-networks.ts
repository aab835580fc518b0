import { Random } from '../../engines/testing/random';
import type { Edge, Network, Place } from './timed-networks';

/** Only the first process raises an event, and only the others hear it. `delay` gives the milliseconds of so many units. */
export function randomNetwork(seed: number, broadcasts: boolean, delay = (units: number) => units): Network {
  const random = new Random(seed);
  const processes = random.times(2, 3, (process) => {
    const names = random.times(3, 4, (place) => `p${process}s${place}`);
    return names.map((name, place): Place => {
      const edge = (on: string, test?: Edge['test']): Edge => ({
        on,
        test,
        to: random.chance(0.6) ? names[(place + 1) % names.length] : random.pick(names),
        set: random.chance(0.6) ? random.between(0, 2) : undefined,
        raise: broadcasts && process === 0 && random.chance(0.4) ? 'signal' : undefined,
      });
      const earliest = random.between(0, 4);
      const timer: Place['timer'] = random.chance(0.8)
        ? [delay(earliest), delay(Math.max(1, earliest + random.pick([0, 0, 1, 2])))]
        : undefined;
      const value = random.between(0, 2);
      const timed = !timer
        ? []
        : random.chance(0.5)
          ? [edge('timer')]
          : [edge('timer', ['==', value]), edge('timer', ['!=', value])];
      const outside = !timer || random.chance(0.15) ? [edge('outside', ['==', value])] : [];
      const heard =
        broadcasts && process > 0 && random.chance(0.5) ? [{ on: 'signal', to: random.pick(names) }] : [];
      return { name, timer, edges: [...timed, ...outside, ...heard] };
    });
  });
  return { name: 'network', largestValue: 2, processes };
}

/** Sets of places to ask about. A chart takes a step between raising an event and hearing it, so then each is one place. */
export function placesToAsk({ processes }: Network, broadcasts: boolean): string[][] {
  const [first, second] = processes.map((places) => places.map(({ name }) => name));
  return broadcasts
    ? processes.flat().map(({ name }) => [name])
    : first.flatMap((one) => second.map((other) => [one, other]));
}

interface Moment {
  places: Place[];
  ages: number[];
  value: number;
  /** The ticks for which an answer has been awaited, or -1. */
  waited: number;
}

/**
 * Runs a network one millisecond at a time. It gives every set of places that can be active, and the longest time from
 * `request` to `answer`, up to `patience`.
 */
export function countTicks({ processes }: Network, request: string, answer: string, patience: number) {
  const moments = new Map<string, Moment>();
  const visit = (moment: Moment) => {
    const names = moment.places.map(({ name }) => name);
    const waited = names.includes(answer)
      ? -1
      : names.includes(request)
        ? Math.max(0, moment.waited)
        : moment.waited;
    const key = `${names} ${moment.ages} ${moment.value} ${waited}`;
    if (!moments.has(key)) moments.set(key, { ...moment, waited });
  };
  visit({ places: processes.map(([first]) => first), ages: processes.map(() => 0), value: 0, waited: -1 });
  for (const { places, ages, value, waited } of moments.values()) {
    if (places.every(({ timer }, process) => !timer || ages[process] < timer[1])) {
      const older = ages.map((age, process) => (places[process].timer ? age + 1 : 0));
      visit({ places, ages: older, value, waited: waited < 0 ? -1 : Math.min(patience, waited + 1) });
    }
    places.forEach(({ timer, edges }, mover) => {
      for (const edge of edges) {
        const isDue = edge.on === 'outside' || (edge.on === 'timer' && ages[mover] >= timer![0]);
        if (!isDue || (edge.test && (value === edge.test[1]) !== (edge.test[0] === '=='))) continue;
        const taken = places.map((place, process) =>
          process === mover ? edge : place.edges.find(({ on }) => on === edge.raise),
        );
        visit({
          places: places.map(
            (place, process) => processes[process].find(({ name }) => name === taken[process]?.to) ?? place,
          ),
          ages: ages.map((age, process) => (taken[process] ? 0 : age)),
          value: edge.set ?? value,
          waited,
        });
      }
    });
  }
  const all = [...moments.values()];
  return {
    reaches: (wanted: string[]) =>
      all.some(({ places }) => wanted.every((name) => places.some((place) => place.name === name))),
    longestWait: all.reduce((longest, { waited }) => Math.max(longest, waited), -1),
  };
}
