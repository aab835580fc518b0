import { assign } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import { constant, FALSE, read, type Term } from '../../system/term';
import type { DraftVariable } from '../emit/builder';
import type { Owner } from '../emit/owner';
import type { Domain, Possibilities, Shape, ShapeState } from '../facts/shape';
import { NUMBER } from '../facts/symbols';
import { fieldOf, UNKNOWN_VALUE, type Value } from './value';

const MAX_DEPTH = 5;

interface Layout {
  /** What it was made for. During the analysis a shape still grows. */
  shape: ShapeState;
  tagVariable?: number;
  numberVariable?: number;
  value: Value;
}

/** A place that holds a Value. It has System variables only for what can differ between its values. */
export class Slot {
  private readonly children = new Map<string, Slot>();
  private readonly shape: Shape;
  private layout?: Layout;

  /** Slots of one object with one name share their shape. */
  constructor(
    readonly owner: Owner,
    readonly name: string,
    private readonly lifetime: Variable['lifetime'] = 'state',
    private readonly depth = 0,
  ) {
    this.shape = owner.facts.shapeOf(name);
  }

  get domain(): Domain | undefined {
    return this.shape.current.domain;
  }

  declare(domain: Domain | undefined): void {
    this.shape.declare(domain);
  }

  field(name: string): Slot {
    let child = this.children.get(name);
    if (!child) {
      const path = /^\d+$/.test(name) ? `${this.name}[${name}]` : `${this.name}.${name}`;
      child = new Slot(this.owner, path, this.lifetime, this.depth + 1);
      this.children.set(name, child);
      this.shape.addField(name);
    }
    return child;
  }

  fields(): [string, Slot][] {
    return this.shape.current.fields.map((name) => [name, this.field(name)]);
  }

  /** This slot and those inside it. */
  withDescendants(): Slot[] {
    return [this, ...this.fields().flatMap(([, field]) => field.withDescendants())];
  }

  read(): Value {
    const fields = new Map(this.fields().map(([name, field]) => [name, field.read()]));
    return { ...this.laidOut().value, fields };
  }

  variables(): number[] {
    return this.withDescendants().flatMap((slot) => {
      const { tagVariable, numberVariable } = slot.laidOut();
      return [numberVariable, tagVariable].filter((variable) => variable !== undefined);
    });
  }

  /** The term for each of `variables()` when the slot holds this value. */
  encode(given: Value): Term[] {
    const value = this.depth >= MAX_DEPTH && given.fields.size > 0 ? UNKNOWN_VALUE : given;
    this.shape.join(value);
    for (const name of value.fields.keys()) this.field(name);
    const { tagVariable, numberVariable } = this.laidOut();
    return [
      ...(numberVariable === undefined ? [] : [value.number]),
      ...(tagVariable === undefined ? [] : [value.tag]),
      ...this.fields().flatMap(([name, field]) => field.encode(fieldOf(value, name))),
    ];
  }

  /** One assignment after another, so the value must not read this slot unless it has a single variable. */
  write(value: Value): Statement[] {
    const terms = this.encode(value);
    return this.variables().map((variable, index) => assign(variable, terms[index]));
  }

  /** Forgets the value, so that states which differ only in it are one. */
  clear(): Statement[] {
    return this.variables().map((variable) => assign(variable, FALSE));
  }

  /** Learns what kind of value this is, and stores nothing. */
  admit(value: Value): void {
    this.shape.join(value);
    if (this.depth >= MAX_DEPTH) return;
    for (const name of value.fields.keys()) this.field(name);
    for (const [name, field] of this.fields()) field.admit(fieldOf(value, name));
  }

  private laidOut(): Layout {
    const shape = this.shape.current;
    if (this.layout?.shape !== shape) this.layout = this.layOut(shape);
    return this.layout;
  }

  /** What is known of the values that it is given. */
  possibilities(): Possibilities {
    return this.shape.current;
  }

  private layOut(shape: ShapeState): Layout {
    const { builder } = this.owner;
    const { symbols } = this.owner.context;
    const { tags, numbers, boolean, sometimesBoolean } = shape;
    const seen = numbers === 'many' ? [] : numbers;
    const variable = (name: string, traits: Partial<DraftVariable>): number =>
      builder.variable(this.owner.name, name, { lifetime: this.lifetime, role: 'inferred', ...traits });

    const hasNumber = tags.includes(NUMBER);
    const range = this.domain?.kind === 'range' ? this.domain : undefined;
    const inRange = !range || (seen[0] >= range.min && seen[0] <= range.max);
    const fixed = tags.length === 1 && seen.length === 1 && inRange;
    const declared = range && {
      role: 'declared' as const,
      min: range.min,
      max: range.max,
      initial: Math.min(range.max, Math.max(range.min, 0)),
    };
    const numberVariable =
      hasNumber && !fixed
        ? variable(this.name, { type: boolean && !range ? 'boolean' : 'integer', ...declared })
        : undefined;
    const tagVariable =
      tags.length > 1
        ? variable(hasNumber ? `${this.name} kind` : this.name, { labels: symbols.labels(tags) })
        : undefined;
    const onlyTag = tags[0] ?? NUMBER;
    const value: Value = {
      tag:
        tagVariable === undefined
          ? constant(onlyTag, onlyTag === NUMBER ? undefined : symbols.label(onlyTag))
          : read(tagVariable),
      number: numberVariable === undefined ? constant(fixed ? seen[0] : 0) : read(numberVariable),
      tags,
      numbers,
      boolean,
      sometimesBoolean,
      fields: new Map(),
    };
    return { shape, tagVariable, numberVariable, value };
  }
}
