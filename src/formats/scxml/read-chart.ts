import type { Trigger } from '../../model/action';
import type { Diagnostic } from '../../source/diagnostic';
import type { Element } from '../../model/element';
import {
  isState,
  type Invoke,
  type Pseudostate,
  type Region,
  type State,
  type StateMachine,
  type Vertex,
} from '../../model/state-machine';
import type { XmlElement } from '../xml';
import { EXIT, modernise, ownElements } from './drafts';
import { actionsIn, actionsOf, appendBlock, payloadOf, valueOf } from './executable-content';
import { boundsOf, initialBoundsOf } from './geometry';
import { resolveTargets, type Parents, type Pending } from './targets';
import {
  childrenTagged,
  codeIn,
  strayElement,
  tagOf,
  unknownAttributes,
  warningAt,
  words,
} from './vocabulary';

/** What the charts that are read together share. */
export interface Library {
  diagnostics: Diagnostic[];
  uniqueId(wanted: string): string;
  sibling(address: string): XmlElement | undefined;
  /** Undefined for a chart that would contain itself. */
  machineOf(root: XmlElement, inline?: { id: string; name: string }): StateMachine | undefined;
  include<T>(root: XmlElement, read: () => T): T | undefined;
}

export function readChart(root: XmlElement, id: string, name: string, library: Library): StateMachine {
  const machine: StateMachine = {
    kind: 'stateMachine',
    semantics: 'scxml',
    id,
    name,
    position: root.position,
    regions: [],
    transitions: [],
    connectionPoints: [],
    attributes: [],
    dataModel: root.attributes.datamodel,
    ...(root.attributes.binding === 'late' && { lateBinding: {} }),
  };
  new ChartReader(machine, library).read(root);
  return machine;
}

function triggerOf(descriptor: string): Trigger {
  const name = descriptor.replace(/\.\*?$/, '');
  return name === '*' || name === '' ? { kind: 'any' } : { kind: 'event', name };
}

const HISTORY = { shallow: 'shallowHistory', deep: 'deepHistory' } as const;

class ChartReader {
  private readonly pending: Pending[] = [];
  private readonly parents: Parents = new Map();
  private readonly diagnostics: Diagnostic[];
  private scope = new Map<string, Vertex>();

  constructor(
    private readonly machine: StateMachine,
    private readonly library: Library,
  ) {
    this.diagnostics = library.diagnostics;
  }

  read(root: XmlElement): void {
    const { machine } = this;
    const regions = this.document(root, undefined);
    machine.regions = regions.length ? regions : [this.region(machine, [])];
    for (const pending of this.pending) resolveTargets(pending, this.parents, this.diagnostics);
    machine.transitions = this.pending.map(({ transition }) => transition);
  }

  /** A file is a scope for ids, whether it is the chart or is included in a state. */
  private document(source: XmlElement, state: State | undefined): Region[] {
    const root = modernise(source);
    for (const element of ownElements(root)) this.diagnostics.push(...unknownAttributes(element));
    const outer = this.scope;
    this.scope = new Map();
    const regions = this.inside(root, state);
    this.scope = outer;
    return regions;
  }

  private element(wantedId: string, name: string, { position }: XmlElement): Element {
    return { id: this.library.uniqueId(wantedId), name, position };
  }

  private named(element: XmlElement, parent: State | undefined): Element {
    const name = element.attributes.id?.trim().replace(EXIT, '');
    const wanted = name ? `${this.machine.id}#${name}` : `${(parent ?? this.machine).id}/${element.name}`;
    return this.element(wanted, name ?? '', element);
  }

  private register(vertex: Vertex, element: XmlElement, parent: State | undefined): void {
    this.parents.set(vertex, parent);
    const name = element.attributes.id?.trim();
    if (name && this.scope.has(name)) {
      const message = `Two states have the id "${name}". Transitions lead to the first; rename one.`;
      this.diagnostics.push({ ...warningAt(element, 'duplicate-id', message), element: vertex.id });
    } else if (name) {
      this.scope.set(name, vertex);
    }
  }

  private region(owner: Element, vertices: Vertex[]): Region {
    return { id: this.library.uniqueId(`${owner.id}/region`), name: '', vertices };
  }

