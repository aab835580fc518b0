/** Random Systems of processes that send to each other, some of them alike, with queues short enough to overflow. */
import type { Question } from '../../system/question';
import { assign, when } from '../../system/statement';
import type { Statement, System } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  arithmetic,
  compare,
  constant,
  enabled,
  equals,
  FALSE,
  not,
  or,
  read,
  TRUE,
  type Term,
} from '../../system/term';
import { Random } from './random';
import { choose, pass, send, SystemBuilder, take } from './system-builder';

const MESSAGES = 2;
const WIDE = 2000;

/** Adds or takes one, and cuts the run at the counter's bound. */
function count(builder: SystemBuilder, counter: number, by: number, cut: number): Statement[] {
  const { min, max } = builder.system.variables[counter];
  const next = arithmetic('+', read(counter), constant(by));
  const isOutside = by > 0 ? compare('>', next, constant(max)) : compare('<', next, constant(min));
  return when(isOutside, [pass(builder.mark('out of range')), assign(cut, TRUE)], [assign(counter, next)]);
}

/**
 * `hasData` gives each process a memo of its last message, which it may send on, and a counter with too wide a range to
 * tabulate, though it starts near one end.
 */
export function randomNetwork(seed: number, hasData = false): { system: System; questions: Question[] } {
  const random = new Random(seed);
  const builder = new SystemBuilder();
  const { system } = builder;
  const cut = builder.boolean('cut');
  const coin = builder.boolean('coin', { lifetime: 'scratch' });
  const isCyclic = random.chance(0.35);
  const classes = random.times(2, 3, (kind) => {
    const [states, capacity] = [random.between(3, 5), random.between(1, 3)];
    const copies = random.chance(0.3) ? random.between(2, 3) : 1;
    return random.times(copies, copies, () => ({
      kind,
      states,
      control: builder.integer('state', 0, states - 1),
      queue: builder.queue('inbox', capacity, [MESSAGES]),
      overflow: builder.mark('overflow'),
      progress: [] as number[],
      commands: [] as number[],
    }));
  });
  const processes = classes.flat();
  type Member = (typeof processes)[number];

  const post = ({ queue, overflow }: Member, message: Term): Statement[] => {
    const { length, slots } = system.queues[queue];
    const hasRoom = compare('<', read(length), constant(slots.length));
    return when(not(read(cut)), when(hasRoom, [send(queue, message)], [pass(overflow), assign(cut, TRUE)]));
  };
  const moves: number[] = [];
  const rests = processes.map((member) => {
    // Members of a class draw the same numbers, but now and then one of them strays.
    const own = new Random(8 * seed + member.kind + (random.chance(0.05) ? 4 : 0));
    const { length, slots } = system.queues[member.queue];
    // Few senders for each inbox leave the reduction something to leave out.
    const others = classes.filter(([{ kind }]) => kind !== member.kind);
    const neighbours = own.times(1, own.chance(0.3) ? 2 : 1, () =>
      own.pick(own.chance(0.9) ? others : classes),
    );
    const talkativeness = own.pick([0, 0.3, 0.8]);
    const [direction, reach] = hasData ? [own.pick([1, -1]), own.between(1, 3)] : [];
    const counter =
      direction &&
      builder.integer('counter', direction > 0 ? -WIDE : -reach!, direction > 0 ? reach! : WIDE, {
        initial: 0,
      });
    const memo = hasData && builder.integer('memo', 1, MESSAGES);
    const onCounter = (): Term =>
      compare(own.pick(['<', '>=', '==']), read(counter!), constant(own.between(-1, 2)));
    const counting = (): Statement[] => {
      if (!counter || own.chance(0.4)) return [];
      if (own.chance(0.6)) return count(builder, counter, direction, cut);
      if (own.chance(0.3)) return [assign(counter, constant(own.pick([0, direction])))];
      if (own.chance(0.3))
        return [assign(coin, onCounter()), ...when(read(coin), [pass(builder.mark('compared'))])];
      return when(onCounter(), post(own.pick(own.pick(others)), TRUE), [pass(builder.mark('compared'))]);
    };
    const effect = (from: number): Statement[] => {
      const onward = Math.min(from + own.pick([1, 1, 1, 2]), member.states - 1);
      const target = isCyclic && own.chance(0.35) ? own.between(0, from) : onward;
      const sends = Array.from(
        { length: Number(own.chance(talkativeness)) + Number(own.chance(talkativeness / 3)) },
        () => {
          const [receivers, message] = [own.pick(neighbours), own.between(1, MESSAGES)];
          const value = memo && own.chance(0.5) ? read(memo) : constant(message);
          const some = own.chance(0.8) ? receivers : receivers.slice(-1);
          return (receivers.includes(member) ? [member] : some).flatMap((to) => post(to, value));
        },
      );
      const mark = builder.mark('fired');
      if (own.chance(0.6)) member.progress.push(mark);
      const last = own.chance(0.02) ? assign(cut, TRUE) : pass(builder.mark('arrived'));
      return [
        pass(mark),
        ...counting(),
        ...sends.flat(),
        ...when(not(read(cut)), [assign(member.control, constant(target)), last]),
      ];
    };
    own.times(member.states - 1, member.states + 2, (index) => {
      const from = index < member.states - 1 ? index : own.between(0, member.states - (isCyclic ? 1 : 2));
      const isSpontaneous = own.chance(talkativeness > 0.5 ? 0.8 : 0.35);
      const listens = own.chance(0.5)
        ? equals(slots[0][0], own.between(1, MESSAGES))
        : compare('>', read(length), FALSE);
      const trigger = isSpontaneous ? (own.chance(0.15) ? equals(length, 0) : TRUE) : listens;
      const body = [
        ...(memo && !isSpontaneous ? [assign(memo, read(slots[0][0]))] : []),
        ...(isSpontaneous || own.chance(0.05) ? [] : [take(member.queue, FALSE)]),
        ...(own.chance(0.2)
          ? [choose(coin, 0, 1), ...when(read(coin), effect(from), effect(from))]
          : effect(from)),
      ];
      const command = builder.command(
        'step',
        and(
          trigger,
          equals(member.control, from),
          not(read(cut)),
          counter && own.chance(0.15) ? onCounter() : TRUE,
        ),
        body,
      );
      member.commands.push(command);
      if (own.chance(0.85)) moves.push(command);
    });
    return own.chance(0.3)
      ? FALSE
      : compare('>=', read(member.control), constant(own.between(0, member.states - 1)));
  });
  system.start = [
    ...random.times(0, 1, () => random.pick(classes).flatMap((to) => post(to, TRUE))).flat(),
    ...(random.chance(0.2) ? [choose(random.pick(processes).control, 0, 1)] : []),
  ];

  const place = () => {
    const { control, states } = random.pick(processes);
    return equals(control, random.between(1, states - 1));
  };
  const apart = () => or(read(cut), not(allOf(random.times(1, 3, place))));
  const watchesAll = random.chance(0.7);
  const questions: Question[] = [
    ...[...system.marks.keys()]
      .filter(() => watchesAll || random.chance(0.5))
      .map((mark): Question => ({ kind: 'neverMarked', marks: [mark] })),
    { kind: 'invariant', condition: not(and(not(enabled(moves)), not(read(cut)), anyOf(rests.map(not)))) },
    ...random.times(0, random.chance(0.5) ? 3 : 0, (): Question => ({
      kind: 'invariant',
      condition: apart(),
    })),
    ...processes.flatMap(({ progress, commands }, index): Question[] => [
      { kind: 'recoverable', goal: or(rests[index], read(cut)), marks: progress },
      { kind: 'acyclic', commands: random.some(commands, 0.5) },
    ]),
  ];
  return { system, questions };
}
