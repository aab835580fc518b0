import { codeMayAssign, holdsFunction } from '../../code/may-assign';
import type { Code } from '../../model/element';
import type { VariableSetting } from '../../model/settings';
import type { Attribute } from '../../model/structure';
import type { Statement } from '../../system/system';
import { constant, FALSE } from '../../system/term';
import type { World } from '../core/world';
import type { LoweredObject } from '../lowered';
import type { Actor } from '../objects/actor';
import { assignValue } from './assignment';
import { Evaluation } from './evaluation';
import { domainValue, Slot, type Domain } from './slot';
import { COMPOUND } from './symbols';
import {
  arrayValue,
  booleanValue,
  compoundValue,
  flatten,
  numberValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from './value';

const MAX_ARRAY_LENGTH = 256;
const WIDTHS: Record<string, [number, number]> = {
  bit: [0, 1],
  byte: [0, 255],
  uint8: [0, 255],
  int8: [-128, 127],
  short: [-32768, 32767],
  int16: [-32768, 32767],
  uint16: [0, 65535],
};
const INTEGER_TYPE =
  /^e?(u?int(eger|\d*)(_t)?|long|unsigned.*|(unlimited)?natural|number|real|float|double)$/i;

export function domainOf(world: World, type: string | undefined): Domain | undefined {
  const range = type?.match(/(-?\d+)\s*\.\.\s*(-?\d+)/);
  const [min, max] =
    range?.slice(1).map(Number) ?? WIDTHS[type?.toLowerCase().replace(/_t$/, '') ?? ''] ?? [];
  if (min <= max) return { kind: 'range', min, max };
  if (/^e?bool(ean)?$/i.test(type ?? '')) return { kind: 'boolean' };
  const literals =
    type?.match(/^\{(.*)\}$/s)?.[1].split(',') ??
    world.model.enumerations.find(({ name }) => name === type)?.literals;
  return literals?.length
    ? { kind: 'literals', tags: literals.map((literal) => world.symbols.text(literal.trim())) }
    : undefined;
}

function asAttribute(name: string, setting: VariableSetting, declared: Attribute | undefined): Attribute {
  const ranged = setting.min !== undefined || setting.max !== undefined;
  const type = {
    boolean: 'boolean',
    enumeration: `{${setting.literals?.join(',')}}`,
    integer: ranged ? `${setting.min ?? 0}..${setting.max ?? 255}` : 'int',
  }[setting.type];
  return {
    id: name,
    ...declared,
    name,
    type,
    value: setting.initial ? { text: setting.initial } : declared?.value,
  };
}

/** One object's variables: those that it declares, and those that its actions bring into being. */
export class Store {
  readonly declared = new Map<string, Attribute>();
  private readonly slots = new Map<string, Slot>();
  private readonly implicitTopic: string;

  constructor(
    private readonly actor: Actor,
    attributes: Attribute[],
  ) {
    this.implicitTopic = `variables of ${actor.name}`;
    for (const attribute of attributes)
      if (attribute.name && !attribute.part) this.declared.set(attribute.name, attribute);
    for (const setting of actor.world.settings.variables) {
      const name = this.localName(setting.name);
      if (name) this.declared.set(name, asAttribute(name, setting, this.declared.get(name)));
    }
  }

  /** Waits until every object exists, since a type may be a reference to one. */
  createSlots(): void {
    for (const name of this.declared.keys()) if (!this.derivation(name)) this.create(name);
    for (const [name, slot] of [...this.slots]) this.shape(slot, this.declared.get(name)!, []);
  }

  /** A setting with no object in its name is for the objects that declare the variable, or else for all. */
  private localName(qualified: string): string | undefined {
    const { name, world } = this.actor;
    if (qualified.startsWith(`${name}.`)) return qualified.slice(name.length + 1);
    if (qualified.includes('.')) return undefined;
    const owners = [...world.model.classes, ...world.model.behaviours];
    const declaredSomewhere = owners.some(
      (owner) => 'attributes' in owner && owner.attributes.some((attribute) => attribute.name === qualified),
    );
    return this.declared.has(qualified) || !declaredSomewhere ? qualified : undefined;
  }

  private create(name: string): Slot {
    const slot = new Slot(this.actor.world, this.actor.name, name);
    this.slots.set(name, slot);
    return slot;
  }

  /** Gives the slot and its parts their domains, and returns the value that it has when none is given. */
  private shape(slot: Slot, attribute: Pick<Attribute, 'type' | 'count' | 'value'>, within: string[]): Value {
    const { world, dynamic } = this.actor;
    const sized = attribute.type?.match(/^(.*?)\s*\[(\d+)\]$/);
    const [type, count] = sized ? [sized[1], Number(sized[2])] : [attribute.type, attribute.count];
    if (count === 'many' || (count ?? 0) > MAX_ARRAY_LENGTH) return UNKNOWN_VALUE;
    if (count !== undefined && (sized || count > 1)) {
      return arrayValue(
        Array.from({ length: count }, (_, index) => this.shape(slot.field(String(index)), { type }, within)),
      );
    }
    slot.domain = domainOf(world, type);
    if (slot.domain?.kind === 'range')
      return numberValue(constant(Math.min(slot.domain.max, Math.max(slot.domain.min, 0))));
    if (slot.domain) return domainValue(world, slot.domain, FALSE);
    if (INTEGER_TYPE.test(type ?? '')) return numberValue(FALSE);
    if (!type) return dynamic ? UNDEFINED_VALUE : booleanValue(FALSE);
    const fields = world.lineage(world.classNamed(type)?.id).flatMap(({ attributes }) => attributes);
    if (fields.length === 0 || within.includes(type) || within.length > 1 || this.actor.isReferenceType(type))
      return UNKNOWN_VALUE;
    return compoundValue(
      fields.map((field) => {
        const fallback = this.shape(slot.field(field.name), field, [...within, type]);
        return [field.name, field.value ? this.valueOf(field.value) : fallback];
      }),
    );
  }

  private valueOf(code: Code): Value {
    // Prose is a common default value, so its words are no misspelt variables.
    return new Evaluation({ actor: this.actor, quiet: true }, code).whole();
  }

  /** Its quotients may have fractions. */
  get hasReals(): boolean {
    return [...this.declared.values()].some(({ type }) => /real|float|double/i.test(type ?? ''));
  }

  get declaresData(): boolean {
    return [...this.declared.values()].some(
      ({ name, port }) => !port && !this.actor.plan.references.has(name),
    );
  }

  derivation(name: string): Code | undefined {
    const attribute = this.declared.get(name);
    return attribute?.derived ? attribute.value : undefined;
  }

  find(name: string): Slot | undefined {
    if (this.slots.has(name)) return this.slots.get(name);
    return this.actor.world.knowledge.knows(this.implicitTopic, name) ? this.create(name) : undefined;
  }

  /** An undeclared variable is unknown until it is first assigned. */
  findOrCreate(name: string): Slot {
    if (!this.declared.has(name)) this.actor.world.knowledge.learn(this.implicitTopic, name);
    return this.find(name) ?? this.create(name);
  }

  /** Learns that a function of the model's own may assign these. */
  learnScripted(names: string[]): void {
    const { world, name: object } = this.actor;
    for (const name of names) if (this.find(name)) world.knowledge.learn(`scripted by ${object}`, name);
  }

  scripted(): string[] {
    return this.actor.world.knowledge.facts(`scripted by ${this.actor.name}`);
  }

  /** Gives a declared variable its first value. */
  initialValue(attribute: Attribute): Statement[] {
    const slot = this.slots.get(attribute.name);
    if (!slot) return [];
    const { actor } = this;
    const objects = actor.referenced(attribute.name);
    if (objects) return slot.write(objects);
    const code = actor.plan.values.get(attribute.name) ?? attribute.value;
    const fallback = this.shape(slot, attribute, []);
    if (!code?.text.trim()) return slot.write(fallback);
    if (holdsFunction(code.text)) this.learnScripted(codeMayAssign(code.text));
    const value = this.valueOf(code);
    // One value for an array fills it, as in Promela.
    const length = fallback.fields.get('length')?.number;
    const filled =
      length?.kind === 'constant' && !value.tags.includes(COMPOUND)
        ? arrayValue(Array(length.value).fill(value))
        : value;
    return assignValue(actor, slot, filled, code);
  }

  /** `given` replaces initial values, as an invocation's parameters do. */
  initialise(given: (attribute: Attribute) => Value | undefined = () => undefined): Statement[] {
    const implicit = this.actor.world.knowledge.facts(this.implicitTopic);
    return [
      ...implicit.flatMap((name) => this.findOrCreate(name).write(UNKNOWN_VALUE)),
      ...[...this.declared.values()].flatMap((attribute) => {
        const value = given(attribute);
        return value ? this.findOrCreate(attribute.name).write(value) : this.initialValue(attribute);
      }),
    ];
  }

  names(): string[] {
    return [...this.declared.keys(), ...this.actor.world.knowledge.facts(this.implicitTopic)];
  }

  describe(): LoweredObject['attributes'] {
    const { symbols } = this.actor.world;
    return this.names().flatMap((name) => {
      const slot = this.find(name);
      if (!slot)
        return [
          {
            name,
            ...flatten(
              symbols,
              new Evaluation({ actor: this.actor }, { text: name }).attribute(this.actor, name) ??
                UNKNOWN_VALUE,
            ),
          },
        ];
      if (this.actor.referenced(name) && slot.variables().length === 0) return [];
      return slot
        .withDescendants()
        .filter((leaf) => leaf.fields().length === 0 && !leaf.name.endsWith('.length'))
        .map((leaf) => ({
          name: leaf.name,
          ...flatten(symbols, leaf.read(), leaf.domain?.kind === 'literals' ? leaf.domain.tags : []),
        }));
    });
  }
}
