// A record or array lives in the slot that it was first put in. Other slots hold a `place` tag that points there.
// When its slot gets another value, or ends with its block, the record moves to whichever slot still points at it.
import { assign } from '../../system/statement';
import {
  and,
  anyOf,
  constant,
  FALSE,
  isFalse,
  isLargerThan,
  not,
  or,
  TRUE,
  variablesIn,
  type Term,
} from '../../system/term';
import type { Possibilities } from '../facts/shape';
import { COMPOUND, NUMBER, type Address, type Symbols } from '../facts/symbols';
import { entryOf } from '../maps';
import type { Emitter } from './emitter';
import type { DataOwner } from './scope';
import type { Slot } from './slot';
import {
  compoundValue,
  fieldOf,
  hasTag,
  makeValue,
  mapFields,
  mapTags,
  NO_VALUE,
  symbolValue,
  UNKNOWN_VALUE,
  withoutTags,
  withTags,
  withType,
  type SymbolicValue,
} from './value';

/** A copy stops here, and the rest of it is unknown. */
const MAX_COPIED_SLOTS = 2000;
/** Operators repeat the terms of their operands, so a larger one is put in a temporary. */
const MAX_OPERAND_SIZE = 60;

interface Copying {
  /** Which records to copy. Others stay pointed at. */
  copies(slot: Slot): boolean;
  /** When each record is copied. */
  made: Map<Slot, Term[]>;
  room: number;
}

function narrowed(value: SymbolicValue, known: Possibilities): SymbolicValue {
  const some = withTags(
    value,
    value.tags.filter((tag) => known.tags.includes(tag)),
  );
  if (!some.tags.includes(NUMBER)) return some;
  const { boolean, sometimesBoolean } = known;
  const numbers = known.numbers === 'many' ? some.numbers : known.numbers;
  const isFixed = some.tags.length === 1 && numbers !== 'many' && numbers.length === 1;
  const number = isFixed ? constant(numbers[0]) : some.number;
  return makeValue(
    some.tag,
    number,
    { tags: some.tags, numbers, boolean, sometimesBoolean },
    some.fields,
    some,
  );
}

/** The variables, as one block of code reads and writes them. */
export class Memory {
  /** Variables that have this value until they are first assigned. They are given it only if that may be too late. */
  readonly unassigned = new Map<Slot, SymbolicValue>();
  /** The block has changed a variable. */
  hasWritten = false;
  private readonly symbols: Symbols;
  private readonly locals = new Set<Slot>();
  /** Locals that are out of scope. A record in one may still be pointed at. */
  private readonly retired = new Set<Slot>();
  private readonly occurrences = new Map<string, number>();

  /** `onSplit` is run where two pointers to one record get a copy each. */
  constructor(
    private readonly instance: DataOwner,
    private readonly emitter: Emitter,
    private readonly onSplit: (slot: Slot) => void,
  ) {
    this.symbols = instance.context.symbols;
  }

  /** A name for one of the times that the block comes to this site. It is the same whenever the block is compiled. */
  numbered(site: string): string {
    if (!this.emitter.reachable) return site;
    this.occurrences.set(site, (this.occurrences.get(site) ?? 0) + 1);
    return `${site}#${this.occurrences.get(site)}`;
  }

  /** A new slot that lasts to the end of the block. */
  local(site: string): Slot {
    const slot = this.instance.store.temporary(this.numbered(site));
    this.locals.add(slot);
    return slot;
  }

  /** The locals that `run` makes are read by nothing after it. */
  scoped<T>(run: () => T): T {
    const before = this.locals.size;
    const result = run();
    if (this.locals.size > before) for (const slot of [...this.locals].slice(before)) this.retired.add(slot);
    return result;
  }

  private slotAt({ owner, path: [root, ...fields], temporary }: Address): Slot | undefined {
    const { store } = this.instance.peers.get(owner)!;
    const slot = temporary ? store.temporary(root) : store.find(root);
    return slot && (!temporary || this.locals.has(slot))
      ? fields.reduce((outer, name) => outer.field(name), slot)
      : undefined;
  }

  /** Undefined for any other tag, and for a local of another block. */
  target(tag: number): Slot | undefined {
    const meaning = this.symbols.meaning(tag);
    return meaning.kind === 'place' ? this.slotAt(meaning.address) : undefined;
  }

  pointerTo(slot: Slot): SymbolicValue {
    return withType(symbolValue(slot.place), slot.type);
  }

  /** What the slot holds, with a pointer in the place of a record. */
  read(slot: Slot): SymbolicValue {
    if (this.unassigned.has(slot)) return this.unassigned.get(slot)!;
    const known = this.emitter.known.get(slot);
    let value = known ? narrowed(slot.readOwn(), known) : slot.readOwn();
    if (value.tags.every((tag) => tag < COMPOUND)) return value;
    value = withTags(
      value,
      value.tags.filter((tag) => !this.symbols.isPlace(tag) || this.target(tag)),
    );
    if (!value.tags.includes(COMPOUND)) return value;
    return withType(
      mapTags(value, (single, tag) => (tag === COMPOUND ? this.pointerTo(slot) : single)),
      slot.type,
    );
  }

