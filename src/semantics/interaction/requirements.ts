// What a sequence diagram says of runs: that it can happen, and what its `neg` and `assert` fragments demand.
import { childrenOf, eventsIn, partsIn, type MessageEnd, type Frame, type Part } from './tree';

export interface Requirement {
  kind: 'scenario' | 'neg' | 'assert';
  /** The events that lead up to the fragment, and then the fragment. */
  root: Part;
  /** The fragment's own part of `root`. */
  subject: Part;
  frame?: Frame;
  /** It lies in an operand with no event before it, so only its own first event shows that the operand was chosen. */
  unannounced: boolean;
  /** Events of other `par` operands, which may come at any time. */
  concurrent: MessageEnd[];
  /** The way to the fragment passes a guard. */
  guarded: boolean;
}

export function scenarioOf(root: Part): Requirement {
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

function requirementOf(whole: Part, frame: Frame, kind: Requirement['kind']): Requirement {
  const subject: Part = { kind: 'seq', parts: [frame.body] };
  const requirement: Requirement = {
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
      requirement.root = { ...outer, parts: [...earlier, requirement.root] };
    } else if (outer.kind === 'par') {
      requirement.concurrent.push(...outer.parts.filter((part) => part !== inner).flatMap(eventsIn));
    } else if (outer.kind === 'choice' || outer.kind === 'loop') {
      requirement.unannounced ||= !announced;
      requirement.guarded ||= outer.fragment.operands.some(({ guard }) => guard?.text.trim());
      if (outer.kind === 'choice' || outer.max <= 1) continue;
      requirement.root = {
        kind: 'seq',
        parts: [{ ...outer, min: 0, max: outer.max - 1, body: withoutBreaks(outer.body) }, requirement.root],
      };
    } else if (outer.kind === 'consider' || outer.kind === 'ignore') {
      requirement.root = { ...outer, body: requirement.root };
    }
  }
  return requirement;
}

export function fragmentRequirements(whole: Part): Requirement[] {
  return partsIn(whole).flatMap((part) =>
    (part.kind === 'neg' || part.kind === 'assert') && eventsIn(part.body).length > 0
      ? [requirementOf(whole, part, part.kind)]
      : [],
  );
}

/** Every event that the diagram names, the forbidden ones too. */
export function allEvents(part: Part): MessageEnd[] {
  return part.kind === 'event' ? [part] : childrenOf(part).flatMap(allEvents);
}

/** The names that `consider` fragments make significant. */
export function consideredIn(part: Part): string[] {
  const own = part.kind === 'consider' ? (part.fragment.messageNames ?? []) : [];
  return [...own, ...childrenOf(part).flatMap(consideredIn)];
}
