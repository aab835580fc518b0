import type { Element } from '../model/element';
import type { Behaviour } from '../model/model';
import { verticesOf } from '../model/state-machine';
import { readsFrom, type Reading } from './reading';

/** What tells one file's model from another's. */
export interface FileIdentity {
  file: string;
  format: string;
  /** The names of its diagrams. */
  machines: string[];
  /** The names of their states, nodes, lifelines and messages. */
  names: string[];
  /** The ids that a tool made up, and keeps from one export to the next. */
  ids: string[];
}

/** It has an entry for each file that holds a diagram. */
export type Identity = FileIdentity[];

export type Likeness = 'same' | 'unsure' | 'different';

/** Shorter ids are counters, which every file has. */
const MIN_ID_LENGTH = 8;
/** What browsers and file managers add to the name of a second copy. */
const COPY_SUFFIX = /(\s*\(\d+\)|[\s_-]+copy(\s*\d+)?)+(?=\.[^.]*$|$)/i;

export function withoutCopySuffix(fileName: string): string {
  return fileName.replace(COPY_SUFFIX, '');
}

export function stemOf(fileName: string): string {
  return fileName.replace(/(?<=.)\.[^.]*$/, '');
}

function partsOf(behaviour: Behaviour): Element[] {
  switch (behaviour.kind) {
    case 'stateMachine':
      return verticesOf(behaviour);
    case 'activity':
      return behaviour.nodes;
    case 'interaction':
      return [...behaviour.lifelines, ...behaviour.messages];
  }
}

function madeUpId({ id, name, position }: Element): string[] {
  const own = position ? id.replace(position.file, '') : id;
  return name && own.length >= MIN_ID_LENGTH && !own.includes(name) ? [own] : [];
}

export function identityOf({ value: source, files }: Reading): Identity {
  if (source.kind === 'smv') {
    const names = [...new Set(source.text.match(/\b\w+(?=\s*:[^=])/g))];
    return [{ file: source.name, format: 'smv', machines: [stemOf(source.name)], names, ids: [] }];
  }
  return files.flatMap(({ name: file, format }) => {
    const behaviours = source.model.behaviours.filter(({ position }) =>
      readsFrom(position?.file ?? files[0].name, file),
    );
    if (!format || behaviours.length === 0) return [];
    const parts = behaviours.flatMap(partsOf);
    const machines = behaviours.flatMap(({ name }) => withoutCopySuffix(name) || []);
    const names = [...new Set(parts.flatMap(({ name }) => name || []))];
    return { file, format: format.id, machines, names, ids: parts.flatMap(madeUpId) };
  });
}

function sharedCount(first: string[], second: string[]): number {
  const known = new Set(first);
  return second.filter((item) => known.has(item)).length;
}

/** A model that has only grown, or only shrunk, shares all that the smaller version has. */
function mostlyShared(first: string[], second: string[]): boolean {
  return sharedCount(first, second) * 2 > Math.min(first.length, second.length);
}

/** No one sign is enough: many tools write `model.uml` and `StateMachine1`, and "Save as" keeps the ids. */
export function likeness(old: FileIdentity, next: FileIdentity): Likeness {
  if (old.format !== next.format) return 'different';
  const sameFile = stemOf(withoutCopySuffix(old.file)) === stemOf(withoutCopySuffix(next.file));
  const sameMachine =
    sharedCount(old.machines, next.machines) > 0 || old.machines.length + next.machines.length === 0;
  if (mostlyShared(old.ids, next.ids)) return sameFile || sameMachine ? 'same' : 'unsure';
  const sharedNames = sharedCount(old.names, next.names);
  if (!mostlyShared(old.names, next.names)) return sameFile && sharedNames > 0 ? 'unsure' : 'different';
  const otherIds = old.ids.length * 2 > old.names.length && next.ids.length * 2 > next.names.length;
  if (sameFile && sameMachine && !otherIds) return 'same';
  const nearlyAll = sharedNames > 2 && sharedNames * 1.5 >= Math.max(old.names.length, next.names.length);
  return sameFile || sameMachine || nearlyAll ? 'unsure' : 'different';
}

export interface Match {
  likeness: Likeness;
  /** For each new file that follows an old one, the old one's name. */
  replaces: Map<string, string>;
}

/** The new files are the same model as the old if any of them is a later version of one of the old. */
export function matchOf(old: Identity, next: Identity): Match {
  const replaces = new Map<string, string>();
  const free = new Set(old);
  let best: Likeness = 'different';
  for (const wanted of ['same', 'unsure'] as const) {
    for (const one of next.filter(({ file }) => !replaces.has(file))) {
      const fitting = [...free].filter((other) => likeness(other, one) === wanted);
      const counterpart = fitting.find(({ file }) => file === one.file) ?? fitting.at(0);
      if (!counterpart) continue;
      free.delete(counterpart);
      replaces.set(one.file, counterpart.file);
    }
    if (replaces.size === 0) continue;
    best = wanted;
    break;
  }
  return { likeness: best, replaces };
}
