// The traces of an interaction (UML 2.5.1, 17.6.3) as guarded moves.
//
// No lifeline has a program counter. A message has a variable (unsent, in flight, received) and a choice has one
// for its operand, which all lifelines share. An event may happen when its operand is chosen and everything before
// it on its lifeline has happened or been ruled out. A fragment that is over forgets how it went, and a loop's
// oldest round makes room for a new one, so the number of states follows what is under way and not the past.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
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
import {
  describeOperand,
  eventsIn,
  partsIn,
  type Choice,
  type MessageEnd,
  type Frame,
  type Group,
  type MessageUse,
  type Loop,
  type Alternative,
  type Part,
} from './tree';
import type { Copy, InteractionMove, Thread, UnfoldingHost } from './moves';
import { passiveLifelines } from './passive-lifelines';
import { windowsFor } from './windows';
import { regionsAllow, type Region } from './critical-regions';
import { after, merged, reached, type Outcome, type Progress } from './progress';
import { RoundCounters, type Round } from './rounds';

interface Context {
  live: Term;
  before: Progress;
  /** What `strict` demands, and in a split choice what each lifeline needs to take part. */
  gate: Term;
  follows?: (lifeline: string) => Term;
  /** Choices are made at once, since an event on another lifeline may depend on them. */
  eager: boolean;
  /** Procedures that forget what is over, innermost first. */
  tidy: Statement[];
  regions: Region[];
  messages: Map<MessageUse, number>;
  loop?: { lifelines: string[]; leave: Statement[]; undecided: Term[] };
  threads: Thread[];
}

const [SENT, RECEIVED] = [1, 2];

function lifelinesIn(part: Part): string[] {
  return [...new Set(eventsIn(part).map(({ lifeline }) => lifeline))];
}

export class Unfolding {
  readonly moves: InteractionMove[] = [];
  /** From top to bottom. */
  readonly copies: Copy[] = [];
  /** True while a copy of the message is on its way. */
  readonly flights: { use: MessageUse; inFlight: Term }[] = [];
  readonly complete: Term;
  private readonly variables: number[] = [];
  private readonly regions: Region[] = [];
  private readonly regionsOf = new Map<InteractionMove & { kind: 'event' }, Region[]>();
  private readonly windowOf: (loop: Loop) => number;
  private readonly everyone: string[];
  /** Choices with no event in them, and when each is open. Nothing depends on them, so they go first. */
  private readonly silent = new Map<Copy, Term>();
  private readonly isPassive: (part: Part, lifeline: string) => boolean;
  /** From the rehearsal: the variables in the order in which they are needed, and all the flights. */
  private rehearsed?: Pick<Unfolding, 'flights'> & { variables: number[] };

  constructor(
    root: Part,
    private readonly host: UnfoldingHost,
    isRehearsal = false,
  ) {
    this.isPassive = isRehearsal || host.split ? () => false : passiveLifelines(root);
    if (
      partsIn(root).some(
        (part) =>
          (part.kind === 'choice' || part.kind === 'loop') &&
          lifelinesIn(part).some((lifeline) => this.isPassive(part, lifeline)),
      )
    )
      this.rehearse(root);
    this.windowOf = windowsFor(root);
    this.everyone = lifelinesIn(root);
    const context = {
      live: TRUE,
      before: new Map(),
      gate: TRUE,
      eager: false,
      tidy: [],
      regions: [],
      messages: new Map(),
      threads: [],
    };
    this.complete = this.unfold(root, context).complete;
    const isSilent = anyOf([...this.silent.values()]);
    for (const move of this.moves)
      if (!this.silent.has(move.copy)) move.guard = and(move.guard, not(isSilent));
    for (const [move, inside] of this.regionsOf) {
      move.guard = and(move.guard, regionsAllow(this.regions, inside, move.event.lifeline));
      move.effect.push(...inside.map(({ open }) => assign(open, TRUE)));
    }
  }

  /** A fragment's guard may ask after messages further down, so a first unfolding makes all the variables. */
  private rehearse(root: Part): void {
    const host: UnfoldingHost = {
      variable: (name, max, labels) => this.host.variable(name, max, labels),
      procedure: () => assign(0, FALSE),
      windowFull: () => [],
    };
    const { variables, flights } = new Unfolding(root, host, true);
    this.rehearsed = { variables, flights };
  }

  private variable(name: string, max: number, labels?: Record<number, string>): number {
    const variable =
      this.rehearsed?.variables[this.variables.length] ?? this.host.variable(name, max, labels);
    this.variables.push(variable);
    return variable;
  }

