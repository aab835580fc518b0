import { accessAnalysis } from '../analysis/access';
import { mapAtoms } from '../formula/formula';
import type { Question } from '../question';
import { assign, rewriteStatements, when } from '../statement';
import type { Command, Run, Statement, System, Variable } from '../system';
import {
  allOf,
  and,
  anyOf,
  arithmetic,
  compare,
  constant,
  enabled,
  FALSE,
  not,
  or,
  read,
  substitute,
  variablesIn,
  type Term,
} from '../term';
import { firingCommands, inTicks, keepTimers, needsClock, tickOf } from './timers';

/** Counting further than this costs engines that list or encode every count more than it is worth. */
const MOST_TICKS = 128;

/** A System without timers that counts time instead. Its last command is the tick. */
export interface Ticked {
  system: System;
  /** In milliseconds. */
  tick: number;
  restate: (question: Question) => Question;
  /** The same run of the System with timers. */
  withoutTicks: (run: Run) => Run;
}

function restated(question: Question, restate: (term: Term) => Term): Question {
  switch (question.kind) {
    case 'invariant':
      return { ...question, condition: restate(question.condition) };
    case 'recoverable':
      return { ...question, goal: restate(question.goal) };
    case 'ltl':
    case 'ctl':
      return { ...question, formula: mapAtoms(question.formula, restate) };
    case 'neverMarked':
    case 'acyclic':
      return question;
  }
}

/**
 * Undefined where a timer would have to count too far. Every bound of a timer includes its end, so whole ticks give the
 * same sequences of steps as dense time. A tick changes no variable of the given System, but it is a step, so `X` sees it.
 */
export function withTicks(timed: System, mostTicks = MOST_TICKS): Ticked | undefined {
  const given = keepTimers(timed, needsClock);
  const tick = tickOf(given);
  const variables = [...given.variables];
  const add = (variable: Variable): number => variables.push(variable) - 1;
  const firing = firingCommands(given);
  const guardsOf = (commands: number[]): Term =>
    anyOf(commands.map((command) => given.commands[command].guard));
  const timers = (given.timers ?? []).map(({ name, running, started, ...bounds }, index) => {
    const [earliest, latest] = [inTicks(bounds.earliest, tick), inTicks(bounds.latest, tick)];
    const max = latest < Infinity ? latest : earliest;
    const age = add({ name: `${name} ticks`, type: 'integer', min: 0, max, initial: 0, lifetime: 'state' });
    const isYoung = compare('<', read(age), constant(max));
    const holdsTimeBack = latest < Infinity ? and(not(isYoung), guardsOf(firing[index])) : FALSE;
    return { running, started, earliest, max, age, counts: and(running, isYoung), holdsTimeBack };
  });
  if (timers.some(({ max }) => max > mostTicks)) return undefined;

  // Every step clears the pulses, so a tick sets them again from a copy.
  const copies = given.variables.flatMap((variable, pulse) =>
    variable.lifetime === 'pulse'
      ? [{ pulse, copy: add({ ...variable, name: `last ${variable.name}`, lifetime: 'state' }) }]
      : [],
  );
  const ages = new Map(timers.map(({ started, age }) => [started, age]));
  const system = rewriteStatements(given, (statement) =>
    statement.kind === 'mark' && ages.has(statement.mark)
      ? [statement, assign(ages.get(statement.mark)!, FALSE)]
      : [statement],
  );
  const accessOf = accessAnalysis(system);
  const tidied = (body: Statement[]): Statement[] => {
    const { writes } = accessOf(body);
    const mayStop = timers.filter(({ running }) =>
      [...variablesIn(running)].some((variable) => writes.has(variable)),
    );
    return [
      ...body,
      ...mayStop.flatMap(({ running, age }) => when(not(running), [assign(age, FALSE)])),
      ...copies.map(({ pulse, copy }) => assign(copy, read(pulse))),
    ];
  };
  const commands = system.commands.map(({ timer, ...command }): Command => ({
    ...command,
    guard:
      timer === undefined
        ? command.guard
        : and(command.guard, compare('>=', read(timers[timer].age), constant(timers[timer].earliest))),
    body: tidied(command.body),
  }));
  const tickCommand: Command = {
    name: 'tick',
    guard: and(
      anyOf(timers.map(({ counts }) => counts)),
      allOf(timers.map(({ holdsTimeBack }) => not(holdsTimeBack))),
      allOf(given.commands.flatMap(({ urgent, guard }) => (urgent ? [not(guard)] : []))),
    ),
    body: [
      ...timers.flatMap(({ counts, age }) =>
        when(counts, [assign(age, arithmetic('+', read(age), constant(1)))]),
      ),
      ...copies.map(({ pulse, copy }) => assign(pulse, read(copy))),
    ],
    optional: false,
  };

  // A command that waits for its timer still counts as enabled.
  const isFiring = (command: number): boolean => given.commands[command].timer !== undefined;
  const restate = (term: Term): Term =>
    substitute(term, read, (named) =>
      or(enabled(named.filter((command) => !isFiring(command))), guardsOf(named.filter(isFiring))),
    );
  const isStep = ({ command }: Run['moves'][number]): boolean => command !== commands.length;
  return {
    system: {
      ...system,
      variables,
      start: tidied(system.start),
      commands: [...commands, tickCommand],
      justice: system.justice.map(restate),
      strongFairness: system.strongFairness?.map((fairness) => ({
        ...fairness,
        possible: restate(fairness.possible),
      })),
      timers: [],
    },
    tick,
    restate: (question) => restated(question, restate),
    withoutTicks: ({ startChoices, moves, loopStart }) => ({
      startChoices,
      moves: moves.filter(isStep),
      loopStart: loopStart === undefined ? undefined : moves.slice(0, loopStart).filter(isStep).length,
    }),
  };
}
