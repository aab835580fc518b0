import type { ListedAssumption } from './report';

export interface AssumptionLine {
  text: string;
  members: ListedAssumption[];
}

const MAX_LINES = 3;
const MAX_LINE_LENGTH = 240;
const MAX_EXAMPLES = 3;
const MAX_EXAMPLE_LENGTH = 32;

/** What is said of several of one kind, after their number. */
const PHRASES: Record<string, string> = {
  guard: 'guards cannot be evaluated, and may be true or false',
  value: 'values cannot be worked out, and may be anything',
  effect: 'effects cannot be read in full',
  'host-call': 'host calls are taken to change no variable',
  'handed-over':
    'objects are given to functions that are not in the files, and are taken to stay as they are',
  'undeclared-name': 'names are not declared, and may be errors or come from the host',
  'not-ecmascript': 'texts are no ECMAScript, and are read as a sketch',
  'send-error': 'sends depend on what the platform has',
  'named-action': 'actions are not in the files, and are taken to assign, raise and throw nothing',
  'ill-formed': 'ill-formed elements are read as their warnings say',
  omission: 'parts of the file are left out, or read by a guess',
  'object-flow': 'object flows are taken as control flow',
  'when-on-entry': '"when" triggers wait for their condition to become true',
  'way-out': 'objects find a way out of each branch whose guards cannot be evaluated',
  'unconnected-history': 'histories that no transition leads to are read as the manual says',
  bound: 'bounds are taken to be kept',
  fairness: 'conditions hold again and again',
  'outside-sends': 'events that the model sends itself are taken not to come from outside',
  'also-sent': 'events that the model sends itself come from outside too',
  'unfollowed-sender': 'events from timers or code that is not followed may come at any time',
  withheld: 'events never come from outside',
};

/** Keeps both ends, since a sentence that quotes the model says what is assumed at its end. */
export function clipped(text: string, length = MAX_LINE_LENGTH): string {
  const letters = [...text];
  if (letters.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${letters.slice(0, half).join('')}…${letters.slice(1 - half).join('')}`;
}

function quoted(code: string): string {
  const letters = [...code.replace(/\s+/g, ' ').trim()];
  return `"${letters.slice(0, MAX_EXAMPLE_LENGTH).join('')}${letters.length > MAX_EXAMPLE_LENGTH ? '…' : ''}"`;
}

function examplesOf(members: ListedAssumption[]): string {
  const names = members
    .slice(0, MAX_EXAMPLES)
    .flatMap(({ replaceable, about }) => (replaceable ? quoted(replaceable.text) : (about ?? [])));
  if (names.length === 0) return '.';
  return `: ${names.join(', ')}${members.length > names.length ? ', …' : '.'}`;
}

function single(assumption: ListedAssumption): AssumptionLine {
  return { text: clipped(assumption.text), members: [assumption] };
}

function lineOf(members: ListedAssumption[]): AssumptionLine {
  const [first] = members;
  if (members.length === 1) return single(first);
  const isOneKind = members.every(({ kind }) => kind === first.kind);
  const text =
    isOneKind && Object.hasOwn(PHRASES, first.kind)
      ? clipped(`${members.length} ${PHRASES[first.kind]}${examplesOf(members)}`)
      : `${clipped(first.text)} (And ${members.length - 1} more${isOneKind ? ' like it' : ''}.)`;
  return { text, members };
}

/** At most three lines: one for each kind, and the last for all the kinds that are left. */
export function foldAssumptions(assumptions: ListedAssumption[]): AssumptionLine[] {
  const byKind = new Map<string, ListedAssumption[]>();
  for (const assumption of assumptions) {
    if (!byKind.get(assumption.kind)?.push(assumption)) byKind.set(assumption.kind, [assumption]);
  }
  const kinds = [...byKind.values()];
  const lines =
    kinds.length > MAX_LINES ? [...kinds.slice(0, MAX_LINES - 1), kinds.slice(MAX_LINES - 1).flat()] : kinds;
  return lines.map(lineOf);
}
