import type { Program } from '../code/program';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import type { Facts } from './facts/facts';
import type { Symbols } from './facts/symbols';
import type { ModelIndex } from './instances/model-index';
import type { ObjectPlan } from './instances/object-plan';
import type { LoweringOptions } from './lowered';
import type { Variant } from './variant';

/** The inputs of one lowering, and the results of its stages before emission. */
export interface Context {
  readonly model: Model;
  readonly settings: Settings;
  readonly options: Omit<LoweringOptions, 'capacities' | 'otherReadings'>;
  readonly variant: Variant;
  /** Every name and number in the properties. */
  readonly mentions: ReadonlySet<string>;
  readonly index: ModelIndex;
  readonly program: Program;
  readonly plans: readonly ObjectPlan[];
  /** The names of the classes that have an object, with those that they inherit from. */
  readonly objectTypes: ReadonlySet<string>;
  /** For each class with static attributes, the object that keeps them. */
  readonly staticHolders: ReadonlyMap<string, string>;
  readonly symbols: Symbols;
  readonly facts: Facts;
  /** Called for each command and each event. The caller of the lowering may throw here to end it. */
  readonly poll: () => void;
}