  private pointsAnywhere(value: SymbolicValue, accept: (slot: Slot) => boolean = () => true): boolean {
    const points = value.tags.some((tag) => this.symbols.isPlace(tag) && accept(this.target(tag)!));
    if (points || value.fields.size === 0) return points;
    return [...value.fields.values()].some((field) => this.pointsAnywhere(field, accept));
  }

  private copy(value: SymbolicValue, copying: Copying, when: Term, within: Slot[]): SymbolicValue {
    if (!this.pointsAnywhere(value, copying.copies)) return value;
    const copied = mapTags(value, (single, tag) => {
      const slot = this.target(tag);
      const applies = and(when, hasTag(value, tag));
      const inner = (field: SymbolicValue): SymbolicValue =>
        this.copy(field, copying, applies, slot ? [...within, slot] : within);
      if (!slot)
        return {
          ...single,
          fields: new Map([...single.fields].map(([name, field]) => [name, inner(field)])),
        };
      if (!copying.copies(slot)) return single;
      if (within.includes(slot) || (copying.room -= slot.fields().length + 1) < 0) return UNKNOWN_VALUE;
      entryOf(copying.made, slot, () => []).push(applies);
      return {
        ...compoundValue(slot.fields().map(([name, field]) => [name, inner(this.read(field))])),
        complete: false,
      };
    });
    return withType(copied, value.type);
  }

  /** The value with no pointers in it, as it is sent or shown. */
  contents(value: SymbolicValue): SymbolicValue {
    if (!this.pointsAnywhere(value)) return value;
    return this.copy(value, { copies: () => true, made: new Map(), room: MAX_COPIED_SLOTS }, TRUE, []);
  }

  /** The value in a form that later statements cannot change. */
  hold(value: SymbolicValue, site: string): SymbolicValue {
    if (!this.emitter.reachable) return value;
    if (value.tags.includes(COMPOUND) || this.pointsAnywhere(value)) {
      const slot = this.local(site);
      this.write(slot, value);
      return withType(this.read(slot), value.type);
    }
    return this.kept(value);
  }

  /** As `hold`, for a value with no pointers. */
  kept(value: SymbolicValue): SymbolicValue {
    const { emitter } = this;
    const { fraction } = value;
    if (
      value.tag.kind === 'constant' &&
      value.number.kind === 'constant' &&
      value.fields.size === 0 &&
      !fraction
    )
      return value;
    return {
      ...value,
      tag: emitter.keep(value.tag),
      number: emitter.keep(value.number, value.boolean ? 'boolean' : 'integer'),
      fields: mapFields(value, (field) => this.kept(field)),
      fraction: fraction && { ...fraction, dividend: emitter.keep(fraction.dividend) },
    };
  }

  /** The same value, in small terms. */
  compact(value: SymbolicValue): SymbolicValue {
    const tag = this.small(value.tag, 'integer');
    const number = this.small(value.number, value.boolean ? 'boolean' : 'integer');
    if (value.fields.size === 0 && tag === value.tag && number === value.number) return value;
    return { ...value, tag, number, fields: mapFields(value, (field) => this.compact(field)) };
  }

  private small(term: Term, type: 'boolean' | 'integer'): Term {
    return isLargerThan(term, MAX_OPERAND_SIZE) ? this.emitter.keep(term, type) : term;
  }

  private note(slot: Slot, given: SymbolicValue): void {
    const value = slot.widened(given);
    this.emitter.known.set(slot, value);
    for (const tag of value.tags) {
      const isFollowed = this.symbols.isPlace(tag) || this.symbols.isGenerated(tag);
      if (isFollowed && !slot.address.temporary) this.instance.context.facts.holdersOf(tag).add(slot.address);
    }
    slot.fields().forEach(([name, field]) => this.note(field, fieldOf(value, name)));
  }

  /** Writes all parts at once, even where they read each other. */
  private write(slot: Slot, value: SymbolicValue): void {
    const { emitter, unassigned } = this;
    if (!emitter.reachable) return;
    if (unassigned.has(slot) && !emitter.isUnconditional) this.writeAtStart(slot, unassigned.get(slot)!);
    unassigned.delete(slot);
    if (emitter.keepsStatements) this.emitAssignments(slot, value);
    else slot.admit(value);
    if (!this.locals.has(slot.root)) this.hasWritten = true;
    this.note(slot, value);
  }

  private writeAtStart(slot: Slot, value: SymbolicValue): void {
    if (this.emitter.keepsStatements) this.emitter.emitAtStart(slot.write(value));
    else slot.admit(value);
  }

