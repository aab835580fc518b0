import type { Action, ActionGroup } from '../../../model/action';
import { variableFor } from '../../../model/xstate';
import type { Span } from '../../../source/span';
import { alias } from '../values/changes';
import { both, CONTEXT, either, negation, record, truthOf } from '../values/operations';
import {
  constant,
  FALSE,
  isNothing,
  isOpen,
  listOf,
  native,
  objectOf,
  primitiveOf,
  stringOf,
  TRUE,
  UNDEFINED,
  valueAt,
  type FunctionValue,
  type LibraryCall,
  type Run,
  type Value,
} from '../values/value';
import { ActionWriter } from './action-writer';
import { assignmentOf } from './assignments';
import { implementationOf, paramsOf, resolve, runFor, SELF_KEY, type Situation } from './calls';
import { isRefused, isRunnable, namesakeOf, versionOfCall } from './forms';
import type { GuardReader } from './guards';
import { handedOver } from './handed-over';
import { spelledOutAction } from './json-actions';
import type { Reading } from './reading';
import { wordOf } from './tree';

const MAX_NESTING = 20;
const ENQUEUED = [
  'assign',
  'raise',
  'sendTo',
  'sendParent',
  'cancel',
  'emit',
  'spawnChild',
  'stopChild',
  'log',
];

function call(name: string, ...values: Value[]): LibraryCall {
  return { kind: 'call', name, values };
}

/** Turns actions into the Model's, with ECMAScript over the machine's variables in them. */
export class ActionReader extends ActionWriter {
  private depth = 0;

  constructor(
    reading: Reading,
    private readonly guards: GuardReader,
  ) {
    super(reading);
  }

  read(written: Value | undefined, situation: Situation, position: Span | undefined): Action[] {
    this.position = position;
    return this.list(written, situation);
  }

  private list(written: Value | undefined, situation: Situation): Action[] {
    if (written?.kind === 'choice')
      return this.when(
        written.test,
        this.list(written.whenTrue, situation),
        this.list(written.whenFalse, situation),
      );
    const actions = listOf(written).flatMap((action) => this.one(action, situation));
    return written?.kind === 'array' && written.open ? [...actions, this.unknown('action')] : actions;
  }

  private one(action: Value, situation: Situation): Action[] {
    if (this.depth > MAX_NESTING) return [this.unknown('action')];
    this.depth++;
    const actions = this.translate(action, situation);
    this.depth--;
    return actions;
  }

  private translate(action: Value, situation: Situation): Action[] {
    // In JSON, null is what a function in a list has become.
    if (isNothing(action) || primitiveOf(action) === false)
      return this.reading.isJson ? [this.unknown('action')] : this.misfit(`The value ${primitiveOf(action)}`);
    switch (action.kind) {
      case 'choice':
        return this.when(
          action.test,
          this.one(action.whenTrue, situation),
          this.one(action.whenFalse, situation),
        );
      case 'array':
        return this.misfit('A list in the place of one action');
      case 'function': {
        const namesake = this.actionName !== action.name && namesakeOf(this.reading, 'actions', action);
        if (!namesake) return [this.custom(action, situation)];
        const form = `the entry of "actions" in place of the function ${action.name}`;
        return [...this.otherVersion(form, 4), ...this.named(constant(action.name), situation)];
      }
      case 'call':
        return [
          ...this.otherVersion(`this ${action.name}()`, versionOfCall(action)),
          ...this.builtIn(action, situation),
        ];
      default:
        return this.named(action, situation);
    }
  }

  private named(reference: Value, situation: Situation): Action[] {
    const { reading } = this;
    const name = wordOf(valueAt(reference, 'type') ?? reference) || 'action';
    const spelledOut = spelledOutAction(reference, reading);
    if (spelledOut) return this.list(spelledOut, situation);
    const run = runFor(reading);
    const params = reference.kind === 'object' ? paramsOf(reading, reference, situation, run) : UNDEFINED;
    const exec = valueAt(reference, 'exec');
    // XState 4 prefers the table, which may also be what has led here.
    const listed = exec && this.actionName === name ? undefined : implementationOf(reading, 'actions', name);
    if (!listed && exec?.kind === 'function' && reading.version !== 4) {
      const text = `Only XState 4 runs the "exec" of an action. "${name}" is taken to do nothing.`;
      reading.report('warning', 'other-version', text, this.position);
      return [this.assumed(text)];
    }
    const implementation = listed ?? (exec?.kind === 'function' ? exec : undefined);
    if (!implementation || reference.kind === 'unknown') return [this.unknown(name)];
    if (!isRunnable(implementation, reference, reading.version))
      return this.misfit(`What "${name}" stands for`);
    const outer = this.actionName;
    this.actionName = name;
    const actions = this.one(implementation, { ...situation, params });
    this.actionName = outer;
    const [only] = actions;
    if (only?.kind === 'foreign' || (only?.kind === 'group' && only.label === 'throw'))
      return [this.unknown(name)];
    const inner = actions.length === 1 && only.kind === 'group' ? only : this.group(name, actions);
    return [...this.effectsOf(run, situation, name), { ...inner, label: name, name }];
  }

