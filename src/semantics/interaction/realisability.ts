// What a diagram promises but lifelines that only exchange its messages cannot keep.
import { and, not, type Term } from '../../system/term';
import { eventsIn, partsIn, type Choice, type MessageEnd, type MessageUse, type Part } from './tree';
import type { Copy } from './moves';

/** Works a fact out for the inner parts first, so that `find` recurses only one level and meets no part twice. */
function insideOut<Fact>(find: (part: Part) => Fact): (part: Part) => Fact {
  const known = new WeakMap<Part, Fact>();
  return (part) => {
    if (!known.has(part))
      for (const inner of partsIn(part).reverse()) if (!known.has(inner)) known.set(inner, find(inner));
    return known.get(part)!;
  };
}

/** The lifelines that surely have an event in the part. */
const surelyIn = insideOut((part): string[] => {
  switch (part.kind) {
    case 'event':
      return [part.lifeline];
    case 'choice': {
      const [first = [], ...rest] = part.options.map(({ body }) => surelyIn(body));
      return first.filter((lifeline) => rest.every((others) => others.includes(lifeline)));
    }
    case 'loop':
      return part.min > 0 ? surelyIn(part.body) : [];
    case 'neg':
      return [];
    default:
      return 'parts' in part ? [...new Set(part.parts.flatMap(surelyIn))] : surelyIn(part.body);
  }
});

/** The sends with which the part can begin. */
export const openings = insideOut((part): MessageEnd[] => {
  if (part.kind === 'event') return part.end === 'send' ? [part] : [];
  if (part.kind === 'neg') return [];
  if (part.kind === 'choice') return part.options.flatMap(({ body }) => openings(body));
  if (!('parts' in part)) return openings(part.body);
  const told = new Set<string>();
  return part.parts.flatMap((inner) => {
    const first =
      part.kind === 'strict' && told.size > 0
        ? []
        : openings(inner).filter(({ lifeline }) => !told.has(lifeline));
    // A lifeline that might receive a message, as in an optional part, counts as knowing the choice.
    const hearing = eventsIn(inner)
      .filter(({ end }) => end === 'receive')
      .map(({ lifeline }) => lifeline);
    if (part.kind !== 'par') for (const lifeline of [...surelyIn(inner), ...hearing]) told.add(lifeline);
    return first;
  });
});

export interface NonLocalChoice {
  choice: Choice;
  /** Two sends, by different lifelines, each of which commits to an operand. */
  rivals: [MessageEnd, MessageEnd];
  /** The option that a lifeline follows when those two disagree. */
  optionOf(lifeline: string): number;
}

/** The `alt` and `opt` fragments that more than one lifeline would have to decide. */
export function nonLocalChoices(root: Part): NonLocalChoice[] {
  return partsIn(root).flatMap((choice) => {
    if (choice.kind !== 'choice' || !['alt', 'opt'].includes(choice.fragment.operator)) return [];
    const starts = choice.options.flatMap(({ body }, option) =>
      openings(body).map((event) => ({ event, option })),
    );
    const [first] = starts;
    const others = starts.filter(({ event }) => event.lifeline !== first.event.lifeline);
    const second = others.find(({ option }) => option !== first.option) ?? others.at(0);
    if (!second || choice.options.length < 2) return [];
    const dissent =
      second.option === first.option ? (first.option + 1) % choice.options.length : second.option;
    const optionOf = (lifeline: string): number =>
      lifeline === second.event.lifeline ? dissent : first.option;
    return [{ choice, rivals: [first.event, second.event], optionOf }];
  });
}

/** Where a message is drawn after several that may not all come, this many of them are looked at. */
const MAX_RIVALS = 4;

export interface Race {
  /** It is drawn as received first. */
  overtaken: MessageUse;
  /** True while it is still to be received. */
  pending: Term;
}

/**
 * For each message's variable, the messages from other lifelines that its receiver is to take first. If it can be
 * sent while one of those is pending, nothing stops it from arriving first. A call waits, so it does not race.
 */
export function racesOf(copies: Copy[]): Map<number | undefined, Race[]> {
  const races = new Map<number | undefined, Race[]>();
  const earlier = new Map<string, { copy: Copy; use: MessageUse }[]>();
  for (const copy of copies) {
    const event = copy.part;
    if (!('kind' in event) || event.kind !== 'event' || event.end !== 'receive') continue;
    const { use, lifeline } = event;
    if (use.message.sort !== 'asynchronous' || use.from === undefined || use.from === lifeline) continue;
    const known = earlier.get(lifeline) ?? [];
    const rivals: Race[] = [];
    for (const rival of known.toReversed()) {
      if (rivals.length === MAX_RIVALS) break;
      if (rival.use.from === use.from || !precedes(rival.copy, copy)) continue;
      rivals.push({ overtaken: rival.use, pending: and(rival.copy.live, not(rival.copy.outcome.complete)) });
      if (rival.copy.live === copy.live) break;
    }
    races.set(copy.message, rivals);
    earlier.set(lifeline, [...known, { copy, use }]);
  }
  return races;
}

/** Two events on one lifeline are in order unless they lie in different operands of one `par`. */
function precedes(first: Copy, second: Copy): boolean {
  const parting = first.threads.findIndex((thread, depth) => thread !== second.threads[depth]);
  return parting < 0 || first.threads[parting].par !== second.threads[parting]?.par;
}
