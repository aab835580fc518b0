import { shareOf, answerTo, type Portfolio, type SignedAnswer } from '../engines/portfolio';
import { PropertyCompiler } from '../properties/compile';
import type { Property } from '../properties/resolve';
import { obligationsOf, timeBound, timedRuleOf } from '../properties/timed-rule';
import { formulaText } from '../system/formula/formula';
import type { TimeBound } from '../system/question';
import type { Run } from '../system/system';
import { latestTime, clocksAlong } from '../system/time/clocks';
import { durationText } from '../system/time/duration-text';
import { inTicks, microseconds, tickOf } from '../system/time/timers';
import { findBreach, type Breach } from '../trace/breach';
import { atStep, clause } from '../trace/explain';
import { assumptionsOn, listed, narrate } from '../trace/narrate';
import { lastStep, replayRun, type Replay } from '../trace/replay';
import type { Trace } from '../trace/trace';
import type { Exploration } from './exploration';
import type { PropertyEvidence } from './property-evidence';
import type { DraftResult } from './draft';

/** The search for a bound that holds ends at so many times the longest duration that the model or the property names. */
const FURTHEST_BOUND = 1024;
const MOST_MILLISECONDS = 5000;

type Broken = { replay: Replay; breach: Breach };

/** Times the monitored run, and then checks the model's part of it alone. */
function confirmed(
  { lowered }: Exploration,
  compiler: PropertyCompiler,
  property: Property,
  run?: Run,
): Broken | string {
  if (!run) return 'it is missing';
  const monitored = replayRun(compiler.system, run);
  const own = monitored.ok
    ? replayRun(lowered.system, compiler.monitor!.withoutMonitor(monitored.replay.run))
    : monitored;
  if (!own.ok) return own.fault;
  const breach = findBreach(lowered, timedRuleOf(property)!.rule, own.replay);
  return breach ? { replay: own.replay, breach } : 'it keeps the time bound';
}

function sentencesOf({ rule, premises, from, step, elapsed }: Breach, trace: Trace): string[] {
  const facts = listed(premises.map((premise) => clause(premise)));
  const when = from.isLast ? `Until step ${from.step + 1}` : atStep(trace, from.step);
  const arises = facts ? [`${when}, ${facts}.`] : [];
  const later = `${durationText(elapsed)} ${facts ? 'later' : from.step === 0 ? 'after the start' : `after step ${from.step}`}`;
  if (rule.kind === 'within')
    return [...arises, `Until ${later}, it does not happen that ${clause(rule.condition)}.`];
  return [
    ...arises,
    `${atStep(trace, step)}, ${elapsed > 0 ? later : 'at once'}, ${clause(rule.condition, false)}.`,
  ];
}

function evidenceFrom(
  { lowered, loweringOptions }: Exploration,
  { replay, breach }: Broken,
): PropertyEvidence & { ok: true } {
  const trace = narrate(lowered, loweringOptions, replay);
  return {
    ok: true,
    shown: { trace, explanation: sentencesOf(breach, trace), decidingStep: trace.steps.length - 1 },
    assumptions: assumptionsOn(lowered, replay.steps),
    isConclusive: true,
  };
}

/** Confirms and explains the run that breaks a time bound, or that bears out a claim about some run. */
export function timedEvidence(
  exploration: Exploration,
  compiler: PropertyCompiler,
  property: Property,
  answer: SignedAnswer,
): PropertyEvidence {
  const broken = confirmed(
    exploration,
    compiler,
    property,
    answer.verdict === 'unknown' ? undefined : answer.run,
  );
  return typeof broken === 'string' ? { ok: false, fault: broken } : evidenceFrom(exploration, broken);
}

function withBound(property: Property, bound: TimeBound): Property {
  if (property.kind === 'atom') return property;
  if ('left' in property)
    return { ...property, left: withBound(property.left, bound), right: withBound(property.right, bound) };
  return property.bound
    ? { ...property, bound }
    : { ...property, operand: withBound(property.operand, bound) };
}