  /** A function of the host. Only what it does to the context, or sends to the machine itself, matters here. */
  private custom(action: FunctionValue, situation: Situation): Action {
    const run = runFor(this.reading);
    resolve(this.reading, action, this.withSelf(situation, run), run);
    // One that only throws stands in for an implementation that is provided later.
    const isPlaceholder = run.effects.some(({ kind, when }) => kind === 'throw' && when === TRUE);
    const actions = this.effectsOf(run, situation, action.name || 'An action');
    return this.group(isPlaceholder ? 'throw' : action.name || 'action', actions, {
      name: action.name || undefined,
    });
  }

  private withSelf(situation: Situation, run: Run, extras: Record<string, Value> = {}): Situation {
    const marker = objectOf({ [SELF_KEY]: TRUE });
    // What a callback sends later comes from the environment, like any other event.
    const send = native('send', ([event = UNDEFINED], inner) => {
      if (inner.vague !== 'callback') this.enqueue(inner, call('sendTo', marker, event));
      return UNDEFINED;
    });
    const stop = native('stop', (_, inner) => (record(inner, { kind: 'lost' }), UNDEFINED));
    const getSnapshot = native('getSnapshot', (_, inner) => (alias(CONTEXT, inner), inner.fresh()));
    const entries = [
      { spread: run.fresh() },
      ...marker.entries,
      ...objectOf({ send, stop, getSnapshot }).entries,
    ];
    const self: Value = {
      kind: 'object',
      entries: [...entries, { key: 'ref', value: { kind: 'object', entries } }],
    };
    return { ...situation, extras: { self, ...extras } };
  }

  private enqueue(run: Run, action: Value): Value {
    const harmless =
      action.kind === 'function' ||
      (action.kind === 'call' && /^(emit|log|spawnChild|stopChild)$/.test(action.name));
    record(run, run.vague && !harmless ? { kind: 'lost' } : { kind: 'enqueue', action });
    return UNDEFINED;
  }

  /** What a function did apart from giving its result. */
  private effectsOf(run: Run, situation: Situation, subject: string, takesLists = false): Action[] {
    const { structuredKeys, keys } = this.reading.use;
    const throws = run.effects.reduce(
      (all, { kind, when }) => (kind === 'throw' ? either(all, when) : all),
      FALSE,
    );
    const others = run.effects.flatMap((effect): Action[] => {
      if (effect.kind === 'enqueue')
        return this.when(
          effect.when,
          this[takesLists ? 'list' : 'one'](effect.action, { ...situation, params: UNDEFINED }),
        );
      if (effect.kind === 'lost')
        return [
          this.assumed(`${subject} has code that cannot be followed. That is taken to change nothing.`),
        ];
      if (effect.kind !== 'change') return [];
      const [key] = effect.path;
      if (effect.path.length === 1) {
        const changed = key === '*' ? [...keys] : [key];
        for (const one of changed) keys.add(one);
        return changed.map((one) => ({
          kind: 'assign',
          location: { text: variableFor(one) },
          value: { text: run.fresh().name },
        }));
      }
      if (key !== '*' && !structuredKeys.has(key)) return [];
      const isOne = key !== '*';
      const text = `Code outside an assign is taken to leave ${isOne ? `context.${key}` : 'the context'} as it is.`;
      return [this.assumed(text, (isOne ? [key] : [...keys]).map(variableFor))];
    });
    return [
      ...this.when(throws, [
        this.assumed(`${subject} may throw here, which stops the machine. It is taken to go on.`),
      ]),
      ...handedOver(this.reading.use, run.effects).map((one): Action => ({
        kind: 'foreign',
        text: '',
        assumption: { ...one, kind: 'handed-over' },
        position: this.position,
      })),
      ...others,
    ];
  }

