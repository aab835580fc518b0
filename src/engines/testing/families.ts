import { assign, when } from '../../system/statement';
import { and, arithmetic, compare, constant, equals, FALSE, not, read, TRUE } from '../../system/term';
import { pass, send, SystemBuilder, take } from './system-builder';

/** Philosophers who all take their left fork first, unless the last is `contrary`. */
export function philosophers(count: number, { contrary = false } = {}) {
  const builder = new SystemBuilder('philosophers');
  const phases = ['thinking', 'hungry', 'one fork', 'eating'];
  const seats = Array.from({ length: count }, (_, seat) => ({
    fork: builder.boolean(`fork ${seat}`),
    phase: builder.enumeration(`philosopher ${seat}`, phases),
  }));
  const diners = seats.map(({ fork, phase }, seat) => {
    const forks = [fork, seats[(seat + 1) % count].fork];
    const [first, second] = contrary && seat === count - 1 ? forks.reverse() : forks;
    const steps = [
      { needs: TRUE, does: [] },
      { needs: not(read(first)), does: [assign(first, TRUE)] },
      { needs: not(read(second)), does: [assign(second, TRUE)] },
      { needs: TRUE, does: [assign(first, FALSE), assign(second, FALSE)] },
    ];
    const marks = phases.map((name) => builder.mark(`philosopher ${seat} leaves ${name}`));
    const commands = steps.map(({ needs, does }, from) =>
      builder.command(`philosopher ${seat} leaves ${phases[from]}`, and(equals(phase, from), needs), [
        ...does,
        assign(phase, constant((from + 1) % 4)),
        pass(marks[from]),
      ]),
    );
    builder.fair(`philosopher ${seat}`, commands);
    return { phase, commands, marks };
  });
  return { system: builder.system, diners };
}

/** Independent counters that wrap: `size ** count` states. */
export function counters(count: number, size: number) {
  const builder = new SystemBuilder('counters');
  for (let index = 0; index < count; index++) {
    const counter = builder.integer(`counter ${index}`, 0, size - 1);
    const step = assign(counter, arithmetic('+', read(counter), constant(1)));
    builder.command(
      `count ${index}`,
      TRUE,
      when(equals(counter, size - 1), [assign(counter, constant(0))], [step]),
    );
  }
  return builder.system;
}

/** One queue that is fed the values 1 and 2 and emptied from its head: `2 ** (capacity + 1) - 1` states. */
export function buffer(capacity: number) {
  const builder = new SystemBuilder('buffer');
  const queue = builder.queue('buffer', capacity, [2]);
  const length = read(builder.system.queues[queue].length);
  for (const value of [1, 2])
    builder.command(`put ${value}`, compare('<', length, constant(capacity)), [send(queue, constant(value))]);
  builder.command('get', compare('>', length, constant(0)), [take(queue, constant(0))]);
  return builder.system;
}
