import type { Lowered } from '../semantics/lowered';
import { evaluate, type Valuation } from '../system/interpreter';

/** The names of the active atomic states of all objects, sorted. */
export function configurationOf({ system, objects }: Lowered, state: Valuation): string[] {
  return objects
    .flatMap(({ places }) => places.filter(({ atomic, active }) => atomic && evaluate(system, active, state)))
    .map(({ name }) => name)
    .sort();
}
