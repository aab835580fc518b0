// What a sequence diagram says of runs: that it can happen, and what its `neg` and `assert` fragments demand.
import { childrenOf, eventsIn, partsIn, type Event, type Frame, type Part } from './scene';

export interface Claim {
  kind: 'scenario' | 'neg' | 'assert';
  /** The events that lead up to the fragment, and then the fragment. */
  root: Part;
  /** The fragment's own part of `root`. */
  subject: Part;
  frame?: Frame;
  /** No event shows that a run has taken the way to the fragment, so only its own first event does. */
  unannounced: boolean;
  /** Events of other `par` operands, which may come at any time. */
  concurrent: Event[];
  /** The way to the fragment passes a guard. */
  guarded: boolean;
}

export function scenarioOf(root: Part): Claim {
  return { kind: 'scenario', root, subject: root, unannounced: false, concurrent: [], guarded: false };
}

function pathTo(part: Part, target: Part): Part[] | undefined {
  if (part === target) return [part];
  for (const child of childrenOf(part)) {
    const path = pathTo(child, target);
    if (path) return [part, ...path];
  }
  return undefined;
}

function withoutBreaks(part: Part): Part {
  if (part.kind === 'seq') return { ...part, parts: part.parts.map(withoutBreaks) };
  if (part.kind !== 'choice' || !part.options.some(({ leavesLoop }) => leavesLoop)) return part;
  return withoutBreaks(part.options[1].body);
}

function claimOf(whole: Part, frame: Frame, kind: Claim['kind']): Claim {
  const subject: Part = { kind: 'seq', parts: [frame.body] };
  const claim: Claim = {
    kind,
    root: subject,
    subject,
    frame,
    unannounced: false,
    concurrent: [],
    guarded: false,
  };
  const path = pathTo(whole, frame)!;
  let announced = false;
  for (let depth = path.length - 2; depth >= 0; depth--) {
    const [outer, inner] = [path[depth], path[depth + 1]];
    if (outer.kind === 'seq' || outer.kind === 'strict') {
      const earlier = outer.parts.slice(0, outer.parts.indexOf(inner));
      announced ||= earlier.some((part) => part.kind === 'event');
      claim.root = { ...outer, parts: [...earlier, claim.root] };
    } else if (outer.kind === 'par') {
      claim.concurrent.push(...outer.parts.filter((part) => part !== inner).flatMap(eventsIn));
    } else if (outer.kind === 'choice' || outer.kind === 'loop') {
      claim.unannounced ||= !announced;
      claim.guarded ||= outer.fragment.operands.some(({ guard }) => guard?.text.trim());
      if (outer.kind === 'choice' || outer.max <= 1) continue;
      claim.root = {
        kind: 'seq',
        parts: [{ ...outer, min: 0, max: outer.max - 1, body: withoutBreaks(outer.body) }, claim.root],
      };
    } else if (outer.kind === 'consider' || outer.kind === 'ignore') {
      claim.root = { ...outer, body: claim.root };
    }
  }
  return claim;
}

export function fragmentClaims(whole: Part): Claim[] {
  return partsIn(whole).flatMap((part) =>
    (part.kind === 'neg' || part.kind === 'assert') && eventsIn(part.body).length > 0
      ? [claimOf(whole, part, part.kind)]
      : [],
  );
}

/** Every event that the diagram names, the forbidden ones too. */
export function allEvents(part: Part): Event[] {
  return part.kind === 'event' ? [part] : childrenOf(part).flatMap(allEvents);
}

/** The names that `consider` fragments make significant. */
export function consideredIn(part: Part): string[] {
  const own = part.kind === 'consider' ? (part.fragment.messageNames ?? []) : [];
  return [...own, ...childrenOf(part).flatMap(consideredIn)];
}
