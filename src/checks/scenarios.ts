// Sequence diagrams as questions about runs: those of the state machines, and the diagram's own.
import type { Interaction } from '../model/interaction';
import { machineCasting, ownCasting, type Casting } from '../semantics/interaction/casting';
import {
  allEvents,
  consideredIn,
  fragmentClaims,
  scenarioOf,
  type Claim,
} from '../semantics/interaction/claims';
import { observe, type Observed } from '../semantics/interaction/observer';
import { eventsIn, sceneOf, type Link, type Scene } from '../semantics/interaction/scene';
import type { Lowered } from '../semantics/lowered';
import { not, or } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { listed } from '../trace/narrate';
import { shareOf, type Portfolio } from '../engines/portfolio';
import { Exploration, fitted, neverMarked } from './exploration';
import type { Subject } from './subject';
import { statedAssumption } from './assumptions';
import { atLastStep, deadlockQuestion } from './deadlock';
import type { DraftReport, DraftResult, Judgement, ResultIds } from './draft';
import { Findings } from './findings';
import type { Warning } from './report';

const UNMATCHED_GUARDS = 'The guards of the sequence diagram are not evaluated: any operand may apply.';
const MAX_NAMED_MESSAGES = 3;

type Verdict = Judgement & Pick<DraftResult, 'explanation' | 'element' | 'position'>;

interface Case {
  interaction: Interaction;
  scene: Scene;
  claim: Claim;
  casting: Casting;
  /** The runs are the diagram's own, and not those of state machines. */
  own: boolean;
}

