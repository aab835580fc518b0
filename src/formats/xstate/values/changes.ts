// Changes in place, and what a function of the host may do with its arguments.
import { both, choose, eachBranch, member, record } from './operations';
import { TRUE, UNDEFINED, type ContextUse, type Run, type Unknown, type Value } from './value';

export function noContextUse(): ContextUse {
  return {
    keys: new Set(),
    changedKeys: new Set(),
    changedFields: new Set(),
    changesArrays: false,
    structuredKeys: new Set(),
  };
}

export function newRun(use: ContextUse, fresh: () => Unknown): Run {
  return { use, outer: TRUE, path: TRUE, effects: [], fresh };
}

/** `target[key] = value`. The key is `*` where it is not known. */
export function write(target: Value, key: string, value: Value, run: Run): void {
  eachBranch(target, run, (object) => {
    if (object.kind === 'object') {
      const followed = key !== '*' && object.owner === run && !run.vague;
      if (followed)
        object.entries.push({
          key,
          value: choose(both(run.outer, run.path), value, member(object, key, run)),
        });
      else object.entries.push(key === '*' ? { spread: run.fresh() } : { key, value: run.fresh() });
    } else if (object.kind === 'array') object.open = true;
    else if (object.kind === 'residual' && object.path) {
      const path = [...object.path, key];
      (path.length === 1 ? run.use.changedKeys : run.use.changedFields).add(key);
      record(run, { kind: 'change', path });
    } else if (key !== '*') run.use.changedFields.add(key);
    return UNDEFINED;
  });
}

/** Runs code that may run any number of times. The second round sees what the first has changed. */
export function vaguely(run: Run, kind: NonNullable<Run['vague']>, evaluate: () => void): void {
  const before = run.vague;
  run.vague = before === 'callback' ? before : kind;
  evaluate();
  if (!before) evaluate();
  run.vague = before;
}

/** A function that cannot be followed is given this value: it may call the functions in it, and change the rest. */
export function handOver(value: Value, run: Run, mayChange: boolean, seen = new Set<Value>()): void {
  if (seen.has(value)) return;
  seen.add(value);
  const parts = (inside: Value[]): void => inside.forEach((part) => handOver(part, run, mayChange, seen));
  if (value.kind === 'function') {
    vaguely(run, 'callback', () => value.call([run.fresh(), run.fresh(), run.fresh()], run));
  } else if (value.kind === 'choice') parts([value.whenTrue, value.whenFalse]);
  else if (value.kind === 'residual') {
    if (mayChange && value.path) record(run, { kind: 'escape', path: value.path });
  } else if (value.kind === 'object' || value.kind === 'array') {
    parts(
      value.kind === 'array'
        ? value.items
        : value.entries.map((entry) => ('key' in entry ? entry.value : entry.spread)),
    );
    if (mayChange && value.owner === run) write(value, '*', UNDEFINED, run);
  }
}
