import { blocksOf, type Action } from '../../model/action';
import { refuse, type Diagnostic, type Outcome } from '../../source/diagnostic';
import type { ElementId } from '../../model/element';
import { triggerLabel } from '../../model/labels';
import type { Model } from '../../model/model';
import {
  isState,
  verticesOf,
  type Region,
  type State,
  type StateMachine,
  type Vertex,
} from '../../model/state-machine';
import { xmlDocument } from '../xml-writer';
import { chartFromXState } from './from-xstate';
import { markup, Names, type Markup } from './markup';
import { ContentWriter, payloadMarkup, type Lose } from './write-content';
import { redirectReturns } from './write-history';
import {
  isInlined,
  landing,
  targetIds,
  TransitionWriter,
  type Arrow,
  type Instance,
  type Written,
} from './write-transitions';

/** Each use of a submachine is a copy. */
const MAX_STATES = 20_000;
const ORDER = ['datamodel', 'onentry', 'onexit', 'invoke', 'initial', 'transition'];

/**
 * A state machine as an SCXML document: the one named, or else the first that is no part of another.
 * Whatever has no SCXML form comes back as a warning that says what stands in its place.
 */
export function writeScxml(model: Model, machineId?: ElementId): Outcome<string> {
  const machines = model.behaviours.filter((behaviour) => behaviour.kind === 'stateMachine');
  const parts = new Set(
    machines
      .flatMap(verticesOf)
      .filter(isState)
      .flatMap(({ submachine, invokes = [] }) => [submachine, ...invokes.map(({ machine }) => machine)]),
  );
  const mains = machines.filter(({ id }) => !parts.has(id));
  const machine =
    machineId === undefined ? (mains.at(0) ?? machines.at(0)) : machines.find(({ id }) => id === machineId);
  if (!machine)
    return refuse(
      'no-state-machine',
      'Only a state machine can be written as SCXML, and there is none here.',
    );

  const losses = new Map<string, Diagnostic>();
  const lose: Lose = ({ id, position }, message) =>
    losses.set(
      message,
      losses.get(message) ?? { severity: 'warning', code: 'no-scxml-form', message, element: id, position },
    );
  if (machineId === undefined && mains.length > 1) {
    lose(
      machine,
      `A document holds one chart, so only ${machine.name} is written, of ${mains.length} state machines.`,
    );
  }
  const { root } = new ChartWriter(model, [machine], lose);
  return {
    ok: true,
    value: xmlDocument(root),
    diagnostics: [...losses.values()],
  };
}

export class ChartWriter {
  readonly root: Markup;
  readonly written: Written[] = [];
  private readonly machine: StateMachine;
  private readonly ids = new Names();
  private readonly content: ContentWriter;
  /** Work that needs every vertex to be known. */
  private readonly afterwards: (() => void)[] = [];

  /** `path` is the machine, then those that invoke it. */
  constructor(
    private readonly model: Model,
    private readonly path: StateMachine[],
    private readonly lose: Lose,
  ) {
    const machine = (this.machine = path[0].xstate ? chartFromXState(path[0], lose) : path[0]);
    const content = (this.content = new ContentWriter(model, machine, lose));
    this.root = markup('scxml', {
      xmlns: 'http://www.w3.org/2005/07/scxml',
      version: '1.0',
      name: new Names().claim(machine.name || 'chart', true),
      datamodel: machine.dataModel ?? 'ecmascript',
      binding: machine.lateBinding && 'late',
    });
    const regions = machine.regions.filter(({ vertices }) => vertices.length > 0);
    const hasHistory = regions.some(({ vertices }) => vertices.some(({ kind }) => kind.endsWith('History')));
    const needsFrame = regions.length > 1 || (hasHistory && machine.semantics !== 'scxml');
    const top = needsFrame ? markup('state', { id: this.ids.claim(machine.name || 'top') }) : this.root;
    if (needsFrame) this.root.children.push(top);
    this.instantiate(machine, top, [machine]);

    const transitions = new TransitionWriter(machine, content, lose);
    for (const task of this.afterwards) task();
    for (const source of this.written) {
      if (source.element?.tag === 'state' || source.element?.tag === 'parallel')
        transitions.write(source, source.element);
    }
    const rank = ({ tag }: Markup): number => (ORDER.includes(tag) ? ORDER.indexOf(tag) : ORDER.length);
    for (const { element } of this.written) element?.children.sort((a, b) => rank(a) - rank(b));
    const setup = content.actions(machine.setup ?? []);
    this.root.children.unshift(...content.data(({ id }) => !machine.lateBinding?.[id]), ...setup);
  }

