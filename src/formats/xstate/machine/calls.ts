// Calls the machine's functions with the arguments that XState would give them.
import { typeIn5, UNKNOWN_PREFIX } from '../../../model/xstate';
import { newRun } from '../values/changes';
import { choose, CONTEXT, member, record, residual, textOf } from '../values/operations';
import {
  constant,
  objectOf,
  UNDEFINED,
  valueAt,
  type ObjectValue,
  type Run,
  type Value,
} from '../values/value';
import type { Reading } from './reading';

/** What a guard or an action sees. */
export interface Situation {
  context: Value;
  event: Value;
  params: Value;
  /** More for the first argument in XState 5, such as `enqueue`. */
  extras?: Record<string, Value>;
}

/** Stands for the actor itself, where it is the target of a send. */
export const SELF_KEY = '(self)';

/** `event` is the only one that it can be, where that is known. */
export function situationOf(reading: Reading, event?: string): Situation {
  const isBuiltIn = event !== undefined && typeIn5(event) !== event;
  const type = event === undefined ? residual('_event.name') : isBuiltIn ? reading.fresh() : constant(event);
  const data = event === '' ? [] : [{ spread: residual('_event.data') }];
  const entries: ObjectValue['entries'] = [...data, { key: 'type', value: type }];
  return { context: CONTEXT, event: { kind: 'object', entries }, params: UNDEFINED };
}

export function runFor({ use, fresh, runs }: Reading): Run {
  const run = newRun(use, fresh);
  runs.push(run);
  return run;
}

/** The result of a function that is not in the files. */
export function hostResult(run: Run, result: Value = run.fresh()): Value {
  record(run, { kind: 'host' });
  return result;
}

/** It comes from a file that was not opened, so it may be a function. */
export function isImported(value: Value | undefined): boolean {
  return value?.kind === 'unknown' && value.imported !== undefined;
}

/** The value itself, or if it is a function, its result. */
export function resolve(reading: Reading, value: Value, situation: Situation, run: Run): Value {
  if (value.kind === 'unknown') return hostResult(run);
  if (value.kind === 'choice')
    return choose(
      value.test,
      resolve(reading, value.whenTrue, situation, run),
      resolve(reading, value.whenFalse, situation, run),
    );
  if (value.kind !== 'function') return value;
  const { context, event, params, extras } = situation;
  const open = (fields: Record<string, Value>): Value => ({
    kind: 'object',
    entries: [{ spread: run.fresh() }, ...objectOf(fields).entries],
  });
  const version = reading.version ?? value.version;
  if (version === 4) return value.call([context, event, open({ cond: params, action: params })], run);
  const first = open({ context, event, self: open({ [SELF_KEY]: constant(true) }), ...extras });
  return value.call(version === 5 ? [first, params] : [run.fresh(), run.fresh(), run.fresh()], run);
}

/** The implementation of a named guard, action, delay or actor. */
export function implementationOf(reading: Reading, kind: string, name: string): Value | undefined {
  const table = valueAt(reading.implementations, kind);
  const found = table && member(table, name, runFor(reading), true);
  return found === UNDEFINED || found?.kind === 'unknown' ? undefined : found;
}

/** What follows the name of a guard or an action that is written as an object. */
export function paramsOf(reading: Reading, reference: Value, situation: Situation, run: Run): Value {
  if (reading.version === 4) return reference;
  return resolve(
    reading,
    valueAt(reference, 'params') ?? UNDEFINED,
    { ...situation, params: UNDEFINED },
    run,
  );
}

export function codeOf({ use, openValues }: Reading, value: Value): string {
  const text = openValues.rewrite(textOf(value, !use.changesArrays), use.changesArrays);
  // XState's own events have other names here than their types.
  return /"(xstate|done|error)\./.test(text) ? text.replaceAll('_event.name', `${UNKNOWN_PREFIX}type`) : text;
}

/** Source text made fit for a label. */
export function shortened(text: string): string {
  const line = text
    .replace(/\s+/g, ' ')
    .replace(/^\{ ?return (.*?);? ?\}$/, '$1')
    .replace(/(\b\w+\.)?\b(context|ctx)\.(?=\w)/g, '')
    .trim();
  return line.length > 60 ? `${line.slice(0, 59)}…` : line;
}
