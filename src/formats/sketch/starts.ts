// Most sketches leave out some initial arrow. Such a region starts wherever its arrows begin, so that the
// omission is one remark and not a finding for each state. That is a guess, which the verdicts list.
import type { ElementId } from '../../model/element';
import { isState, type Region, type State, type StateMachine, type Vertex } from '../../model/state-machine';
import type { Sketch } from './sketch';

const MOST_LISTED = 4;

interface Place {
  vertex: Vertex;
  /** Absent for a connection point. */
  region?: Region;
  parent?: Place;
}

function isHistory({ kind }: Vertex): boolean {
  return kind === 'shallowHistory' || kind === 'deepHistory';
}

function listed(texts: string[], type: 'conjunction' | 'disjunction'): string {
  const more = texts.length - MOST_LISTED;
  const shown = more > 1 ? [...texts.slice(0, MOST_LISTED), `${more} more`] : texts;
  return new Intl.ListFormat('en-GB', { type }).format(shown);
}

/** Such as `a or b`. */
function anyOf(starts: Vertex[]): string {
  return listed(
    starts.map(({ name, kind }) => name || `its ${kind}`),
    'disjunction',
  );
}

class Starts {
  private readonly places = new Map<ElementId, Place>();
  /** Between the vertices of one region. An arrow from or to a substate counts as its state's. */
  private readonly successors = new Map<Vertex, Vertex[]>();
  private readonly enteredFromOutside = new Set<Vertex>();
  private readonly enteredAtAll = new Set<Vertex>();
  private readonly sources = new Set<ElementId>();
  /** An arrow begins at the vertex or inside it. */
  private readonly leadsOn = new Set<Vertex>();
  /** For each state, the regions that each arrow or fork enters directly. Its other regions need a start. */
  private readonly entries = new Map<Vertex, Map<ElementId, Set<Region>>>();
  readonly readings: { owner?: State; starts: Vertex[] }[] = [];

  constructor(
    private readonly sketch: Sketch,
    private readonly machine: StateMachine,
  ) {
    this.index(machine, undefined);
    for (const { source } of machine.transitions) this.sources.add(source);
    for (const { id, source, targets } of machine.transitions) {
      if (targets.length > 0) this.follow(id, this.places.get(source)!, this.places.get(targets[0])!);
    }
  }

  private index(owner: StateMachine | State, parent: Place | undefined): void {
    for (const vertex of owner.connectionPoints) this.places.set(vertex.id, { vertex, parent });
    for (const region of owner.regions) {
      for (const vertex of region.vertices) {
        const place = { vertex, region, parent };
        this.places.set(vertex.id, place);
        this.successors.set(vertex, []);
        if (isState(vertex)) this.index(vertex, place);
      }
    }
  }

  private noteEntry(state: Vertex, way: ElementId, region?: Region): void {
    const ways = this.entries.get(state) ?? new Map<ElementId, Set<Region>>();
    const regions = ways.get(way) ?? new Set();
    this.entries.set(state, ways.set(way, region ? regions.add(region) : regions));
  }

  private follow(arrow: ElementId, source: Place, target: Place): void {
    const around = new Map<Region | undefined, Vertex>();
    for (let place: Place | undefined = source; place; place = place.parent) {
      around.set(place.region, place.vertex);
      this.leadsOn.add(place.vertex);
    }
    const way = source.vertex.kind === 'fork' ? source.vertex.id : arrow;
    const leadsNowhere = !this.sources.has(target.vertex.id);
    this.noteEntry(target.vertex, way);
    if (target.parent && leadsNowhere && (isHistory(target.vertex) || target.vertex.kind === 'entryPoint'))
      this.noteEntry(target.parent.vertex, `${way} by default`);
    for (let place: Place | undefined = target; place; place = place.parent) {
      if (!place.region) continue;
      const from = around.get(place.region);
      if (from !== place.vertex) this.enteredAtAll.add(place.vertex);
      if (from) return void this.successors.get(from)!.push(place.vertex);
      this.enteredFromOutside.add(place.vertex);
      if (place.parent) this.noteEntry(place.parent.vertex, way, place.region);
    }
  }