  private instantiate(
    machine: StateMachine,
    element: Markup,
    within: StateMachine[],
    host?: { state: State; instance: Instance },
  ): Instance {
    const instance: Instance = new Map();
    for (const vertex of verticesOf(machine)) {
      // A point on a submachine state and the machine's own point are one.
      const outer = host?.state.connectionPoints.find(({ refersTo }) => refersTo === vertex.id);
      instance.set(vertex.id, (outer && host?.instance.get(outer.id)) ?? this.add(vertex));
    }
    for (const transition of machine.transitions) {
      const arrow: Arrow = {
        transition,
        source: instance.get(transition.source)!,
        targets: transition.targets.map((id) => instance.get(id)!),
      };
      arrow.source.outgoing.push(arrow);
      for (const target of arrow.targets) target.incoming.push(arrow);
    }
    this.regions(machine.regions, element, instance, within);
    for (const { id } of machine.connectionPoints) {
      const point = instance.get(id)!;
      if (this.written.includes(point) && point.vertex.id === id)
        this.afterwards.unshift(() => this.passing(point, this.root));
    }
    return instance;
  }

  private add(vertex: Vertex): Written {
    const named = isState(vertex) || this.machine.semantics === 'scxml' || vertex.kind === 'choice';
    const id = this.ids.claim(
      (named && vertex.name) || (isState(vertex) && vertex.implicit ? 'branches' : vertex.kind),
      true,
    );
    const written = { vertex, id, incoming: [], outgoing: [] };
    this.written.push(written);
    return written;
  }

  private regions(
    all: Region[],
    element: Markup,
    instance: Instance,
    within: StateMachine[],
    parallel = false,
  ): void {
    const regions = all.filter(({ vertices }) => vertices.length > 0);
    if (parallel || regions.length > 1) element.tag = 'parallel';
    for (const region of regions) {
      const wraps = regions.length > 1 && !parallel;
      const holder = wraps
        ? markup('state', { id: this.ids.claim(region.name || `${element.attributes.id}_region`, true) })
        : element;
      if (wraps) element.children.push(holder);
      const members = region.vertices.map(({ id }) => instance.get(id)!);
      for (const member of members) this.vertex(member, holder, members, instance, within);
      if (!parallel) this.afterwards.push(() => this.initial(members, holder));
    }
  }

  /** A pseudostate that is written as a state which is left at once. */
  private passing(written: Written, holder: Markup): void {
    if (isInlined(written) || written.element) return;
    written.element = markup('state', { id: written.id });
    holder.children.push(written.element);
  }

  private vertex(
    written: Written,
    holder: Markup,
    siblings: Written[],
    instance: Instance,
    within: StateMachine[],
  ): void {
    const { vertex, id } = written;
    switch (vertex.kind) {
      case 'state':
      case 'final':
        return this.state(written, vertex, holder, instance, within);
      case 'initial':
      case 'join':
        return;
      case 'terminate':
        this.root.children.push((written.element = markup('final', { id })));
        return;
      case 'shallowHistory':
      case 'deepHistory':
        holder.children.push(
          (written.element = markup('history', {
            id,
            type: vertex.kind === 'deepHistory' ? 'deep' : 'shallow',
          })),
        );
        this.afterwards.push(() => this.historyDefault(written, siblings));
        if (this.machine.semantics !== 'scxml')
          this.afterwards.push(() => redirectReturns(written, siblings, this.ids, this.lose));
        return;
      case 'junction':
        if (written.outgoing.some(({ transition }) => transition.guard)) {
          this.lose(
            vertex,
            `The junction ${id} becomes a state, so its guards are read after the transition into it has fired.`,
          );
        }
        return this.passing(written, holder);
      default:
        return this.passing(written, holder);
    }
  }

  private historyDefault(history: Written, siblings: Written[]): void {
    const initial = siblings.find(({ vertex }) => vertex.kind === 'initial');
    const ways = [...history.outgoing, ...(initial?.outgoing ?? [])].map((arrow) => landing(arrow));
    const way = ways.find(({ targets }) => !targets.includes(history)) ?? {
      targets: siblings.filter(({ vertex }) => isState(vertex)).slice(0, 1),
      effect: [],
    };
    history.element!.children.push(
      markup('transition', { target: targetIds(way.targets) }, this.content.actions(way.effect)),
    );
  }

  private initial(members: Written[], holder: Markup): void {
    const initial = members.find(({ vertex, outgoing }) => vertex.kind === 'initial' && outgoing.length > 0);
    if (!initial) {
      const states = members.filter(({ vertex }) => isState(vertex));
      holder.attributes.initial = (
        states.find(({ vertex, incoming }) => vertex.kind === 'state' && incoming.length === 0) ??
        states.at(0)
      )?.id;
      return;
    }
    const { targets, effect } = landing(initial.outgoing[0]);
    const inside = (element: Markup): Markup[] =>
      element.children.flatMap((child) => [child, ...inside(child)]);
    const isPlain =
      initial.outgoing.length === 1 &&
      targets.every((target) => members.includes(target) || inside(holder).includes(target.element!));
    const lone = members.find(
      ({ vertex, incoming }) => vertex.kind.endsWith('History') && incoming.length === 0,
    );
    if (isPlain && effect.length === 0) {
      holder.attributes.initial =
        targetIds(lone && this.machine.semantics !== 'scxml' ? [lone] : targets) || undefined;
    } else if (isPlain && holder !== this.root) {
      holder.children.unshift(
        markup('initial', {}, [
          markup('transition', { target: targetIds(targets) }, this.content.actions(effect)),
        ]),
      );
    } else {
      this.passing(initial, holder);
      holder.attributes.initial = initial.id;
    }
  }

