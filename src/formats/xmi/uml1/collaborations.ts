import { stereotypesOf, taggedValueOf } from '../annotations';
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';

/** A UML 1 message joins two roles directly. UML 2 has lifelines, with an occurrence at each end. */
export function upgradeCollaborations(file: XmiFile): void {
  for (const interaction of nodesOfType(file, 'Interaction')) {
    const messages = afterTheirPredecessors(interaction.all('message'));
    const collaboration = interaction.parent;
    const used = messages.flatMap((message) => message.all('sender', 'receiver'));
    const declared = collaboration?.all('ownedElement').filter((role) => used.includes(role)) ?? [];
    const lifelines = [...new Set([...declared, ...used])];
    interaction.set('message', messages).set('lifeline', lifelines);
    if (/^(newInteraction)?$/.test(interaction.name)) interaction.set('name', '');
    for (const lifeline of lifelines)
      lifeline.create('Property', 'represents').set('type', lifeline.all('base'));
    for (const message of messages) upgradeMessage(interaction, message);
  }
}

function upgradeMessage(interaction: XmiNode, message: XmiNode): void {
  for (const [end, role] of [
    ['sendEvent', 'sender'],
    ['receiveEvent', 'receiver'],
  ]) {
    message.set(end, [
      interaction.create('MessageOccurrenceSpecification', 'fragment').set('covered', message.all(role)),
    ]);
  }
  const action = message.one('action');
  message.set('messageSort', sortOf(message, action));
  message.set('name', message.name || action?.one('operation', 'signal')?.name || action?.name || '');
}

function sortOf(message: XmiNode, action: XmiNode | undefined): string {
  const marks = [action?.type, ...stereotypesOf(message), taggedValueOf(message, 'privatedata3')].join(' ');
  // astah* numbers its kinds of action, and Enterprise Architect keeps them in tagged values.
  if (
    /return/i.test(marks) ||
    action?.value('actionType') === '2' ||
    taggedValueOf(message, 'privatedata4') === '1'
  )
    return 'reply';
  if (/create/i.test(marks)) return 'createMessage';
  if (/destroy/i.test(marks)) return 'deleteMessage';
  const isAsynchronous =
    action?.is('isAsynchronous') ||
    action?.type === 'SendAction' ||
    taggedValueOf(message, 'privatedata1') === 'Asynchronous';
  return isAsynchronous ? 'asynchCall' : 'synchCall';
}

function afterTheirPredecessors(messages: XmiNode[]): XmiNode[] {
  const number = (message: XmiNode): number => Number(taggedValueOf(message, 'seqno')) || 0;
  const waiting = new Set(messages.toSorted((first, second) => number(first) - number(second)));
  const ordered: XmiNode[] = [];
  const place = (message: XmiNode): void => {
    if (!waiting.delete(message)) return;
    message.all('activator', 'predecessor').forEach(place);
    ordered.push(message);
  };
  waiting.forEach(place);
  return ordered;
}