  /** `canLeave`: an arrow leaves the owner or a state around it, so none of its substates is a dead end. */
  supply(owner: StateMachine | State, canLeave: boolean): void {
    for (const region of owner.regions) {
      const drawn = region.vertices.some(
        (vertex) =>
          (vertex.kind === 'initial' || (isHistory(vertex) && !this.enteredAtAll.has(vertex))) &&
          this.sources.has(vertex.id),
      );
      const viaEntryPoint =
        owner === this.machine && owner.connectionPoints.some(({ kind }) => kind === 'entryPoint');
      const states = region.vertices.filter(isState);
      if (!drawn && !viaEntryPoint && states.length > 0) this.start(owner, region, canLeave);
      for (const state of states) this.supply(state, canLeave || this.sources.has(state.id));
    }
  }

  private start(owner: StateMachine | State, region: Region, canLeave: boolean): void {
    const starts = this.beginnings(region, canLeave);
    const isTop = owner.kind === 'stateMachine';
    const needed =
      isTop || [...(this.entries.get(owner)?.values() ?? [])].some((regions) => !regions.has(region));
    // A region with one state leaves nothing open.
    const isGuess = region.vertices.length > 1;
    if (needed && isGuess) this.readings.push({ owner: isTop ? undefined : owner, starts });
    const text = `With no initial arrow, ${isTop ? 'the diagram' : owner.name} is taken to start in ${anyOf(starts)}.`;
    const { position } = starts[0];
    const initial = { id: `${region.id}/start`, name: '', position };
    region.vertices.push({ ...initial, kind: 'initial', implicit: true });
    for (const start of starts) {
      if (needed) this.noteEntry(start, initial.id);
      const id = this.sketch.idFor(`start>${start.name}`);
      if (isGuess) this.sketch.omissions.push({ text, position, element: id });
      this.machine.transitions.push({
        ...{ id, name: '', position: start.position, source: initial.id, targets: [start.id] },
        ...{ kind: 'external', triggers: [], effect: [] },
      });
    }
  }

  /** The fewest vertices from which the arrows lead to all that nothing enters from outside. */
  private beginnings({ vertices }: Region, canLeave: boolean): Vertex[] {
    const candidates = vertices.filter(
      (vertex) =>
        (vertex.kind === 'state' && canLeave) ||
        (this.leadsOn.has(vertex) && /^(state|choice|fork)$/.test(vertex.kind)),
    );
    const cover = (order: Vertex[]): Vertex[] => {
      const reached = new Set<Vertex>();
      const spread = (start: Vertex): void => {
        const pending = [start];
        for (const vertex of pending) {
          if (reached.has(vertex)) continue;
          reached.add(vertex);
          for (const next of this.successors.get(vertex)!) pending.push(next);
        }
      };
      vertices.filter((vertex) => this.enteredFromOutside.has(vertex)).forEach(spread);
      return order.filter((vertex) => !reached.has(vertex) && (spread(vertex), true));
    };
    // The second pass drops each one that a later one leads to.
    const needed = cover(cover(candidates).reverse()).reverse();
    return needed.length > 0 ? needed : [candidates.find(isState) ?? vertices.find(isState)!];
  }
}

/** Gives each region that has no initial arrow an implicit one, and says in one remark how they are read. */
export function supplyStarts(sketch: Sketch, machine: StateMachine): void {
  const starts = new Starts(sketch, machine);
  starts.supply(machine, false);
  const { readings } = starts;
  if (readings.length === 0) return;
  const sentences = readings.map(
    ({ owner, starts: vertices }) => `${owner?.name ?? 'the diagram'} starts in ${anyOf(vertices)}`,
  );
  const message = `With no initial arrow, ${listed(sentences, 'conjunction')}. Draw one to say otherwise.`;
  sketch.remark('no-initial', message, (readings[0].owner ?? readings[0].starts[0]).position);
}
