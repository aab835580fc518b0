import { Random } from '../../../engines/testing/random';

export const EVENTS = ['A', 'B', 'C', 'C.x'];
const RAISED = ['R', 'S'];

/** Writes the source of a random machine. `trail` records the order in which its actions run. */
class MachineWriter {
  nodes = [];
  actions = [];
  guards = [];

  constructor(seed, version) {
    this.random = new Random(seed * 2 + version);
    this.version = version;
    // Each machine has a few features, so that most runs meet no assumption.
    this.has = Object.fromEntries(
      [
        'parallel',
        'history',
        'always',
        'after',
        'raise',
        'final',
        'wildcard',
        'collect',
        'child',
        'service',
      ].map((name) => [name, this.chance(0.5)]),
    );
  }

  chance(probability) {
    return this.random.chance(probability);
  }

  pick(items) {
    return this.random.pick(items);
  }

  grow(parent, depth) {
    const node = { key: `s${this.nodes.length}`, parent, children: [], type: 'atomic' };
    this.nodes.push(node);
    if (
      parent &&
      (depth > 2 || this.nodes.length > 10 || this.chance(parent.type === 'parallel' ? 0.15 : 0.6))
    ) {
      const mayBeFinal = parent.type === 'parallel' || parent.children.length > 0;
      if (this.has.final && mayBeFinal && this.chance(depth > 1 ? 0.45 : 0.1)) node.type = 'final';
      return node;
    }
    node.type = this.has.parallel && this.chance(0.4) ? 'parallel' : 'compound';
    const count = node.type === 'parallel' ? 2 : this.pick([2, 2, 3]);
    while (node.children.length < count) node.children.push(this.grow(node, depth + 1));
    if (parent && this.has.history && this.chance(0.6)) {
      const history = { key: `s${this.nodes.length}`, parent: node, children: [], type: 'history' };
      this.nodes.push(history);
      node.children.splice(this.pick([0, node.children.length]), 0, history);
    }
    return node;
  }

  /** A function of the context, in one of the ways in which people write it. */
  functionOf(body) {
    const block = this.chance(0.3) ? `{ const value = ${body}; return value; }` : `(${body})`;
    if (this.version === 4) return `(context, event) => ${block}`;
    return this.chance(0.7)
      ? `({ context, event }) => ${block}`
      : `(_) => ${block.replace(/\b(context|event)\b/g, '_.$1')}`;
  }

  condition() {
    return this.pick([
      'context.count < LIMIT',
      'context.count === 1',
      'context.on',
      '!context.on && context.count > 0',
      'context.mode !== Mode.Low',
      'isOdd(context.trail)',
      "['low', 'high'].includes(context.mode) || context.on",
      '(context.box?.size ?? 0) > 1',
      "event.type === 'A'",
    ]);
  }

  guard(depth = 0) {
    if (this.version === 5 && depth < 2 && this.chance(0.25)) {
      const [one, other] = [this.guard(depth + 1), this.guard(depth + 1)];
      const state = this.pick(this.nodes.filter(({ type }) => type !== 'history'));
      return this.pick([
        `not(${one})`,
        `and([${one}, ${other}])`,
        `or([${one}, ${other}])`,
        `stateIn('#${state.key}')`,
      ]);
    }
    const guard = this.functionOf(this.condition());
    return this.chance(0.6) ? guard : `'guard${this.guards.push(guard) - 1}'`;
  }

  assignment() {
    const [key, value] = this.pick([
      ['count', '(context.count + 1) % 3'],
      ['count', 'Math.min(context.count + 1, LIMIT)'],
      ['on', '!context.on'],
      ['on', 'context.count === 1'],
      ['mode', 'context.on ? Mode.High : Mode.Off'],
      ['mode', 'NEXT[context.mode]'],
      ['box', 'context.on ? null : { ...context.box, size: context.count }'],
    ]);
    const trail = `(context.trail * 2 + context.count + ${this.pick([1, 2, 3])}) % 5`;
    return this.pick([
      `{ trail: ${this.functionOf(trail)} }`,
      `{ ${key}: ${this.functionOf(value)}, trail: ${this.functionOf(trail)} }`,
      this.functionOf(`{ ...context, ${key}: ${value}, trail: ${trail} }`),
      this.functionOf(`context.on ? {} : { ${key}: ${value} }`),
    ]);
  }

