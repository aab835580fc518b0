// Conditions that do more than test the data, so that it matters how often they are evaluated.
import type { Node } from '../../code/syntax';
import { descendantsOf, namesWrittenIn } from '../../code/walk';
import type { Action } from '../../model/action';
import { verticesOf, isState, type StateMachine } from '../../model/state-machine';
import { when } from '../../system/statement';
import type { StateNode, TransitionNode } from '../chart/tree';
import type { Condition } from '../data/condition';
import type { DataOwner } from '../data/scope';
import type { OpenQuestion } from '../lowered';

function scriptsIn(actions: Action[]): string[] {
  return actions.flatMap((action) => {
    if (action.kind === 'if') return action.branches.flatMap((branch) => scriptsIn(branch.actions));
    if (action.kind === 'foreach') return scriptsIn(action.actions);
    return action.kind === 'code' ? [action.code.text] : [];
  });
}

/** The parts of these conditions, and of the chart's functions that they may call. */
function codeBehind(
  { context: { program }, store }: DataOwner,
  machine: StateMachine,
  transitions: TransitionNode[],
): Node[] {
  const expressionIn = (text: string | undefined): Node[] => {
    const parsed = text ? program.expression(text, store.language) : undefined;
    return parsed?.ok ? [parsed.expression] : [];
  };
  const reached = new Set(
    descendantsOf(transitions.flatMap(({ element }) => expressionIn(element.guard?.text))),
  );
  if (![...reached].some(({ kind }) => kind === 'call')) return [...reached];
  const actions = [
    ...(machine.setup ?? []),
    ...verticesOf(machine).flatMap((vertex) => (isState(vertex) ? [...vertex.entry, ...vertex.exit] : [])),
    ...machine.transitions.flatMap(({ effect }) => effect),
  ];
  const definitions = [
    ...machine.attributes.map(({ name, value }) => ({ name, value: expressionIn(value?.text).at(0) })),
    ...scriptsIn(actions).flatMap((text) =>
      program.effect(text, store.language).instructions.filter((node) => node.kind === 'declare'),
    ),
  ];
  for (const node of reached) {
    const values = definitions.flatMap(({ name, value }) =>
      node.kind === 'name' && name === node.name && value ? [value] : [],
    );
    for (const part of descendantsOf(descendantsOf(values).filter(({ kind }) => kind === 'function')))
      reached.add(part);
  }
  return [...reached];
}

/** Whether one of these conditions may read `_event` or change the data. Then it matters that each event has it tried again. */
export function dependsOnEveryEvent(
  instance: DataOwner,
  machine: StateMachine,
  transitions: TransitionNode[],
): boolean {
  const nodes = codeBehind(instance, machine, transitions);
  const locals = nodes.flatMap((node) => (node.kind === 'declare' ? [node.name] : []));
  const changes = nodes.filter(
    (node) =>
      node.kind === 'assign' ||
      node.kind === 'update' ||
      (node.kind === 'call' &&
        node.callee.kind === 'member' &&
        /^(push|pop|shift|unshift|splice|reverse)$/.test(node.callee.name)),
  );
  const acts = instance.store.isStrict && namesWrittenIn(changes).some((name) => !locals.includes(name));
  return acts || nodes.some((node) => node.kind === 'name' && node.name === '_event');
}

function hasRegions({ regions }: StateNode): boolean {
  return regions.length > 1 || regions.some(({ states }) => states.some(hasRegions));
}

/** A processor evaluates a condition for each active atomic state that comes to it. We do so once. */
export function evaluatedOnce(
  { name, builder }: DataOwner,
  { source, element }: TransitionNode,
  guard: Condition,
): Condition {
  if (!guard.acts || !hasRegions(source as StateNode)) return guard;
  const assumed = builder.assume(name, {
    id: `guard-effect ${element.id}`,
    kind: 'guard-effect',
    text: `The condition [${element.guard?.text}] has an effect. It is taken to be evaluated once, and not for each region of ${source.name}.`,
    position: element.position,
  });
  return { ...guard, prepare: [...when(guard.acts, [assumed]), ...guard.prepare] };
}

/** By the Recommendation's algorithm, taking the error has the condition tried again, for ever. SCION comes to rest. */
export function retryQuestion({ name }: DataOwner): OpenQuestion {
  const text =
    'After an eventless condition has failed, the chart is taken to come to rest. A processor may try it again for ever.';
  return { id: `failed eventless condition ${name}`, kind: 'failed-condition', text, object: name };
}