  private state(
    written: Written,
    state: State,
    holder: Markup,
    instance: Instance,
    within: StateMachine[],
  ): void {
    const { content, machine } = this;
    const element = (written.element = markup(state.kind, { id: written.id }));
    holder.children.push(element);
    const block = (tag: string, actions: Action[]): Markup[] =>
      blocksOf(actions)
        .map((part) => markup(tag, {}, content.actions(part)))
        .filter(({ children }) => children.length > 0);
    element.children.push(
      ...(machine.lateBinding ? content.data(({ id }) => machine.lateBinding?.[id] === state.id) : []),
      ...block('onentry', [...state.entry, ...state.doActivity]),
      ...block('onexit', state.exit),
      ...(state.doneData?.length ? [markup('donedata', {}, payloadMarkup(state.doneData))] : []),
      ...this.invokes(state),
    );
    if (state.doActivity.length > 0)
      this.lose(state, `What ${written.id} does while it is active is done on entry.`);
    if (state.deferred.length > 0)
      this.lose(
        state,
        `SCXML cannot defer, so ${written.id} drops ${state.deferred.map(triggerLabel).join(', ')}.`,
      );

    const submachine = this.model.behaviours.find(({ id }) => id === state.submachine);
    let inside = { regions: state.regions, instance };
    if (
      submachine?.kind === 'stateMachine' &&
      !within.includes(submachine) &&
      this.written.length < MAX_STATES
    ) {
      inside = {
        regions: submachine.regions,
        instance: this.instantiate(submachine, element, [...within, submachine], { state, instance }),
      };
    } else {
      if (submachine || state.insideMissing) this.lose(state, `The inside of ${written.id} is left out.`);
      this.regions(state.regions, element, instance, within, state.parallel);
    }
    written.ended = this.ending(inside.regions, inside.instance);
    const points = state.connectionPoints.map(({ id }) => instance.get(id)!);
    const children = state.regions.flatMap(({ vertices }) => vertices.map(({ id }) => instance.get(id)!));
    for (const point of points) {
      if (point.vertex.kind.endsWith('History')) this.vertex(point, element, children, instance, within);
      else if (point.vertex.kind === 'entryPoint' && point.outgoing.length === 0)
        Object.assign(point, { id: written.id, element: markup('alias') });
      else this.passing(point, holder);
    }
  }

  /** A sketch waits only for the regions that have a final state. */
  private ending(all: Region[], instance: Instance): Written['ended'] {
    const ends = all
      .filter(({ vertices }) => vertices.some(isState))
      .map(({ vertices }) =>
        vertices.filter(isState).flatMap(({ id, kind, implicit }) => {
          const { id: name, ended } = instance.get(id)!;
          return kind === 'final' ? [`In('${name}')`] : implicit && ended?.isDone ? [`(${ended.cond})`] : [];
        }),
      );
    const awaited = ends.filter((ways) => ways.length > 0 || this.machine.semantics !== 'sketch');
    if (awaited.length === 0) return undefined;
    const cond = awaited
      .map((ways) => (ways.length > 1 ? `(${ways.join(' || ')})` : (ways.at(0) ?? 'false')))
      .join(' && ');
    return {
      cond,
      isDone: awaited.length === ends.length && ends.flat().every((way) => way.startsWith('In')),
    };
  }

  private invokes(state: State): Markup[] {
    return (state.invokes ?? []).map(
      ({ name, machine, description, idLocation, autoforward, parameters, finalize }) => {
        const child = this.model.behaviours.find(({ id }) => id === machine);
        const chart =
          child?.kind === 'stateMachine' && !this.path.includes(child)
            ? new ChartWriter(this.model, [child, ...this.path], this.lose).root
            : undefined;
        const [type, ...source] = description.split(' ');
        const service = chart ? { type: 'scxml' } : { type, src: source.join(' ') };
        return markup(
          'invoke',
          { id: name, ...service, idlocation: idLocation, autoforward: autoforward ? 'true' : undefined },
          [
            ...payloadMarkup(parameters),
            ...(chart ? [markup('content', {}, [chart])] : []),
            ...(finalize.length > 0 ? [markup('finalize', {}, this.content.actions(finalize))] : []),
          ],
        );
      },
    );
  }
}
