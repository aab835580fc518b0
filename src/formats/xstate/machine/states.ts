import type { NamedValue } from '../../../model/action';
import {
  isState,
  type Invoke,
  type Region,
  type State,
  type StateMachine,
  type Vertex,
} from '../../../model/state-machine';
import { builtInEvent, type HostCode } from '../../../model/xstate';
import { handOver } from '../values/changes';
import { CONTEXT } from '../values/operations';
import {
  constant,
  fieldOf,
  fieldsOf,
  isNothing,
  isOpen,
  listOf,
  native,
  objectOf,
  primitiveOf,
  stringOf,
  UNDEFINED,
  valueAt,
  type LibraryCall,
  type Value,
} from '../values/value';
import { ActionReader } from './actions';
import { codeOf, implementationOf, resolve, runFor, situationOf } from './calls';
import { checkForms } from './forms';
import { GuardReader } from './guards';
import { noteLosses } from './json-losses';
import type { Reading } from './reading';
import { TransitionReader, type Listing } from './transitions';
import { wordOf, type StateNode } from './tree';

const STATE_KEYS = [
  ...[
    'id',
    'key',
    'type',
    'initial',
    'states',
    'history',
    'target',
    'parallel',
    'on',
    'always',
    'after',
    'onDone',
  ],
  ...['entry', 'exit', 'onEntry', 'onExit', 'invoke', 'output', 'data', 'context', 'activities', 'strict'],
  // These change no run.
  ...['meta', 'description', 'tags', 'order', 'version', 'transitions'],
  ...[
    'types',
    'schema',
    'schemas',
    'tsTypes',
    '$schema',
    'predictableActionArguments',
    'preserveActionOrder',
  ],
];
const SERVICE_KEYS = [
  'id',
  'src',
  'input',
  'data',
  'onDone',
  'onError',
  'onSnapshot',
  'systemId',
  'autoForward',
  'forward',
  'meta',
  'type',
];

/** Gives the id of the machine that a service runs, if it is among those read. */
export type ChildMachines = (machine: LibraryCall, input: Value) => string | undefined;

interface Service {
  config: Value;
  name: string;
}

export class StateReader {
  private readonly actions: ActionReader;
  private readonly transitions: TransitionReader;
  private readonly services = new Map<StateNode, Service[]>();

  constructor(
    private readonly reading: Reading,
    private readonly childMachines: ChildMachines,
  ) {
    const guards = new GuardReader(reading);
    this.actions = new ActionReader(reading, guards);
    this.transitions = new TransitionReader(reading, guards, this.actions, this.nameServices());
  }

  /** The root is a state of its own only if it does something. */
  read(): Pick<StateMachine, 'regions' | 'transitions'> & { root?: string } {
    const { id } = this.reading;
    const top = this.vertex(this.reading.tree.root) as State;
    const { transitions } = this.transitions;
    const acts = top.entry.length + top.exit.length + (top.invokes?.length ?? 0) > 0;
    const isNamed = transitions.some(({ source, targets }) => source === top.id || targets.includes(top.id));
    if (!top.parallel && !acts && !isNamed && top.regions.length > 0)
      return { regions: top.regions, transitions };
    this.transitions.add(`${id}/initial`, [top.id]);
    const vertices: Vertex[] = [{ kind: 'initial', id: `${id}/initial`, name: '' }, top];
    return { regions: [{ id: `${id}/region`, name: '', vertices }], transitions, root: top.id };
  }

  /** A service goes by its id, or else by its actor's name where no other has that. */
  private nameServices(): Map<string, string> {
    const { reading } = this;
    const configs = new Map(reading.tree.nodes.map((node) => [node, listOf(valueAt(node.config, 'invoke'))]));
    const words = [...configs.values()]
      .flat()
      .map((config) => wordOf(valueAt(config, 'id') ?? valueAt(config, 'src')));
    const names = new Map<string, string>();
    for (const [node, own] of configs) {
      const services = own.map((config, place) => {
        const [id, actor] = ['id', 'src'].map((key) => wordOf(valueAt(config, key)));
        const isOnly = !reading.isJson && actor && words.indexOf(actor) === words.lastIndexOf(actor);
        const name = id ?? (isOnly ? actor : `${reading.nameOf(node)}:invocation[${place}]`);
        for (const given of id ? [] : [`${place}.${node.id}`, `${node.id}:invocation[${place}]`])
          names.set(given, name);
        return { config, name };
      });
      this.services.set(node, services);
    }
    return names;
  }

