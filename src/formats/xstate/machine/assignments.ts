// The context: its first values, and what `assign` does to it.
import type { Action, NamedValue } from '../../../model/action';
import type { Code } from '../../../model/element';
import type { Attribute } from '../../../model/structure';
import { UNKNOWN_PREFIX, variableFor } from '../../../model/xstate';
import { choose, CONTEXT, member, record, textOf, unknown } from '../values/operations';
import { fieldOf, fieldsOf, isNothing, isOpen, objectOf, type Run, type Value } from '../values/value';
import { codeOf, isImported, resolve, runFor, type Situation } from './calls';
import { noteStored } from './handed-over';
import type { Reading } from './reading';

/** Each test of the host's values doubles the ways in which a step can go. */
const MAX_OPEN_TESTS = 2;
/** Declared types give values only to an event's own fields, and not to theirs. */
const OPEN_VALUE = new RegExp(`${UNKNOWN_PREFIX}|_event\\.data\\?\\.[\\w$]+[?.]`, 'g');

function openTestsIn(value: Value, inRecord = false): number {
  if (value.kind === 'object' && !inRecord)
    return fieldsOf(value).reduce((sum, field) => sum + openTestsIn(field.value, true), 0);
  if (value.kind !== 'choice') return 0;
  return (
    (value.test.text.match(OPEN_VALUE)?.length ?? 0) +
    openTestsIn(value.whenTrue, inRecord) +
    openTestsIn(value.whenFalse, inRecord)
  );
}

/** A value counts as unknown where the host decides much of it, or whether it is one of the host's own. */
function widened(value: Value): Value {
  const tests = openTestsIn(value);
  const mayBeHosts =
    value.kind === 'choice' && [value.whenTrue, value.whenFalse].some(({ kind }) => kind === 'unknown');
  return tests > (mayBeHosts ? 0 : MAX_OPEN_TESTS) ? unknown(textOf(value)) : value;
}

/** The context that the machine starts with. */
export function firstContext(reading: Reading, written: Value | undefined, input: Value): Value {
  const run = runFor(reading);
  const given = objectOf({ input, self: run.fresh(), spawn: run.fresh() });
  const context = written?.kind === 'function' ? written.call([given], run) : (written ?? objectOf({}));
  for (const { key, value } of fieldsOf(context)) {
    reading.use.keys.add(key);
    noteStored(key, value, run);
  }
  for (const key of reading.use.keys)
    reading.openValues.noteStored(key, textOf(member(context, key, run, true)));
  return isNothing(context) ? objectOf({}) : context;
}

/** A variable for every key that the machine has, reads or writes. */
export function attributesOf(reading: Reading, context: Value): Attribute[] {
  return [...reading.use.keys].map((key) => {
    const position = fieldOf(context, key)?.span;
    const text = codeOf(reading, widened(member(context, key, runFor(reading), true)));
    const shownAs = `a condition in the first value of ${key}`;
    return {
      id: `${reading.id}/data/${key}`,
      name: variableFor(key),
      value: { text, position, shownAs },
      position,
    };
  });
}

/** Adds to `updates` the new value of each key that a partial context may change. */
function update(reading: Reading, updates: Map<string, Value>, partial: Value, run: Run): Map<string, Value> {
  if (partial.kind === 'choice') {
    const [yes, no] = [partial.whenTrue, partial.whenFalse].map((branch) =>
      update(reading, new Map(updates), branch, run),
    );
    for (const key of new Set([...yes.keys(), ...no.keys()])) {
      const current = member(CONTEXT, key, run);
      updates.set(key, choose(partial.test, yes.get(key) ?? current, no.get(key) ?? current));
    }
  } else if (partial.kind === 'object') {
    for (const entry of partial.entries) {
      if ('key' in entry) updates.set(entry.key, entry.value);
      else update(reading, updates, entry.spread, run);
    }
  } else if (isOpen(partial)) {
    const isContext = partial.kind === 'residual' && partial.path?.length === 0;
    for (const key of reading.use.keys) updates.set(key, isContext ? member(partial, key, run) : run.fresh());
  }
  return updates;
}

export interface Assignment {
  /** The keys that are written out, for a label. */
  keys: string[];
  constants: NamedValue[];
  actions: Action[];
}

/** Every new value is worked out from the old context, and only then stored. */
export function assignmentOf(
  reading: Reading,
  assigner: Value,
  situation: Situation,
  run: Run,
  place: Omit<Code, 'text'>,
): Assignment {
  for (const { value } of fieldsOf(assigner))
    if (isImported(value)) record(run, { kind: 'escape', path: [] });
  const partial: Value =
    assigner.kind === 'object'
      ? {
          kind: 'object',
          entries: assigner.entries.map((entry) =>
            'key' in entry ? { ...entry, value: resolve(reading, entry.value, situation, run) } : entry,
          ),
        }
      : resolve(reading, assigner, situation, run);
  const changes = [...update(reading, new Map(), partial, run)].flatMap(([key, value]) => {
    reading.use.keys.add(key);
    noteStored(key, value, run);
    const [variable, text] = [variableFor(key), codeOf(reading, widened(value))];
    reading.openValues.noteStored(key, text);
    return text === variable ? [] : [{ key, variable, text }];
  });
  const { position } = place;
  const constants: NamedValue[] = [];
  const written = new Set<string>();
  const actions = changes.map(({ variable, text }): Action => {
    const readsWritten = text.split(/[^\p{L}\d_$]+/u).some((word) => written.has(word));
    const name = `_next_${variable}`;
    written.add(variable);
    if (readsWritten) constants.push({ name, value: { text, ...place } });
    return {
      kind: 'assign',
      location: { text: variable, position },
      value: { text: readsWritten ? name : text, ...place },
      position,
    };
  });
  return { keys: changes.map(({ key }) => key), constants, actions };
}
