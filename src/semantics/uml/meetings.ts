import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, FALSE, read, TRUE } from '../../system/term';
import {
  regionTowards,
  vertexIn,
  type Chart,
  type ChartNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import { addTo } from '../maps';
import { meetingAt } from './pseudostates';

/** The joins and exit points that regions come to one by one, with a flag for each region that has come. */
export class Meetings {
  private readonly points = new Map<ChartNode, { owner: StateNode; flags: Map<RegionNode, number> }>();
  private readonly flagsIn = new Map<StateNode, number[]>();

  constructor({ instance, pseudostates }: Chart) {
    for (const point of pseudostates) {
      const meeting = meetingAt(instance, point);
      if (!meeting) continue;
      const { owner, regions } = meeting;
      const flags = new Map(
        regions.map((region) => [
          region,
          instance.builder.flag(instance.name, `${region.name} is at ${point.name}`),
        ]),
      );
      this.points.set(point, { owner, flags });
      for (const flag of flags.values()) addTo(this.flagsIn, owner, flag);
    }
  }

  /** The vertex that a transition from `source` leaves, if it comes to such a point and is not the last. */
  branchOf(source: ChartNode, point: ChartNode): ChartNode | undefined {
    const owner = this.points.get(point)?.owner;
    return owner && vertexIn(regionTowards(owner, source), source);
  }

  /** The last region to come runs `onward`, and any other `waiting`. */
  arrive(point: ChartNode, from: RegionNode, onward: Statement[], waiting: Statement[]): Statement[] {
    const flags = this.points.get(point)?.flags;
    if (!flags) return onward;
    const others = [...flags].filter(([region]) => region !== from).map(([, flag]) => read(flag));
    return when(allOf(others), onward, [...waiting, assign(flags.get(from)!, TRUE)]);
  }

  forget(owner: StateNode): Statement[] {
    return (this.flagsIn.get(owner) ?? []).map((flag) => assign(flag, FALSE));
  }
}