  /** Reads the children of a state or of the root, in document order. */
  private inside(element: XmlElement, state: State | undefined): Region[] {
    const vertices: Vertex[] = [];
    const start = this.pending.length;
    for (const child of element.children) {
      const tag = tagOf(child);
      if (tag === 'state' || tag === 'parallel' || tag === 'final') vertices.push(this.state(child, state));
      else if (tag === 'history') vertices.push(this.history(child, state));
      else if (tag === 'datamodel') this.data(child, state);
      else if (tag === 'script' && element.name === 'scxml') {
        (this.machine.setup ??= []).push(...actionsOf([child], this.diagnostics));
      } else if (tag !== 'initial' && !(state && this.behaviour(child, state)) && tag) {
        this.diagnostics.push(strayElement(child, element));
      }
    }
    const states = vertices.filter(isState);
    if (states.length === 0) {
      // A history with nothing to remember is not kept, and neither is its default.
      for (const { name, id } of vertices) {
        this.scope.delete(name);
        const at = this.pending.findIndex(({ transition }) => transition.source === id);
        if (at >= 0) this.pending.splice(at, 1);
      }
      return [];
    }
    const inside = { state, first: states[0] };
    const histories = vertices.filter((vertex) => !isState(vertex));
    for (const pending of histories.length ? this.pending.slice(start) : []) {
      if (histories.some(({ id }) => id === pending.transition.source)) pending.inside = inside;
    }
    if (state?.parallel) {
      state.connectionPoints = histories;
      return states.map((child) => ({ ...this.region(state, [child]), bounds: child.bounds }));
    }
    return [this.region(state ?? this.machine, [this.initial(element, inside, start), ...vertices])];
  }

  private initial(element: XmlElement, inside: NonNullable<Pending['inside']>, place: number): Pseudostate {
    const [marker] = childrenTagged(element, 'initial');
    const [written] = marker ? childrenTagged(marker, 'transition') : [];
    const initial: Pseudostate = {
      kind: 'initial',
      ...this.element(`${(inside.state ?? this.machine).id}/initial`, '', marker ?? element),
      bounds: marker ? boundsOf(marker, inside.state?.bounds) : initialBoundsOf(element),
    };
    const implied = {
      ...element,
      attributes: { target: element.attributes.initial },
      children: [],
      text: '',
    };
    this.pending.splice(place, 0, { ...this.defaultTransition(written ?? implied, initial), inside });
    return initial;
  }

  private history(element: XmlElement, parent: State | undefined): Pseudostate {
    const history: Pseudostate = {
      kind: HISTORY[element.attributes.type?.trim() === 'deep' ? 'deep' : 'shallow'],
      ...this.named(element, parent),
      bounds: boundsOf(element, parent?.bounds),
    };
    this.register(history, element, parent);
    const [written] = childrenTagged(element, 'transition');
    if (written) {
      this.pending.push(this.defaultTransition(written, history));
    } else {
      const message = `The history "${history.name}" has no default transition. Until it has something to remember, its parent is entered as usual.`;
      this.diagnostics.push({
        ...warningAt(element, 'history-without-default', message),
        element: history.id,
      });
    }
    return history;
  }

  private defaultTransition(element: XmlElement, source: Pseudostate): Pending {
    const pending = this.transition(element, source);
    if (pending.transition.guard || pending.transition.triggers.length > 0) {
      const message = 'A default transition has no event or condition, so they are left out.';
      this.diagnostics.push(warningAt(element, 'guarded-default', message));
    }
    Object.assign(pending.transition, { kind: 'external', triggers: [], guard: undefined });
    return pending;
  }

  private transition(element: XmlElement, source: Vertex, event = element.attributes.event): Pending {
    const names = words(element.attributes.target);
    const targeted = element.attributes.type === 'internal' ? 'local' : 'external';
    const transition: Pending['transition'] = {
      ...this.element(`${source.id}/transition`, '', element),
      source: source.id,
      targets: [],
      kind: names.length ? targeted : 'internal',
      triggers: words(event).map(triggerOf),
      guard: codeIn(element, 'cond'),
      effect: actionsIn(element, this.diagnostics),
    };
    return { transition, names, scope: this.scope, element };
  }