  private vertex(node: StateNode): Vertex {
    const { reading } = this;
    const { config, span: position } = node;
    const [id, unique] = [reading.idOf(node), reading.nameOf(node)];
    const element = node.parent ? id : undefined;
    reading.checkKeys(config, STATE_KEYS, element);
    checkForms(reading, 'state', config, node);
    const vague = [
      config,
      ...['states', 'type', 'history', 'invoke'].map((key) => valueAt(config, key)),
    ].some(isOpen);
    if (vague) reading.omitUnknown(`Some of "${unique}"`, position, element);
    if (node.type === 'compound' && stringOf(valueAt(config, 'type')) === 'atomic')
      reading.omit(`"${unique}" is atomic, and has states. It is taken to be compound.`, position, element);
    for (const { guessedFrom, span } of fieldsOf(valueAt(config, 'states')))
      if (guessedFrom) reading.missingFiles.set(guessedFrom, span);
    const name = reading.isJson || !node.parent ? unique : node.key;
    if (node.parent && node.type === 'history') {
      const targets = this.transitions.targets(node, valueAt(config, 'target'), position);
      if (targets.length > 0)
        this.transitions.add(
          id,
          targets.map((target) => reading.idOf(target)),
          { position },
        );
      return {
        kind: stringOf(valueAt(config, 'history')) === 'deep' ? 'deepHistory' : 'shallowHistory',
        id,
        name,
        position,
      };
    }
    const actions = (...keys: string[]): State['entry'] => {
      const field = keys.map((key) => fieldOf(config, key)).find((found) => found && !isNothing(found.value));
      const place: HostCode =
        keys[0] === 'entry'
          ? reading.entryOf(node, field?.span)
          : { place: 'exit', element: id, position: field?.span };
      return reading.watching(place, () =>
        this.actions.read(field?.value, situationOf(reading), field?.span),
      );
    };
    const state: State = {
      kind: node.type === 'final' && node.parent ? 'final' : 'state',
      id,
      name,
      ...(name !== unique && { alias: unique }),
      position,
      regions: [],
      entry: [...this.activities(node), ...actions('entry', 'onEntry')],
      exit: actions('exit', 'onExit'),
      doActivity: [],
      deferred: [],
      connectionPoints: [],
      ...(node.type === 'final' && {
        doneData: reading.watchingValue(node, () => this.doneData(node)),
      }),
    };
    const services = this.services.get(node)!;
    for (const service of services) checkForms(reading, 'service', service.config, node);
    state.invokes = reading.watchingValue(node, () =>
      services.map((service, place) => this.invoke(service, state, place)),
    );
    this.transitions.readAll(node, services.flatMap(answersTo));
    if (reading.isJson) noteLosses(reading, node);
    return { ...state, ...this.inside(node, state) };
  }

  /** XState 4 starts each with the context. What it returns runs when the state is left. */
  private activities(node: StateNode): State['entry'] {
    const { reading } = this;
    const field = fieldOf(node.config, 'activities');
    if (!field || reading.version === 5 || reading.isJson) return [];
    const items = listOf(field.value).map((activity) => {
      const name = wordOf(valueAt(activity, 'type') ?? activity) ?? 'activity';
      const start = implementationOf(reading, 'activities', name);
      if (start?.kind !== 'function') return constant(`activity ${name}`);
      return native(name, (values, run) => (handOver(start.call(values, run), run, false), UNDEFINED));
    });
    return reading.watching(reading.entryOf(node, field.span), () =>
      this.actions.read({ kind: 'array', items }, situationOf(reading), field.span),
    );
  }

