import { assign, when } from '../system/statement';
import { IDLE, type Command, type Run, type Statement, type System, type Variable } from '../system/system';
import {
  allOf,
  and,
  anyOf,
  FALSE,
  isFalse,
  isTrue,
  not,
  read,
  substitute,
  TRUE,
  type Term,
} from '../system/term';
import { addDurations, tickOf } from '../system/time/timers';
import type { Formula, TimeBound } from '../system/question';
import { obligationsOf, type TimedRule } from './timed-rule';

/** When a rule applies: after the step under way, and all through the state that this step ends. */
interface Scope {
  afterStep: Term;
  beforeStep: Term;
}

/**
 * Adds timers to a System that raise a flag when a rule is broken. The rule's question is then an invariant.
 * Whole ticks lose no run, so "later than a bound" is "at least one tick later".
 */
export class TimeMonitor<Atom> {
  readonly system: System;
  readonly broken: Term;
  private readonly brokenFlag: number;
  private readonly tick: number;
  private readonly idle: number;
  private readonly beforeStep: Statement[] = [];
  private readonly afterStep: Statement[] = [];
  private readonly commands: Command[] = [];

  /** `termOf` gives a condition that the rule demands. What the rule presumes is the negation of a demand. */
  constructor(
    private readonly given: System,
    rule: TimedRule<Atom>,
    private readonly termOf: (condition: Formula<Atom>) => Term,
  ) {
    this.system = {
      ...given,
      variables: [...given.variables],
      marks: [...given.marks],
      timers: [...(given.timers ?? [])],
    };
    this.tick = tickOf(
      given,
      obligationsOf(rule).map(({ bound }) => bound.milliseconds),
    );
    this.brokenFlag = this.flag('rule broken');
    this.broken = read(this.brokenFlag);
    const atStart = this.flag('at the start', 'scratch');
    if (rule.kind === 'always') this.watch(rule.then, { afterStep: TRUE, beforeStep: TRUE });
    else this.watch(rule, { afterStep: read(atStart), beforeStep: FALSE });

    const [before, after] = [0, 1].map((index): Statement => ({
      kind: 'call',
      procedure: given.procedures.length + index,
    }));
    // An idle step is a step of the run too, so it becomes a command that is watched like the others.
    const resting = allOf(given.commands.flatMap(({ optional, guard }) => (optional ? [] : [not(guard)])));
    const steps = [...given.commands, { name: 'idle', guard: resting, body: [], optional: false }];
    this.idle = given.commands.length;
    Object.assign(this.system, {
      procedures: [
        ...given.procedures,
        { name: 'before a step', body: this.beforeStep },
        { name: 'after a step', body: this.afterStep },
      ],
      start: [...given.start, assign(atStart, TRUE), after],
      commands: [
        ...steps.map((command) => ({ ...command, body: [before, ...command.body, after] })),
        ...this.commands,
      ],
    });
  }

  /** The given System's part of a run that has its times. It lasts until the monitor's last step. */
  withoutMonitor({ startChoices, moves }: Run): Run {
    const own = moves.filter(({ command }) => command <= this.idle);
    const until = moves.at(-1) === own.at(-1) ? undefined : moves.at(-1)!.at;
    return {
      startChoices,
      moves: own.map((move) => (move.command === this.idle ? { ...move, command: IDLE } : move)),
      until,
    };
  }

  private flag(name: string, lifetime: Variable['lifetime'] = 'state'): number {
    return this.system.variables.push({ name, type: 'boolean', min: 0, max: 1, initial: 0, lifetime }) - 1;
  }

  /** A body cannot ask which commands are enabled, but it can read their guards. */
  private demand(condition: Formula<Atom>): Term {
    return substitute(this.termOf(condition), read, (commands) =>
      anyOf(commands.map((command) => this.given.commands[command].guard)),
    );
  }

  /** Gives the statements that start the timer. When it fires it stops, and runs `expiry`. */
  private timer(running: number, earliest: number, latest: number, expiry: Statement[]): Statement[] {
    const { name } = this.system.variables[running];
    const started = this.system.marks.push(`${name} begins`) - 1;
    const timer =
      this.system.timers!.push({ name, running: read(running), started, earliest, latest, fair: false }) - 1;
    this.commands.push({
      name: `${name} ends`,
      guard: read(running),
      body: [assign(running, FALSE), ...expiry],
      optional: true,
      timer,
    });
    return [assign(running, TRUE), { kind: 'mark', mark: started }];
  }

  private lastMoment({ milliseconds, isOpen }: TimeBound): number {
    return isOpen ? addDurations(milliseconds, -this.tick) : milliseconds;
  }

  private watch(rule: TimedRule<Atom>, scope: Scope): void {
    const broken = [assign(this.brokenFlag, TRUE)];
    const add = (...statements: Statement[]): void => void this.afterStep.push(...statements);
    switch (rule.kind) {
      case 'now':
        return add(...when(and(scope.afterStep, not(this.demand(rule.condition))), broken));
      case 'both':
        this.watch(rule.first, scope);
        return this.watch(rule.second, scope);
      case 'if': {
        const premise = not(this.demand({ kind: 'not', operand: rule.condition }));
        return this.watch(rule.then, {
          afterStep: and(scope.afterStep, premise),
          beforeStep: and(scope.beforeStep, premise),
        });
      }
      case 'always': {
        if (isTrue(scope.afterStep)) return this.watch(rule.then, scope);
        const applies = this.flag('rule applies');
        add(...when(scope.afterStep, [assign(applies, TRUE)]));
        return this.watch(rule.then, { afterStep: read(applies), beforeStep: read(applies) });
      }
      case 'next': {
        const [now, later] = [this.flag('rule applies now', 'scratch'), this.flag('rule applies next')];
        add(assign(now, read(later)), assign(later, scope.afterStep));
        return this.watch(rule.then, { afterStep: read(now), beforeStep: FALSE });
      }
      case 'within': {
        // The oldest open obligation is the first to be late.
        const waiting = this.flag('wait');
        const start = this.timer(
          waiting,
          addDurations(this.lastMoment(rule.bound), this.tick),
          Infinity,
          broken,
        );
        return add(
          ...when(
            this.demand(rule.condition),
            [assign(waiting, FALSE)],
            when(and(scope.afterStep, not(read(waiting))), start),
          ),
        );
      }
      case 'throughout': {
        // The newest obligation lasts longest. Giving it up early hides nothing, since another run keeps it.
        const holding = this.flag('hold');
        const start = this.timer(holding, 0, this.lastMoment(rule.bound), []);
        if (!isFalse(scope.beforeStep)) this.beforeStep.push(...when(scope.beforeStep, start));
        return add(
          ...when(scope.afterStep, start),
          ...when(and(read(holding), not(this.demand(rule.condition))), broken),
        );
      }
    }
  }
}
