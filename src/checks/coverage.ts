import type { Edge, Lowered, LoweredObject, Place } from '../semantics/lowered';
import { listed } from '../trace/narrate';
import { answerTo, type Portfolio } from '../engines/portfolio';
import { neverMarked, type NeverMarked } from './exploration';
import { rejection, undecided, type Findings, type Judgement } from './findings';
import { offerRemedy, withheldEvents } from './remedies';
import type { Result } from './report';
import { withoutAssumedSteps, WitnessReader } from './witnesses';

/** A state that should be reachable, or a transition that should fire. */
export type Target = { object: LoweredObject; question: NeverMarked } & (
  { kind: 'reachable'; part: Place } | { kind: 'fires'; part: Edge }
);

export function targetsOf({ objects }: Lowered): Target[] {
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
  if (answer.verdict === 'unknown') return undecided(answer);
  if (answer.verdict === 'holds') return { verdict: 'fails', engine, assumptions: findings.hiddenRuns };
  if (!exploration.hasAssumptions) return { verdict: 'holds', engine, assumptions: [] };
  const assumptions = answer.run && witnesses.assumptionsOf(answer.run, question.marks);
  if (!assumptions) return rejection(engine, 'it does not get where it should', findings.diagnostics);
  return { verdict: 'holds', engine, assumptions: assumptions.map(({ text }) => text) };
}

function whyNever(findings: Findings, target: Target): Partial<Result> {
  const { lowered } = findings.exploration;
  if (target.kind === 'reachable') return { explanation: [`No run enters ${target.part.name}.`] };
  const withheld = withheldEvents(lowered, [target.part]);
  if (withheld.length === 0) {
    const { events, description } = target.part;
    const obstacles = [
      events.some((event) => !lowered.events.some(({ name, offered }) => offered && name === event)) &&
        'its event never comes there',
      description.includes('[') && 'its guard is always false there',
      'something else always goes first',
    ].flatMap((obstacle) => obstacle || []);
    return { explanation: [`No run takes it: ${listed(obstacles, 'or')}.`] };
  }
  const isOwn = lowered.events.some(({ name, sentByModel }) => sentByModel && withheld.includes(name));
  const why = isOwn ? 'because the model sends that itself' : 'as the settings stand';
  return {
    explanation: [`No run takes it. The environment does not send ${listed(withheld, 'or')}, ${why}.`],
    assumptions: [
      ...findings.hiddenRuns,
      ...(isOwn ? [`The environment never sends ${listed(withheld, 'or')}.`] : []),
    ],
    remedy: offerRemedy(findings.settings, withheld),
  };
}

/** The `reachable` and `fires` results, in the order of the targets. */
export async function coverageResults(
  findings: Findings,
  targets: Target[],
  portfolio: Portfolio,
  deadline: number,
): Promise<Result[]> {
  const { lowered, system } = findings.exploration;
  const witnesses = new WitnessReader(lowered);
  const results = targets.map((target): Result => {
    const { kind, object, part } = target;
    const subject = target.kind === 'reachable' ? target.part.name : target.part.description;
    const judgement = judge(findings, witnesses, target);
    return {
      id: findings.id(kind, object.name, subject),
      kind,
      subject,
      ...judgement,
      ...(judgement.verdict === 'fails' && whyNever(findings, target)),
      existential: true,
      object: object.name,
      element: part.element,
      position: part.position,
    };
  });

  // The shortest way there may rest on an assumption that a longer one does without.
  const doubted = targets.flatMap(({ question }, index) =>
    results[index].verdict === 'holds' && results[index].assumptions.length > 0
      ? [{ question, result: results[index] }]
      : [],
  );
  if (doubted.length === 0) return results;
  const questions = doubted.map(({ question }) => question);
  const query = { questions, withoutRun: new Set(questions), deadline };
  const { answers } = await portfolio.quickest.ask(withoutAssumedSteps(system, lowered), query);
  for (const { question, result } of doubted) {
    if (answerTo(answers, question).verdict === 'fails') result.assumptions = [];
  }
  return results;
}
