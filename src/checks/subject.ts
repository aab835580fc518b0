import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import type { Lowered, LoweringOptions } from '../semantics/lowered';

/** A model under its settings. The session supplies it, and keeps the lowerings that are asked of it. */
export interface Subject {
  readonly model: Model;
  readonly settings: Settings;
  /** The open questions that get their other reading in every lowering. */
  readonly otherReadings?: string[];
  lower(options?: LoweringOptions): Lowered;
  /** Undefined when the deadline passes first. */
  lowerBy(deadline: number, options?: LoweringOptions): Lowered | undefined;
  withSettings(settings: Settings): Subject;
}
