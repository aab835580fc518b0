import type { Code, ElementId } from '../../model/element';
import type { Behaviour } from '../../model/model';
import type { Invoke } from '../../model/state-machine';

/** An object before it is lowered. */
export interface ObjectPlan {
  name: string;
  class?: ElementId;
  behaviour?: Behaviour;
  references: Map<string, { objects: string[]; many: boolean }>;
  /** For each reference that follows connectors: the objects at their far ends, and the ports there. */
  connections?: Map<string, { object: string; port?: string }[]>;
  /** Initial values that replace the class's. */
  values: Map<string, Code>;
  invoker?: { object: string; invoke: Invoke };
}
