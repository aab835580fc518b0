import type { PropertyKind } from '../../smv/language/syntax';
import type { SmvMessage, SmvTrace } from '../../smv/checker/result';
import { readNusmvTraces } from './traces';

/** A property as NuSMV reprints it. */
export interface ListedProperty {
  kind: PropertyKind;
  /** With single spaces, and ending in `IN instance` where there is one. */
  text: string;
  instance?: string;
  name?: string;
}

export interface PrintedVerdict {
  isInvariant: boolean;
  text: string;
  holds: boolean;
  trace?: SmvTrace;
}

const KINDS: Record<string, PropertyKind> = { CTL: 'CTLSPEC', LTL: 'LTLSPEC', Invar: 'INVARSPEC' };

function singleSpaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Reads what `-lp` prints. It lists by kind, and within a kind in the order of declaration. */
export function readListing(stdout: string): ListedProperty[] {
  const entries = stdout.matchAll(/^\d{3,} :([^]*?)\n {2}\[(\w+) +\w+ +\S+ +(.*?) *\]$/gm);
  return [...entries].flatMap(([, printed, type, name]) => {
    const text = singleSpaced(printed);
    const instance = / IN (\S+)$/.exec(text)?.[1];
    return type in KINDS
      ? [{ kind: KINDS[type], text, instance, name: name === 'N/A' ? undefined : name }]
      : [];
  });
}

/** In the order of printing: CTL, then LTL, then invariants, but in no useful order within each. */
export function readVerdicts(stdout: string): PrintedVerdict[] {
  return stdout.split(/^(?=-- (?:specification|invariant) )/m).flatMap((part) => {
    const match = /^-- (specification|invariant) ([^]*?) is (true|false)\s*$/m.exec(part);
    if (!match) return [];
    const trace = readNusmvTraces(part.slice(match[0].length)).at(0);
    return [
      {
        isInvariant: match[1] === 'invariant',
        text: singleSpaced(match[2]),
        holds: match[3] === 'true',
        trace,
      },
    ];
  });
}

/** NuSMV prints six digits, so only a small count is exact. */
export function readStateCount(stdout: string): string | undefined {
  return /^reachable states: (\d+) /m.exec(stdout)?.[1];
}

export function readComplaint(stderr: string): SmvMessage {
  const located = /^.*?\bline (\d+): *([^]*?)(?:\n\s*\n|\nNuSMV terminated|(?![^]))/m.exec(stderr);
  const lines = stderr
    .split('\n')
    .filter((line) => /\w/.test(line) && !/^WARNING|^Aborting|^NuSMV terminated/.test(line));
  const message =
    singleSpaced(located?.[2] ?? '') || singleSpaced(lines.slice(-3).join(' ')) || 'it gave no reason';
  return { message: `NuSMV stopped: ${message}`, line: Number(located?.[1] ?? 1), column: 1 };
}
