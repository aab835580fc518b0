// Where a declared name lives: in its block, in its function, or among the object's variables.
import { isCFamily } from '../../code/language';
import type { Instruction, NodeOf } from '../../code/syntax';
import { descendantsOf, namesAlong } from '../../code/walk';
import { UNDECLARED } from '../facts/symbols';
import { assignTo, slotNamed, unreadable } from './assignment';
import { typeNamed, type DataType } from './data-type';
import { defaultValue, fitted } from './default-values';
import { shortened, type Frame } from './frame';
import { bind } from './functions';
import type { Slot } from './slot';
import { hasTag, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from './value';

type Declaration = NodeOf<'declare'>;

/** A variable of the object that its code declares. */
export function lastingVariable({ instance }: Frame, name: string, type?: string): Slot {
  instance.facts.localVariables.add(name);
  if (type) instance.facts.variableTypes.add([name, type]);
  return instance.store.findOrCreate(name);
}

/** Gives a variable its first value, unless it has one. */
function initialiseOnce(frame: Frame, slot: Slot, value: () => SymbolicValue): void {
  const { memory, emitter } = frame;
  const isNew = hasTag(memory.read(slot), UNDECLARED);
  emitter.branch(isNew, () => assignTo(frame, slot, value(), slot.name));
}

/** A chart has one global scope (SCXML B.2.2). A name that no author can spell is always a local. */
function isGlobal(frame: Frame, { name, binding }: Declaration, isOutermost: boolean): boolean {
  const { language, isSetup, isCalled, instance } = frame;
  if (isCalled || name.includes(' ')) return false;
  if (language === 'ecmascript')
    return instance.dynamic && (binding === 'var' || (isOutermost && (isSetup || binding === 'function')));
  // Actions that are not in C or Java declare variables for each other.
  return isCFamily(language) ? isSetup && isOutermost : isOutermost || language === 'promela';
}

/** ECMAScript's `var` is there from the start of its function or script. */
export function hoistVariables(frame: Frame, body: Instruction[]): void {
  const { memory, environment } = frame;
  for (const node of frame.isEcmascript ? descendantsOf(body, ({ kind }) => kind !== 'function') : []) {
    if (node.kind !== 'declare' || node.binding !== 'var' || environment.names.has(node.name)) continue;
    if (!isGlobal(frame, node, true)) {
      bind(frame, node.name, UNDEFINED_VALUE, node);
      continue;
    }
    const slot = lastingVariable(frame, node.name);
    if (memory.unassigned.has(slot)) memory.unassigned.set(slot, UNDEFINED_VALUE);
    else initialiseOnce(frame, slot, () => UNDEFINED_VALUE);
  }
}

/** In ECMAScript a block's names hide the outer ones from its start, and its functions can be called from there. */
export function enterBlock(frame: Frame, body: Instruction[]): void {
  if (!frame.isEcmascript) return;
  const declarations = body
    .filter((node) => node.kind === 'declare')
    .filter(({ binding }) => binding !== 'var');
  const isOutermost = !frame.environment.outer;
  for (const node of declarations) {
    if (isGlobal(frame, node, isOutermost)) lastingVariable(frame, node.name);
    else frame.environment.names.set(node.name, undefined);
  }
  for (const node of declarations) if (node.binding === 'function') declare(frame, node);
}

function typeOfDeclared(
  { context, language }: Frame,
  { type, length }: Declaration,
): { name?: string; type?: DataType } {
  const name = length === undefined ? type : `${type ?? ''}[${length}]`;
  return { name, type: typeNamed(context, name, language) };
}

export function declare(frame: Frame, node: Declaration): void {
  const { name, binding } = node;
  const { instance, environment, language } = frame;
  const declared = typeOfDeclared(frame, node);
  const source = node.value ? frame.source(node.value) : name;
  const first = (): SymbolicValue => {
    if (node.value) return fitted(frame, frame.value(node.value), declared.type);
    if (!declared.type || frame.isEcmascript) return UNDEFINED_VALUE;
    const isIndeterminate = isCFamily(language) && binding !== 'static' && !frame.isSetup;
    return isIndeterminate ? fitted(frame, UNKNOWN_VALUE, declared.type) : defaultValue(frame, declared.type);
  };
  if (binding === 'var' && frame.isEcmascript) {
    if (node.value) assignTo(frame, slotNamed(frame, name)!, first(), source);
  } else if (binding === 'static') {
    const slot = lastingVariable(
      frame,
      `${name} of line ${frame.code.position?.line ?? frame.site('', node)}`,
      declared.name,
    );
    initialiseOnce(frame, slot, first);
    environment.names.set(name, { slot });
  } else if (binding === 'reference') {
    const slot = node.value?.kind === 'name' ? slotNamed(frame, node.value.name) : undefined;
    if (slot) return void environment.names.set(name, { slot });
    unreadable(frame, frame.source(node), node.value ? namesAlong(node.value) : []);
    bind(frame, name, UNKNOWN_VALUE, node);
  } else if (isGlobal(frame, node, !environment.outer)) {
    if (instance.store.declared.has(name) && !frame.isEcmascript)
      frame.assume(
        'redeclared',
        `${name} is declared again in "${shortened(frame.written)}". Both are taken to be one variable.`,
      );
    if (binding === 'constant') instance.facts.constants.add(name);
    const value = first();
    assignTo(frame, lastingVariable(frame, name, declared.name), value, source);
  } else {
    const value = first();
    bind(
      frame,
      name,
      value,
      node,
      declared.type ?? (isCFamily(language) ? value.type : undefined),
      binding === 'constant',
    );
  }
}
