import type { System, Variable } from '../../system/system';
import type { Range } from '../../system/analysis/intervals';
import type { Declaration, Enumeration, Sort } from './expressions';
import { Names } from './names';

/** The variables, inputs and symbolic constants of one SMV model. */
export class Declarations {
  readonly names = new Names();
  /** Undefined for a variable that is scratch or has one value only. */
  readonly states: (Declaration | undefined)[];
  readonly inputs: Declaration[] = [];
  private readonly constants = new Map<string, string>();
  private readonly enumerations = new Map<string, Enumeration>();
  private readonly picks = new Map<string, Declaration>();

  constructor(system: System) {
    const isKept = ({ lifetime, min, max }: Variable): boolean => lifetime !== 'scratch' && min < max;
    // The names of values get the first claim.
    const sorts = system.variables.map((variable) => isKept(variable) && this.sortOf(variable));
    this.states = system.variables.map((variable, index) => {
      const sort = sorts[index];
      if (!sort) return undefined;
      const name = this.names.make(variable.name, 'var');
      const meanings = Object.entries(sort === 'integer' ? (variable.labels ?? {}) : {});
      const notes = [
        ...(name === variable.name.replace(/[ .]/g, '_') ? [] : [variable.name]),
        ...(variable.lifetime === 'pulse' ? ['lasts for one step'] : []),
        ...meanings.map(([value, label]) => `${value} is ${label}`),
      ];
      return { name, sort, min: variable.min, max: variable.max, note: notes.join('; ') };
    });
  }

  enumeration(min: number, labels: string[]): Enumeration {
    const key = JSON.stringify([min, labels]);
    if (!this.enumerations.has(key)) {
      const repeats = new Map<string, number>();
      const names = labels.map((label) => {
        repeats.set(label, (repeats.get(label) ?? 0) + 1);
        const constant = `${repeats.get(label)} ${label}`;
        if (!this.constants.has(constant)) this.constants.set(constant, this.names.make(label));
        return this.constants.get(constant)!;
      });
      this.enumerations.set(key, { min, names });
    }
    return this.enumerations.get(key)!;
  }

  input(wanted: string, { min, max }: Range, sort: Sort, note: string): Declaration {
    const declaration = { name: this.names.make(wanted), min, max, sort, note };
    this.inputs.push(declaration);
    return declaration;
  }

  /**
   * The input for a step's nth choice from a range. All commands share these, since each input that stands above
   * the state variables multiplies the size of NuSMV's transition relation.
   */
  pick(range: Range, nth: number): Declaration {
    const key = `${range.min} ${range.max} ${nth}`;
    if (!this.picks.has(key)) {
      const sort = range.min === 0 && range.max === 1 ? 'boolean' : 'integer';
      this.picks.set(
        key,
        this.input(`pick_${this.picks.size + 1}`, range, sort, 'a free choice within a step'),
      );
    }
    return this.picks.get(key)!;
  }

  /** An enumeration where labels name all the values, or all but one. */
  private sortOf({ type, min, max, labels = {} }: Variable): Sort {
    if (type === 'boolean') return 'boolean';
    const labelled = Object.keys(labels).filter((value) => Number(value) >= min && Number(value) <= max);
    if (labelled.length < max - min) return 'integer';
    const values = Array.from({ length: max - min + 1 }, (_, index) => min + index);
    return this.enumeration(
      min,
      values.map((value) => labels[value] ?? `value ${value}`),
    );
  }
}
