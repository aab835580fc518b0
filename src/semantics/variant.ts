import type { LoweringOptions } from './lowered';

type Answer = number | boolean | undefined;
type Query = (variant: Variant) => Answer;

/**
 * The options in which the lowerings of one check differ: capacities and readings. It notes what it is asked, so that
 * an analysis can serve every other variant that would have given it the same answers.
 */
export class Variant {
  private readonly asked = new Map<string, Query>();

  constructor(private readonly options: Pick<LoweringOptions, 'capacities' | 'otherReadings'>) {}

  /** Whether the open question with this id gets its other reading. */
  hasOtherReading(id: string): boolean {
    this.asked.set(`reading ${id}`, (variant) => variant.hasOtherReading(id));
    return this.options.otherReadings?.includes(id) ?? false;
  }

  capacity(key: string): number | undefined {
    this.asked.set(`capacity ${key}`, (variant) => variant.capacity(key));
    return this.options.capacities?.[key];
  }

  answersLike(other: Variant): boolean {
    return [...this.asked.values()].every((query) => query(this) === query(other));
  }
}
