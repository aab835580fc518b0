// Tells XState 4 from XState 5, which differ in what the same definition means.
import { fieldOf, fieldsOf, listOf, stringOf, valueAt, type Value } from '../values/value';
import { versionOfCall } from './forms';
import type { StateNode, StateTree } from './tree';

type Version = 4 | 5;

/** Where the evidence begins that the other version ignores. */
const FIRST_SILENT_RANK = 3;

/** Every transition of a state, as it is written. */
export function transitionsOf({ config }: StateNode): Value[] {
  const inside = (value: Value | undefined): Value[] =>
    value?.kind === 'array' ? value.items : fieldsOf(value).map((field) => field.value);
  const services = listOf(valueAt(config, 'invoke'));
  return [
    ...inside(valueAt(config, 'on')),
    ...inside(valueAt(config, 'after')),
    ...['always', 'onDone'].map((key) => valueAt(config, key)),
    ...services.flatMap((service) => ['onDone', 'onError', 'onSnapshot'].map((key) => valueAt(service, key))),
  ].flatMap(listOf);
}

/** What a guard or an action gives away by its form. */
function versionsIn(value: Value, depth = 0): (Version | undefined)[] {
  if (value.kind === 'function') return [value.version];
  if (value.kind === 'object' && depth === 0) {
    const spelledOut = /^xstate\./.test(stringOf(valueAt(value, 'type')) ?? '') && fieldsOf(value).length > 1;
    return [spelledOut ? 4 : fieldOf(value, 'params') ? 5 : undefined];
  }
  if (value.kind !== 'call' || depth > 0) return [];
  if (versionOfCall(value)) return [versionOfCall(value)];
  const event =
    /^(raise|sendParent|sendTo)$/.test(value.name) && value.values[Number(value.name === 'sendTo')];
  if (event && stringOf(event) !== undefined) return [4];
  return value.values
    .flatMap((part) => [part, ...fieldsOf(part).map((field) => field.value)])
    .flatMap((part) => versionsIn(part, 1));
}

export interface VersionFound {
  /** Undefined if nothing tells. */
  version?: Version;
  /** Only forms of XState 4 tell it that XState 5 passes over in silence, as an upgrade may leave behind. */
  isGuess?: boolean;
}

export function versionOf(tree: StateTree, implementations: Value): VersionFound {
  const states = tree.nodes.map(({ config }) => config);
  const transitions = tree.nodes.flatMap(transitionsOf);
  const services = states.flatMap((state) => listOf(valueAt(state, 'invoke')));
  const has = (values: Value[], keys: string, version: Version): Version | undefined =>
    values.some((value) => keys.split(' ').some((key) => fieldOf(value, key))) ? version : undefined;
  const code = [
    ...states.flatMap((state) => ['entry', 'exit'].flatMap((key) => listOf(valueAt(state, key)))),
    ...transitions.flatMap((transition) =>
      ['actions', 'guard', 'cond'].flatMap((key) => listOf(valueAt(transition, key))),
    ),
    ...['actions', 'guards', 'delays'].flatMap((kind) =>
      fieldsOf(valueAt(implementations, kind)).map(({ value }) => value),
    ),
  ];
  const on = states.map((state) => valueAt(state, 'on'));
  const events = on.flatMap(fieldsOf).map(({ key }) => key);
  const rootTargets = transitionsOf(tree.root).flatMap((transition) =>
    listOf(valueAt(transition, 'target') ?? transition),
  );
  // From what only one version accepts, down to what the other merely ignores.
  const evidence: (Version | undefined)[][] = [
    [
      has(transitions, 'cond', 4),
      has([tree.root.config], 'predictableActionArguments preserveActionOrder', 4),
      events.includes('') || on.some((value) => value?.kind === 'array') ? 4 : undefined,
      states.some((state) => valueAt(state, 'initial')?.kind === 'object') ? 5 : undefined,
      rootTargets.some((target) => /^[^.#]/.test(stringOf(target) ?? '')) ? 4 : undefined,
    ],
    [
      has(transitions, 'guard reenter', 5),
      has([implementations], 'actors', 5),
      has([implementations], 'services', 4),
    ],
    code.flatMap((value) => versionsIn(value)),
    [has(states, 'types output', 5), has(services, 'input onSnapshot systemId', 5)],
    [
      has(transitions, 'internal in', 4),
      states.some((state) => valueAt(state, 'after')?.kind === 'array') ? 4 : undefined,
      has(states, 'onEntry onExit schema tsTypes activities parallel data', 4),
    ],
    events.map((event) =>
      /^(done\.(state|invoke)|error\.platform)\b/.test(event)
        ? 4
        : /\.\*$|^xstate\.(done|error)/.test(event)
          ? 5
          : undefined,
    ),
  ];
  for (const [rank, hints] of evidence.entries()) {
    const versions = new Set(hints.filter((hint) => hint !== undefined));
    if (versions.size === 1)
      return {
        version: [...versions][0],
        isGuess: versions.has(4) && rank >= FIRST_SILENT_RANK && !has(states, 'schema tsTypes', 4),
      };
  }
  return {};
}