  private inside(node: StateNode, { id, position }: State): Partial<State> {
    const { reading } = this;
    const vertices = [...node.children.values()].map((child) => this.vertex(child));
    const states = vertices.filter(isState);
    if (states.length === 0) {
      if (vertices.length > 0)
        reading.report(
          'error',
          'no-behaviour',
          `"${reading.nameOf(node)}" has a history, but no states.`,
          position,
        );
      return {};
    }
    if (node.type === 'parallel') {
      const regions = states.map((child): Region => ({ id: `${child.id}/in`, name: '', vertices: [child] }));
      return { parallel: true, regions, connectionPoints: vertices.filter((vertex) => !isState(vertex)) };
    }
    const initial = fieldOf(node.config, 'initial');
    const [written] = listOf(valueAt(initial?.value, 'target') ?? initial?.value);
    const key = wordOf(written);
    const named = node.children.get(key ?? '');
    const [first] = named
      ? [named]
      : key
        ? this.transitions.targets(
            node,
            { kind: 'constant', value: key.startsWith('#') ? key : `.${key}` },
            initial?.span,
          )
        : [];
    if (!first) {
      const lack = written ? 'an "initial" that cannot be worked out' : 'no "initial"';
      const text = `"${reading.nameOf(node)}" has ${lack}, so it is taken to start in "${states[0].name}".`;
      reading.report('warning', 'no-initial', text, position, id);
      reading.omit(text, position, node.parent ? id : undefined);
    }
    const effect = reading.watching(reading.entryOf(node, initial?.span), () =>
      this.actions.read(valueAt(initial?.value, 'actions'), situationOf(reading), initial?.span),
    );
    this.transitions.add(`${id}/initial`, [first ? reading.idOf(first) : states[0].id], {
      effect,
      position: initial?.span,
    });
    const start: Vertex = { kind: 'initial', id: `${id}/initial`, name: '', position: initial?.span };
    return { regions: [{ id: `${id}/region`, name: '', vertices: [start, ...vertices] }] };
  }

  /** The fields of the event that tells of a final state, or for one at the top, of the machine's end. */
  private doneData({ config, parent, span: position }: StateNode): NamedValue[] {
    const { reading } = this;
    const run = runFor(reading);
    // XState 4 gives it the context from before the step.
    const situation = { ...situationOf(reading), ...(reading.version === 4 && { context: run.fresh() }) };
    const key = reading.version === 4 ? 'data' : 'output';
    let output = resolve(reading, valueAt(config, key) ?? UNDEFINED, situation, run);
    if (parent && !parent.parent && reading.version !== 4) {
      const event: Value = { kind: 'object', entries: [{ spread: run.fresh() }, { key, value: output }] };
      output = resolve(
        reading,
        valueAt(parent.config, key) ?? UNDEFINED,
        { context: CONTEXT, event, params: UNDEFINED },
        run,
      );
    }
    const text =
      reading.isJson || !reading.version ? run.fresh().name : codeOf(reading, objectOf({ [key]: output }));
    return [{ name: '', value: { text, position } }];
  }

  private invoke({ config, name }: Service, state: State, place: number): Invoke {
    const { reading } = this;
    const position = config.kind === 'object' ? config.span : state.position;
    reading.checkKeys(config, SERVICE_KEYS, state.id);
    if (isOpen(config)) reading.omitUnknown(`A service of "${state.name}"`, position, state.id);
    const source = config.kind === 'call' ? config : valueAt(config, 'src');
    const actor = wordOf(valueAt(source, 'type') ?? source);
    const logic =
      actor === undefined
        ? source
        : implementationOf(reading, reading.version === 4 ? 'services' : 'actors', actor);
    const run = runFor(reading);
    const input = resolve(
      reading,
      valueAt(config, 'input') ?? UNDEFINED,
      { context: run.fresh(), event: run.fresh(), params: UNDEFINED },
      run,
    );
    const autoforward = ['autoForward', 'forward'].some((key) => primitiveOf(valueAt(config, key)) === true);
    if (autoforward) reading.openValues.passesEvent = true;
    const isPlain =
      !fieldOf(config, 'data') && !fieldOf(config, 'onSnapshot') && !fieldOf(config, 'systemId');
    const isMachine = logic?.kind === 'call' && logic.name === 'createMachine';
    const machine = isMachine && isPlain ? this.childMachines(logic, input) : undefined;
    if (isMachine && machine === undefined) {
      const text = `The machine that "${state.name}" invokes is checked apart. Here it may finish, fail or send anything at any time.`;
      reading.omissions.push({ text, position, element: state.id, onlyRestricts: true });
    }
    return {
      id: `${state.id}/invoke${place}`,
      name,
      position,
      machine,
      description: `xstate ${actor ?? 'service'}`,
      neverFinishes: logic?.kind === 'call' && /^from(Callback|Transition)$/.test(logic.name),
      autoforward,
      parameters: [],
      finalize: [],
    };
  }
}

function answersTo({ config, name }: Service): Listing[] {
  const events = {
    onDone: builtInEvent.serviceDone,
    onError: builtInEvent.serviceError,
    onSnapshot: builtInEvent.snapshot,
  };
  return Object.entries(events).flatMap(([key, event]): Listing[] => {
    const field = fieldOf(config, key);
    if (!field || isNothing(field.value)) return [];
    return [{ trigger: { kind: 'event', name: event(name) }, candidates: field.value, span: field.span }];
  });
}
