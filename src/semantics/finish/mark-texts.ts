import type { SystemBuilder } from '../core/builder';
import type { Happening } from '../lowered';

/** A few words on a mark, for the comments in generated code. */
export function describeHappening(happening: Happening, builder: SystemBuilder): string {
  const { object } = happening;
  switch (happening.kind) {
    case 'entered':
      return `${object} enters ${happening.name}`;
    case 'exited':
      return `${object} leaves ${happening.name}`;
    case 'fired':
      return `${object} fires ${happening.name}`;
    case 'sent':
      return `${object} sends ${happening.event} to ${happening.to}`;
    case 'received':
      return `${object} receives ${happening.event}`;
    case 'timedOut':
      return `${object} times out: ${happening.label}`;
    case 'called':
      return `${object} calls ${happening.name}`;
    case 'assumed':
      return `assumed: ${builder.assumptions.get(happening.assumption)?.text}`;
    case 'cut':
      return `bound passed: ${builder.bounds.find(({ key }) => key === happening.bound)?.description}`;
    case 'assertion':
      return `assertion fails: ${happening.subject}`;
    case 'warning':
      return happening.subject;
  }
}