function describeLink({ name, from, to }: Link): string {
  return [name, from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
}

function subjectOf({ interaction, claim, own }: Case): string {
  if (claim.kind === 'scenario') return `scenario ${interaction.name}`;
  const names = [...new Set(eventsIn(claim.subject).map(({ link }) => link))].map(({ name }) => name);
  const brief = `${names.slice(0, MAX_NAMED_MESSAGES).join(', ')}${names.length > MAX_NAMED_MESSAGES ? ', ...' : ''}`;
  const demand = claim.kind === 'neg' ? `neg (${brief}) never happens` : `assert (${brief}) is kept`;
  return `${demand} in ${own ? interaction.name : `the state machines, as ${interaction.name} demands`}`;
}

export class ScenarioChecks {
  constructor(
    private readonly subject: Subject,
    private readonly whole: Lowered,
    private readonly portfolio: Portfolio,
    private readonly report: DraftReport,
    private readonly ids: ResultIds,
  ) {}

  async run(deadline: number): Promise<void> {
    const cases = this.whole.objects
      .filter(({ kind }) => kind === 'interaction')
      .flatMap(({ name, behaviours }) => this.casesOf(name, behaviours[0]));
    for (const [index, one] of cases.entries()) {
      const kind = one.claim.kind === 'scenario' ? 'reachable' : 'assertion';
      const subject = subjectOf(one);
      const { id: element, position } = one.claim.frame?.fragment ?? one.interaction;
      const verdict = await this.verdict(one, shareOf(deadline, index === cases.length - 1 ? 0.9 : 0.5));
      this.report.results.push({
        id: this.ids.next(kind, subject),
        kind,
        subject,
        existential: kind === 'reachable',
        element,
        position,
        ...verdict,
      });
    }
    for (const warning of this.report.warnings.filter(({ code }) => code === 'non-local-choice')) {
      await this.showDisagreement(warning, shareOf(deadline, 0.5));
    }
  }

  private casesOf(object: string, id: string): Case[] {
    const { model } = this.subject;
    const interaction = model.behaviours.find((behaviour) => behaviour.id === id);
    if (interaction?.kind !== 'interaction') return [];
    const scene = sceneOf(model, interaction);
    const claims = fragmentClaims(scene.root);
    const own = claims.map((claim) => ({
      interaction,
      scene,
      claim,
      casting: ownCasting(object),
      own: true,
    }));
    const casting = machineCasting(scene, this.whole);
    if (!casting) return own;
    const visible = [scenarioOf(scene.root), ...claims].filter(({ subject }) =>
      eventsIn(subject).some(casting.ofEvent),
    );
    return [...own, ...visible.map((claim) => ({ interaction, scene, claim, casting, own: false }))];
  }

  private findingsOf(exploration: Exploration): Findings {
    return new Findings(exploration, this.report, this.ids);
  }

  private async verdict({ scene, claim, casting, own }: Case, deadline: number): Promise<Verdict> {
    const { subject, portfolio } = this;
    const only = this.whole.independentGroups
      .filter((group) => group.some((name) => casting.objects.includes(name)))
      .flat();
    const sends = allEvents(scene.root).filter((event) => event.end === 'send' && casting.ofEvent(event));
    // A send that is mentioned stays in the search. An outside event that is mentioned would come where it does nothing.
    const outside = new Set(this.whole.events.filter(({ offered }) => offered).map(({ name }) => name));
    const names = [...sends.map(({ link }) => link.name), ...consideredIn(claim.root)];
    const options = { only, mentions: own ? [] : names.filter((name) => !outside.has(name)) };
    const first = new Exploration(subject, options);
    const { lowered, loweringOptions } = await fitted(first, portfolio, shareOf(deadline, 0.3));
    const observed = observe(lowered, scene, claim, casting, !own);
    if (!observed) {
      return {
        verdict: 'unknown',
        engine: portfolio.nominal,
        assumptions: [],
        reason: 'The events of the sequence diagram can come in too many orders to follow.',
        reasonCode: 'too-many-orders',
      };
    }
    const exploration = new Exploration(subject, loweringOptions, observed.lowered);
    const ask = async (questions: StructuralQuestion[]): Promise<Findings> => {
      await exploration.askWithApproximations(portfolio, { questions, deadline });
      return this.findingsOf(exploration);
    };
    const verdict = await { scenario: canHappen, neg: neverHappens, assert: isKept }[claim.kind](
      observed,
      ask,
    );
    // These add ways to match the diagram, so they matter where a match was found.
    const isMatch = verdict.verdict === (claim.kind === 'scenario' ? 'holds' : 'fails');
    const leniencies = [
      ...(claim.guarded ? [UNMATCHED_GUARDS] : []),
      ...(casting.unmentioned.length > 0
        ? [
            `The state machines do not show ${listed(casting.unmentioned, 'or')}, so that part of the diagram is taken to happen.`,
          ]
        : []),
    ];
    return isMatch
      ? {
          ...verdict,
          assumptions: [
            ...verdict.assumptions,
            ...leniencies.map((text) => statedAssumption('scenario', text, 'adds-runs')),
          ],
        }
      : verdict;
  }

  /** Gives the warning the run in which the lifelines choose differently, and then wait for each other. */
  private async showDisagreement(warning: Warning, deadline: number): Promise<void> {
    const loweringOptions = { only: [warning.object], choosingAlone: warning.element };
    const exploration = new Exploration(this.subject, loweringOptions);
    const question = deadlockQuestion(exploration.lowered);
    await exploration.askWithApproximations(this.portfolio.quickest, { questions: [question], deadline });
    warning.trace = this.findingsOf(exploration).judge(question).judgement.trace ?? warning.trace;
  }
}

type Ask = (questions: StructuralQuestion[]) => Promise<Findings>;

/** It holds when some run goes through the whole diagram, and each message happens in its turn in some run. */
async function canHappen({ messages, completed }: Observed, ask: Ask): Promise<Verdict> {
  const questions = [...messages.map(({ mark }) => mark), completed].map((mark) => neverMarked([mark]));
  const findings = await ask(questions);
  const stop = questions.findIndex((question) => findings.exploration.answer(question).verdict !== 'fails');
  const { judgement } = findings.judge(questions.at(stop)!);
  if (judgement.verdict === 'unknown') return judgement;
  if (stop < 0)
    return { ...judgement, verdict: 'holds', explanation: atLastStep(judgement, 'the scenario is complete') };
  const { trace, decidingStep } =
    stop > 0 ? findings.judge(questions[stop - 1]).judgement : { trace: undefined, decidingStep: undefined };
  const link = messages.at(stop)?.link;
  const explanation = [
    link
      ? `The first message that cannot happen in its turn is ${describeLink(link)}.`
      : 'Each message can happen, but no one run goes through the whole diagram.',
    ...(trace ? [`This run gets as far as ${describeLink(messages[stop - 1].link)}.`] : []),
  ];
  return {
    ...judgement,
    verdict: 'fails',
    trace,
    decidingStep,
    explanation,
    ...(link && { element: link.message.id, position: link.message.position }),
  };
}

async function neverHappens({ completed, messages }: Observed, ask: Ask): Promise<Verdict> {
  const question = neverMarked([completed]);
  const { judgement } = (await ask([question])).judge(question);
  const names = listed(messages.slice(-MAX_NAMED_MESSAGES).map(({ link }) => link.name));
  return {
    ...judgement,
    explanation: atLastStep(judgement, `the forbidden trace is complete, ending in ${names}`),
  };
}

async function isKept({ broken, completed, owing, lowered }: Observed, ask: Ask): Promise<Verdict> {
  const strays = neverMarked([broken]);
  const stalls: StructuralQuestion = {
    kind: 'recoverable',
    goal: or(not(owing), lowered.cut),
    marks: [completed],
  };
  const findings = await ask([strays, stalls]);
  const { judgement } = findings.judge(strays);
  if (judgement.verdict !== 'holds')
    return {
      ...judgement,
      explanation: atLastStep(judgement, 'this is none of the continuations that the assert allows'),
    };
  const stalled = findings.judgeProgress(stalls);
  return {
    ...stalled,
    explanation: atLastStep(stalled, 'the messages that the assert demands can no longer follow'),
  };
}
