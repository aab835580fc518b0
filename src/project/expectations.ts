import * as v from 'valibot';
import type { Result, ResultKind } from '../index';

const KINDS = [
  'reachable',
  'fires',
  'deadlock-free',
  'never-stuck',
  'livelock-free',
  'within-bounds',
  'assertion',
  'property',
] as const satisfies ResultKind[];

export const acceptanceSchema = v.strictObject({
  kind: v.picklist(KINDS),
  subject: v.pipe(v.string(), v.description('As the result has it, such as the name of a state.')),
  object: v.optional(v.pipe(v.string(), v.description('Only in this object. Without it, in each.'))),
  reason: v.pipe(v.string(), v.regex(/\S/, 'it must say why the finding is intended')),
});

/** A finding that is intended. */
export type Acceptance = v.InferOutput<typeof acceptanceSchema>;

export interface Expectations {
  properties: { name: string; text: string; expect?: 'fails' }[];
  accept?: Acceptance[];
}

export interface Judged extends Result {
  /** The property is meant to fail. */
  expected?: 'fails';
  /** The reason for which this finding, or one that it follows from, is accepted. */
  accepted?: string;
}

export function accepts({ kind, subject, object }: Acceptance, result: Result): boolean {
  const isNamed = subject === result.subject || subject === result.name;
  return kind === result.kind && isNamed && (object === undefined || object === result.object);
}

export function acceptanceOf({ kind, subject, object }: Result, reason: string): Acceptance {
  return { kind, subject, object: kind === 'reachable' || kind === 'fires' ? object : undefined, reason };
}

export function judged(results: Result[], { properties, accept = [] }: Expectations): Judged[] {
  const failing = new Map(
    results.flatMap((result) => (result.verdict === 'fails' ? [[result.id, result] as const] : [])),
  );
  const reasonFor = (result: Result): string | undefined => {
    const seen = new Set<Result>();
    for (let at = failing.get(result.id); at && !seen.has(at); at = failing.get(at.causedBy ?? '')) {
      // Where a state is meant never to be reached, the transitions into it are meant never to fire.
      const findings = [at, ...(at.leadsTo ?? []).flatMap((id) => failing.get(id) ?? [])];
      const acceptance = accept.find((each) => findings.some((finding) => accepts(each, finding)));
      if (acceptance) return acceptance.reason;
      seen.add(at);
    }
    return undefined;
  };
  return results.map((result) => {
    const property =
      result.kind === 'property' ? properties.find(({ text }) => text === result.subject) : undefined;
    const accepted = accept.length > 0 ? reasonFor(result) : undefined;
    if (!property && accepted === undefined) return result;
    return {
      ...result,
      ...(property?.name && { name: property.name }),
      ...(property?.expect === 'fails' && { expected: property.expect }),
      ...(accepted !== undefined && { accepted }),
    };
  });
}

export function judgedById(results: Result[], expectations: Expectations): Map<string, Judged> {
  return new Map(judged(results, expectations).map((result) => [result.id, result]));
}

/** It fails, and is meant to. */
export function isIntended({ verdict, expected, accepted }: Judged): boolean {
  return verdict === 'fails' && (expected === 'fails' || accepted !== undefined);
}

/** Why a decided result is not as it should be, where its verdict alone does not say so. */
export function objectionTo(
  { verdict, expected, vacuous, assumptions }: Judged,
  strict: boolean,
): string | undefined {
  if (verdict === 'holds' && expected === 'fails') return 'It holds, but is expected to fail.';
  if (!strict || verdict === 'unknown') return undefined;
  if (vacuous) return 'It holds vacuously.';
  return assumptions.length > 0 ? 'It rests on an assumption that has not been confirmed.' : undefined;
}

export function isUnexpected(result: Judged, strict: boolean): boolean {
  return (result.verdict === 'fails' && !isIntended(result)) || objectionTo(result, strict) !== undefined;
}

/** Those that no finding needs. An undecided result may yet. */
export function unusedAcceptances(results: Result[], accept: Acceptance[] = []): Acceptance[] {
  return accept.filter(
    (each) => !results.some((result) => result.verdict !== 'holds' && accepts(each, result)),
  );
}
