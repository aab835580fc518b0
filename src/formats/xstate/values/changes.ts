// Changes in place, and what a function of the host may do with its arguments.
import { both, choose, eachBranch, member, record } from './operations';
import { TRUE, UNDEFINED, type ContextUse, type Run, type Unknown, type Value } from './value';

const MAX_ALIASED = 500;

export function noContextUse(): ContextUse {
  return {
    keys: new Set(),
    changedKeys: new Set(),
    changedFields: new Set(),
    changesArrays: false,
    structuredKeys: new Set(),
    structuredFields: new Set(),
    readConstants: new Set(),
  };
}

export function newRun(use: ContextUse, fresh: () => Unknown): Run {
  return {
    use,
    outer: TRUE,
    path: TRUE,
    effects: [],
    aliased: new Set(),
    aliasedConstants: new Set(),
    fresh,
  };
}

/** `target[key] = value`. The key is `*` where it is not known. */
export function write(target: Value, key: string, value: Value, run: Run): void {
  eachBranch(target, run, (object) => {
    const followed = object.kind === 'object' && key !== '*' && object.owner === run && !run.vague;
    if (!followed) alias(value, run);
    if (object.kind === 'object') {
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
    } else {
      if (key !== '*') run.use.changedFields.add(key);
      writeThroughAlias(key, run);
    }
    return UNDEFINED;
  });
}

/** The target of a write is not known, so it may be any object that the run has lost sight of. */
export function writeThroughAlias(key: string, run: Run): void {
  if (run.aliased.size > MAX_ALIASED) return record(run, { kind: 'lost' });
  for (const value of run.aliased) {
    if (value.kind === 'residual')
      record(run, { kind: 'change', path: [...(value.path!.length > 0 ? value.path! : ['*']), key] });
    else if ('owner' in value && (value.kind === 'object' || /^(\*|\d+|length)$/.test(key)))
      write(value, key, run.fresh(), run);
  }
}

export function partsOf(value: Value): Value[] {
  if (value.kind === 'choice') return [value.whenTrue, value.whenFalse];
  if (value.kind === 'array') return value.items;
  return value.kind === 'object'
    ? value.entries.map((entry) => ('key' in entry ? entry.value : entry.spread))
    : [];
}

/** What another run has made is a constant of the file. */
function isConstant(value: Value, run: Run): boolean {
  return 'owner' in value && value.owner !== run;
}

/** The machine's code may look into this value. */
export function noteRead(value: Value, run: Run): void {
  const { readConstants } = run.use;
  if (value.kind === 'choice') for (const branch of partsOf(value)) noteRead(branch, run);
  if (!isConstant(value, run) || readConstants.has(value)) return;
  readConstants.add(value);
  for (const part of partsOf(value)) noteRead(part, run);
}

/** From now on an unknown value may be this one, or a part of it. */
export function alias(value: Value, run: Run): void {
  const holdsParts = /^(object|array|choice)$/.test(value.kind) || (value.kind === 'residual' && value.path);
  // The file's own changes to a constant are found by its name.
  if (isConstant(value, run)) return void run.aliasedConstants.add(value);
  if (!holdsParts || run.aliased.has(value)) return;
  run.aliased.add(value);
  for (const part of partsOf(value)) alias(part, run);
}

/** Runs code that may run any number of times. The second round sees what the first has changed. */
export function vaguely(run: Run, kind: NonNullable<Run['vague']>, evaluate: () => void): void {
  const before = run.vague;
  run.vague = before === 'callback' ? before : kind;
  evaluate();
  if (!before) evaluate();
  run.vague = before;
}

/** Any one part of a value from the context, as a shallow copy holds it. */
function partOf(value: Value): Value {
  return value.kind === 'residual' && value.path ? { ...value, path: [...value.path, '*'] } : value;
}

function isVague(value: Value): boolean {
  if (value.kind === 'unknown') return true;
  return (
    (value.kind === 'array' && value.open === true) ||
    ('owner' in value && partsOf(value).some((part) => part.kind === 'unknown'))
  );
}

/** An unknown among the arguments of a host's function may be a part of anything that the run has lost sight of. */
export function handOverAliases(values: Value[], run: Run): void {
  if (!values.flatMap((value) => (value.kind === 'choice' ? partsOf(value) : value)).some(isVague)) return;
  if (run.aliased.size > MAX_ALIASED) return record(run, { kind: 'lost' });
  for (const value of run.aliased)
    if (value.kind === 'residual') record(run, { kind: 'escape', path: [...value.path!, '*'] });
  for (const constant of [...run.aliasedConstants].flatMap(partsOf))
    if (isConstant(constant, run)) record(run, { kind: 'lend', constant });
}

/** A function that cannot be followed is given this value: it may call the functions in it, and change the rest. */
export function handOver(value: Value, run: Run, mayChange: boolean, seen = new Set<Value>()): void {
  if (seen.has(value)) return;
  seen.add(value);
  alias(value, run);
  if (value.kind === 'function')
    vaguely(run, 'callback', () => value.call([run.fresh(), run.fresh(), run.fresh()], run));
  const copied =
    value.kind === 'object' ? value.entries.flatMap((entry) => ('spread' in entry ? entry.spread : [])) : [];
  for (const part of partsOf(value))
    handOver(copied.includes(part) ? partOf(part) : part, run, mayChange, seen);
  if (!mayChange) return;
  if (isConstant(value, run)) record(run, { kind: 'lend', constant: value });
  if (value.kind === 'residual' && value.path) record(run, { kind: 'escape', path: value.path });
  if ((value.kind === 'object' || value.kind === 'array') && value.owner === run)
    write(value, '*', UNDEFINED, run);
}
