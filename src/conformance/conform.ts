import { growingCapacity } from '../checks/exploration';
import { liftedSettings } from '../checks/roomy-lowering';
import type { Subject } from '../checks/subject';
import { textsIn, wordsOf } from '../model/texts';
import { MAX_OWN_QUEUE, type Assumption, type Lowered, type LoweringOptions } from '../semantics/lowered';
import type { Diagnostic, Outcome } from '../source/diagnostic';
import { isTimed, keepTimers, needsClock } from '../system/time/timers';
import { narrate } from '../trace/narrate';
import { replayRun } from '../trace/replay';
import type { Trace } from '../trace/trace';
import { Follower, type Path } from './follower';
import {
  DATES_BEGIN,
  MAX_DATA_CASES,
  readLog,
  surveyLog,
  type Entry,
  type LogFile,
  type LogSurvey,
} from './log';
import { addressesOf } from './matching';
import { mismatchOf, type Mismatch } from './mismatch';
import { MAX_WAYS, StateGraph, TooManyWays, type Cut } from './state-graph';
import type { Window } from './timing';

export interface ConformOptions {
  /** An event that fires nothing is passed over. */
  allowDrops?: boolean;
  /** How far a timestamp may be off, in milliseconds. */
  tolerance?: number;
  /** Also give a run that fits the last lines followed, if the log has no more entries than this. */
  traceUpTo?: number;
}

export interface Conformance extends Partial<Mismatch> {
  /** Null when a limit was met first. */
  conforms: boolean | null;
  /** The first impossible line, from 1; or that at which a limit was met. */
  line: number | null;
  /** The lines that hold something, in the whole log. */
  entries: number;
  /** The transitions that every run which fits the log has fired. */
  coverage: { covered: number; total: number; missed: string[] };
  assumptions: string[];
  trace?: Trace;
}

/** A line without a time is held back until one with a time says how late it can be, but only so many are. */
const MAX_HELD_LINES = 10_000;
/** Of one delayed event that are pending at once. */
const MAX_COPIES = 16;
const MAX_LIFTS = 40;
/** A wide range costs a single run nothing, and each widening costs a reading of the log. */
const RANGE_GROWTH = 1024;

interface Attempt {
  conformance: Conformance;
  cuts: Cut[];
  /** Where a step met an assumption that more room would lift. */
  rooms: NonNullable<Assumption['room']>[];
  /** A step was cut at the line that failed. */
  isCutShort: boolean;
}

/** Gives each entry with the time at which it may have come. */
function timed(
  survey: LogSurvey,
  tolerance: number,
  visit: (entry: Entry, window?: Window) => boolean,
): (entry?: Entry) => boolean {
  const zero = zeroOf(survey);
  let held: Entry[] = [];
  return (entry) => {
    if (entry && entry.time === undefined && held.length < MAX_HELD_LINES) return held.push(entry) > 0;
    const time = entry?.time === undefined ? undefined : entry.time - zero;
    const before = time === undefined ? undefined : { earliest: -Infinity, latest: time + tolerance };
    if (held.length > 0) {
      const earlier = held;
      held = [];
      if (!earlier.every((each) => visit(each, before))) return false;
    }
    return !entry || visit(entry, before && { earliest: time! - tolerance, latest: before.latest });
  };
}

/** Dates count from the first, which keeps them exact in microseconds. */
function zeroOf({ firstTime = 0 }: LogSurvey): number {
  return firstTime >= DATES_BEGIN ? firstTime : 0;
}

function traceOf(
  lowered: Lowered,
  options: LoweringOptions,
  last: Path,
  times: Map<number | undefined, number>,
): Trace | undefined {
  const paths: Path[] = [];
  for (let path: Path | undefined = last; path; path = path.before) paths.push(path);
  const [start, ...rest] = paths.reverse();
  const moves = rest.map(({ move, line }) => ({ ...move, at: times.get(line) }));
  const replayed = replayRun(lowered.system, { startChoices: start.move.choices, moves });
  if (!replayed.ok) return undefined;
  const trace = narrate(lowered, options, replayed.replay);
  const steps = trace.steps.map((step, index) => {
    const { line } = paths[index];
    return line === undefined ? step : { ...step, summary: `Line ${line}: ${step.summary}` };
  });
  return { ...trace, steps };
}