  private emitAssignments(slot: Slot, value: SymbolicValue): void {
    const { emitter } = this;
    const terms = slot.encode(value);
    const variables = slot.variables();
    const written = new Set<number>();
    const stable = terms.map((term, index) => {
      const isStale = written.size > 0 && [...variablesIn(term)].some((variable) => written.has(variable));
      written.add(variables[index]);
      return isStale ? emitter.keep(term) : term;
    });
    emitter.emit(variables.map((variable, index) => assign(variable, stable[index])));
    if (this.locals.has(slot.root)) for (const variable of variables) emitter.temporaries.add(variable);
  }

  /** The slots that may hold this tag now. */
  holdersOf(tag: number): Slot[] {
    const variables = this.instance.context.facts
      .holdersOf(tag)
      .items()
      .map((address) => this.slotAt(address)!);
    const locals = [...this.locals].flatMap((slot) =>
      slot.withDescendants().slice(this.retired.has(slot) ? 1 : 0),
    );
    return [...variables, ...locals].filter((slot) => this.read(slot).tags.includes(tag));
  }

  private records(slots: Slot[]): Slot[] {
    return slots.flatMap((slot) => slot.withDescendants()).filter((slot) => slot.mayBeRecord);
  }

  /** Gives the records in `ending` to the slots that point at them. Returns `value`, with copies of those that it points at. */
  private release(ending: Slot[], value: SymbolicValue): SymbolicValue {
    if (ending.every((slot) => !slot.mayBeRecord && slot.fields().length === 0)) return value;
    const records = this.records(ending);
    if (records.length === 0) return value;
    const isEnding = (slot: Slot): boolean => ending.some((outer) => slot.isWithin(outer));
    const copying: Copying = { copies: isEnding, made: new Map(), room: MAX_COPIED_SLOTS };
    const holders = new Set(records.flatMap((record) => this.holdersOf(record.place)));
    const moves = [...holders]
      .filter((holder) => !isEnding(holder))
      .map((holder) => {
        const held = this.read(holder);
        const pointers = held.tags.filter((tag) => this.symbols.isPlace(tag) && isEnding(this.target(tag)!));
        const when = anyOf(pointers.map((tag) => hasTag(held, tag)));
        return { holder, when, copy: this.copy(withTags(held, pointers), copying, when, []) };
      });
    const copied = this.copy(value, copying, TRUE, []);
    for (const [slot, times] of copying.made) {
      const twice = times.map((time, index) => and(time, anyOf(times.slice(0, index))));
      if (times.length > 1) this.emitter.branch(anyOf(twice), () => this.onSplit(slot));
    }
    const result = moves.length > 0 ? this.kept(copied) : copied;
    for (const { holder, when, copy } of moves) this.emitter.branch(when, () => this.write(holder, copy));
    return result;
  }

  /** An assignment. A pointer in the value stays a pointer. */
  store(slot: Slot, value: SymbolicValue): void {
    if (!this.emitter.reachable) return;
    const isSame = slot.mayBeRecord ? hasTag(value, slot.place) : FALSE;
    if (isFalse(isSame)) return this.write(slot, this.release([slot], value));
    const other = withoutTags(value, slot.place);
    this.emitter.branch(not(isSame), () => this.write(slot, this.release([slot], other)));
  }

  /** Gives a record other fields. It stays the same record, unless it becomes unknown. */
  refill(slot: Slot, value: SymbolicValue): void {
    if (!this.emitter.reachable) return;
    const fits = slot.widened(value).tags.includes(COMPOUND);
    const isRecord = fits ? hasTag(value, COMPOUND) : FALSE;
    const fields = slot.fields().map(([, field]) => field);
    this.emitter.branch(
      isRecord,
      () => this.emitter.reachable && this.write(slot, this.release(fields, withTags(value, [COMPOUND]))),
      () => void this.forget(slot),
    );
  }

  /** Makes a slot unknown, and with it whatever points into it. */
  forget(slot: Slot): void {
    if (!this.emitter.reachable) return;
    const pointers = this.records([slot]).map(({ place }) => place);
    for (const holder of new Set(pointers.flatMap((tag) => this.holdersOf(tag)))) {
      const held = this.read(holder);
      if (!holder.isWithin(slot))
        this.emitter.branch(or(...pointers.map((tag) => hasTag(held, tag))), () =>
          this.write(holder, UNKNOWN_VALUE),
        );
    }
    this.write(slot, UNKNOWN_VALUE);
  }

  /** For statements from elsewhere, which may write any variable. */
  doubtVariables(): void {
    for (const slot of this.emitter.known.keys())
      if (!this.locals.has(slot.root)) this.emitter.known.delete(slot);
  }

  /** Ends the block: its locals go, and each variable gets a value. */
  finish(): void {
    this.locals.forEach((slot) => this.retired.add(slot));
    if (this.locals.size > 0) this.release([...this.locals], NO_VALUE);
    this.unassigned.forEach((value, slot) => this.writeAtStart(slot, value));
  }
}
