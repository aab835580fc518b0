import { codeMayAssign, holdsFunction } from '../../code/may-assign';
import type { Code } from '../../model/element';
import type { Attribute } from '../../model/structure';
import type { Statement } from '../../system/system';
import { constant, FALSE } from '../../system/term';
import { COMPOUND } from '../facts/symbols';
import type { LoweredObject } from '../lowered';
import { assignValue } from './assignment';
import { domainOf, domainValue } from './domain';
import { Evaluation } from './evaluation';
import type { DataOwner } from './scope';
import type { Slot } from './slot';
import {
  arrayValue,
  booleanValue,
  numberValue,
  compoundValue,
  flatten,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from './value';

const MAX_ARRAY_LENGTH = 256;
const INTEGER_TYPE =
  /^e?(u?int(eger|\d*)(_t)?|long|unsigned.*|(unlimited)?natural|number|real|float|double)$/i;

/** Gives the slot and its parts their domains, and returns the value that it has when none is given. */
function defaultValue(
  instance: DataOwner,
  slot: Slot,
  attribute: Pick<Attribute, 'type' | 'count' | 'value'>,
  within: string[],
): Value {
  const { context, dynamic } = instance;
  const sized = attribute.type?.match(/^(.*?)\s*\[(\d+)\]$/);
  const [type, count] = sized ? [sized[1], Number(sized[2])] : [attribute.type, attribute.count];
  if (count === 'many' || (count ?? 0) > MAX_ARRAY_LENGTH) return UNKNOWN_VALUE;
  if (count !== undefined && (sized || count > 1)) {
    return arrayValue(
      Array.from({ length: count }, (_, index) =>
        defaultValue(instance, slot.field(String(index)), { type }, within),
      ),
    );
  }
  slot.declare(domainOf(context, type));
  if (slot.domain?.kind === 'range')
    return numberValue(constant(Math.min(slot.domain.max, Math.max(slot.domain.min, 0))));
  if (slot.domain) return domainValue(context, slot.domain, FALSE);
  if (INTEGER_TYPE.test(type ?? '')) return numberValue(FALSE);
  if (!type) return dynamic ? UNDEFINED_VALUE : booleanValue(FALSE);
  const fields = context.index
    .lineage(context.index.classNamed(type)?.id)
    .flatMap(({ attributes }) => attributes);
  if (fields.length === 0 || within.includes(type) || within.length > 1 || context.objectTypes.has(type))
    return UNKNOWN_VALUE;
  return compoundValue(
    fields.map((field) => {
      const fallback = defaultValue(instance, slot.field(field.name), field, [...within, type]);
      return [field.name, field.value ? valueOf(instance, field.value) : fallback];
    }),
  );
}

function valueOf(instance: DataOwner, code: Code): Value {
  // Prose is a common default value, so its words are no misspelt variables.
  return new Evaluation({ instance, quiet: true }, code).whole();
}

/** Gives a declared variable its first value. */
export function initialValue(instance: DataOwner, attribute: Attribute): Statement[] {
  const slot = instance.store.find(attribute.name);
  if (!slot) return [];
  const objects = instance.referenced(attribute.name);
  if (objects) return slot.write(objects);
  const code = instance.plan.values.get(attribute.name) ?? attribute.value;
  const fallback = defaultValue(instance, slot, attribute, []);
  if (!code?.text.trim()) return slot.write(fallback);
  if (holdsFunction(code.text)) instance.store.learnScripted(codeMayAssign(code.text));
  const value = valueOf(instance, code);
  // One value for an array fills it, as in Promela.
  const length = fallback.fields.get('length')?.number;
  const filled =
    length?.kind === 'constant' && !value.tags.includes(COMPOUND)
      ? arrayValue(Array(length.value).fill(value))
      : value;
  return assignValue(instance, slot, filled, code);
}

/** `given` replaces initial values, as an invocation's parameters do. */
export function initialise(
  instance: DataOwner,
  given: (attribute: Attribute) => Value | undefined = () => undefined,
): Statement[] {
  const implicit = instance.facts.implicitVariables.items();
  return [
    ...implicit.flatMap((name) => instance.store.findOrCreate(name).write(UNKNOWN_VALUE)),
    ...[...instance.store.declared.values()].flatMap((attribute) => {
      const value = given(attribute);
      return value
        ? instance.store.findOrCreate(attribute.name).write(value)
        : initialValue(instance, attribute);
    }),
  ];
}

export function describeVariables(instance: DataOwner): LoweredObject['attributes'] {
  const { symbols } = instance.context;
  return instance.store.names().flatMap((name) => {
    const slot = instance.store.find(name);
    if (!slot)
      return [
        {
          name,
          ...flatten(
            symbols,
            new Evaluation({ instance }, { text: name }).attribute(instance, name) ?? UNKNOWN_VALUE,
          ),
        },
      ];
    if (instance.referenced(name) && slot.variables().length === 0) return [];
    return slot
      .withDescendants()
      .filter((leaf) => leaf.fields().length === 0 && !leaf.name.endsWith('.length'))
      .map((leaf) => ({
        name: leaf.name,
        ...flatten(symbols, leaf.read(), leaf.domain?.kind === 'literals' ? leaf.domain.tags : []),
      }));
  });
}

/** Gives every declared variable its type, before any code reads it. */
export function declareDomains(instance: DataOwner): void {
  for (const [name, attribute] of instance.store.declared) {
    const slot = instance.store.find(name);
    if (slot) defaultValue(instance, slot, attribute, []);
  }
}
