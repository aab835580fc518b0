import type { Diagnostic, Outcome } from '../source/diagnostic';
import { isCondition } from '../system/formula/formula';
import type { PropertyProblem } from '../properties/problem';
import { mentionsOf, readProperty } from '../properties/resolve';
import { hasTimeBound } from '../properties/timed-rule';
import type { Lowered } from '../semantics/lowered';
import { LineIndex } from '../source/span';
import { shareOf, type Portfolio } from '../engines/portfolio';
import { forRepeats } from './budget';
import { notTranslated } from './evidence';
import { isCheap, openQuestionsOf } from './open-questions';
import { compareReadings } from './other-readings';
import { Exploration } from './exploration';
import { fitted } from './queue-fitting';
import { fairnessRemedy } from './fairness-remedy';
import type { Subject } from './subject';
import { PropertyBatch, propertyHeading, type NamedProperty } from './property-batch';
import type { DraftResult } from './draft';

/** Stands for a file's name in the position of a problem in a property. */
export function propertySource(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return `property "${line.length > 60 ? `${line.slice(0, 59)}…` : line}"`;
}

export function problemDiagnostic(
  text: string,
  { severity, code, message, from, to }: PropertyProblem,
): Diagnostic {
  const position = new LineIndex(propertySource(text), text).span(from, to);
  return { severity, code, message, position };
}

export function readNamedProperty(lowered: Lowered, text: string): Outcome<NamedProperty> {
  const reading = readProperty(lowered, text);
  const diagnostics = reading.problems.map((problem) => problemDiagnostic(text, problem));
  return reading.ok
    ? { ok: true, value: { text, property: reading.value }, diagnostics }
    : { ok: false, diagnostics };
}

export function readFairness(lowered: Lowered, texts: string[]): Outcome<NamedProperty[]> {
  const conditions: NamedProperty[] = [];
  for (const text of texts) {
    const read = readNamedProperty(lowered, text);
    if (!read.ok) return read;
    if (!isCondition(read.value.property)) {
      const message =
        'A fairness condition has no temporal operator. Write only what should hold again and again.';
      const problem = {
        severity: 'error',
        code: 'temporal-fairness',
        message,
        from: 0,
        to: text.length,
      } as const;
      return { ok: false, diagnostics: [problemDiagnostic(text, problem)] };
    }
    conditions.push(read.value);
  }
  return { ok: true, value: conditions, diagnostics: [] };
}

interface Group {
  exploration: Exploration;
  texts: string[];
}

/**
 * Naming a variable or an event changes the System. Each property gets the one that it would get alone, so
 * that no verdict depends on which other properties are asked. One that cannot get it in time is in no group.
 */
function groupsOf(subject: Subject, texts: string[], deadline: number, known?: Exploration): Group[] {
  const whole = subject.lower();
  const byMentions = new Map<string, Group>();
  const bySystem = new Map<string, Group>();
  const plain: Group = { exploration: known ?? new Exploration(subject, {}), texts: [] };
  byMentions.set('[]', plain);
  for (const text of texts) {
    const mentions = mentionsOf([text, ...subject.settings.fairness.extra]);
    let group = byMentions.get(JSON.stringify(mentions));
    if (!group) {
      if (bySystem.size === 0) bySystem.set(fingerprint(whole), plain);
      const lowered = subject.lowerBy(deadline, { mentions });
      if (!lowered) continue;
      const key = fingerprint(lowered);
      group = bySystem.get(key) ?? { exploration: new Exploration(subject, { mentions }), texts: [] };
      bySystem.set(key, group);
      byMentions.set(JSON.stringify(mentions), group);
    }
    group.texts.push(text);
  }
  return [...new Set(byMentions.values())].filter((group) => group.texts.length > 0);
}

function fingerprint({ system, events, objects, openQuestions }: Lowered): string {
  return JSON.stringify([system, events, openQuestions, objects.map(({ attributes }) => attributes)]);
}

export interface PropertyResults {
  results: DraftResult[];
  diagnostics: Diagnostic[];
}

