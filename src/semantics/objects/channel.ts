import type { ChannelSetting } from '../../model/settings';
import { assign, when } from '../../system/statement';
import type { Queue, Statement } from '../../system/system';
import {
  and,
  arithmetic,
  compare,
  constant,
  equals,
  FALSE,
  not,
  or,
  read,
  TRUE,
  type Term,
} from '../../system/term';
import type { DraftVariable } from '../emit/builder';
import { eitherOr } from '../emit/choice';
import type { Owner } from '../emit/owner';
import type { ChannelOutcome } from '../lowered';
import { entryOf } from '../maps';
import { Clock, type Timer } from './clock';
import { parseDelay } from './delay';

/** The queue that a channel leads to. An entry is a message's code and then its data. */
export interface ChannelEnd {
  /** How many messages make the channel full, and how many it has places for. */
  readonly setCapacity: number;
  readonly capacity: number;
  length(): Term;
  fields(): (Partial<DraftVariable> & { name: string })[];
  eventsByCode(): [code: number, event: string][];
  append(entry: Term[]): Statement[];
  overflow(): Statement[];
}

/**
 * The way by which signals from other objects reach one. With a delay, or where they may overtake each other, they are
 * in transit for a while, and leaving it is a step.
 */
export class Channel {
  private transit?: { index: number; queue: Queue; timers: Timer[] };
  private readonly clock: Clock;
  /** For each sender that a full channel holds up: how many messages must be taken before it goes on. */
  private readonly ahead = new Map<string, number>();
  private readonly makingRoom: Statement[] = [];

  constructor(
    private readonly receiver: Owner & { readonly translator: { finished(): Term } },
    private readonly end: ChannelEnd,
    private readonly setting: ChannelSetting,
  ) {
    this.clock = new Clock(receiver);
  }

  get hasDelay(): boolean {
    return this.setting.delay !== undefined && parseDelay(this.setting.delay)?.latest !== 0;
  }

  get blocks(): boolean {
    return this.setting.whenFull === 'block';
  }

  send(sender: string, event: string, entry: Term[]): Statement[] {
    const { receiver, setting } = this;
    const once = this.admit(sender, event, entry);
    const again = [this.note(event, 'duplicated'), ...once];
    const copies = setting.duplicates
      ? [...once, ...eitherOr(receiver, `to duplicate ${event}`, [], again)]
      : once;
    if (!setting.loses) return copies;
    return eitherOr(
      receiver,
      `to lose ${event}`,
      [this.note(event, 'kept'), ...copies],
      [this.note(event, 'lost')],
    );
  }

  /** Runs when the receiver takes a message. */
  onTake(): Statement[] {
    const { builder, name } = this.receiver;
    return this.blocks
      ? [builder.call(`room in channel ${name}`, `${name} makes room`, () => this.makingRoom)]
      : [];
  }

  /** When every other command has been added. */
  finish(): void {
    const { builder, translator } = this.receiver;
    for (const [sender, ahead] of this.ahead) {
      this.makingRoom.push(
        ...when(compare('>', read(ahead), FALSE), [assign(ahead, arithmetic('-', read(ahead), constant(1)))]),
      );
      for (const command of builder.commands)
        if (command.meaning.object === sender && !command.meaning.inChannel)
          command.guard = and(command.guard, or(equals(ahead, 0), translator.finished()));
    }
    if (!this.transit) return;
    const { queue, timers } = this.transit;
    const places = [...queue.slots.keys()].slice(0, this.setting.reorders ? undefined : 1);
    for (const place of timers.length === 0 ? places : [])
      this.delivery(
        compare('>', read(queue.length), constant(place)),
        this.leave(place),
        place === 0 ? 'channel' : undefined,
      );
    timers.forEach((timer, copy) => {
      const isAt = (place: number): Term => equals(queue.slots[place].at(-1)!, copy + 1);
      const leaves = places
        .slice(0, -1)
        .reduceRight(
          (otherwise, place) => when(isAt(place), this.leave(place), otherwise),
          this.leave(places.at(-1)!),
        );
      const guard = and(this.clock.isRunning(timer), this.setting.reorders ? TRUE : isAt(0));
      this.delivery(guard, [this.clock.stop(timer), ...leaves], 'channel', timer);
    });
  }