/**
 * For a failed property with one time bound: how long the wait can be, or how short the hold, with the run that shows it.
 * That extreme is a whole number of the model's ticks, so halving the interval finds it.
 */
export async function tightestBound(
  exploration: Exploration,
  property: Property,
  failed: DraftResult,
  portfolio: Portfolio,
  until: number,
): Promise<Partial<DraftResult>> {
  const { lowered } = exploration;
  const [part, ...others] = obligationsOf(timedRuleOf(property)!.rule);
  const isOneBound = others.every(
    ({ kind, bound }) => kind === part.kind && bound.milliseconds === part.bound.milliseconds,
  );
  if (!isOneBound || failed.existential || !failed.trace?.run) return {};
  const deadline = Math.min(shareOf(until, 0.8), Date.now() + MOST_MILLISECONDS);
  const first = replayRun(lowered.system, failed.trace.run);
  const breach = first.ok && findBreach(lowered, timedRuleOf(property)!.rule, first.replay);
  if (!breach || breach.rule.kind === 'now') return {};
  const isWait = breach.rule.kind === 'within';
  const tick = tickOf(lowered.system);
  const durationOf = (ticks: number): number => (ticks * microseconds(tick)) / 1000;
  const restated = (ticks: number): Property => withBound(property, timeBound(durationOf(ticks), !isWait));
  const isEndless = ({ replay }: Broken): boolean =>
    latestTime(lowered.system, lastStep(replay).state, clocksAlong(lowered.system, replay.steps).at(-1)!) ===
    Infinity;
  const longest = Math.max(
    part.bound.milliseconds,
    tick,
    ...(lowered.system.timers ?? []).flatMap(({ latest }) => (latest < Infinity ? latest : [])),
  );

  // In ticks: a bound that fails, and one that holds. A hold of no time at all always holds.
  let worst: Broken = { replay: first.replay, breach };
  let failing = isWait
    ? Math.ceil(inTicks(breach.elapsed, tick)) - 1
    : Math.floor(inTicks(breach.elapsed, tick)) + 1;
  let holding = isWait ? Infinity : 0;
  while (Math.abs(holding - failing) > 1 && !(isWait && isEndless(worst))) {
    const ticks = holding === Infinity ? 2 * failing + 1 : Math.floor((failing + holding) / 2);
    if (durationOf(ticks) > FURTHEST_BOUND * longest) break;
    const compiler = new PropertyCompiler(lowered, [restated(ticks)], []);
    const question = compiler.question(restated(ticks));
    const answer = answerTo(
      (await portfolio.ask(compiler.system, { questions: [question], deadline })).answers,
      question,
    );
    const broken =
      answer.verdict === 'fails' && confirmed(exploration, compiler, restated(ticks), answer.run);
    if (answer.verdict === 'holds') holding = ticks;
    else if (!broken || typeof broken === 'string') break;
    else if (broken.breach.rule.kind === 'now') return {};
    else [failing, worst] = [ticks, broken];
  }

  const explained = (sentence: string): string[] => [...(failed.explanation ?? []), sentence];
  if (isWait && isEndless(worst)) return { explanation: explained('No bound holds: it can take any time.') };
  if (Math.abs(holding - failing) > 1) {
    return isWait && worst.breach !== breach
      ? {
          explanation: explained(
            `It can also take more than ${durationText(durationOf(failing))}, perhaps for ever.`,
          ),
        }
      : {};
  }
  const { shown, assumptions } = evidenceFrom(exploration, worst);
  const isAsCertain = assumptions.every((assumption) => failed.assumptions.includes(assumption));
  const extreme = durationText(durationOf(holding));
  const sentence = isWait
    ? `It can take ${extreme}, and no longer.`
    : holding > 0
      ? `It can end after ${extreme}, and no sooner.`
      : 'It can end at once.';
  return {
    ...(isAsCertain && shown),
    explanation: [...((isAsCertain ? shown : failed).explanation ?? []), sentence],
    ...((isWait || holding > 0) && {
      tightestBound: {
        milliseconds: durationOf(holding),
        formula: formulaText(restated(holding), ({ text }) => text),
      },
    }),
  };
}
