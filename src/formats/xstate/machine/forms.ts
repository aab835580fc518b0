// The ways to write a thing that only one version of XState heeds, or neither.
import type { Span } from '../../../source/span';
import {
  fieldOf,
  isFalsy,
  isNothing,
  listOf,
  stringOf,
  valueAt,
  type FunctionValue,
  type LibraryCall,
  type Value,
} from '../values/value';
import type { Reading } from './reading';
import type { StateNode } from './tree';

type Version = 4 | 5;

interface Form {
  version: Version;
  key: string;
  /** Where only some values of the key belong to that version. */
  shape?: { name: string; test(value: Value): boolean };
}

const keysOf = (version: Version, ...keys: string[]): Form[] => keys.map((key) => ({ version, key }));
const LIST = { name: 'a list', test: ({ kind }: Value): boolean => kind === 'array' };
const OBJECT = { name: 'an object', test: ({ kind }: Value): boolean => kind === 'object' };

const FORMS: Record<'state' | 'transition' | 'service', Form[]> = {
  state: [
    ...keysOf(4, 'onEntry', 'onExit', 'parallel'),
    { version: 4, key: 'on', shape: LIST },
    { version: 4, key: 'after', shape: LIST },
    { version: 4, key: 'on', shape: { name: 'a map with the event ""', test: (on) => !!fieldOf(on, '') } },
    {
      version: 4,
      key: 'invoke',
      shape: { name: 'a bare machine', test: (value) => listOf(value).some(({ kind }) => kind === 'call') },
    },
    { version: 5, key: 'initial', shape: OBJECT },
  ],
  transition: [...keysOf(4, 'cond', 'in', 'internal'), ...keysOf(5, 'guard', 'reenter')],
  service: [
    ...keysOf(4, 'autoForward', 'forward'),
    ...keysOf(5, 'input', 'onSnapshot'),
    { version: 4, key: 'src', shape: OBJECT },
  ],
};

/** The keys of an action object that replace those of the XState 4 action that it names. */
const OVERRIDES = ['event', 'to', 'delay', 'id', 'sendId', 'assignment', 'conds', 'get', 'expr', 'activity'];

/** Each form that the machine's version may not heed is read as in its own, which is an assumption. */
export function checkForms(
  reading: Reading,
  owner: keyof typeof FORMS,
  config: Value,
  node: StateNode,
): void {
  for (const { version, key, shape } of FORMS[owner]) {
    const field = fieldOf(config, key);
    if (version === reading.version || !field || isNothing(field.value)) continue;
    if (shape && !shape.test(field.value)) continue;
    const form = shape ? `"${key}" as ${shape.name}` : `"${key}"`;
    reading.omit(otherVersion(reading, form, version, field.span), field.span, reading.idOf(node));
  }
}

/** Warns of a form of the other version, and gives the assumption under which it is read. */
export function otherVersion(reading: Reading, form: string, version: Version, span?: Span): string {
  const own = reading.version
    ? `This is an XState ${reading.version} machine`
    : 'This machine may run in either XState';
  const text = `${own}, and ${form} belongs to XState ${version}. It is read as it is there.`;
  reading.report('warning', 'other-version', text, span);
  return text;
}

/** The version that alone has this function of XState's, or that alone takes these arguments. */
export function versionOfCall({ name, values }: LibraryCall): Version | undefined {
  if (/^(send|choose|pure|respond|escalate)$/.test(name)) return 4;
  if (/^(and|or|not|stateIn|enqueueActions|emit|spawnChild|stopChild)$/.test(name)) return 5;
  if (name === 'cancel') return values[0]?.kind === 'function' ? 5 : undefined;
  return name === 'sendTo' && stringOf(values[0]) === '#_internal' ? 4 : undefined;
}

/** Whether XState runs what a table holds for the action that `reference` names. */
export function isRunnable(implementation: Value, reference: Value, version: Version | undefined): boolean {
  if (implementation.kind === 'choice')
    return [implementation.whenTrue, implementation.whenFalse].every((one) =>
      isRunnable(one, reference, version),
    );
  if (implementation.kind === 'function') return true;
  const isObjectOf4 =
    version === 4 &&
    (valueAt(implementation, 'exec') !== undefined ||
      /^xstate\./.test(stringOf(valueAt(implementation, 'type')) ?? ''));
  const overrides = version !== 5 && OVERRIDES.some((key) => fieldOf(reference, key));
  return (implementation.kind === 'call' || isObjectOf4) && !overrides;
}

/** XState 4 looks an inline function up by its name first. Gives what it then runs, if that is something else. */
export function namesakeOf(
  reading: Reading,
  table: 'actions' | 'guards',
  inline: FunctionValue,
): Value | undefined {
  const listed = valueAt(valueAt(reading.implementations, table), inline.name);
  const isSame = listed?.kind === 'function' && listed.text === inline.text;
  return reading.version === 5 || isSame || isNothing(listed) ? undefined : listed;
}

/** A strict machine of XState 4 throws on an event that none of its states lists. */
export function isRefused({ tree, version }: Reading, event: string | undefined): boolean {
  const strict = valueAt(tree.root.config, 'strict');
  if (version === 5 || !strict || isFalsy(strict)) return false;
  return !tree.nodes.some(({ config }) => !isNothing(valueAt(valueAt(config, 'on'), event ?? '')));
}
