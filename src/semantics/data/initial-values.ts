// The first values of an object's variables, and how they are shown.
import { wordsOf } from '../../code/parse';
import { languageNamed } from '../../code/language';
import type { Action } from '../../model/action';
import type { Attribute } from '../../model/structure';
import type { Statement } from '../../system/system';
import { COMPOUND, NUMBER, UNDECLARED } from '../facts/symbols';
import type { LoweredObject } from '../lowered';
import { assignTo } from './assignment';
import { beginBlock, compileBlock, pureValue } from './block';
import { defaultValue, fitted, holdsRecord, MAX_ARRAY_LENGTH } from './default-values';
import { domainOfType } from './domain';
import { performActions } from './executable-content';
import { attempt, type Frame } from './frame';
import { dataModelOf } from './languages';
import { fieldNameOf } from './members';
import { valueOfCode } from './pieces';
import type { DataOwner } from './scope';
import type { Slot } from './slot';
import {
  flatten,
  hasTag,
  mapTags,
  select,
  symbolValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  withoutTags,
  type SymbolicValue,
} from './value';

const NO_CODE = { text: '' };

function declareDomain(instance: DataOwner, slot: Slot, within: string[]): void {
  const { type } = slot;
  slot.declare(domainOfType(instance.context, type));
  if (type?.kind === 'array' && (type.length ?? Infinity) <= MAX_ARRAY_LENGTH)
    for (let index = 0; index < type.length!; index++)
      declareDomain(instance, slot.field(String(index)), within);
  if (type?.kind === 'record' && holdsRecord(instance, type.name, within))
    for (const { name } of type.attributes) declareDomain(instance, slot.field(name), [...within, type.name]);
}

/** Gives every declared variable its range, before any code reads it. */
export function declareDomains(instance: DataOwner): void {
  for (const name of instance.store.declared.keys()) {
    const slot = instance.store.find(name);
    if (slot) declareDomain(instance, slot, []);
  }
}

/** Undefined for a variable that is given no value. */
function initialCode({ plan }: DataOwner, attribute: Attribute): Attribute['value'] {
  const code = plan.values.get(attribute.name) ?? attribute.value;
  return code?.text.trim() ? code : undefined;
}

/** An expression that fails leaves its variable as it was (SCXML 5.3). */
function giveValue(frame: Frame, attribute: Attribute, slot: Slot): void {
  const { instance } = frame;
  const [objects, code] = [instance.referenced(attribute.name), initialCode(instance, attribute)];
  if (objects || !code)
    return assignTo(frame, slot, objects ?? defaultValue(frame, slot.type), attribute.name);
  // Prose is a common default value in UML, so its words are no misspelt variables.
  const inner = frame.enter(code, { instance, quiet: instance.isScxml ? undefined : 'value' });
  attempt(inner, () =>
    inner.memory.scoped(() => assignTo(inner, slot, fitted(inner, valueOfCode(inner), slot.type), code.text)),
  );
}

/** Gives a declared variable its first value. */
export function initialValue(instance: DataOwner, attribute: Attribute): Statement[] {
  const slot = instance.store.find(attribute.name);
  return slot ? compileBlock({ instance }, NO_CODE, (frame) => giveValue(frame, attribute, slot)) : [];
}

/** What a variable that only code brings into being holds before that. */
function valueBeforeUse(instance: DataOwner, name: string): SymbolicValue {
  const { store, facts, translator, dynamic } = instance;
  const isUndeclared = name.includes(' ') || (dynamic && (store.isStrict || facts.localVariables.has(name)));
  const fromProcessor = name === '_ioprocessors' ? translator.eventValue?.(name, { instance }) : undefined;
  return fromProcessor ?? (isUndeclared ? symbolValue(UNDECLARED, 'undeclared') : UNKNOWN_VALUE);
}

/** Processors differ on whether top-level scripts run before the data gets its values. The order that lets it work is taken. */
function scriptsRunFirst(frame: Frame, setup: Action[]): boolean {
  const { store, facts } = frame.instance;
  const inScripts = setup.flatMap((action) => (action.kind === 'code' ? [action.code] : []));
  const inData = [...store.declared.values()].flatMap(({ value }) => (value ? wordsOf(value.text) : []));
  const { program } = frame.context;
  const instructions = inScripts.flatMap((code) =>
    program.effect(code.text, frame.syntax).instructions.map((node) => ({ code, node })),
  );
  const declares = instructions.some(
    ({ node }) => node.kind === 'declare' && !store.declared.has(node.name) && inData.includes(node.name),
  );
  const uses = instructions.some(
    ({ code, node }) =>
      !(node.kind === 'declare' && (!node.value || node.value.kind === 'function')) &&
      wordsOf(code.text.slice(node.from, node.to)).some((word) => store.declared.get(word)?.value),
  );
  const first =
    declares ||
    inData.some(
      (word) =>
        facts.implicitVariables.has(word) &&
        !facts.localVariables.has(word) &&
        inScripts.some(({ text }) => wordsOf(text).includes(word)),
    );
  const text = `The top-level scripts are taken to run ${first ? 'before' : 'after'} the data gets its values. Processors differ.`;
  return (first || uses) && frame.isEcmascript
    ? first !== frame.otherReading({ kind: 'script-order', text })
    : first;
}

