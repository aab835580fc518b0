import { messageText, type ScriptItem } from '../diagram/sequence/script';
import type { Trace } from '../index';
import { runScript } from './run-script';

/** Writes as a code point whatever PlantUML could take for markup, a directive or the end of a name. */
function plain(text: string): string {
  const special = /^[^\p{L}\p{N}]|[^\p{L}\p{N} _.,:()-]|([_.-])(?=\1)|(?<=([_.-]))\2/gu;
  const oneLine = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return oneLine.replace(
    special,
    (character) => `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}

/** The run as a PlantUML sequence diagram, with a divider for each step. A message that waits in a queue gets a note where it is received. */
export function plantUmlFile(name: string, trace: Trace): string {
  const script = runScript(trace);
  const messages = new Map(script.messages.map((message) => [message.id, message]));
  let step = 0;
  const linesOf = (items: ScriptItem[]): string[] =>
    items.flatMap((item, index): string[] => {
      if (item.kind === 'ref') return [];
      if (item.kind === 'step') return [`== ${step++} ==`];
      if (item.kind === 'states')
        return item.states.map(
          ({ lifeline, text }, at) => `${at > 0 ? '/ ' : ''}hnote over ${lifeline} : ${plain(text)}`,
        );
      if (item.kind === 'combined') {
        const [{ guard, fragments }] = item.operands;
        const inside = linesOf(fragments);
        return [
          `loop ${guard?.text}`,
          ...(inside.length > 0 ? inside : ['...']).map((line) => `  ${line}`),
          'end',
        ];
      }
      const message = messages.get(item.message)!;
      const { from, to, timer, waiting } = message;
      const text = plain(messageText(message));
      if (item.kind === 'send') return [`${from} ->>${waiting ? 'o' : ''} ${to} : ${text}`];
      if (!from) return [`?${timer ? '' : 'o'}->> ${to} : ${timer ? 'timer: ' : ''}${text}`];
      const previous = items[index - 1];
      return previous?.kind === 'send' && previous.message === item.message
        ? []
        : [`rnote over ${to} : receives ${text}`];
    });
  const heads = script.lifelines.map(
    ({ id, name, actor }) => `${actor ? 'actor' : 'participant'} "${plain(name)}" as ${id}`,
  );
  return [
    '@startuml',
    `title ${plain(name) || 'Run'}`,
    'hide footbox',
    ...heads,
    ...linesOf(script.fragments),
    '@enduml',
    '',
  ].join('\n');
}
