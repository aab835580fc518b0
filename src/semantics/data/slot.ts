import { assign } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import type { Language } from '../../code/language';
import { anyOf, constant, FALSE, read, type Term } from '../../system/term';
import type { DraftVariable } from '../emit/builder';
import type { Owner } from '../emit/owner';
import type { Domain, Possibilities, Shape, ShapeState } from '../facts/shape';
import { COMPOUND, NUMBER, type Address } from '../facts/symbols';
import { typeOfField, type DataType } from './data-type';
import { fieldOf, hasTag, select, UNKNOWN_VALUE, withoutTags, type Value } from './value';

// Past these limits a value becomes unknown, which ends the growth of one that feeds on itself.
const MAX_DEPTH = 5;
const MAX_NESTED_SLOTS = 400;
const MAX_COMPUTED_SYMBOLS = 16;
const MAX_PLACES = 12;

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
  private ownType?: { type: DataType | undefined; language: Language };

  /** Slots of one object with one name share their shape. */
  constructor(
    readonly owner: Owner,
    readonly name: string,
    private readonly lifetime: Variable['lifetime'] = 'state',
    private readonly within?: { parent: Slot; field: string },
  ) {
    this.shape = owner.facts.shapeOf(name);
  }

  get address(): Address {
    if (!this.within)
      return { owner: this.owner.name, path: [this.name], temporary: this.lifetime !== 'state' };
    const { address } = this.within.parent;
    return { ...address, path: [...address.path, this.within.field] };
  }

  get root(): Slot {
    return this.within?.parent.root ?? this;
  }

  private get depth(): number {
    return this.within ? this.within.parent.depth + 1 : 0;
  }

  /** Whether it is the other slot, or a part of it. */
  isWithin(other: Slot): boolean {
    return this === other || (this.within?.parent.isWithin(other) ?? false);
  }

  get type(): DataType | undefined {
    return this.ownType?.type;
  }

  /** Its fields take their types from this one. */
  setType(type: DataType | undefined, language: Language): void {
    this.ownType = { type, language };
    for (const [name, field] of this.children) this.passType(name, field);
  }

  private passType(name: string, field: Slot): void {
    if (!this.ownType) return;
    const { type, language } = this.ownType;
    field.setType(typeOfField(this.owner.context, type, name, language), language);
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
      child = new Slot(this.owner, path, this.lifetime, { parent: this, field: name });
      this.children.set(name, child);
      this.passType(name, child);
      if (this.depth > 0 && !this.has(name)) this.owner.facts.nestedSlots++;
      this.shape.addField(name);
    }
    return child;
  }

  has(field: string): boolean {
    return this.shape.current.fields.includes(field);
  }

  hasRoomFor(field: string): boolean {
    if (this.depth === 0 || this.has(field)) return true;
    return this.depth < MAX_DEPTH && this.owner.facts.nestedSlots < MAX_NESTED_SLOTS;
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
    return { ...this.readOwn(), fields };
  }

  /** Its value without the fields. */
  readOwn(): Value {
    return { ...this.laidOut().value, type: this.type };
  }

  /** What it would hold of this value: the same, but unknown where it has no room. Fields are left to their own slots. */
  widened(value: Value): Value {
    const { symbols } = this.owner.context;
    const held = this.shape.current.tags;
    const beyond = (limit: number, counts: (tag: number) => boolean): number[] => {
      const added = value.tags.filter((tag) => counts(tag) && !held.includes(tag));
      return added.length > 0 && held.filter(counts).length + added.length > limit ? added : [];
    };
    const refused = [
      ...beyond(MAX_COMPUTED_SYMBOLS, (tag) => symbols.isComputed(tag)),
      ...beyond(MAX_PLACES, (tag) => symbols.isPlace(tag)),
      // A function that reads locals cannot be followed once they are gone.
      ...value.tags.filter((tag) => {
        const meaning = symbols.meaning(tag);
        return meaning.kind === 'function' && meaning.source.captures && this.lifetime === 'state';
      }),
      ...([...value.fields.keys()].every((name) => this.hasRoomFor(name)) ? [] : [COMPOUND]),
    ];
    if (refused.length === 0) return value;
    return select(
      anyOf(refused.map((tag) => hasTag(value, tag))),
      UNKNOWN_VALUE,
      withoutTags(value, ...refused),
    );
  }

  variables(): number[] {
    return this.withDescendants().flatMap((slot) => {
      const { tagVariable, numberVariable } = slot.laidOut();
      return [numberVariable, tagVariable].filter((variable) => variable !== undefined);
    });
  }

  /** The term for each of `variables()` when the slot holds this value. */
  encode(given: Value): Term[] {
    const value = this.widened(given);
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
  admit(given: Value): void {
    const value = this.widened(given);
    this.shape.join(value);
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
