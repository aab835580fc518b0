// XState's own exports. A call of one is only recorded, with its arguments.
import { binary, either, member, negation, record, truthOf, under } from '../values/operations';
import {
  constant,
  FALSE,
  fieldsOf,
  isOpen,
  listOf,
  native,
  objectOf,
  stringOf,
  UNDEFINED,
  valueAt,
  type LibraryCall,
  type ObjectValue,
  type Value,
} from '../values/value';

const OF_BOTH = ['assign', 'raise', 'sendTo', 'sendParent', 'forwardTo', 'cancel', 'log', 'stop'];
export const ONLY_IN_4 = [
  'Machine',
  'createModel',
  'send',
  'choose',
  'pure',
  'respond',
  'escalate',
  'actions',
  'sendUpdate',
  'createSchema',
];
export const ONLY_IN_5 = [
  ...['setup', 'createActor', 'enqueueActions', 'emit', 'spawnChild', 'stopChild', 'assertEvent'],
  ...['and', 'or', 'not', 'stateIn', 'fromPromise', 'fromCallback', 'fromObservable'],
  ...['fromEventObservable', 'fromTransition'],
];

function recorded(name: string): Value {
  return native(name, (values, _, span) => ({ kind: 'call', name, values, span }));
}

const identity = native('identity', ([value = UNDEFINED]) => value);

/** Later implementations take the place of earlier ones with the same name. */
export function mergedImplementations(...layers: (Value | undefined)[]): ObjectValue {
  const kinds = new Set(layers.flatMap((layer) => fieldsOf(layer).map(({ key }) => key)));
  const entriesOf = (value: Value | undefined): ObjectValue['entries'] =>
    value?.kind === 'object' ? value.entries : value && isOpen(value) ? [{ spread: value }] : [];
  const merged = [...kinds].map((key) => {
    const entries = layers.flatMap((layer) =>
      entriesOf(valueAt(layer, key) ?? (isOpen(layer) ? objectWith(layer!) : undefined)),
    );
    const [typed] = layers.flatMap((layer) => valueAt(layer, key) ?? []);
    return {
      key,
      value: {
        kind: 'object',
        entries,
        declared: typed.kind === 'object' ? typed.declared : undefined,
      } as const,
    };
  });
  return { kind: 'object', entries: merged };
}

function objectWith(spread: Value): ObjectValue {
  return { kind: 'object', entries: [{ spread }] };
}

function machineMaker(implementations?: Value, context?: Value): Value {
  return native('createMachine', ([config = UNDEFINED, own, given], _, span) => ({
    kind: 'call',
    name: 'createMachine',
    values: [
      config,
      mergedImplementations(implementations, own),
      given ?? (valueAt(config, 'context') ? UNDEFINED : (context ?? UNDEFINED)),
    ],
    span,
  }));
}

function setUp(implementations: Value): Value {
  return objectOf({
    ...Object.fromEntries([...OF_BOTH, ...ONLY_IN_5].map((name) => [name, recorded(name)])),
    createMachine: machineMaker(implementations),
    createStateConfig: identity,
    createAction: identity,
    extend: native('extend', ([more]) => setUp(mergedImplementations(implementations, more))),
  });
}

const createModel = native('createModel', ([context = UNDEFINED]) =>
  objectOf({
    initialContext: context,
    assign: recorded('assign'),
    reset: native('reset', (_, __, span) => ({ kind: 'call', name: 'assign', values: [context], span })),
    createMachine: machineMaker(undefined, context),
  }),
);

const assertEvent = native('assertEvent', ([event = UNDEFINED, types], run) => {
  const type = member(event, 'type', run);
  const matches = listOf(types).reduce((found, expected) => {
    const [descriptor, actual] = [stringOf(expected), stringOf(type)];
    if (!descriptor?.endsWith('*')) return either(found, truthOf(binary('===', type, expected)));
    return either(
      found,
      truthOf(
        actual === undefined ? run.fresh() : constant(`${actual}.`.startsWith(descriptor.slice(0, -1))),
      ),
    );
  }, FALSE);
  return under(run, negation(matches), () => (record(run, { kind: 'throw' }), UNDEFINED));
});

const creators = Object.fromEntries(
  [...OF_BOTH, ...ONLY_IN_4, ...ONLY_IN_5].map((name) => [name, recorded(name)]),
);

export const XSTATE: ObjectValue = objectOf({
  ...creators,
  actions: objectOf(creators),
  createMachine: machineMaker(),
  // Each comes with a table that only its own version has, which tells the version.
  Machine: machineMaker(objectOf({ services: objectOf({}) })),
  setup: native('setup', ([implementations = UNDEFINED]) =>
    setUp(mergedImplementations(objectOf({ actors: objectOf({}) }), implementations)),
  ),
  createModel,
  assertEvent,
});

export function isMachine(value: Value | undefined): value is LibraryCall {
  return value?.kind === 'call' && value.name === 'createMachine';
}

/** `provide`, and XState 4's `withConfig` and `withContext`. */
export function machineMethod(receiver: Value, name: string, [first, second]: Value[]): Value | undefined {
  if (!isMachine(receiver)) return undefined;
  const [config, implementations, context] = receiver.values;
  if (name === 'withContext') return { ...receiver, values: [config, implementations, first ?? context] };
  if (name !== 'provide' && name !== 'withConfig') return undefined;
  return { ...receiver, values: [config, mergedImplementations(implementations, first), second ?? context] };
}
