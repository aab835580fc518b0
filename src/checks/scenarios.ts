// Sequence diagrams as questions about runs: those of the state machines, and the diagram's own.
import type { Interaction } from '../model/interaction';
import { machineBinding, ownBinding, type LifelineBinding } from '../semantics/interaction/lifeline-binding';
import {
  allEvents,
  consideredIn,
  fragmentRequirements,
  scenarioOf,
  type Requirement,
} from '../semantics/interaction/requirements';
import { observe, type Observed } from '../semantics/interaction/observer';
import { eventsIn, treeOf, type MessageUse, type InteractionTree } from '../semantics/interaction/tree';
import type { Lowered } from '../semantics/lowered';
import { not, or } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { listed } from '../trace/narrate';
import { shareOf, type Portfolio } from '../engines/portfolio';
import { Exploration, neverMarked } from './exploration';
import { fitted } from './queue-fitting';
import type { Subject } from './subject';
import { statedAssumption } from './assumptions';
import { atLastStep, deadlockQuestion } from './deadlock';
import type { DraftReport, DraftResult, Judgement, ResultIds } from './draft';
import { Findings } from './findings';
import type { Warning } from './report';

const UNMATCHED_GUARDS = 'The guards of the sequence diagram are not evaluated: any operand may apply.';
const UNMATCHED_ARGUMENTS = 'Messages of the sequence diagram are matched by name, whatever their arguments.';
/** An argument that is a value, and not just a parameter's name. */
const VALUE = /^(-?\d|["']|(true|false)$)|=/;
const MAX_NAMED_MESSAGES = 3;

type Verdict = Judgement & Pick<DraftResult, 'explanation' | 'element' | 'position'>;

interface Case {
  interaction: Interaction;
  tree: InteractionTree;
  requirement: Requirement;
  binding: LifelineBinding;
  /** The runs are the diagram's own, and not those of state machines. */
  own: boolean;
}

function describeMessage({ name, from, to }: MessageUse): string {
  return [name, from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
}

function subjectOf({ interaction, requirement, own }: Case): string {
  if (requirement.kind === 'scenario') return `scenario ${interaction.name}`;
  const names = [...new Set(eventsIn(requirement.subject).map(({ use }) => use))].map(({ name }) => name);
  const brief = `${names.slice(0, MAX_NAMED_MESSAGES).join(', ')}${names.length > MAX_NAMED_MESSAGES ? ', ...' : ''}`;
  const demand = requirement.kind === 'neg' ? `neg (${brief}) never happens` : `assert (${brief}) is kept`;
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
      const kind = one.requirement.kind === 'scenario' ? 'reachable' : 'assertion';
      const subject = subjectOf(one);
      const { id: element, position } = one.requirement.frame?.fragment ?? one.interaction;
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
    const tree = treeOf(model, interaction);
    const requirements = fragmentRequirements(tree.root);
    const own = requirements.map((requirement) => ({
      interaction,
      tree,
      requirement,
      binding: ownBinding(object),
      own: true,
    }));
    const binding = machineBinding(tree, this.whole, model.signals);
    if (!binding) return own;
    const visible = [scenarioOf(tree.root), ...requirements].filter(({ subject }) =>
      eventsIn(subject).some(binding.ofEvent),
    );
    return [
      ...own,
      ...visible.map((requirement) => ({ interaction, tree, requirement, binding, own: false })),
    ];
  }

  private findingsOf(exploration: Exploration): Findings {
    return new Findings(exploration, this.report, this.ids);
  }

  private async verdict({ tree, requirement, binding, own }: Case, deadline: number): Promise<Verdict> {
    const { subject, portfolio } = this;
    const only = this.whole.independentGroups
      .filter((group) => group.some((name) => binding.objects.includes(name)))
      .flat();
    const sends = allEvents(tree.root).filter((event) => event.end === 'send' && binding.ofEvent(event));
    // A send that is mentioned stays in the search. An outside event that is mentioned would come where it does nothing.
    const outside = new Set(this.whole.events.filter(({ offered }) => offered).map(({ name }) => name));
    const names = [...sends.map(({ use }) => use.name), ...consideredIn(requirement.root)];
    const options = { only, mentions: own ? [] : names.filter((name) => !outside.has(name)) };
    const first = new Exploration(subject, options);
    const { lowered, loweringOptions } = await fitted(first, portfolio, shareOf(deadline, 0.3));
    const observed = observe(lowered, tree, requirement, binding, !own);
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
    const verdict = await { scenario: canHappen, neg: neverHappens, assert: isKept }[requirement.kind](
      observed,
      ask,
    );
    // These add ways to match the diagram, so they matter where a match was found.
    const isMatch = verdict.verdict === (requirement.kind === 'scenario' ? 'holds' : 'fails');
    const sendsValues =
      !own &&
      eventsIn(requirement.root).some(({ use }) => use.message.arguments.some((text) => VALUE.test(text)));
    const leniencies = [
      ...(requirement.guarded ? [UNMATCHED_GUARDS] : []),
      ...(sendsValues ? [UNMATCHED_ARGUMENTS] : []),
      ...(binding.unmentioned.length > 0
        ? [
            `The state machines do not show ${listed(binding.unmentioned, 'or')}, so that part of the diagram is taken to happen.`,
          ]
        : []),
    ];
    // The diagram's own runs have marks for what was left out of it, and those of the machines do not.
    const omitted = own ? [] : [...tree.interactions].flatMap(({ omissions = [] }) => omissions);
    const assumptions = [
      ...verdict.assumptions,
      ...(isMatch ? leniencies : []).map((text) => statedAssumption('scenario', text, 'adds-runs')),
      ...omitted
        .filter(({ onlyRestricts }) => isMatch || !onlyRestricts)
        .map(({ text }) => statedAssumption('omission', text)),
      ...(own ? [] : tree.faults).map(({ message }) => statedAssumption('ill-formed', message)),
    ];
    return { ...verdict, assumptions };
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
  const use = messages.at(stop)?.use;
  const explanation = [
    use
      ? `The first message that cannot happen in its turn is ${describeMessage(use)}.`
      : 'Each message can happen, but no one run goes through the whole diagram.',
    ...(trace ? [`This run gets as far as ${describeMessage(messages[stop - 1].use)}.`] : []),
  ];
  return {
    ...judgement,
    verdict: 'fails',
    trace,
    decidingStep,
    explanation,
    ...(use && { element: use.message.id, position: use.message.position }),
  };
}

async function neverHappens({ completed, messages }: Observed, ask: Ask): Promise<Verdict> {
  const question = neverMarked([completed]);
  const { judgement } = (await ask([question])).judge(question);
  const names = listed(messages.slice(-MAX_NAMED_MESSAGES).map(({ use }) => use.name));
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