  private state(element: XmlElement, parent: State | undefined): State {
    const state: State = {
      kind: element.name === 'final' ? 'final' : 'state',
      ...this.named(element, parent),
      ...(element.name === 'parallel' && { parallel: true }),
      regions: [],
      entry: [],
      exit: [],
      doActivity: [],
      deferred: [],
      connectionPoints: [],
      bounds: boundsOf(element, parent?.bounds),
    };
    this.register(state, element, parent);
    state.regions = this.inside(element, state);
    const { src } = element.attributes;
    if (src && state.regions.length === 0) {
      const root = this.library.sibling(src);
      const regions = root && this.library.include(root, () => this.document(root, state));
      Object.assign(state, regions ? { regions, drawnApart: true } : { insideMissing: true });
      if (!root) this.missingFile(element, src, `"${state.name}" may finish at any time`);
    }
    return state;
  }

  private missingFile(element: XmlElement, address: string, reading: string): void {
    const message = `${address} is not among the open files, so ${reading}. Open it together with this one.`;
    this.diagnostics.push(warningAt(element, 'missing-file', message));
  }

  /** False if the element is none of a state's. */
  private behaviour(element: XmlElement, state: State): boolean {
    const tag = tagOf(element);
    if (tag === 'onentry') appendBlock(state.entry, element, this.diagnostics);
    else if (tag === 'onexit') appendBlock(state.exit, element, this.diagnostics);
    else if (tag === 'transition') this.pending.push(this.transition(element, state));
    else if (tag === 'donedata') state.doneData = payloadOf(element);
    else if (tag === 'invoke') (state.invokes ??= []).push(this.invoke(element, state));
    else if (element.attributes.target && tag !== 'send') this.customTransition(element, state);
    else return false;
    return true;
  }

  /** Dialects for robots have callbacks such as `<ros_topic_callback name="…" target="…">`. */
  private customTransition(element: XmlElement, state: State): void {
    const event = element.attributes.event ?? [...words(element.attributes.name), element.name].join('.');
    this.pending.push(this.transition(element, state, event));
    const message = `<${element.name}> is not SCXML. It is read as a transition on the event "${event}".`;
    this.diagnostics.push({ ...warningAt(element, 'custom-transition', message), severity: 'info' });
  }

  private invoke(element: XmlElement, state: State): Invoke {
    const { type, typeexpr, src, srcexpr, id = '', idlocation, autoforward } = element.attributes;
    const own = this.element(`${state.id}/invoke`, id, element);
    const inline = childrenTagged(element, 'content').flatMap((content) =>
      childrenTagged(content, 'scxml'),
    )[0];
    const isChart = !type || /scxml/i.test(type);
    const root = inline ?? (isChart && src ? this.library.sibling(src) : undefined);
    if (!root && isChart && src) this.missingFile(element, src, 'a host stands in for it');
    const naming = inline && { id: `${own.id}/chart`, name: id || `${state.name}_child` };
    return {
      ...own,
      machine: root && this.library.machineOf(root, naming)?.id,
      description: [type ?? typeexpr, src ?? srcexpr].filter(Boolean).join(' ') || 'scxml',
      idLocation: idlocation,
      autoforward: autoforward === 'true',
      parameters: payloadOf(element),
      finalize: childrenTagged(element, 'finalize').flatMap((block) => actionsIn(block, this.diagnostics)),
    };
  }

  private data(model: XmlElement, state: State | undefined): void {
    for (const element of childrenTagged(model, 'data')) {
      const name = element.attributes.id?.trim();
      if (!name) {
        this.diagnostics.push(
          warningAt(element, 'missing-attribute', '<data> needs "id", so it is left out.'),
        );
        continue;
      }
      const [, type = element.attributes.type, length] =
        /^(\w+)\s*\[(\d*)\]$/.exec(element.attributes.type ?? '') ?? [];
      const own = this.element(`${this.machine.id}/data/${name}`, name, element);
      const count = length === undefined ? undefined : Number(length) || ('many' as const);
      this.machine.attributes.push({ ...own, type, count, value: valueOf(element) });
      if (state && this.machine.lateBinding) this.machine.lateBinding[own.id] = state.id;
    }
  }
}
