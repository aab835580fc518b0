import { assign } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import type { Language } from '../../code/language';
import { anyOf, constant, FALSE, read, type Term } from '../../system/term';
import type { DraftVariable } from '../emit/builder';
import type { Owner } from '../emit/owner';
import type { Domain, Possibilities, Shape, ShapeState } from '../facts/shape';
import { COMPOUND, NUMBER, type Address } from '../facts/symbols';
import { typeOfField, type DataType } from './data-type';
import {
  fieldOf,
  hasTag,
  makeValue,
  select,
  UNKNOWN_VALUE,
  withoutTags,
  withType,
  type SymbolicValue,
} from './value';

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
  value: SymbolicValue;
}

/** A place that holds a SymbolicValue. It has System variables only for what can differ between its values. */
export class Slot {
  readonly address: Address;
  readonly root: Slot;
  private children?: Map<string, Slot>;
  private listedFields: [string, Slot][] = [];
  private listedNames: string[] = [];
  private cells = 0;
  private placeTag?: number;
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
    this.root = within?.parent.root ?? this;
    const path = within ? [...within.parent.address.path, within.field] : [name];
    this.address = { owner: owner.name, path, temporary: lifetime !== 'state' };
  }

  /** The tag of a pointer to it. */
  get place(): number {
    return (this.placeTag ??= this.owner.context.symbols.place(this.address));
  }

  private get depth(): number {
    return this.address.path.length - 1;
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
    this.children?.forEach((field, name) => this.passType(name, field));
  }

  private passType(name: string, field: Slot): void {
    if (!this.ownType) return;
    const { type, language } = this.ownType;
    field.setType(typeOfField(this.owner.context, type, name, language), language);
  }

  get domain(): Domain | undefined {
    return this.shape.domain;
  }

  get mayBeRecord(): boolean {
    return this.shape.mayBeRecord;
  }

  declare(domain: Domain | undefined): void {
    this.shape.declare(domain);
  }

  field(name: string): Slot {
    let child = this.children?.get(name);
    if (!child) {
      const path = /^\d+$/.test(name) ? `${this.name}[${name}]` : `${this.name}.${name}`;
      child = new Slot(this.owner, path, this.lifetime, { parent: this, field: name });
      (this.children ??= new Map()).set(name, child);
      this.passType(name, child);
      if (this.depth > 0 && !this.has(name)) this.owner.facts.nestedSlots++;
      this.shape.addField(name);
    }
    return child;
  }

  has(field: string): boolean {
    return this.shape.fields.has(field);
  }

  hasRoomFor(field: string): boolean {
    if (this.depth === 0 || this.has(field)) return true;
    return this.depth < MAX_DEPTH && this.owner.facts.nestedSlots < MAX_NESTED_SLOTS;
  }

  fields(): readonly [string, Slot][] {
    const names = this.shape.fields;
    if (names.size !== this.listedFields.length)
      this.listedFields = [...names].map((name) => [name, this.field(name)]);
    return this.listedFields;
  }

  fieldNames(): readonly string[] {
    const fields = this.fields();
    if (fields.length !== this.listedNames.length) this.listedNames = fields.map(([name]) => name);
    return this.listedNames;
  }

  /** How many of the fields `0`, `1` and so on it has before the first that it lacks. */
  get cellCount(): number {
    while (this.has(String(this.cells))) this.cells++;
    return this.cells;
  }

  /** This slot and those inside it. */
  withDescendants(): Slot[] {
    return [this, ...this.fields().flatMap(([, field]) => field.withDescendants())];
  }

  read(): SymbolicValue {
    const fields = this.fields();
    if (fields.length === 0) return this.readOwn();
    return { ...this.readOwn(), fields: new Map(fields.map(([name, field]) => [name, field.read()])) };
  }

  /** Its value without the fields. */
  readOwn(): SymbolicValue {
    const layout = this.laidOut();
    if (layout.value.type !== this.type) layout.value = withType(layout.value, this.type);
    return layout.value;
  }

  /** What it would hold of this value: the same, but unknown where it has no room. Fields are left to their own slots. */
  widened(value: SymbolicValue): SymbolicValue {
    const { symbols } = this.owner.context;
    const isLimited = value.tags.some((tag) => symbols.isLimited(tag));
    if (!isLimited && value.fields.size === 0) return value;
    const held = isLimited ? this.shape.current.tags : [];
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

  variables(into: number[] = []): number[] {
    const { tagVariable, numberVariable } = this.laidOut();
    if (numberVariable !== undefined) into.push(numberVariable);
    if (tagVariable !== undefined) into.push(tagVariable);
    this.fields().forEach((entry) => entry[1].variables(into));
    return into;
  }

  /** The term for each of `variables()` when the slot holds this value. */
  encode(given: SymbolicValue, into: Term[] = []): Term[] {
    const value = this.join(given);
    const { tagVariable, numberVariable } = this.laidOut();
    if (numberVariable !== undefined) into.push(value.number);
    if (tagVariable !== undefined) into.push(value.tag);
    this.fields().forEach(([name, field]) => field.encode(fieldOf(value, name), into));
    return into;
  }

  /** One assignment after another, so the value must not read this slot unless it has a single variable. */
  write(value: SymbolicValue): Statement[] {
    const terms = this.encode(value);
    return this.variables().map((variable, index) => assign(variable, terms[index]));
  }

  /** Forgets the value, so that states which differ only in it are one. */
  clear(): Statement[] {
    return this.variables().map((variable) => assign(variable, FALSE));
  }

  /** Learns what kind of value this is, and stores nothing. */
  admit(given: SymbolicValue): void {
    const value = this.join(given);
    this.fields().forEach(([name, field]) => field.admit(fieldOf(value, name)));
  }

  private join(given: SymbolicValue): SymbolicValue {
    const value = this.widened(given);
    this.shape.join(value);
    if (value.fields.size > 0) for (const name of value.fields.keys()) this.field(name);
    return value;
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
    const { tags, numbers, boolean } = shape;
    const seen = numbers === 'many' ? [] : numbers;
    const variable = (name: string, traits: Partial<DraftVariable>): number =>
      builder.variable(this.owner.name, name, { lifetime: this.lifetime, role: 'inferred', ...traits });

    const hasNumber = tags.includes(NUMBER);
    const range = shape.domain?.kind === 'range' ? shape.domain : undefined;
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
    const value = makeValue(
      tagVariable === undefined
        ? constant(onlyTag, onlyTag === NUMBER ? undefined : symbols.label(onlyTag))
        : read(tagVariable),
      numberVariable === undefined ? constant(fixed ? seen[0] : 0) : read(numberVariable),
      shape,
      undefined,
      { type: this.type },
    );
    return { shape, tagVariable, numberVariable, value };
  }
}
