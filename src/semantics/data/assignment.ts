import type { Code } from '../../model/element';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isFalse, isTrue, read, variablesIn } from '../../system/term';
import type { Actor } from '../objects/actor';
import { domainCodes, domainValue, isChoosable, Slot } from './slot';
import { isUnknown, UNKNOWN_VALUE, type Value } from './value';
import { UNKNOWN } from './symbols';

/** Lets the slot hold anything: each value of a small declared type, or else an unknown value. */
export function free(actor: Actor, slot: Slot): Statement[] {
  const { world } = actor;
  const fields = slot.fields().filter(([name]) => name !== 'length');
  if (fields.length > 0 && !actor.dynamic) return fields.flatMap(([, field]) => free(actor, field));
  if (!isChoosable(slot.domain)) return slot.write(UNKNOWN_VALUE);
  const { min, max } = domainCodes(slot.domain);
  const choice = world.builder.variable(actor.name, `any ${slot.name}`, {
    type: slot.domain.kind === 'boolean' ? 'boolean' : 'integer',
    lifetime: 'scratch',
    role: 'inferred',
  });
  return [
    { kind: 'choose', variable: choice, min, max },
    ...slot.write(domainValue(world, slot.domain, read(choice))),
  ];
}

export function isMentioned(actor: Actor, slot: Slot): boolean {
  return actor.world.mentions.has(slot.name.split(/[.[]/)[0]);
}

/** Writes all parts of a value at once, even where they read each other. */
function writeAtOnce(actor: Actor, slot: Slot, value: Value): Statement[] {
  const terms = slot.encode(value);
  const variables = slot.variables();
  const readsEarlierPart = terms.some((term, index) =>
    variables.slice(0, index).some((variable) => variablesIn(term).has(variable)),
  );
  if (!readsEarlierPart) return slot.write(value);
  const { builder } = actor.world;
  const staged = builder.once(
    `staged ${slot.owner} ${slot.name}`,
    () => new Slot(actor.world, slot.owner, `next ${slot.name}`, 'scratch'),
  );
  return [...staged.write(value), ...slot.write(staged.read())];
}

/** `code` is the text that the value comes from. */
export function assignValue(actor: Actor, slot: Slot, value: Value, code: Code): Statement[] {
  const unknown = isUnknown(value);
  const choosable = isChoosable(slot.domain);
  if (isFalse(unknown) || !(choosable || isMentioned(actor, slot))) return writeAtOnce(actor, slot, value);

  const { builder } = actor.world;
  const text = code.text.trim();
  const assumed = builder.assume(actor.name, {
    id: `value ${slot.name} ${text}`,
    effect: choosable ? 'adds-runs' : 'hides-runs',
    text: choosable
      ? `The value of "${text}" is not known, so ${slot.name} may take any value of its type.`
      : `The value of "${text}" is not known, so properties cannot see what ${slot.name} holds. Give ${slot.name} a range in the settings.`,
    position: code.position,
  });
  if (!choosable) return [...when(unknown, [builder.mark(assumed)]), ...writeAtOnce(actor, slot, value)];
  const freed = [...free(actor, slot), builder.incidentalMark(assumed, slot.variables())];
  if (isTrue(unknown)) return freed;
  return when(
    unknown,
    freed,
    writeAtOnce(actor, slot, { ...value, tags: value.tags.filter((tag) => tag !== UNKNOWN) }),
  );
}
