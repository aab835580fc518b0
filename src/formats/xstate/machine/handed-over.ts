// A function that is not in the files may change an object that it is given. It is taken not to.
import { variableFor, type HandedOver } from '../../../model/xstate';
import { noteRead, partsOf } from '../values/changes';
import { textOf } from '../values/operations';
import type { ContextUse, Effect, Run, Value } from '../values/value';

function mayHoldObject(
  { structuredKeys, structuredFields }: ContextUse,
  [key, ...fields]: string[],
): boolean {
  return (
    (key === '*' || structuredKeys.has(key)) &&
    fields.every((field) =>
      field === '*'
        ? structuredFields.size > 0
        : structuredFields.has(/^\d+$/.test(field) ? '*' : field) || structuredFields.has(field),
    )
  );
}

function isStructured(use: ContextUse, value: Value): boolean {
  if (value.kind === 'choice') return partsOf(value).some((branch) => isStructured(use, branch));
  if (value.kind === 'residual') return value.path !== undefined && mayHoldObject(use, value.path);
  return value.kind === 'object' || value.kind === 'array';
}

function noteInside(value: Value, run: Run, seen: Set<Value>): void {
  if (seen.has(value)) return;
  seen.add(value);
  const { use } = run;
  noteRead(value, run);
  if (value.kind === 'array' && value.items.some((item) => isStructured(use, item)))
    use.structuredFields.add('*');
  for (const entry of value.kind === 'object' ? value.entries : [])
    if ('key' in entry && isStructured(use, entry.value)) use.structuredFields.add(entry.key);
  for (const part of partsOf(value)) noteInside(part, run, seen);
}

function isFollowed(use: ContextUse, value: Value): boolean {
  if (value.kind === 'choice') return partsOf(value).some((branch) => isFollowed(use, branch));
  return (
    isStructured(use, value) && (value.kind === 'residual' || /^[([]/.test(textOf(value, !use.changesArrays)))
  );
}

/** Notes which parts of a value in the context are objects, since only those can be changed by whoever gets them. */
export function noteStored(key: string, value: Value, run: Run): void {
  if (isFollowed(run.use, value)) run.use.structuredKeys.add(key);
  noteInside(value, run, new Set());
}

/** What is assumed because of these effects, each once. */
export function handedOver(use: ContextUse, effects: Effect[]): HandedOver[] {
  const assumed = (what: string, keys?: string[]): HandedOver => ({
    text: `A function that is not in the files is given ${what}. It is taken not to change it.`,
    variables: keys?.map(variableFor),
  });
  const all = effects.flatMap((effect): HandedOver[] => {
    if (effect.kind === 'lend')
      return use.readConstants.has(effect.constant)
        ? [assumed('an object from a constant or from "params"')]
        : [];
    if (effect.kind !== 'escape') return [];
    const [key] = effect.path;
    if (key === undefined) return [assumed('the context', [...use.keys])];
    if (!mayHoldObject(use, effect.path)) return [];
    const keys = key === '*' ? [...use.structuredKeys] : [key];
    return keys.map((one) => assumed(`an object from context.${one}`, [one]));
  });
  return [...new Map(all.map((one) => [one.text, one])).values()];
}
