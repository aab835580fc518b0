import { enginesFor } from '../engines/host';
import { answerTo, type Portfolio } from '../engines/portfolio';
import type { ElementId } from '../model/element';
import type { Model } from '../model/model';
import type { Edge, Lowered, LoweredObject, Place } from '../semantics/lowered';
import { listed } from '../trace/narrate';
import { mayHideParts, statedAssumption } from './assumptions';
import { briefly } from './budget';
import { foldCauses, orphansOf } from './causes';
import { withoutAssumedSteps, WitnessReader } from './certain-runs';
import type { DraftResult, Judgement } from './draft';
import { rejection, undecided } from './evidence';
import { neverMarked, type NeverMarked } from './exploration';
import type { Check, Findings } from './findings';
import { offerRemedy, withheldEvents } from './remedies';

/** A state that should be reachable, or a transition that should fire. */
type Target = { object: LoweredObject; question: NeverMarked } & (
  { kind: 'reachable'; part: Place } | { kind: 'fires'; part: Edge }
);

function targetsOf({ objects }: Lowered): Target[] {
  return objects.flatMap((object): Target[] => [
    ...object.places
      .filter(({ checked }) => checked)
      .map((part): Target => ({ kind: 'reachable', object, part, question: neverMarked(part.marks) })),
    ...object.edges
      .filter(({ checked }) => checked)
      .map((part): Target => ({ kind: 'fires', object, part, question: neverMarked(part.marks) })),
  ]);
}

function judge(findings: Findings, witnesses: WitnessReader, { question }: Target): Judgement {
  const { exploration } = findings;
  const answer = exploration.answer(question);
  const { engine } = answer;
  const signature = { engine, confirmableBy: enginesFor(question) };
  if (answer.verdict === 'unknown') return undecided(answer);
  if (answer.verdict === 'holds') return { verdict: 'fails', ...signature, assumptions: findings.hiddenRuns };
  const assumptions = exploration.hasAssumptions
    ? answer.run && witnesses.assumptionsOf(answer.run, question.marks)
    : [];
  if (!assumptions) return rejection(engine, 'it does not get where it should', findings.report.diagnostics);
  return { verdict: 'holds', ...signature, assumptions, notes: { isShownByRun: true } };
}

/** What the diagram itself tells of why a part may be dead. */
interface Drawing {
  orphans: Set<ElementId>;
  guarded: Set<ElementId>;
}

function drawingOf(model: Model): Drawing {
  const arrows = model.behaviours.flatMap((behaviour): { id: ElementId; guard?: unknown }[] =>
    behaviour.kind === 'stateMachine'
      ? behaviour.transitions
      : behaviour.kind === 'activity'
        ? behaviour.edges
        : [],
  );
  return {
    orphans: orphansOf(model),
    guarded: new Set(arrows.filter(({ guard }) => guard).map(({ id }) => id)),
  };
}

function whyNever(findings: Findings, target: Target, { orphans, guarded }: Drawing): Partial<DraftResult> {
  const { lowered, subject } = findings.exploration;
  if (target.kind === 'reachable' && orphans.has(target.part.element)) {
    const assumptions = findings.hiddenRuns.filter(mayHideParts);
    return {
      explanation: [`No arrow leads to ${target.part.name}.`],
      assumptions,
      notes: { isOrphan: true },
    };
  }
  if (target.kind === 'reachable') return { explanation: [`No run enters ${target.part.name}.`] };
  const withheld = withheldEvents(lowered, [target.part]);
  if (withheld.length === 0) {
    const { events, element } = target.part;
    const obstacles = [
      events.some((event) => !lowered.events.some(({ name, offered }) => offered && name === event)) &&
        'its event never comes there',
      guarded.has(element) && 'its guard is always false there',
      'something else always goes first',
    ].flatMap((obstacle) => obstacle || []);
    return { explanation: [`No run takes it: ${listed(obstacles, 'or')}.`] };
  }
  const isOwn = lowered.events.some(({ name, sentByModel }) => sentByModel && withheld.includes(name));
  // An open question is listed only if its other reading changes the verdict.
  const unquestioned = withheld.filter(
    (name) => isOwn && !lowered.openQuestions.some(({ event }) => event === name),
  );
  const why = isOwn ? 'because the model sends that itself' : 'as the settings stand';
  return {
    explanation: [`No run takes it. The environment does not send ${listed(withheld, 'or')}, ${why}.`],
    assumptions: [
      ...findings.hiddenRuns,
      ...unquestioned.map((event) => ({
        ...statedAssumption('withheld', `The environment never sends ${event}.`),
        about: event,
      })),
    ],
    remedy: offerRemedy(subject.settings, withheld),
  };
}

/** The `reachable` and `fires` results, in the order of the targets. */
async function coverageResults(
  findings: Findings,
  targets: Target[],
  portfolio: Portfolio,
  deadline: number,
): Promise<DraftResult[]> {
  const {
    lowered,
    system,
    subject: { model },
  } = findings.exploration;
  const witnesses = new WitnessReader(lowered);
  const drawing = drawingOf(model);
  const results = targets.map((target): DraftResult => {
    const { kind, object, part } = target;
    const subject = target.kind === 'reachable' ? target.part.name : target.part.description;
    const judgement = judge(findings, witnesses, target);
    return {
      id: findings.ids.next(kind, object.name, subject),
      kind,
      subject,
      ...judgement,
      ...(judgement.verdict === 'fails' && whyNever(findings, target, drawing)),
      existential: true,
      object: object.name,
      element: part.element,
      position: part.position,
    };
  });
  foldCauses(model, lowered, targets, results);

  // The shortest way there may rest on an assumption that a longer one does without.
  const doubted = targets.flatMap(({ question }, index) =>
    results[index].verdict === 'holds' && results[index].assumptions.length > 0
      ? [{ question, result: results[index] }]
      : [],
  );
  if (doubted.length === 0) return results;
  const questions = doubted.map(({ question }) => question);
  const query = { questions, withoutRun: new Set(questions), deadline: briefly(deadline) };
  const { answers } = await portfolio.quickest.ask(withoutAssumedSteps(system, lowered).system, query);
  for (const { question, result } of doubted) {
    if (answerTo(answers, question).verdict === 'fails') result.assumptions = [];
  }
  return results;
}

export const coverageCheck: Check = (lowered) => {
  const targets = targetsOf(lowered);
  const questions = targets.map(({ question }) => question);
  return {
    questions,
    // A run is needed only to see which assumptions it meets.
    withoutRun: lowered.assumptions.length > 0 ? [] : questions,
    results: (findings, portfolio, deadline) => coverageResults(findings, targets, portfolio, deadline),
  };
};