async function attempt(
  subject: Subject,
  loweringOptions: LoweringOptions,
  log: LogFile,
  survey: LogSurvey,
  { allowDrops = false, tolerance = 0, traceUpTo = -1 }: ConformOptions,
  ignoresDurations: boolean,
): Promise<Attempt> {
  const lowered = subject.lower(loweringOptions);
  const graph = new StateGraph(
    lowered,
    new Map(loweringOptions.loggedData),
    keepTimers(lowered.system, (timer) => !ignoresDurations && needsClock(timer)),
  );
  const usesTimes = survey.firstTime !== undefined && isTimed(graph.system);
  const [startsAtZero, keepsPaths] = [usesTimes && zeroOf(survey) === 0, survey.entries <= traceUpTo];
  const times = new Map<number | undefined, number>();
  let follower: Follower | undefined;
  let [line, cutsBefore] = [1, 0];
  let verdict: Pick<Conformance, 'conforms' | 'line'> & Partial<Mismatch> = { conforms: true, line: null };
  let path: Path | undefined;
  try {
    const following = (follower = new Follower(graph, { allowDrops, startsAtZero, keepsPaths }));
    const visit = (entry: Entry, window?: Window): boolean => {
      [line, cutsBefore] = [entry.line, graph.cutCount];
      if (keepsPaths && startsAtZero && tolerance === 0 && entry.time !== undefined)
        times.set(line, entry.time);
      if (following.follow(entry.says, line, window)) return true;
      verdict = { conforms: false, line, ...mismatchOf(following, entry.says, window) };
      return false;
    };
    const take = usesTimes ? timed(survey, tolerance, visit) : (entry?: Entry) => !entry || visit(entry);
    // The log may have grown since it was surveyed.
    let left = survey.entries;
    await readLog(log, survey.words, (entry) => left > 0 && take(entry) && --left > 0);
    if (verdict.conforms && left > 0) throw new Error(`${log.name} changed while it was read.`);
    if (verdict.conforms) take();
    path = following.finish().at(0)?.path;
  } catch (error) {
    if (!(error instanceof TooManyWays)) throw error;
    const reason = `The model can get here in more than ${MAX_WAYS.toLocaleString('en')} ways. Let the log say more, such as states or times.`;
    if (verdict.conforms) verdict = { conforms: null, line, reason };
  }
  const isCertain = ({ bit }: { bit: bigint }): boolean => ((follower?.certain ?? 0n) & bit) !== 0n;
  const isSeveral = new Set(graph.edges.map(({ object }) => object)).size > 1;
  const missed = graph.edges
    .filter((edge) => !isCertain(edge))
    .map(({ object, edge }) => (isSeveral ? `${object}: ` : '') + edge.description);
  // A run that is found rests on the steps that it takes. That none is found rests on whatever may hide runs.
  const hiding = graph.assumptions.filter(
    ({ assumption, bit }) => assumption.effect === 'hides-runs' && (graph.met & bit) !== 0n,
  );
  const assumptions = (verdict.conforms ? graph.assumptions.filter(isCertain) : hiding).map(
    ({ assumption }) => assumption.text,
  );
  const rooms = graph.assumptions.flatMap(({ assumption: { room }, bit }) =>
    room && (graph.met & bit) !== 0n ? room : [],
  );
  if (ignoresDurations && verdict.conforms)
    assumptions.push('Timers are taken to fire in any order, as there are too many ways to time them.');
  const conformance = {
    ...verdict,
    entries: survey.entries,
    coverage: { covered: graph.edges.length - missed.length, total: graph.edges.length, missed },
    assumptions,
    trace: path && traceOf(lowered, loweringOptions, path, times),
  };
  return { conformance, rooms, cuts: [...graph.cuts.values()], isCutShort: graph.cutCount > cutsBefore };
}

/**
 * The outside may also send what an object only raises for itself, and what a chart takes by a prefix or a wildcard.
 * What comes from another object or from a timer must really have been sent.
 */