  private note(event: string, outcome: ChannelOutcome): Statement {
    return this.receiver.builder.mark({ kind: 'channel', object: this.receiver.name, event, outcome });
  }

  private admit(sender: string, event: string, entry: Term[]): Statement[] {
    const { builder, name } = this.receiver;
    const isDirect = !this.hasDelay && !this.setting.reorders;
    const enters = isDirect ? this.end.append(entry) : this.enter(entry);
    const load = arithmetic('+', this.end.length(), this.transit ? read(this.transit.queue.length) : FALSE);
    const excess = arithmetic('-', load, constant(this.end.setCapacity));
    if (this.setting.whenFull === 'drop')
      return when(compare('<', excess, FALSE), enters, [this.note(event, 'dropped')]);
    if (!this.blocks) return enters;
    // A step cannot stop half way, so the message is let in and its sender waits afterwards.
    const ahead = entryOf(this.ahead, sender, () =>
      builder.variable(sender, `waits for room at ${name}`, { max: 2 * this.end.capacity }),
    );
    return [
      ...enters,
      ...when(compare('>', excess, FALSE), [this.note(event, 'blocked'), assign(ahead, excess)]),
    ];
  }

  private declareTransit(): NonNullable<Channel['transit']> {
    const { builder, name } = this.receiver;
    const { capacity } = this.end;
    const timers = Array.from({ length: this.hasDelay ? capacity : 0 }, (_, copy) =>
      this.clock.timer({
        name: `channel ${copy + 1}`,
        label: 'message in transit',
        inChannel: true,
        delay: parseDelay(this.setting.delay!),
      }),
    );
    const fields = [...this.end.fields(), ...(this.hasDelay ? [{ name: 'timer', max: capacity }] : [])];
    const index = builder.queue(name, 'channel', capacity, fields);
    return { index, queue: builder.queues[index], timers };
  }

  /** A message with a delay takes the first timer that is free. */
  private enter(entry: Term[]): Statement[] {
    const { index, queue, timers } = (this.transit ??= this.declareTransit());
    const send = (...more: Term[]): Statement => ({
      kind: 'send',
      queue: index,
      values: [...entry, ...more],
    });
    if (timers.length === 0)
      return when(
        compare('<', read(queue.length), constant(queue.slots.length)),
        [send()],
        this.end.overflow(),
      );
    return timers.reduceRight(
      (otherwise, timer, copy) =>
        when(this.clock.isRunning(timer), otherwise, [send(constant(copy + 1)), this.clock.start(timer)]),
      this.end.overflow(),
    );
  }

  private leave(place: number): Statement[] {
    const { builder, name, translator } = this.receiver;
    const { index, queue, timers } = this.transit!;
    const entry = queue.slots[place].slice(0, timers.length > 0 ? -1 : undefined);
    const leaves = (): Statement[] => [
      ...this.end
        .eventsByCode()
        .flatMap(([code, event]) =>
          when(equals(entry[0], code), [this.note(event, place === 0 ? 'delivered' : 'overtook')]),
        ),
      ...when(not(translator.finished()), this.end.append(entry.map(read))),
      { kind: 'take', queue: index, position: constant(place) },
    ];
    return [
      builder.call(`leave channel ${name} ${place}`, `a message leaves the channel to ${name}`, leaves),
    ];
  }

  private delivery(guard: Term, body: Statement[], fairness?: string, timer?: Timer): void {
    const { builder, name } = this.receiver;
    const meaning = timer
      ? ({ cause: 'timer', timer: timer.index } as const)
      : ({ cause: 'message', fromPeer: true } as const);
    builder.command(
      `${name}: its channel delivers`,
      guard,
      body,
      { ...meaning, object: name, inChannel: true },
      fairness && `${name} ${fairness}`,
    );
  }
}