function assumeDataModel(frame: Frame): void {
  const { plan, store } = frame.instance;
  const name = dataModelOf(plan);
  if (
    name &&
    name !== 'null' &&
    store.language === 'ecmascript' &&
    languageNamed(name) !== 'ecmascript' &&
    store.declaresData
  )
    frame.assume('data-model', `The data model "${name}" is read as ECMAScript.`);
}

/** `given` replaces initial values, as an invocation's parameters do. `setup` is a chart's top-level scripts. */
export function initialise(
  instance: DataOwner,
  given: (attribute: Attribute) => SymbolicValue | undefined = () => undefined,
  setup: Action[] = [],
): Statement[] {
  const { store, facts } = instance;
  return compileBlock({ instance }, NO_CODE, (frame) => {
    const { unassigned } = frame.memory;
    assumeDataModel(frame);
    for (const name of facts.implicitVariables.items()) {
      const [slot, value] = [store.findOrCreate(name), valueBeforeUse(instance, name)];
      if (value.tags.includes(COMPOUND)) assignTo(frame, slot, value, name);
      else unassigned.set(slot, value);
    }
    const computed = [...store.declared.values()].flatMap((attribute) => {
      const [slot, value] = [store.find(attribute.name), given(attribute)];
      if (!slot) return [];
      if (value) return (assignTo(frame, slot, value, attribute.name), []);
      if (!initialCode(instance, attribute) || instance.referenced(attribute.name))
        return (giveValue(frame, attribute, slot), []);
      const before = defaultValue(frame, slot.type);
      unassigned.set(
        slot,
        before.tags.includes(COMPOUND) ? UNKNOWN_VALUE : instance.dynamic ? UNDEFINED_VALUE : before,
      );
      return [{ attribute, slot }];
    });
    const runScripts = (): void =>
      setup.forEach((action) =>
        attempt(frame, () => performActions(frame.with({ isSetup: true }), [action])),
      );
    const isFirst = setup.length > 0 && scriptsRunFirst(frame, setup);
    if (isFirst) runScripts();
    for (const { attribute, slot } of computed) giveValue(frame, attribute, slot);
    if (!isFirst) runScripts();
  });
}

/** A record's fields, down to those that are no records. */
function leavesOf(name: string, value: SymbolicValue, showsLength: boolean): [string, SymbolicValue][] {
  const [length, own] = [value.fields.get('length'), value.fields.get(fieldNameOf('length'))];
  const named = new Map([...value.fields].filter(([field]) => field.trim() !== 'length'));
  const varies = length !== undefined && length.number.kind !== 'constant';
  if (own || (length && (varies || showsLength)))
    named.set('length', length && own ? select(hasTag(length, NUMBER), length, own) : (own ?? length)!);
  const fields = [...named].flatMap(([field, inner]) =>
    leavesOf(/^\d+$/.test(field) ? `${name}[${field}]` : `${name}.${field}`, inner, showsLength),
  );
  const isAlsoPlain = value.fields.size === 0 || withoutTags(value, COMPOUND).tags.length > 0;
  return [...(isAlsoPlain ? [[name, value] as [string, SymbolicValue]] : []), ...fields];
}

export function describeVariables(instance: DataOwner): LoweredObject['attributes'] {
  const { symbols, mentions } = instance.context;
  const showsLength = [...mentions].some((mention) => mention.endsWith('length'));
  const { memory } = beginBlock({ instance }, NO_CODE);
  return instance.store.names().flatMap((name) => {
    const slot = instance.store.find(name);
    if (slot && ((instance.referenced(name) && slot.variables().length === 0) || name.startsWith('_io')))
      return [];
    const value = slot
      ? memory.contents(memory.read(slot))
      : pureValue({ instance, within: [`${instance.name}.${name}`] }, instance.store.derivation(name)!);
    if (
      withoutTags(value, UNDECLARED).tags.every((tag) => symbols.meaning(tag).kind === 'function') &&
      value.tags.some((tag) => tag > UNDECLARED)
    )
      return [];
    return leavesOf(name, value, showsLength).map(([path, leaf]) => {
      // Properties compare integers, so to them any other number is unknown.
      const isHidden = (tag: number): boolean =>
        symbols.meaning(tag).kind === 'number' && (mentions.has(name) || mentions.has(path));
      const seen = leaf.tags.some(isHidden)
        ? mapTags(leaf, (single, tag) => (isHidden(tag) ? UNKNOWN_VALUE : single))
        : leaf;
      return { name: path, ...flatten(symbols, seen) };
    });
  });
}