  private record(part: Part | Alternative, context: Context, unfold: (copy: Copy) => Outcome): Outcome {
    const copy: Copy = {
      part,
      live: context.live,
      before: context.before,
      outcome: merged([]),
      threads: context.threads,
    };
    this.copies.push(copy);
    return (copy.outcome = unfold(copy));
  }

  private unfold(part: Part, context: Context): Outcome {
    return this.record(part, context, (copy) => {
      switch (part.kind) {
        case 'event':
          return this.event(part, context, copy);
        case 'seq':
        case 'strict':
        case 'par':
          return this.group(part, context);
        case 'choice':
          return this.choice(part, context, copy);
        case 'loop':
          return this.loop(part, context, copy);
        case 'critical':
          return this.critical(part, context);
        case 'neg':
          return merged([]);
        case 'assert':
        case 'consider':
        case 'ignore':
          return this.unfold(part.body, context);
      }
    });
  }

  private event(event: MessageEnd, context: Context, copy: Copy): Outcome {
    const { use, lifeline, end } = event;
    const { messages, live, before, gate, tidy } = context;
    let variable = messages.get(use);
    if (variable === undefined) {
      variable = this.variable(use.name, RECEIVED, { 0: 'unsent', [SENT]: 'sent', [RECEIVED]: 'received' });
      messages.set(use, variable);
      if (use.from !== undefined && use.to !== undefined)
        this.flights.push({ use, inFlight: equals(variable, SENT, 'sent') });
    }
    copy.message = variable;
    const [from, to] = end === 'send' ? [0, SENT] : [use.from === undefined ? 0 : SENT, RECEIVED];
    const follows = context.follows?.(lifeline) ?? TRUE;
    const guard = and(equals(variable, from), live, follows, reached(before, lifeline), gate);
    const move: InteractionMove & { kind: 'event' } = {
      kind: 'event',
      event,
      guard,
      effect: [assign(variable, constant(to))],
      tidy,
      copy,
    };
    this.moves.push(move);
    this.regionsOf.set(move, context.regions);
    const done = end === 'send' ? not(equals(variable, 0)) : equals(variable, RECEIVED);
    return { settled: new Map([[lifeline, done]]), complete: done };
  }

  private group({ kind, parts }: Group, context: Context): Outcome {
    let { before, gate } = context;
    const par = {};
    const outcomes = parts.map((part, index) => {
      const eager = context.eager || (kind === 'strict' && index < parts.length - 1);
      const threads = kind === 'par' ? [...context.threads, { par, operand: index }] : context.threads;
      const outcome = this.unfold(part, { ...context, before, gate, eager, threads });
      if (kind !== 'par') before = after(before, part, outcome);
      if (kind === 'strict') gate = and(gate, outcome.complete);
      return outcome;
    });
    if (kind !== 'seq') return merged(outcomes);
    const settled = parts.reduce<Progress>(
      (progress, part, index) => after(progress, part, outcomes[index]),
      new Map(),
    );
    const others = outcomes.filter((_, index) => parts[index].kind !== 'event');
    return {
      settled,
      complete: allOf([...new Set([...settled.values(), ...others.map(({ complete }) => complete)])]),
    };
  }

  /** A choice is made when the first lifeline that it concerns gets there. */
  private demanded(
    part: Part,
    lifelines: string[],
    { eager, before }: Context,
    also: (lifeline: string) => Term = () => TRUE,
  ): Term {
    const concerned = lifelines.length > 0 ? lifelines : this.everyone;
    const hasCause = (lifeline: string): Term =>
      lifelines.length > 0 && this.rehearsed && this.isPassive(part, lifeline)
        ? anyOf(
            this.rehearsed.flights.filter(({ use }) => use.to === lifeline).map(({ inFlight }) => inFlight),
          )
        : TRUE;
    return eager || concerned.length === 0
      ? TRUE
      : anyOf(
          concerned.map((lifeline) => and(reached(before, lifeline), also(lifeline), hasCause(lifeline))),
        );
  }

