import { behavioursOf } from '../instances/behaviour-use';
import type { ObjectInstance } from './instance';

/** The general case for a model: whatever its reader could not take in becomes an assumption. */
export function assumeOmissions({ name, context, plan, lineage, builder }: ObjectInstance): void {
  const omissions = [...behavioursOf(context.index, plan), ...lineage].flatMap(
    (part) => part.omissions ?? [],
  );
  for (const { text, element, position, onlyRestricts } of omissions) {
    const note = { id: `omission ${element ?? ''} ${text}`, kind: 'omission', text, element, position };
    builder.assumeAt(name, note, onlyRestricts ? 'adds-runs' : 'hides-runs');
  }
}
