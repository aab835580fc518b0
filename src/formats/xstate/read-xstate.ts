import type { Trigger } from '../../model/action';
import { refuse, type Diagnostic, type Outcome } from '../../source/diagnostic';
import { LineIndex, type Span } from '../../source/span';
import type { Code } from '../../model/element';
import { emptyModel, type Model } from '../../model/model';
import {
  isState,
  type State,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../model/state-machine';
import { didYouMean } from '../../source/suggestion';
import {
  actionsOf,
  candidates,
  delayIn,
  entriesOf,
  isConfig,
  isVersion4,
  listOf,
  literal,
  nameOf,
  transitionsOf,
  type Config,
} from './config';

const MAX_DEPTH = 100;
/** The names under which functions with no name of their own arrive. */
const ANONYMOUS = /^(|cond|guard|anonymous|and|or|not|stateIn|xstate\.guard)$/;

interface Node {
  config: Config;
  path: string[];
  /** XState's own id. */
  id: string;
  parent?: Node;
  children: Map<string, Node>;
}

/** Reads an XState 4 or 5 machine definition in JSON. Its guards and actions are only names, and stay the host's. */
export function readXState(text: string, file: string): Outcome<Model> {
  const at = (offset: number): Span => new LineIndex(file, text).span(offset);
  let config: unknown;
  try {
    config = JSON.parse(text);
  } catch (error) {
    const offset = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0);
    return refuse(
      'malformed-json',
      `${file} is not valid JSON: ${(error as Error).message}. Save JSON.stringify(machine.config).`,
      at(offset),
    );
  }
  const cutShort = /"\[(Object|Array)\]"/.exec(text);
  if (cutShort) {
    const message = `The definition was cut short at ${cutShort[0]}. Raise the inspector's serializationDepthLimit.`;
    return refuse('truncated-definition', message, at(cutShort.index));
  }
  if (!isConfig(config) || entriesOf(config.states).length === 0) {
    return refuse('no-behaviour', `${file} is JSON, but no XState machine: it has no "states".`, at(0));
  }
  const reader = new MachineReader(config, at(0), isVersion4(text));
  const { diagnostics, machine } = reader;
  if (diagnostics.some(({ severity }) => severity === 'error')) return { ok: false, diagnostics };
  return { ok: true, value: { ...emptyModel('XState'), behaviours: [machine] }, diagnostics };
}

class MachineReader {
  readonly diagnostics: Diagnostic[] = [];
  readonly machine: StateMachine;
  private readonly nodes: Node[] = [];
  private readonly root: Node;
  private readonly byId: Map<string, Node>;
  private readonly keyCounts = new Map<string, number>();
  private readonly events: string[];
  private inlineGuards = 0;

  constructor(
    config: Config,
    private readonly position: Span,
    private readonly version4: boolean,
  ) {
    const name =
      nameOf(config.id ?? config.key).replace('(machine)', '') || position.file.replace(/\.[^.]*$/, '');
    this.root = this.node(config, [], nameOf(config.id ?? config.key) || '(machine)');
    this.byId = new Map(this.nodes.map((node) => [node.id, node]));
    this.events = [
      ...new Set(this.nodes.flatMap((node) => transitionsOf(node.config).map(([event]) => event))),
    ];
    const attributes = entriesOf(config.context).map(([key, value]) => ({
      id: `${position.file}/data/${key}`,
      name: key,
      value: literal(value),
    }));
    this.machine = {
      kind: 'stateMachine',
      semantics: 'scxml',
      id: position.file,
      name,
      position,
      regions: [],
      transitions: [],
      connectionPoints: [],
      attributes,
    };
    const top = this.vertex(this.root) as State;
    this.machine.regions = this.topRegions(top);
  }

  private fail(code: string, message: string): void {
    this.diagnostics.push({ severity: 'error', code, message, position: this.position });
  }

  private node(config: Config, path: string[], machineId: string, parent?: Node): Node {
    const node: Node = {
      config,
      path,
      parent,
      id: nameOf(config.id) || [machineId, ...path].join('.'),
      children: new Map(),
    };
    this.nodes.push(node);
    for (const [key, child] of entriesOf(config.states)) {
      this.keyCounts.set(key, (this.keyCounts.get(key) ?? 0) + 1);
      if (path.length < MAX_DEPTH)
        node.children.set(key, this.node(isConfig(child) ? child : {}, [...path, key], machineId, node));
      else this.fail('too-deep', `States nest more than ${MAX_DEPTH} deep, which is the limit.`);
    }
    return node;
  }

  private elementId({ path }: Node): string {
    return `${this.position.file}#${path.map((key) => key.replace(/[.\\]/g, '\\$&')).join('.')}`;
  }

  /** A state goes by its key, or by its path where the key repeats. */
  private nameOf({ path }: Node): string {
    const key = path.at(-1);
    if (key === undefined)
      return this.keyCounts.has(this.machine.name) ? `${this.machine.name} machine` : this.machine.name;
    return this.keyCounts.get(key) === 1 ? key : path.join('.');
  }

