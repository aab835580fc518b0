import type { Report } from '../checks/report';
import type { Subject } from '../checks/subject';
import { roomFor, waysTo, type Asking } from '../checks/ways';
import { shareOf } from '../engines/portfolio';
import type { Lowered } from '../semantics/lowered';
import { refuse, type Outcome } from '../source/diagnostic';
import { replayRun } from '../trace/replay';
import type { Trace } from '../trace/trace';
import { Legs } from './legs';
import { hostOf, StepTeller, transitionKey, type Told } from './steps';
import type { Test, TestSuite, Uncovered } from './suite';
import { Tour } from './tour';

/** The first look is short: a search for a transition that never fires would go through every position. */
const POSITIONS = { first: 1000, all: 20_000 };
const MAX_NAMED_STEPS = 6;

function testOf(teller: StepTeller, [start, ...rest]: Told[], name?: string): Test {
  const steps = rest.map(({ step }) => step);
  const words = steps.map(
    ({ event, wait, timer, choices }) => event ?? timer ?? (wait === undefined ? choices?.[0] : `${wait} ms`),
  );
  const brief = words.slice(0, MAX_NAMED_STEPS).join(', ') + (words.length > MAX_NAMED_STEPS ? ', …' : '');
  const covers = [...new Set([start, ...rest].flatMap(({ fired }) => fired))].map((key) =>
    teller.titles.get(key)!,
  );
  return { name: name ?? (brief || 'the start'), covers, start: start.step, steps };
}

function coveredBy(tests: Test[]): number {
  return new Set(tests.flatMap(({ covers }) => covers)).size;
}

function suiteOf({ legs, titles }: StepTeller, tests: Test[], uncovered: Uncovered[]): TestSuite {
  const { lowered } = legs;
  const states = lowered.objects.flatMap(({ places }) =>
    places.flatMap(({ name, atomic }) => (atomic ? name : [])),
  );
  return {
    tests,
    uncovered,
    covered: coveredBy(tests),
    transitions: titles.size,
    states: [...new Set(states)].sort(),
    host: hostOf(lowered, legs),
  };
}

/** A run that needs choices may not be usable, so it makes no other run spare. */
function withoutSpares(runs: Told[][]): Told[][] {
  const kept = new Set(runs);
  const isSteered = (run: Told[]): boolean => run.every(({ step }) => !step.choices);
  for (const run of runs) {
    const others = [...kept].filter((other) => other !== run && (isSteered(other) || !isSteered(run)));
    const covered = new Set(others.flat().flatMap(({ fired }) => fired));
    if (others.length > 0 && run.every(({ fired }) => fired.every((key) => covered.has(key))))
      kept.delete(run);
  }
  return [...kept];
}

function transitionsOf({
  objects,
}: Lowered): { key: string; object: string; element: string; transition: string }[] {
  return objects.flatMap(({ name: object, edges }) =>
    edges
      .filter(({ checked }) => checked)
      .map(({ element, description }) => ({
        key: transitionKey(object, element),
        object,
        element,
        transition: description,
      })),
  );
}

function whyNever(report: Report, object: string, element: string): string {
  const result = report.results.find(
    (each) => each.kind === 'fires' && each.object === object && each.element === element,
  );
  if (result?.verdict !== 'fails') return 'No run within the bounds takes it.';
  const cause = report.results.find(({ id, kind }) => id === result.causedBy && kind === 'reachable');
  const why = cause ? [`${cause.subject} is never reached.`] : (result.explanation ?? ['No run takes it.']);
  return [...why, ...result.assumptions.map((text) => `Rests on: ${text}`)].join(' ');
}

