// The SCXML Recommendation's algorithm, written directly on sets of states, as an oracle for the lowering.
// A node is { id, kind: 'state' | 'parallel' | 'final' | 'history', deep, parent, children, initial, transitions }.

const isInside = (node, ancestor) =>
  Boolean(node.parent) && (node.parent === ancestor || isInside(node.parent, ancestor));
const outwards = (node) => (node ? [node, ...outwards(node.parent)] : []);
const childStates = (node) => node.children.filter(({ kind }) => kind !== 'history');
const inOrder = (states) => [...states].sort((a, b) => a.order - b.order);

export class ReferenceChart {
  active = new Set();
  history = new Map();
  queue = [];
  log = [];
  running = true;

  constructor(root) {
    this.root = root;
    this.enter([{ source: root, targets: root.initial, internal: true }]);
  }

  effectiveTargets(targets) {
    return targets.flatMap((target) =>
      target.kind === 'history' ? (this.history.get(target) ?? target.initial) : [target],
    );
  }

  domain({ source, targets, internal }) {
    const holdsAll = (state) => targets.every((target) => isInside(target, state));
    if (targets.length === 0) return undefined;
    if (internal && source.kind === 'state' && holdsAll(source)) return source;
    return outwards(source.parent).find((state) => state.kind === 'state' && holdsAll(state));
  }

  exitSet(transition) {
    const domain = this.domain(transition);
    return domain ? [...this.active].filter((state) => isInside(state, domain)) : [];
  }

  select(event) {
    const enabled = new Set();
    for (const atomic of inOrder(this.active).filter((state) => childStates(state).length === 0)) {
      const found = outwards(atomic)
        .flatMap(({ transitions }) => transitions)
        .find(
          (transition) =>
            transition.event === event && (!transition.inState || this.active.has(transition.inState)),
        );
      if (found) enabled.add(found);
    }
    let kept = [];
    for (const transition of enabled) {
      const exits = this.exitSet(transition);
      const rivals = kept.filter((other) => this.exitSet(other).some((state) => exits.includes(state)));
      if (rivals.every((rival) => isInside(transition.source, rival.source)))
        kept = [...kept.filter((other) => !rivals.includes(other)), transition];
    }
    return kept;
  }

  microstep(transitions) {
    const leaving = inOrder(new Set(transitions.flatMap((transition) => this.exitSet(transition)))).reverse();
    for (const state of leaving) {
      for (const history of state.children.filter(({ kind }) => kind === 'history')) {
        const remembers = (other) =>
          history.deep ? isInside(other, state) && childStates(other).length === 0 : other.parent === state;
        this.history.set(history, [...this.active].filter(remembers));
      }
    }
    for (const state of leaving) {
      this.log.push(`exit ${state.id}`);
      this.active.delete(state);
    }
    // 3.13: in document order. These charts write a state's transitions before its children.
    const acting = transitions.toSorted((a, b) => a.source.order - b.source.order);
    for (const { raises } of acting) if (raises) this.queue.push(raises);
    this.enter(transitions);
  }

  enter(transitions) {
    const entering = new Set();
    const fillRegions = (parallel) => {
      for (const child of childStates(parallel))
        if (![...entering].some((state) => state === child || isInside(state, child)))
          descend([child], parallel);
    };
    const descend = (targets, top) => {
      const states = this.effectiveTargets(targets);
      for (const state of states) entering.add(state);
      for (const state of states) {
        if (state.kind === 'parallel') fillRegions(state);
        else if (state.initial) descend(state.initial, state);
      }
      const ancestors = states.flatMap((state) =>
        outwards(state.parent).filter((ancestor) => isInside(ancestor, top)),
      );
      for (const ancestor of ancestors) entering.add(ancestor);
      for (const ancestor of ancestors) if (ancestor.kind === 'parallel') fillRegions(ancestor);
    };
    for (const transition of transitions)
      if (transition.targets.length > 0) descend(transition.targets, this.domain(transition));
    for (const state of inOrder(entering)) {
      this.active.add(state);
      this.log.push(`enter ${state.id}`);
      if (state.kind !== 'final') continue;
      if (state.parent === this.root) this.running = false;
      this.queue.push(`done.state.${state.parent.id}`);
      const grandparent = state.parent.parent;
      if (grandparent?.kind === 'parallel' && this.isFinal(grandparent))
        this.queue.push(`done.state.${grandparent.id}`);
    }
  }

  isFinal(state) {
    if (state.kind === 'parallel') return childStates(state).every((child) => this.isFinal(child));
    return state.children.some((child) => child.kind === 'final' && this.active.has(child));
  }

  /** False when the macrostep does not end within the limit. */
  settle(limit = 12) {
    for (let steps = 0; this.running; steps++) {
      if (steps > limit || this.queue.length > 4) return false;
      let transitions = this.select(undefined);
      if (transitions.length === 0 && this.queue.length === 0) break;
      if (transitions.length === 0) transitions = this.select(this.queue.shift());
      this.microstep(transitions);
    }
    return true;
  }

  send(event) {
    if (this.running) this.microstep(this.select(event));
  }
}
