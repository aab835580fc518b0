// A value from outside stays the same until it is assigned again, so the machine's tests of it must agree.
import { CLASS_PREFIX, type ValueClasses } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { FALSE, read } from '../../system/term';
import { isUnknown, numberValue, type Value } from '../data/value';
import { payloadOf } from '../scxml/payload';
import type { Dialect } from './dialect';

/** For each variable that may hold an unknown value: which class that value is in, or 0 while it is known. */
export class ValueClassVariables {
  private readonly variables = new Map<string, { index: number; count: number }>();

  constructor(private readonly dialect: Dialect) {
    const { builder, instance, details } = dialect;
    for (const classes of details.valueClasses ?? []) {
      const { variable, examples } = classes;
      const count = this.countOf(classes);
      const labels = Object.fromEntries(
        ['known', ...examples.map((example) => `such as ${example}`)].entries(),
      );
      const index = builder.variable(instance.name, `kind of ${variable}`, {
        max: count,
        labels,
        role: 'inferred',
      });
      this.variables.set(variable, { index, count });
    }
  }

  private countOf({ variable, examples, usual }: ValueClasses): number {
    if (usual === examples.length) return usual;
    const { builder, instance, top } = this.dialect;
    const text = `${variable} is compared by size, so it is taken never to be ${examples[usual]}.`;
    const question = {
      id: `unusual ${instance.name} ${variable}`,
      kind: 'unusual-value',
      text,
      position: top.element.position,
    };
    return builder.otherReading({ ...question, addsRuns: true }) ? examples.length : usual;
  }

  valueOf(name: string): Value | undefined {
    const found = name.startsWith(CLASS_PREFIX) && this.variables.get(name.slice(CLASS_PREFIX.length));
    if (!found) return undefined;
    return {
      ...numberValue(read(found.index)),
      numbers: Array.from({ length: found.count + 1 }, (_, number) => number),
    };
  }

  /** Runs after the variable has been given a value, or with no name, after any may have been. */
  choose(name?: string): Statement[] {
    const { builder, instance, top } = this.dialect;
    return [...this.variables].flatMap(([variable, { index, count }]) => {
      if (name !== undefined && name !== variable) return [];
      const value = payloadOf([{ name: '', value: { text: variable } }], { instance, quiet: true });
      const text = `${variable} is given a value that cannot be worked out from the model, so it may be any.`;
      const note = {
        id: `class of ${instance.name} ${variable}`,
        kind: 'value',
        text,
        position: top.element.position,
      };
      const choice: Statement = { kind: 'choose', variable: index, min: 1, max: count };
      return when(
        isUnknown(value),
        [choice, builder.overApproximate(instance.name, note, { onlyIf: [index] })],
        [assign(index, FALSE)],
      );
    });
  }
}
