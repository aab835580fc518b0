import type { SystemBuilder } from '../emit/builder';
import type { MarkMeaning } from '../lowered';

/** A few words on a mark, for the comments in generated code. */
export function describeMark(markMeaning: MarkMeaning, builder: SystemBuilder): string {
  const { object } = markMeaning;
  switch (markMeaning.kind) {
    case 'entered':
      return `${object} enters ${markMeaning.name}`;
    case 'exited':
      return `${object} leaves ${markMeaning.name}`;
    case 'fired':
      return `${object} fires ${markMeaning.name}`;
    case 'sent':
      return `${object} sends ${markMeaning.event} to ${markMeaning.to}`;
    case 'received':
      return `${object} receives ${markMeaning.event}`;
    case 'timerStarted':
      return `${object} starts a timer: ${markMeaning.label}`;
    case 'channel':
      return `the channel to ${object}: ${markMeaning.event} ${markMeaning.outcome}`;
    case 'fairness':
      return `fairness to ${object}`;
    case 'timedOut':
      return `${object} times out: ${markMeaning.label}`;
    case 'called':
      return `${object} calls ${markMeaning.name}`;
    case 'assumed':
      return `assumed: ${builder.assumptions.get(markMeaning.assumption)?.text}`;
    case 'cut':
      return `bound passed: ${builder.bounds.find(({ key }) => key === markMeaning.bound)?.description}`;
    case 'assertion':
      return `assertion fails: ${markMeaning.subject}`;
    case 'warning':
      return markMeaning.subject;
  }
}