  send() {
    const event = `{ type: '${this.pick(RAISED)}' }`;
    const toSelf = this.version === 4 ? `send(${event})` : `sendTo(({ self }) => self, ${event})`;
    const delayed = this.has.after
      ? [`raise({ type: 'S' }, { delay: 70, id: 'later' })`, "cancel('later')"]
      : [];
    return this.pick([`raise(${event})`, `raise(${event})`, `raise(${event})`, toSelf, ...delayed]);
  }

  /** A machine that answers its parent, and may finish. */
  child() {
    const tell = () => `sendParent({ type: '${this.pick(RAISED)}' })`;
    const move = () =>
      `{ target: '${this.pick(['k0', 'k1', 'k1', 'k2'])}', actions: [${this.random.times(0, 2, tell)}] }`;
    const state = () =>
      `{ entry: [${this.random.times(0, 1, tell)}], on: { P: ${move()}, Q: ${move()} }${this.has.after ? `, after: { 45: ${move()} }` : ''} }`;
    const order = this.version === 4 ? 'predictableActionArguments: true,' : '';
    return `createMachine({ ${order} initial: 'k0', states: { k0: ${state()}, k1: ${state()}, k2: { type: 'final' } } })`;
  }

  action() {
    if (this.invoker && this.chance(0.3)) return `sendTo('child', { type: '${this.pick(['P', 'Q'])}' })`;
    let action = this.has.raise && this.chance(0.3) ? this.send() : `assign(${this.assignment()})`;
    if (this.has.collect && this.chance(0.2)) {
      const [condition, first] = [this.condition(), `assign(${this.assignment()})`];
      action =
        this.version === 4
          ? `choose([{ cond: ${this.functionOf(condition)}, actions: [${first}] }, { actions: ${action} }])`
          : `enqueueActions(({ context, event, enqueue }) => { enqueue(${first}); if (${condition}) return; enqueue(${action}); })`;
    }
    return this.chance(0.7) ? action : `'action${this.actions.push(action) - 1}'`;
  }

  actionList(key, probability) {
    if (!this.chance(probability)) return [];
    return [`${key}: ${this.chance(0.7) ? this.action() : `[${this.action()}, ${this.action()}]`}`];
  }

  target(source) {
    const near = [...(source.parent?.type === 'compound' ? source.parent.children : []), ...source.children];
    const node = this.pick(near.length > 0 && this.chance(0.65) ? near : this.nodes);
    const path = [];
    for (let at = node; at && at !== source; at = at.parent) path.unshift(at.key);
    if (path.length > 0 && path[0] !== 's0' && this.chance(0.7)) return `.${path.join('.')}`;
    return source.parent && node.parent === source.parent ? node.key : `#${node.key}`;
  }

  transition(source, guarded) {
    const parts = [
      ...(this.chance(0.85) ? [`target: '${this.target(source)}'`] : []),
      ...(guarded ? [`${this.version === 4 ? 'cond' : 'guard'}: ${this.guard()}`] : []),
      ...(this.chance(0.2) ? [`${this.version === 4 ? 'internal' : 'reenter'}: ${this.chance(0.6)}`] : []),
      ...this.actionList('actions', 0.5),
    ];
    return `{ ${parts.join(', ')} }`;
  }

  candidates(source, guarded = this.chance(0.3)) {
    return this.chance(0.8)
      ? this.transition(source, guarded)
      : `[${this.transition(source, true)}, ${this.transition(source, guarded)}]`;
  }