async function checkByDefault(
  group: Group,
  portfolio: Portfolio,
  deadline: number,
): Promise<PropertyResults> {
  const exploration = await fitted(group.exploration, portfolio, shareOf(deadline, 0.4));
  const fairness = readFairness(exploration.lowered, exploration.subject.settings.fairness.extra);
  const diagnostics = [...fairness.diagnostics];
  const results: DraftResult[] = [];
  const readable: NamedProperty[] = [];
  for (const text of group.texts) {
    const read = readNamedProperty(exploration.lowered, text);
    diagnostics.push(...read.diagnostics);
    if (read.ok && fairness.ok) readable.push(read.value);
    else {
      const reason = read.ok
        ? `A fairness condition cannot be read. ${fairness.diagnostics[0].message}`
        : read.diagnostics[0].message;
      results.push({
        ...propertyHeading(text),
        verdict: 'unknown',
        engine: portfolio.nominal,
        assumptions: [],
        reason,
        reasonCode: 'unreadable-property',
      });
    }
  }
  const untimed = readable.filter(({ property }) => !hasTimeBound(property));
  const timed = readable.filter((named) => !untimed.includes(named));
  const batches = [...(untimed.length > 0 ? [untimed] : []), ...timed.map((named) => [named])];
  for (const [index, named] of batches.entries()) {
    const batch = new PropertyBatch(exploration, named, fairness.ok ? fairness.value : [], diagnostics);
    results.push(
      ...(await batch.check(portfolio, shareOf(deadline, index === batches.length - 1 ? 1 : 0.5))),
    );
  }
  return { results, diagnostics };
}

/** What the automatic checks found out about the whole model, where they have run. */
interface Known {
  exploration?: Exploration;
  results?: DraftResult[];
}

async function checkGroup(
  group: Group,
  known: Known,
  portfolio: Portfolio,
  deadline: number,
): Promise<PropertyResults> {
  const began = Date.now();
  const { subject, lowered, loweringOptions, reachableStates } = group.exploration;
  const { results, diagnostics } = await checkByDefault(group, portfolio, deadline);
  const until = forRepeats(began, deadline);
  const compared = await compareReadings(results, {
    subject,
    questions: await openQuestionsOf(subject, lowered, portfolio, until, known.results),
    async check(reading, ...limits) {
      const exploration = new Exploration(reading, loweringOptions);
      return (await checkByDefault({ ...group, exploration }, ...limits)).results;
    },
    portfolio,
    deadline: until,
    isCheap: isCheap(lowered, reachableStates),
  });
  const offered = [];
  for (const result of compared.results) {
    const remedy = await fairnessRemedy(subject, result, async (fairer) => {
      const alone = {
        exploration: new Exploration(fairer, result.trace?.loweringOptions ?? {}),
        texts: [result.subject],
      };
      return (await checkByDefault(alone, portfolio.quickest, until)).results[0];
    });
    offered.push(remedy ? { ...result, remedy } : result);
  }
  return { results: offered, diagnostics };
}

/** Yields results as they come. */
export async function* checkProperties(
  subject: Subject,
  texts: string[],
  known: Known,
  portfolio: Portfolio,
  deadline: number,
): AsyncGenerator<PropertyResults> {
  if (texts.length === 0) return;
  const groups = groupsOf(subject, texts, deadline, known.exploration);
  const grouped = new Set(groups.flatMap((group) => group.texts));
  const late = texts.filter((text) => !grouped.has(text));
  if (late.length > 0)
    yield {
      results: late.map((text) => ({ ...propertyHeading(text), ...notTranslated(portfolio.nominal) })),
      diagnostics: [],
    };
  for (const [index, group] of groups.entries()) {
    yield checkGroup(group, known, portfolio, shareOf(deadline, index === groups.length - 1 ? 1 : 0.5));
  }
}

/** What would keep any of these properties from being checked. */
export function propertyErrors(subject: Subject, texts: string[], deadline: number): Diagnostic[] {
  const { extra } = subject.settings.fairness;
  if (texts.length === 0 && extra.length === 0) return [];
  const lowered = subject.lowerBy(deadline, { mentions: mentionsOf([...texts, ...extra]) });
  if (!lowered) return [];
  const readings = [readFairness(lowered, extra), ...texts.map((text) => readNamedProperty(lowered, text))];
  return readings.flatMap(({ ok, diagnostics }) => (ok ? [] : diagnostics));
}