  private choice(choice: Choice, context: Context, copy: Copy): Outcome {
    const { fragment, options } = choice;
    const { live, loop } = context;
    const [over, apart] = [options.length + 1, options.length + 2];
    const split = this.host.split?.choice === choice ? this.host.split : undefined;
    const names = options.map(({ operand }) => (operand ? describeOperand(fragment, operand) : 'skipped'));
    const labels = Object.fromEntries(['undecided', ...names, 'over', ...(split ? ['split'] : [])].entries());
    const variable = this.variable(fragment.operator, split ? apart : over, labels);
    const is = (value: number): Term => equals(variable, value, labels[value]);
    const forget: Statement[] = [];
    const tidy = [this.host.procedure(`${fragment.operator} may be over`, forget), ...context.tidy];
    const [first, lifelines] = [this.variables.length, lifelinesIn(choice)];
    const breaks = options.some(({ leavesLoop }) => leavesLoop) ? loop : undefined;
    breaks?.undecided.push(and(live, is(0)));
    const isSilent = lifelines.length === 0 && !breaks;
    const open = and(
      is(0),
      live,
      isSilent ? TRUE : this.demanded(choice, breaks?.lifelines ?? lifelines, context),
    );
    if (isSilent) this.silent.set(copy, open);
    if (split)
      this.moves.push({
        kind: 'split',
        choice,
        guard: open,
        effect: [assign(variable, constant(apart))],
        tidy: [],
        copy,
      });

    const follows = (index: number, lifeline: string): Term =>
      or(is(index + 1), split?.optionOf(lifeline) === index ? is(apart) : FALSE);
    const outcomes = options.map((option, index) => {
      const effect = [
        assign(variable, constant(index + 1, names[index])),
        ...(option.leavesLoop ? (loop?.leave ?? []) : []),
      ];
      this.moves.push({ kind: 'option', choice, option: index, guard: open, effect, tidy, copy });
      const inner: Context = split
        ? {
            ...context,
            live: or(is(index + 1), is(apart)),
            follows: (lifeline) => follows(index, lifeline),
            tidy,
          }
        : { ...context, live: is(index + 1), tidy };
      return this.record(option, inner, () => this.unfold(option.body, inner));
    });
    const ended = anyOf(outcomes.map(({ complete }, index) => and(is(index + 1), complete)));
    forget.push(
      ...when(ended, [
        ...this.variables.slice(first).map((inner) => assign(inner, FALSE)),
        assign(variable, constant(over, 'over')),
      ]),
    );
    const settled = (lifeline: string): Term =>
      or(
        is(over),
        ...outcomes.map((outcome, index) =>
          and(follows(index, lifeline), reached(outcome.settled, lifeline)),
        ),
      );
    return {
      settled: new Map(lifelines.map((lifeline) => [lifeline, settled(lifeline)])),
      complete: is(over),
    };
  }

  private loop(loop: Loop, context: Context, copy: Copy): Outcome {
    const { max, body } = loop;
    const { live } = context;
    const [window, lifelines] = [this.windowOf(loop), lifelinesIn(body)];
    const counters = new RoundCounters(loop, window, (name, most) => this.variable(name, most));
    const { ended, underWay, leave } = counters;
    const recycle: Statement[] = [];
    const tidy = [this.host.procedure('loop makes room', recycle), ...context.tidy];
    const undecided: Term[] = [];

    let { before } = context;
    const rounds = Array.from({ length: window }, (_, index): Round => {
      const first = this.variables.length;
      const running = compare('>', read(underWay), constant(index));
      const inner = {
        ...context,
        live: running,
        before,
        tidy,
        messages: new Map(),
        loop: { lifelines, leave, undecided },
      };
      const outcome = this.unfold(body, inner);
      before = after(before, body, outcome);
      return { running, outcome, variables: this.variables.slice(first) };
    });

    const caughtUp = (lifeline: string): Term =>
      allOf(rounds.map(({ running, outcome }) => or(not(running), reached(outcome.settled, lifeline))));
    const due = and(
      equals(ended, 0),
      live,
      not(anyOf(undecided)),
      this.demanded(loop, lifelines, context, caughtUp),
    );
    this.moves.push(...counters.moves(due, tidy, copy));
    const dropOldest = this.host.procedure('loop drops its oldest round', counters.dropOldest(rounds));
    recycle.push(
      ...rounds.map(() => dropOldest),
      ...(window < max ? when(counters.crowded(due), this.host.windowFull(loop, window)) : []),
    );
    return {
      settled: new Map(lifelines.map((lifeline) => [lifeline, and(equals(ended, 1), caughtUp(lifeline))])),
      complete: and(equals(ended, 1), equals(underWay, 0)),
    };
  }

  private critical(frame: Frame, context: Context): Outcome {
    const lifelines = lifelinesIn(frame.body);
    const region = {
      open: this.variable('critical region open', 1),
      covered: new Set([...lifelines, ...frame.covered]),
      outer: context.regions,
      ready: TRUE,
    };
    this.regions.push(region);
    const close: Statement[] = [];
    const tidy = [this.host.procedure('critical region may close', close), ...context.tidy];
    const outcome = this.unfold(frame.body, {
      ...context,
      eager: true,
      tidy,
      regions: [...context.regions, region],
    });
    close.push(...when(outcome.complete, [assign(region.open, FALSE)]));
    // Once it is open nothing else can happen on its lifelines, so none that it needs may still be on the way.
    region.ready = allOf(
      lifelines.map((lifeline) => or(reached(context.before, lifeline), reached(outcome.settled, lifeline))),
    );
    return outcome;
  }
}
