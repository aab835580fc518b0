// A value from outside stays the same until it is assigned again, so the machine's tests of it must agree.
import type { ValueClasses } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { FALSE, read } from '../../system/term';
import { isUnknown, numberValue, type SymbolicValue } from '../data/value';
import { payloadOf } from '../scxml/payload';
import type { Dialect } from './dialect';

interface ClassVariable extends ValueClasses {
  index: number;
  /** With none, each test of the value is a free choice. */
  count: number;
}

/** For each variable that may hold an unknown value: which class that value is in, or 0 while it is known. */
export class ValueClassVariables {
  private readonly variables: ClassVariable[];

  constructor(private readonly dialect: Dialect) {
    const { builder, instance, details } = dialect;
    this.variables = (details.valueClasses ?? []).map((classes) => {
      const { variable, ofLength, examples } = classes;
      const count = this.countOf(classes);
      const labels = Object.fromEntries(
        ['known', ...examples.map((example) => `such as ${example}`)].entries(),
      );
      const name = `${ofLength ? 'length' : 'kind'} of ${variable}`;
      return {
        ...classes,
        count,
        index: builder.variable(instance.name, name, { max: count, labels, role: 'inferred' }),
      };
    });
  }

  private countOf({ variable, ofLength, name, examples, usual }: ValueClasses): number {
    const { builder, instance, top } = this.dialect;
    const isOtherwise = (text: string): boolean =>
      builder.otherReading({
        id: `${instance.name} ${name}`,
        kind: 'unknown-value',
        text,
        addsRuns: true,
        position: top.element.position,
      });
    if (ofLength)
      return isOtherwise(`The host is taken not to change the length of ${variable} in place.`) ? 0 : usual;
    if (usual === examples.length) return usual;
    return isOtherwise(`${variable} is compared by size, so it is taken never to be ${examples[usual]}.`)
      ? examples.length
      : usual;
  }

  valueOf(name: string): SymbolicValue | undefined {
    const found = this.variables.find((candidate) => candidate.name === name);
    return (
      found && {
        ...numberValue(read(found.index)),
        numbers: Array.from({ length: found.count + 1 }, (_, number) => number),
      }
    );
  }

  /** Runs after the variable has been given a value, or with no name, after any may have been. */
  choose(name?: string): Statement[] {
    const { builder, instance, top } = this.dialect;
    return this.variables.flatMap(({ variable, index, count }) => {
      if (count === 0 || (name ?? variable) !== variable) return [];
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