  state(node) {
    const parts = [`id: '${node.key}'`];
    if (node.type === 'history') {
      const siblings = node.parent.children.filter((child) => child !== node);
      const target = this.chance(0.3) ? `, target: '${this.pick(siblings).key}'` : '';
      return `{ ${parts}, type: 'history', history: '${this.pick(['shallow', 'deep'])}'${target} }`;
    }
    const quiet = node.parent && node.type !== 'final' ? 1 : 0.25;
    if (node.type === 'parallel' || node.type === 'final') parts.push(`type: '${node.type}'`);
    if (node.type === 'compound') {
      const { key } = node.children.find(({ type }) => type !== 'history');
      parts.push(
        this.version === 5 && this.chance(0.1)
          ? `initial: { target: '${key}', actions: ${this.action()} }`
          : `initial: '${key}'`,
      );
    }
    parts.push(...this.actionList('entry', 0.4), ...this.actionList('exit', 0.4));
    if (this.has.child && !this.isInvoked && node.type !== 'final' && this.chance(0.6)) {
      [this.isInvoked, this.invoker] = [true, node];
      parts.push(`invoke: { id: 'child', src: child, onDone: ${this.candidates(node)} }`);
    } else if (this.has.service && !this.isServed && node.type !== 'final' && this.chance(0.5)) {
      this.isServed = true;
      const answers = ['onDone', 'onError']
        .filter(() => this.chance(0.8))
        .map((key) => `${key}: ${this.candidates(node)}`);
      parts.push(`invoke: { id: 'job', src: service, ${answers} }`);
    }
    const events = [
      ...EVENTS,
      ...(this.has.raise || this.has.child ? RAISED : []),
      ...(this.has.wildcard ? ['*', 'C.*'] : []),
    ];
    const on = events.filter((event) => this.chance((event.endsWith('*') ? 0.12 : 0.28) * quiet));
    // A timer that nothing waits for is none in the System.
    if (!node.parent && this.has.after && this.has.raise && !on.includes('S')) on.push('S');
    parts.push(`on: { ${on.map((event) => `'${event}': ${this.candidates(node)}`).join(', ')} }`);
    if (this.has.always && this.chance(0.25 * quiet))
      parts.push(`always: ${this.candidates(node, this.chance(0.85))}`);
    if (this.has.after && this.chance(0.3 * quiet))
      parts.push(`after: { ${this.pick([30, 50, 110])}: ${this.candidates(node)} }`);
    if (this.has.final && node.parent && node.children.length > 0 && this.chance(0.7))
      parts.push(`onDone: ${this.candidates(node)}`);
    if (node.children.length > 0)
      parts.push(
        `states: {\n${node.children.map((child) => `${child.key}: ${this.state(child)}`).join(',\n')}\n}`,
      );
    if (this.invoker === node) this.invoker = undefined;
    return `{ ${parts.join(', ')} }`;
  }

  source() {
    const config = this.state(this.grow(undefined, 0)).slice(1);
    const table = (name, items) =>
      `${name}s: { ${items.map((item, place) => `${name}${place}: ${item}`).join(',\n')} }`;
    const implementations = `{ ${table('action', this.actions)},\n${table('guard', this.guards)} }`;
    const context = 'context: { count: 0, on: false, mode: Mode.Low, box: null, trail: 0 },';
    const order = this.pick([
      'predictableActionArguments: true,',
      'predictableActionArguments: true,',
      'preserveActionOrder: true,',
      '',
    ]);
    const imports =
      this.version === 4 ? 'send, actions' : 'setup, and, or, not, stateIn, enqueueActions, cancel';
    return `import { createMachine, assign, raise, sendTo, sendParent, service, ${imports} } from 'xstate';
${this.version === 4 ? 'const { choose, cancel } = actions;' : ''}
const LIMIT = 2;
const Mode = { Off: 'off', Low: 'low', High: 'high' };
const NEXT = { [Mode.Off]: Mode.Low, low: Mode.High, high: 'off' };
function isOdd(number) { if (number % 2 === 1) return true; return false; }
${this.isInvoked ? `const child = ${this.child()};` : ''}
export const machine = ${this.version === 4 ? `createMachine({ ${order} ${context} ${config}, ${implementations})` : `setup(${implementations}).createMachine({ ${context} ${config})`};
`;
  }
}

export function randomMachine(seed, version) {
  return new MachineWriter(seed, version).source();
}