  private builtIn(action: LibraryCall, situation: Situation): Action[] {
    const { reading } = this;
    const run = runFor(reading);
    const [first = UNDEFINED, second = UNDEFINED, third = UNDEFINED] = action.values;
    const get = (value: Value): Value => resolve(reading, value, situation, run);
    const finish = (label: string, actions: Action[], rest?: Partial<ActionGroup>): Action[] => {
      return [
        this.group(label, [...this.effectsOf(run, situation, `The action "${label}"`), ...actions], rest),
      ];
    };
    const send = (verb: string, event: Value, target: Value, options: Value): Action[] => {
      const resolved = get(event);
      const type = wordOf(valueAt(resolved, 'type') ?? resolved);
      // XState 4 names a send after its event, if that is written out.
      const isNamed =
        reading.version === 4 && verb === 'send' && event.kind !== 'function' && type !== undefined;
      const given =
        isNamed && !isOpen(options)
          ? objectOf({
              delay: valueAt(options, 'delay') ?? UNDEFINED,
              id: isNothing(valueAt(options, 'id')) ? constant(type) : valueAt(options, 'id')!,
            })
          : options;
      return [
        ...this.otherVersion(
          'an event that is only a string',
          stringOf(resolved) === undefined ? undefined : 4,
        ),
        ...(verb === 'raise' && isRefused(reading, type)
          ? [
              this.assumed(
                `"${type}" is raised in a strict machine that never takes it, which throws. It is taken not to.`,
              ),
            ]
          : []),
        ...finish(type ? `${verb} ${type}` : verb, this.send(resolved, get(target), given, get, run)),
      ];
    };
    switch (action.name) {
      case 'assign': {
        const { keys, constants, actions } = assignmentOf(reading, first, situation, run, this.place());
        const [only] = actions;
        const plain =
          actions.length === 1 &&
          only.kind === 'assign' &&
          /^[\w\s"()+*-]{1,30}$/.test(only.value.text) &&
          !/\b_/.test(only.value.text);
        const label = plain
          ? `${keys[0]} = ${only.value.text.replace(/^\(([^()]*)\)$/, '$1')}`
          : keys.length > 3
            ? 'assign'
            : `assign ${keys.join(', ')}`;
        return finish(label.trim(), actions, { constants, assigns: true });
      }
      case 'raise':
        return send(
          'raise',
          first,
          constant(isNothing(valueAt(second, 'delay')) ? '#_internal' : undefined),
          second,
        );
      case 'send':
        return send('send', first, valueAt(second, 'to') ?? UNDEFINED, second);
      case 'sendTo':
        return send('send', second, first, third);
      case 'sendParent':
        return send('send', first, constant('#_parent'), second);
      case 'forwardTo':
        return send('forward', situation.event, first, second);
      case 'emit':
        return send('emit', first, run.fresh(), UNDEFINED);
      case 'cancel': {
        const id = wordOf(get(first));
        return id === undefined
          ? [this.unknown('cancel')]
          : finish(`cancel ${id}`, [{ kind: 'cancel', sendId: id, position: this.position }]);
      }
      case 'enqueueActions':
      case 'pure':
      case 'choose':
        return [this.collected(action, situation)];
      case 'log':
        get(first);
        return run.effects.some(({ kind }) => kind === 'change') ||
          handedOver(reading.use, run.effects).length > 0
          ? finish('log', [])
          : [];
      case 'spawnChild':
        return finish('spawn', [], { assigns: true });
      case 'stop':
      case 'stopChild':
        return this.isService(wordOf(get(first)))
          ? [this.unknown(`stop ${wordOf(first) ?? ''}`)]
          : finish('stop', []);
      default:
        return [this.unknown(action.name)];
    }
  }

  private isService(id: string | undefined): boolean {
    const services = this.reading.tree.nodes.flatMap(({ config }) => listOf(valueAt(config, 'invoke')));
    return id !== undefined && services.some((service) => wordOf(valueAt(service, 'id')) === id);
  }

  /** `enqueueActions`, `pure` and `choose` pick their actions first, from the context as it then is. */
  private collected({ name, values: [first = UNDEFINED] }: LibraryCall, situation: Situation): Action {
    const { reading, position } = this;
    const run = runFor(reading);
    const copies = new Map<string, string>();
    const prefix = `_before${this.depth}_`;
    const copyOf = (variable: string): string => copies.set(variable, prefix + variable).get(variable)!;
    const before = { ...situation, context: { ...CONTEXT, copyOf } };
    const check = (guard: Value, inner: Run): Value =>
      this.guards.truth(guard, { ...before, params: UNDEFINED }, inner, false);
    if (isOpen(first)) return this.unknown(name);
    if (name === 'pure') this.enqueue(run, resolve(reading, first, before, run));
    else if (name === 'choose') {
      for (const branch of listOf(first)) {
        const [rest, holds] = [run.path, check(valueAt(branch, 'cond') ?? UNDEFINED, run)];
        run.path = both(rest, holds);
        this.enqueue(
          run,
          isOpen(branch) ? run.fresh() : (valueAt(branch, 'actions') ?? { kind: 'array', items: [] }),
        );
        run.path = both(rest, negation(holds));
      }
    } else {
      const members = ENQUEUED.map((word): [string, Value] => [
        word,
        native(word, (values, inner) => this.enqueue(inner, call(word, ...values))),
      ]);
      const enqueue = {
        ...native('enqueue', ([action = UNDEFINED], inner) => this.enqueue(inner, action)),
        members: new Map(members),
      };
      const checkNow = native('check', ([guard = UNDEFINED], inner) =>
        negation(negation(truthOf(check(guard, inner)))),
      );
      resolve(reading, first, this.withSelf(before, run, { enqueue, check: checkNow }), run);
    }
    const actions = this.effectsOf(run, situation, name, name !== 'enqueueActions');
    const constants = [...copies].map(([variable, copy]) => ({
      name: copy,
      value: { text: variable, position },
    }));
    return this.group(name, actions, { constants });
  }
}
