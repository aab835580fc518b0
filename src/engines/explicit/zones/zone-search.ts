import { inTicks, tickOf } from '../../../system/time/timers';
import { LimitReached, type Budget } from '../../budget';
import { GraphBuilder, IntList, type Graph } from '../graph/graph';
import { START, type Pace, type TimedStates } from './timed-states';
import { MOST_CLOCKS, newZoneKernel, NO_ZONE, type ZoneKernel } from './zone-kernel';

const ZONES_BETWEEN_CHECKS = 256;

/**
 * A breadth-first search of zones: states, each with a set of ages for its running timers. Every path through zones is
 * possible in time. To find what is reachable, a zone that another holds is left out. To find loops, all are kept, with
 * the edges between them.
 */
export class ZoneSearch {
  /** By zone. */
  readonly stateOf = new IntList();
  /** Whether some timer is held up beyond its deadline. */
  hasOverdueTimer = false;
  private readonly parents = new IntList();
  private readonly arrivals = new IntList();
  /** By group: 1 + the first zone that can take its steps. */
  private readonly departures = new IntList();
  private readonly edges?: { builder: GraphBuilder; steps: IntList };
  private initialCount = 0;
  private readonly kernel: ZoneKernel;
  private readonly bounds: { earliest: number; latest: number }[];
  /** The kernel's counterparts, by state, by pace and by set of timers. */
  private readonly locations = new IntList();
  private readonly paces: number[] = [];
  private readonly timerSets: number[] = [];

  constructor(
    private readonly states: TimedStates,
    private readonly budget: Budget,
    purpose: 'reach' | 'loops',
  ) {
    const tick = tickOf(states.system);
    this.bounds = states.timers.map(({ earliest, latest }) => ({
      earliest: inTicks(earliest, tick),
      latest: inTicks(latest, tick),
    }));
    this.kernel = newZoneKernel(this.bounds.flatMap(({ earliest, latest }) => [earliest, latest]));
    this.kernel.initialise(budget.memoryBytes, purpose === 'reach');
    if (purpose === 'loops') this.edges = { builder: new GraphBuilder(), steps: new IntList() };
  }

  get spareBytes(): number {
    const lists = 6 * (3 * this.stateOf.length + this.departures.length + (this.edges?.steps.length ?? 0));
    const graph = this.edges?.builder.neededBytes ?? 0;
    return this.budget.memoryBytes - this.states.usedBytes - this.kernel.usedBytes() - lists - graph;
  }

  /** Says whether the search is complete. `mayStop` is asked now and then. */
  run(mayStop: () => boolean = () => false): boolean {
    const { states, kernel, budget } = this;
    this.take(NO_ZONE, START);
    this.initialCount = this.stateOf.length;
    for (let zone = 0; zone < this.stateOf.length; zone++) {
      if (zone % ZONES_BETWEEN_CHECKS === 0) {
        if (mayStop()) return false;
        if (this.spareBytes < 0) throw new LimitReached('memory');
        budget.states = this.stateOf.length;
      }
      if (!kernel.depart(zone, 0)) continue;
      const state = this.stateOf.items[zone];
      const firstGroup = states.firstGroup(state);
      this.take(zone, firstGroup);
      const { clocks } = states.paceOf(state);
      for (let clock = 1; clock <= clocks.length; clock++) {
        const { timer, binding } = clocks[clock - 1];
        if (!binding || !kernel.depart(zone, clock)) continue;
        const group = firstGroup + clock;
        this.noteDeparture(group, zone);
        if (!states.isListed(group)) states.list(group, timer);
        this.take(zone, group);
      }
    }
    return true;
  }

  /** The steps from the start to a state from which this group's steps are possible. */
  stepsTo(group: number): number[] {
    return group === START ? [] : this.stepsToZone(this.departures.items[group] - 1);
  }

  hasReached(group: number): boolean {
    return group === START || (group < this.departures.length && this.departures.items[group] !== 0);
  }

  stepsToZone(zone: number): number[] {
    const steps: number[] = [];
    for (let at = zone; at !== NO_ZONE; at = this.parents.items[at]) steps.push(this.arrivals.items[at]);
    return steps.reverse();
  }

  /** Of a complete search for loops: the graph of the zones, with the step of each edge. */
  graph(): { graph: Graph; steps: Int32Array } {
    const { builder, steps } = this.edges!;
    return { graph: builder.finish(this.stateOf.length, this.initialCount), steps: steps.view() };
  }

  /** Takes each step of a group, from the points with which the kernel has departed. */
  private take(zone: number, group: number): void {
    const { kernel } = this;
    const { groups, steps } = this.states;
    const [first, end] = [groups.first.items[group], groups.end.items[group]];
    for (let step = first; step < end; step++) {
      const location = this.locationOf(steps.target.items[step]);
      const isOverdue = kernel.enter(location, this.timerSetOf(steps.started.items[step]));
      this.arrive(zone, step, kernel.settle(true));
      if (!isOverdue) continue;
      this.hasOverdueTimer = true;
      this.arrive(zone, step, kernel.settle(false));
    }
    this.budget.spend(4 * (1 + end - first));
  }

  private arrive(source: number, step: number, zone: number): void {
    if (zone === NO_ZONE) return;
    const { steps } = this.states;
    if (zone === this.stateOf.length) {
      const state = steps.target.items[step];
      this.stateOf.push(state);
      this.parents.push(source);
      this.arrivals.push(step);
      this.noteDeparture(this.states.firstGroup(state), zone);
    }
    if (!this.edges || source === NO_ZONE) return;
    this.edges.builder.addEdge(source, steps.command.items[step] + 1, zone);
    this.edges.steps.push(step);
  }

  private noteDeparture(group: number, zone: number): void {
    while (this.departures.length <= group) this.departures.push(0);
    this.departures.items[group] ||= zone + 1;
  }

  private locationOf(state: number): number {
    while (this.locations.length <= state) this.locations.push(0);
    if (this.locations.items[state] === 0) {
      const pace = this.states.paceOf(state);
      this.locations.items[state] = this.kernel.newLocation((this.paces[pace.index] ??= this.newPace(pace)));
    }
    return this.locations.items[state];
  }

  private newPace({ urgent, clocks }: Pace): number {
    if (clocks.length > MOST_CLOCKS) throw new Error(`More than ${MOST_CLOCKS} timers run at once.`);
    const pace = this.kernel.newPace(clocks.length, urgent);
    for (const { timer, binding } of clocks)
      this.kernel.addClock(pace, timer, binding, this.bounds[timer].earliest, this.bounds[timer].latest);
    return pace;
  }

  private timerSetOf(index: number): number {
    while (this.timerSets.length <= index) {
      const set = this.kernel.newTimerSet(this.bounds.length);
      for (const timer of this.states.timerSets[this.timerSets.length]) this.kernel.addTimer(set, timer);
      this.timerSets.push(set);
    }
    return this.timerSets[index];
  }
}
