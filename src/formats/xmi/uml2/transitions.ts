import { isState, type Transition, type Vertex } from '../../../model/state-machine';
import type { XmiNode } from '../graph';
import { parseBranchLabel, parseLabel } from '../label';
import { capitalised, describe, elementOf, type XmiReading } from '../reading';
import { actionsOf, authorsName, conditionOf } from './code';
import { triggersOf } from './triggers';

export function readTransitions(
  reading: XmiReading,
  arrows: XmiNode[],
  vertices: Map<XmiNode, Vertex>,
  isProtocol: boolean,
): Transition[] {
  const read = arrows.flatMap((arrow) => {
    const source = endOf(reading, arrow, 'source', vertices);
    const isInternal = arrow.value('kind')?.toLowerCase() === 'internal';
    const target = isInternal && !arrow.one('target') ? source : endOf(reading, arrow, 'target', vertices);
    return source && target
      ? [{ arrow, source, target, transition: transitionOf(reading, arrow, source, target) }]
      : [];
  });

  for (const { arrow, transition } of read) readMethods(reading, arrow, transition, isProtocol);

  const usesTriggers = read.some(({ transition }) => transition.triggers.length > 0);
  for (const { arrow, source, target, transition } of read) {
    const name = authorsName(arrow);
    const isLabel = /[[(/]/.test(name) || (!usesTriggers && !namesItsEnds(name, source, target));
    if (name && isLabel && readNameAsLabel(transition, source, target)) {
      const message = `The transition "${name}" has no trigger, so its name is read as its label.`;
      if (/[[(/]/.test(name)) continue;
      reading.inform('name-as-label', message, arrow, transition.id);
      reading.omit({ text: message, position: arrow.position }, arrow);
    }
  }
  return read.map(({ transition }) => transition);
}

/** In a protocol machine the called operation's method is the effect (UML 2.5.1, 14.4.3.2). */
function readMethods(reading: XmiReading, arrow: XmiNode, transition: Transition, isProtocol: boolean): void {
  const triggers = arrow.all('trigger');
  const operations = triggers.flatMap((trigger) => trigger.one('event')?.all('operation') ?? []);
  for (const operation of operations.filter((one) => actionsOf(reading, one, 'method').length > 0)) {
    if (isProtocol && triggers.length === 1 && operation.all('ownedParameter').length === 0) {
      transition.effect = [...actionsOf(reading, operation, 'method'), ...transition.effect];
    } else {
      const text = `${operation.name} triggers a transition, so its method is taken not to run.`;
      reading.omit({ text, position: arrow.position }, arrow);
    }
  }
}

/** One end of a transition or an activity edge, if it is among the diagram's own nodes. */
export function endOf<T>(
  reading: XmiReading,
  arrow: XmiNode,
  end: 'source' | 'target',
  own: Pick<Map<XmiNode, T>, 'get'>,
): T | undefined {
  reading.arrows.add(arrow);
  const [node] = reading.follow(arrow, end, 'the arrow is left out');
  const found = node && own.get(node);
  if (!found && arrow.unresolved(end).length === 0) {
    const fault = node ? `is ${describe(node)}, which is not part of this diagram` : 'is missing';
    reading.leaveOut(
      'dangling-reference',
      `The ${end} of ${describe(arrow)} ${fault}, so the arrow is left out. Attach it in the modelling tool.`,
      arrow,
    );
  }
  return found;
}

function transitionOf(reading: XmiReading, arrow: XmiNode, source: Vertex, target: Vertex): Transition {
  const written = arrow.value('kind')?.toLowerCase();
  const kind =
    written === 'internal' && source === target ? written : written === 'local' ? written : 'external';
  if (written === 'internal' && kind !== 'internal') {
    const message = `${capitalised(describe(arrow))} is internal but leads elsewhere, so it is read as external.`;
    reading.leaveOut('not-read', message, arrow);
  }
  const [linked] = reading.followOrLeaveUnknown(arrow, 'guard', 'the condition is unknown');
  const [lost] = arrow.unresolved('guard');
  // Generated files often own the rule without naming it as the guard.
  const rule = arrow.all('preCondition', 'ownedRule').find((one) => one !== arrow.one('postCondition'));
  const guard = conditionOf(linked ?? rule);
  if (arrow.one('postCondition') && !arrow.one('effect')) {
    const text = `The postcondition of ${describe(arrow)} is not brought about: the transition is taken to change nothing more.`;
    reading.omit({ text, position: arrow.position }, arrow);
  }
  return {
    ...elementOf(arrow),
    source: source.id,
    targets: kind === 'internal' ? [] : [target.id],
    kind,
    triggers: triggersOf(reading, arrow, 'trigger'),
    guard: guard ?? (lost && { text: `missing guard ${lost.id}`, position: arrow.position }),
    effect: actionsOf(reading, arrow, 'effect'),
  };
}

/** `IdleToBusy` and `Idle2Busy` name the arrow, not an event. */
function namesItsEnds(name: string, source: Vertex, target: Vertex): boolean {
  const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_>-]/g, '');
  const ends = ['to', '2', ''].map((link) => squeezed(source.name + link + target.name));
  return source.name !== '' && target.name !== '' && ends.includes(squeezed(name).replace(/^from/, ''));
}

/** Fills in the parts that the transition lacks. Says whether that gave it a trigger. */
function readNameAsLabel(transition: Transition, source: Vertex, target: Vertex): boolean {
  const isBranch = source.kind === 'choice' || source.kind === 'junction';
  const label = (isBranch ? parseBranchLabel : parseLabel)(transition.name, transition.position);
  transition.guard ??= label.guard;
  if (transition.effect.length === 0) transition.effect = label.effect;
  const mayWait = (isState(source) && target.kind !== 'join') || source.kind === 'join';
  if (!mayWait || transition.triggers.length > 0) return false;
  transition.triggers = label.triggers;
  return label.triggers.length > 0;
}