  /** The root is a state of its own only if it does something. Its final states still end the machine. */
  private topRegions(top: State): StateMachine['regions'] {
    const { machine } = this;
    const acts = top.entry.length + top.exit.length + (top.invokes?.length ?? 0) > 0;
    if (
      !top.parallel &&
      !acts &&
      !machine.transitions.some(({ source, targets }) => [source, ...targets].includes(top.id))
    )
      return top.regions;
    const start = machine.transitions.find(({ source }) => source === `${top.id}/initial`)?.targets[0];
    const finals = top.parallel
      ? []
      : top.regions[0].vertices.filter(({ kind, id }) => kind === 'final' && id !== start);
    if (!top.parallel)
      top.regions[0].vertices = top.regions[0].vertices.filter((vertex) => !finals.includes(vertex));
    const hasFinal = ({ config, children }: Node): boolean =>
      config.type === 'final' || [...children.values()].some(hasFinal);
    if (top.parallel && [...this.root.children.values()].every(hasFinal)) {
      const done: State = { ...this.emptyState(`${machine.id}/done`, ''), kind: 'final' };
      finals.push(done);
      this.add(top.id, [done.id], { triggers: [{ kind: 'event', name: `done.state.${top.name}` }] });
    }
    return [
      { id: `${machine.id}/region`, name: '', vertices: [this.initial(machine.id, top.id), top, ...finals] },
    ];
  }

  private emptyState(id: string, name: string): State {
    return {
      kind: 'state',
      id,
      name,
      regions: [],
      entry: [],
      exit: [],
      doActivity: [],
      deferred: [],
      connectionPoints: [],
    };
  }

  private add(source: string, targets: string[], rest: Partial<Transition> = {}): void {
    const { transitions } = this.machine;
    const kind = targets.length > 0 ? 'external' : 'internal';
    transitions.push({
      id: `${source}/transition${transitions.length}`,
      name: '',
      source,
      targets,
      kind,
      triggers: [],
      effect: [],
      ...rest,
    });
  }

  private initial(owner: string, target: string, rest?: Partial<Transition>): Vertex {
    this.add(`${owner}/initial`, [target], rest);
    return { kind: 'initial', id: `${owner}/initial`, name: '' };
  }

  private vertex(node: Node): Vertex {
    const { config } = node;
    const [id, name] = [this.elementId(node), this.nameOf(node)];
    if (node.parent && (config.type === 'history' || (config.history && config.type === undefined))) {
      const targets = this.targets(node, config.target);
      if (targets.length > 0)
        this.add(
          id,
          targets.map((target) => this.elementId(target)),
        );
      return { kind: config.history === 'deep' ? 'deepHistory' : 'shallowHistory', id, name };
    }
    const state: State = {
      ...this.emptyState(id, name),
      kind: config.type === 'final' && node.parent ? 'final' : 'state',
      entry: actionsOf(config.entry ?? config.onEntry),
      exit: actionsOf(config.exit ?? config.onExit),
    };
    this.transitions(node, state);
    const vertices = [...node.children.values()].map((child) => this.vertex(child));
    const states = vertices.filter(isState);
    if (states.length === 0) {
      if (!node.parent || vertices.length > 0)
        this.fail('no-behaviour', `"${name}" has a history, but no states.`);
      state.regions = [{ id: `${id}/region`, name: '', vertices: [] }];
      return node.parent ? { ...state, regions: [] } : state;
    }
    if (config.type === 'parallel' || config.parallel === true) {
      const regions = states.map((child) => ({ id: `${child.id}/in`, name: '', vertices: [child] }));
      return {
        ...state,
        parallel: true,
        regions,
        connectionPoints: vertices.filter((vertex) => !isState(vertex)),
      };
    }
    const [initial] = candidates(config.initial);
    const key = nameOf(listOf(initial?.target)[0]);
    const [first] = key ? this.targets(node, key.startsWith('#') ? key : `.${key.replace(/^\./, '')}`) : [];
    if (!key) {
      const message = `"${name}" has no "initial", so it starts in "${states[0].name}".`;
      this.diagnostics.push({
        severity: 'warning',
        code: 'no-initial',
        message,
        element: id,
        position: this.position,
      });
    }
    const start = this.initial(id, first ? this.elementId(first) : states[0].id, {
      effect: actionsOf(initial?.actions),
    });
    return { ...state, regions: [{ id: `${id}/region`, name: '', vertices: [start, ...vertices] }] };
  }

  private find(from: Node | undefined, written: string): Node | undefined {
    const descend = (start: Node | undefined, keys: string[]): Node | undefined =>
      start?.children.get(keys.join('.')) ?? keys.reduce((at, key) => at?.children.get(key), start);
    if (!written.startsWith('#')) return descend(from, written.split('.'));
    const parts = written.slice(1).split('.');
    for (let length = parts.length; length > 0; length--) {
      const named = this.byId.get(parts.slice(0, length).join('.'));
      if (named) return descend(named, parts.slice(length));
    }
    return undefined;
  }

