import type { System, Variable } from '../../../system/system';
import { comment, type Identifiers, type Writer } from './text';

export function integer(value: number): string {
  // The lexer reads the digits first, and 2147483648 is no int.
  if (value === -(2 ** 31)) return '(-2147483647 - 1)';
  return value < 0 ? `(${value})` : `${value}`;
}

function typeOf(variables: Variable[]): string {
  const within = (least: number, most: number): boolean =>
    variables.every(({ min, max }) => min >= least && max <= most);
  if (within(0, 255)) return 'byte';
  return within(-32768, 32767) ? 'short' : 'int';
}

/** Names the System's variables and labels, and declares those that were used. */
export class Data {
  /** `arrays[queue][field]` holds that field of each entry. */
  readonly arrays: string[][];
  private readonly names: string[] = [];
  private readonly slots = new Set<number>();
  private readonly used = new Set<number>();
  private readonly constants = new Map<string, { name: string; label: string; value: number }>();

  /** Variables from `firstOwn` on are the printer's own, and keep their names. */
  constructor(
    private readonly system: System,
    private readonly identifiers: Identifiers,
    firstOwn: number,
  ) {
    this.arrays = system.queues.map(({ name, slots }) =>
      (slots[0] ?? []).map((_, field) => {
        const array = identifiers.make('q', field === 0 ? name : `${name} field ${field}`);
        slots.forEach((slot, position) => {
          this.names[slot[field]] = `${array}[${position}]`;
          this.slots.add(slot[field]);
        });
        return array;
      }),
    );
    system.variables.forEach(({ name }, index) => {
      this.names[index] ??= index < firstOwn ? identifiers.make('v', name) : name;
    });
  }

  variable(index: number): string {
    this.used.add(index);
    return this.names[index];
  }

  labelled(value: number, label: string): string {
    const key = `${value} ${label}`;
    const constant = this.constants.get(key) ?? { name: this.identifiers.make('K', label), label, value };
    this.constants.set(key, constant);
    return constant.name;
  }

  /** A value as it reads beside that variable. */
  valueOf(index: number, value: number): string {
    const { type, labels } = this.system.variables[index];
    if (labels?.[value] !== undefined) return this.labelled(value, labels[value]);
    return type === 'boolean' && (value === 0 || value === 1) ? `${value === 1}` : integer(value);
  }

  declare(out: Writer): void {
    const { variables, queues } = this.system;
    const declarations = variables.flatMap((variable, index) => {
      if (!this.used.has(index) || this.slots.has(index)) return [];
      const { name, type, min, max, initial, lifetime } = variable;
      const value = initial === 0 ? '' : ` = ${this.valueOf(index, initial)}`;
      const remarks = [
        name !== this.names[index] && name,
        type === 'integer' && `${min}..${max}`,
        lifetime === 'scratch' && '0 between steps',
        lifetime === 'pulse' && 'lasts one step',
      ].filter(Boolean);
      const declaration = `${type === 'boolean' ? 'bool' : typeOf([variable])} ${this.names[index]}${value};`;
      return [remarks.length > 0 ? `${declaration} ${comment(remarks.join(', '))}` : declaration];
    });
    for (const { name, label, value } of this.constants.values()) {
      out.line(`#define ${name} ${integer(value)}${name === `K_${label}` ? '' : ` ${comment(label)}`}`);
    }
    out.line('');
    for (const declaration of declarations) out.line(declaration);
    queues.forEach(({ name, slots }, queue) =>
      this.arrays[queue].forEach((array, field) => {
        const type = typeOf(slots.map((slot) => variables[slot[field]]));
        out.line(`${type} ${array}[${slots.length}]; ${comment(`queue ${name}, oldest first`)}`);
      }),
    );
  }
}
