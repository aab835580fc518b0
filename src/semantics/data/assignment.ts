import type { Code } from '../../model/element';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isFalse, isTrue, read, variablesIn } from '../../system/term';
import { UNKNOWN } from '../facts/symbols';
import { domainCodes, domainValue, isChoosable } from './domain';
import type { DataOwner } from './scope';
import { Slot } from './slot';
import { isUnknown, UNKNOWN_VALUE, type Value } from './value';

/** Lets the slot hold anything: each value of a small declared type, or else an unknown value. */
export function free(instance: DataOwner, slot: Slot): Statement[] {
  const { context, builder } = instance;
  const fields = slot.fields().filter(([name]) => name !== 'length');
  if (fields.length > 0 && !instance.dynamic) return fields.flatMap(([, field]) => free(instance, field));
  if (!isChoosable(slot.domain)) return slot.write(UNKNOWN_VALUE);
  const { min, max } = domainCodes(slot.domain);
  const choice = builder.variable(instance.name, `any ${slot.name}`, {
    type: slot.domain.kind === 'boolean' ? 'boolean' : 'integer',
    lifetime: 'scratch',
    role: 'inferred',
  });
  return [
    { kind: 'choose', variable: choice, min, max },
    ...slot.write(domainValue(context, slot.domain, read(choice))),
  ];
}

export function isMentioned(instance: DataOwner, slot: Slot): boolean {
  return instance.context.mentions.has(slot.name.split(/[.[]/)[0]);
}

/** Writes all parts of a value at once, even where they read each other. */
function writeAtOnce(instance: DataOwner, slot: Slot, value: Value): Statement[] {
  const terms = slot.encode(value);
  const variables = slot.variables();
  const readsEarlierPart = terms.some((term, index) =>
    variables.slice(0, index).some((variable) => variablesIn(term).has(variable)),
  );
  if (!readsEarlierPart) return slot.write(value);
  const staged = instance.store.temporary(`next ${slot.name}`);
  return [...staged.write(value), ...slot.write(staged.read())];
}

/** `code` is the text that the value comes from. */
export function assignValue(instance: DataOwner, slot: Slot, value: Value, code: Code): Statement[] {
  const unknown = isUnknown(value);
  const choosable = isChoosable(slot.domain);
  if (isFalse(unknown) || !(choosable || isMentioned(instance, slot)))
    return writeAtOnce(instance, slot, value);

  const { builder } = instance;
  const text = code.text.trim();
  const note = {
    id: `value ${slot.name} ${text}`,
    kind: 'value',
    text: choosable
      ? `The value of "${text}" is not known, so ${slot.name} may take any value of its type.`
      : `The value of "${text}" is not known, so properties cannot see what ${slot.name} holds. Give ${slot.name} a range in the settings.`,
    position: code.position,
  };
  if (!choosable)
    return [...when(unknown, [builder.assume(instance.name, note)]), ...writeAtOnce(instance, slot, value)];
  const freed = [
    ...free(instance, slot),
    builder.overApproximate(instance.name, note, { onlyIf: slot.variables() }),
  ];
  if (isTrue(unknown)) return freed;
  return when(
    unknown,
    freed,
    writeAtOnce(instance, slot, { ...value, tags: value.tags.filter((tag) => tag !== UNKNOWN) }),
  );
}