  private targets(source: Node, value: unknown): Node[] {
    return listOf(value).flatMap((entry) => {
      const written = isConfig(entry) ? `#${nameOf(entry.id)}` : nameOf(entry);
      if (written === '') return [];
      const from = written.startsWith('.') ? source : (source.parent ?? source);
      const target = written === '.' ? source : this.find(from, written.replace(/^\./, ''));
      if (!target) {
        const hint = didYouMean(
          written.replace(/^[.#]/, ''),
          written.startsWith('#') ? this.byId.keys() : from.children.keys(),
        );
        this.fail(
          'dangling-reference',
          `"${this.nameOf(source)}" leads to "${written}", which is no state.${hint}`,
        );
      }
      return target ?? [];
    });
  }

  private transitions(node: Node, state: State): void {
    const { config } = node;
    const listed = transitionsOf(config);
    const answer = (event: string, value: unknown): void => {
      // A definition has already moved these under `on`.
      if (value !== undefined && !listed.some(([known]) => known === event)) {
        listed.unshift(...candidates(value).map((transition): [string, Config] => [event, transition]));
      }
    };
    if (node.parent) answer(`done.state.${node.id}`, config.onDone);
    state.invokes = listOf(config.invoke).map((service, index) => {
      const details = isConfig(service) ? service : {};
      const name = nameOf(details.id) || `${state.name}:invocation[${index}]`;
      if (!listed.some(([event]) => event === `xstate.done.actor.${name}`))
        answer(`done.invoke.${name}`, details.onDone);
      if (!listed.some(([event]) => event === `xstate.error.actor.${name}`))
        answer(`error.platform.${name}`, details.onError);
      const description = `xstate ${nameOf(details.src) || 'service'}`;
      return {
        id: `${state.id}/invoke${index}`,
        name,
        description,
        autoforward: false,
        parameters: [],
        finalize: [],
      };
    });
    for (const [event, transition] of listed) this.transition(node, state, event, transition);
  }

  private transition(node: Node, state: State, event: string, config: Config): void {
    let targets = this.targets(node, config.target);
    const isInside = (target: Node | undefined): boolean =>
      target !== undefined && (target === node || isInside(target.parent));
    const relative = listOf(config.target).some((target) => nameOf(target).startsWith('.'));
    const stays =
      targets.every(isInside) &&
      (this.version4 ? (config.internal ?? relative) === true : config.reenter !== true);
    if (stays && targets.length === 1 && targets[0] === node) {
      // The state itself stays active. In XState 5 its children start afresh.
      const first = node.children.get(nameOf(node.config.initial));
      targets = this.version4
        ? []
        : node.config.type === 'parallel'
          ? [...node.children.values()]
          : first
            ? [first]
            : [];
    }
    const trigger = this.trigger(event);
    // SCXML would let `a` catch `a.b`, and XState does not.
    const exact =
      trigger?.kind === 'event' &&
      trigger.name === event &&
      this.events.some((other) => other.startsWith(`${event}.`));
    const conditions = [
      exact && `_event.name == ${JSON.stringify(event)}`,
      this.stateTest(node, config.in),
      this.guard(config.guard ?? config.cond),
    ];
    const guard: Code = { text: conditions.filter(Boolean).join(' && ') };
    this.add(
      state.id,
      targets.map((target) => this.elementId(target)),
      {
        ...(stays && targets.length > 0 && { kind: 'local' }),
        triggers: trigger ? [trigger] : [],
        guard: guard.text ? guard : undefined,
        effect: actionsOf(config.actions),
      },
    );
  }

  private trigger(event: string): Trigger | undefined {
    if (event === '') return undefined;
    if (event === '*') return { kind: 'any' };
    const delay = delayIn(event);
    if (delay !== undefined)
      return { kind: 'time', delay: { text: /^[\d.]+$/.test(delay) ? `${delay}ms` : delay } };
    const finished = this.byId.get(/^(?:xstate\.)?done\.state\.(.*)/.exec(event)?.[1] ?? '');
    if (finished) return { kind: 'event', name: `done.state.${this.nameOf(finished)}` };
    const name = event
      .replace(/^xstate\.done\.actor\./, 'done.invoke.')
      .replace(/^xstate\.error\.actor\./, 'error.platform.');
    return { kind: 'event', name: name.replace(/\.\*$/, '') };
  }

  /** A call, so that it is never taken for a variable. Only guards with one name and no parameters share a value. */
  private guard(value: unknown): string | undefined {
    if (value === undefined || value === null) return undefined;
    const name = nameOf(value)
      .replace(/[^\p{L}\p{N}_$]+/gu, '_')
      .replace(/^\d/, '_$&');
    const anonymous = ANONYMOUS.test(nameOf(value));
    const unique =
      anonymous || (isConfig(value) && Object.keys(value).some((key) => key !== 'type' && key !== 'name'));
    return `${anonymous ? 'guard' : name}(${unique ? ++this.inlineGuards : ''})`;
  }

  /** XState 4's `in`, whose paths start at the grandparent. */
  private stateTest(node: Node, value: unknown): string | undefined {
    if (value === undefined) return undefined;
    const state = typeof value === 'string' ? this.find(node.parent?.parent ?? this.root, value) : undefined;
    return state ? `In(${JSON.stringify(this.nameOf(state))})` : this.guard('');
  }
}