function offering(subject: Subject, logged: Iterable<string>): Subject {
  const { settings } = subject;
  const lowered = subject.lower();
  const excluded = new Set([
    ...lowered.commands.flatMap(({ cause, event }) =>
      cause === 'message' || cause === 'timer' ? (event ?? []) : [],
    ),
    ...lowered.events.flatMap(({ name, offered }) =>
      offered || /^(done|error)(\.|$)/.test(name) ? name : [],
    ),
  ]);
  const names = [...logged]
    .flatMap((event) => addressesOf(lowered, event).slice(-1))
    .map(({ event }) => event);
  const offer = [...new Set([...settings.environment.offer, ...names.filter((name) => !excluded.has(name))])];
  return subject.withSettings({ ...settings, environment: { ...settings.environment, offer } });
}

function dataOf(
  lowered: Lowered,
  { events }: LogSurvey,
): Pick<LoweringOptions, 'loggedData'> & { warnings: Diagnostic[] } {
  const byEvent = new Map<string, string[]>();
  for (const [name, cases] of events) {
    const { event } = addressesOf(lowered, name).at(-1)!;
    if (cases.size > 0) byEvent.set(event, [...new Set([...(byEvent.get(event) ?? []), ...cases])]);
  }
  const warnings = [...byEvent].flatMap(([event, { length }]): Diagnostic[] => {
    const message = `"${event}" comes with over ${MAX_DATA_CASES} different values. Those that the model gives no finite type are not looked at.`;
    return length > MAX_DATA_CASES ? [{ severity: 'warning', code: 'too-many-values', message }] : [];
  });
  return { loggedData: [...byEvent].filter(([, { length }]) => length <= MAX_DATA_CASES), warnings };
}

/** Is this log a run of the model? Bounds of our own choosing are lifted as far as the log needs. */
export async function conform(
  given: Subject,
  log: LogFile,
  options: ConformOptions = {},
): Promise<Outcome<Conformance>> {
  const survey = await surveyLog(
    log,
    wordsOf([
      ...textsIn(given.model),
      ...Object.values(given.settings.guards),
      ...Object.values(given.settings.effects),
    ]),
  );
  if (!survey.ok) return survey;
  const { loggedData, warnings } = dataOf(given.lower(), survey.value);
  const diagnostics = [...given.lower().diagnostics, ...warnings];
  if (survey.value.entries === 0)
    diagnostics.push({
      severity: 'warning',
      code: 'empty-log',
      message: `${log.name} holds no event, so it shows nothing.`,
    });
  let subject = offering(given, survey.value.events.keys());
  const capacities: Record<string, number> = {};
  let [ignoresDurations, failedAt] = [false, -1];
  for (let lifts = 0; ; lifts++) {
    const loweringOptions = { capacities: { ...capacities }, keepsEveryDeferred: true, loggedData };
    const { conformance, cuts, rooms, isCutShort } = await attempt(
      subject,
      loweringOptions,
      log,
      survey.value,
      options,
      ignoresDurations,
    );
    const lowered = subject.lower(loweringOptions);
    if (conformance.conforms === null && !ignoresDurations && isTimed(lowered.system)) {
      ignoresDurations = true;
      continue;
    }
    const cramped =
      conformance.conforms === null ? [] : rooms.filter(({ capacity }) => capacity < MAX_COPIES);
    for (const { key, capacity } of cramped) capacities[key] = 4 * capacity;
    if (cramped.length > 0 && lifts < MAX_LIFTS) continue;
    if (conformance.conforms !== false) return { ok: true, value: conformance, diagnostics };

    const ours = cuts.filter(({ bound, before }) => {
      const capacity = growingCapacity(bound);
      if (capacity !== undefined) capacities[bound.key] = Math.min(MAX_OWN_QUEUE, 4 * capacity);
      const lifted = liftedSettings(given.settings, subject.settings, lowered, bound, before, RANGE_GROWTH);
      if (lifted) subject = subject.withSettings(lifted);
      return lifted !== undefined || (capacity !== undefined && capacity < MAX_OWN_QUEUE);
    });
    // A queue can always be filled by a branch that lags, so more room is given only while it helps.
    const isHelping =
      conformance.line! > failedAt || (isCutShort && ours.some(({ bound }) => bound.limit.kind === 'range'));
    if (ours.length === 0 || !isHelping || lifts >= MAX_LIFTS) {
      const bounds = cuts.map(({ bound }) => `No run is followed past the bound "${bound.description}".`);
      return {
        ok: true,
        value: { ...conformance, assumptions: [...conformance.assumptions, ...bounds] },
        diagnostics,
      };
    }
    failedAt = conformance.line!;
  }
}
