// Giving a slot a value, and the general case for code that is not understood.
import { isC, isCFamily } from '../../code/language';
import { compare, FALSE, isFalse, read } from '../../system/term';
import { COMPOUND, NUMBER, UNKNOWN } from '../facts/symbols';
import { convert } from './conversions';
import { domainCodes, domainOfType, domainValue, isChoosable } from './domain';
import { shortened, type Frame } from './frame';
import type { Slot } from './slot';
import { isUnknown, withoutTags, type SymbolicValue } from './value';

/** Lets the slot hold anything: each value of a small declared type, or else an unknown value. */
export function free(frame: Frame, slot: Slot): void {
  const { instance, context, emitter, memory } = frame;
  if (!emitter.reachable) return;
  const fields = slot.fields().filter(([name]) => name !== 'length');
  if (fields.length > 0 && !frame.isEcmascript) return fields.forEach(([, field]) => free(frame, field));
  const domain = slot.domain ?? domainOfType(context, slot.type);
  if (!isChoosable(domain)) return memory.forget(slot);
  const type = domain.kind === 'boolean' ? 'boolean' : 'integer';
  const choice = instance.builder.variable(instance.name, `any ${slot.name}`, {
    type,
    lifetime: 'scratch',
    role: 'inferred',
  });
  const { min, max } = domainCodes(domain);
  emitter.emit([{ kind: 'choose', variable: choice, min, max }]);
  memory.store(slot, domainValue(context, domain, read(choice)));
}

/** The records that a value points at, directly or through others. */
export function recordsReached({ memory }: Frame, values: SymbolicValue[]): Slot[] {
  const pointedAt = (value: SymbolicValue): Slot[] => [
    ...value.tags.flatMap((tag) => memory.target(tag) ?? []),
    ...[...value.fields.values()].flatMap(pointedAt),
  ];
  const reached = new Set(values.flatMap(pointedAt));
  for (const slot of reached)
    for (const [, field] of slot.fields())
      for (const inner of pointedAt(memory.read(field))) reached.add(inner);
  return [...reached].filter((slot) => ![...reached].some((outer) => outer !== slot && slot.isWithin(outer)));
}

export function slotNamed({ environment, instance }: Frame, name: string): Slot | undefined {
  const scope = environment.scopeOf(name);
  return scope ? scope.names.get(name)?.slot : instance.store.find(name);
}

/** The general case. The code may give any value to these variables, and is taken to do nothing else. */
export function unreadable(frame: Frame, text: string, mayAssign: readonly string[]): void {
  const names = [...new Set(mayAssign)].filter((name) => slotNamed(frame, name));
  const slots = names.map((name) => slotNamed(frame, name)!);
  const freed = names.length > 0 ? ` It may give any value to ${names.join(', ')}, and` : ' It';
  const what = frame.execution.guard ? 'code' : 'effect';
  frame.assume(
    'effect',
    `The ${what} "${shortened(text)}" cannot be read.${freed} is taken to do nothing else.`,
    true,
  );
  const reached = recordsReached(
    frame,
    slots.map((slot) => frame.memory.read(slot)),
  );
  for (const slot of new Set([...reached, ...slots])) free(frame, slot);
}

/** Whether an assignment makes two names for one record. */
function shares(frame: Frame, slot: Slot): boolean {
  const { language } = frame;
  if (language === 'ecmascript' || language === 'java' || language === 'python') return true;
  const { type } = slot;
  if (isC(language))
    return type?.kind === 'array'
      ? type.length === undefined
      : type?.kind === 'foreign' && type.name.endsWith('*');
  return (
    language === 'other' &&
    frame.otherReading({
      kind: 'copy',
      text: 'An assignment is taken to copy a record, and not to share it.',
    })
  );
}

/** What C leaves to the compiler, or the model to its headers. */
function assumePlatform(frame: Frame, slot: Slot, value: SymbolicValue): void {
  const { type } = slot;
  if (!type || !isCFamily(frame.language) || !value.tags.includes(NUMBER)) return;
  const isSmall = value.numbers !== 'many' && value.numbers.every((number) => number >= 0 && number < 128);
  if (type.kind === 'foreign' && !type.name.endsWith('*') && !isSmall)
    frame.assume('type', `The type ${type.name} is not in the model, so it is taken to be int.`);
  if (type.kind === 'integer' && type.character && type.signed && !isSmall)
    frame.emitter.branch(compare('<', value.number, FALSE), () =>
      frame.assume('type', 'A char is taken to be signed.'),
    );
}

/** An event's data lies in no variable, so each variable that is given it has a copy. */
function assumeOneCopy(frame: Frame, slot: Slot, value: SymbolicValue, source: string): void {
  const { eventCopies } = frame.instance.facts;
  if (!value.tags.includes(COMPOUND) || slot.address.temporary || !source.startsWith('_event')) return;
  eventCopies.add(slot.name);
  if (eventCopies.items().length > 1)
    frame.assume('copy', `"${shortened(source)}" is copied where the host would share it.`);
}

/** `source` is the text that the value comes from. */
export function assignTo(frame: Frame, slot: Slot, given: SymbolicValue, source: string): void {
  const { instance, emitter, memory } = frame;
  if (!emitter.reachable) return;
  const hasPointer = given.fields.size > 0 || given.tags.some((tag) => frame.context.symbols.isPlace(tag));
  const copied = memory.compact(hasPointer && !shares(frame, slot) ? memory.contents(given) : given);
  const value = memory.compact(convert(frame, copied, slot.type));
  assumePlatform(frame, slot, value);
  assumeOneCopy(frame, slot, value, source);
  const unknown = isUnknown(value);
  if (isFalse(unknown) || !isChoosable(slot.domain)) return memory.store(slot, value);
  const choose = (): void => {
    free(frame, slot);
    const text = `The value of "${shortened(source)}" is not known, so ${slot.name} may take any value of its type.`;
    const note = { id: `value ${slot.name} ${source}`, kind: 'value', text, position: frame.code.position };
    emitter.emit([instance.builder.overApproximate(instance.name, note, { onlyIf: slot.variables() })]);
  };
  emitter.branch(unknown, choose, () => memory.store(slot, withoutTags(value, UNKNOWN)));
}