/** A few runs that together fire every transition that can fire. `check` is asked why the others cannot. */
export async function generateTests(
  subject: Subject,
  asking: Asking,
  check: (timeoutSeconds: number) => Promise<Report>,
): Promise<TestSuite> {
  const { lowered } = await roomFor(subject, asking);
  const teller = new StepTeller(new Legs(lowered));
  const tour = new Tour(teller);
  const wanted = new Set(teller.titles.keys());
  const { deadline } = asking;
  const runs = tour.runs(wanted, { positions: POSITIONS.first, deadline, withChoices: false });

  const open = transitionsOf(lowered).filter(({ key }) => wanted.has(key));
  const ways =
    open.length > 0 ? await waysTo(lowered, open, { ...asking, deadline: shareOf(deadline, 0.5) }) : [];
  const dead = open.filter((_, index) => ways[index].kind === 'never');
  for (const { key } of dead) wanted.delete(key);
  for (const withChoices of [false, true])
    runs.push(...tour.runs(wanted, { positions: POSITIONS.all, deadline, withChoices }));

  // What is left needs another order of messages, an event between two deadlines, or a longer way.
  for (const [index, way] of ways.entries()) {
    if (way.kind !== 'found' || !wanted.has(open[index].key)) continue;
    const run = teller.along(way.replay);
    const fired = run.flatMap((told) => told.fired).filter((key) => wanted.delete(key));
    if (fired.length > 0) runs.push(run);
  }
  const uncovered = open.flatMap(({ key, object, transition }, index): Uncovered[] => {
    const way = ways[index];
    const reason =
      way.kind === 'unknown'
        ? way.reason
        : 'After it fires, the model passes a bound or never comes to rest.';
    return wanted.has(key)
      ? [{ transition, object, verdict: way.kind === 'unknown' ? 'unknown' : 'never-rests', reason }]
      : [];
  });
  const report = dead.length > 0 ? await check(Math.max(1, (deadline - Date.now()) / 1000)) : undefined;
  for (const { object, element, transition } of dead)
    uncovered.push({
      transition,
      object,
      verdict: 'never-fires',
      reason: whyNever(report!, object, element),
    });

  const all =
    runs.length > 0
      ? withoutSpares(runs)
      : teller
          .answers({ kind: 'start' })
          .slice(0, 1)
          .map((start) => [start]);
  const tests = all.map((run) => testOf(teller, run));
  return suiteOf(
    teller,
    tests.map((test, index) => ({ ...test, name: `${index + 1}: ${test.name}` })),
    uncovered,
  );
}

/** A suite whose one test follows this trace. Of a loop, it goes round once. */
export function testOfTrace(
  subject: Subject,
  { run, loweringOptions }: Trace,
  name: string,
): Outcome<TestSuite> {
  const lowered = subject.lower(loweringOptions);
  const replayed = run && replayRun(lowered.system, run);
  if (!replayed?.ok) return refuse('run-does-not-fit', 'This trace is no run of the model as it is now.');
  const teller = new StepTeller(new Legs(lowered));
  const told = teller.along(replayed.replay);
  if (told.length === 0)
    return refuse('no-run', 'The model does not come to rest after its start, so there is nothing to test.');
  return {
    ok: true,
    value: suiteOf(teller, [testOf(teller, told, name)], []),
    diagnostics: [],
  };
}

/** A test for each result that has a trace. */
export function testsOfResults(subject: Subject, { results, diagnostics }: Report): Outcome<TestSuite> {
  const suites = results.flatMap(({ trace, subject: name }) => {
    const made = trace && testOfTrace(subject, trace, name);
    return made?.ok ? made.value : [];
  });
  const without = results
    .filter(({ trace }) => !trace)
    .map(({ subject: name, verdict }) => `"${name}" ${verdict === 'unknown' ? 'is undecided' : verdict}`);
  const message = `${without.join(', ')}, with no run to make a test of.`;
  if (suites.length === 0) return refuse('no-run', message);
  const notes = without.length > 0 ? [{ severity: 'warning' as const, code: 'no-run', message }] : [];
  const tests = suites.flatMap((suite) => suite.tests);
  return {
    ok: true,
    value: { ...suites[0], tests, covered: coveredBy(tests) },
    diagnostics: [...diagnostics, ...notes],
  };
}
