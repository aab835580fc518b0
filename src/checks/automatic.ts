import { shareOf, type Portfolio, type Query } from '../engines/portfolio';
import { assertionCheck, warningCheck } from './assertions';
import { mayHideParts } from './assumptions';
import { boundsCheck } from './bounds';
import { briefly } from './budget';
import { coverageCheck } from './coverage';
import { activeObjects, deadlockCheck } from './deadlock';
import { ResultIds, type DraftReport, type DraftResult } from './draft';
import type { EarlyFailures } from './early-failures';
import { Exploration } from './exploration';
import { fitted, withFittingQueues } from './queue-fitting';
import { Findings, type Check } from './findings';
import { livelockCheck } from './livelock';
import type { ListedAssumption, ResultKind } from './report';
import { ScenarioChecks } from './scenarios';
import { stuckCheck } from './stuck';
import type { Subject } from './subject';

/** A check may build on the results of those before it. */
const CHECKS = [
  coverageCheck,
  deadlockCheck,
  stuckCheck,
  boundsCheck,
  livelockCheck,
  assertionCheck,
  warningCheck,
];

const PROMPT_CHECKS = [deadlockCheck, assertionCheck];

/** The checks that it takes to give the results of a kind again, with their remedies. */
const CHECKS_FOR: Partial<Record<ResultKind, Check[]>> = {
  fires: [coverageCheck],
  'deadlock-free': [coverageCheck, deadlockCheck],
  'never-stuck': [coverageCheck, deadlockCheck, stuckCheck],
  'within-bounds': [boundsCheck],
};

/** The order of a group's results. States and transitions keep theirs, at the end. */
const REPORT_ORDER: ResultKind[] = [
  'deadlock-free',
  'never-stuck',
  'livelock-free',
  'within-bounds',
  'assertion',
];

export interface AutomaticReport extends DraftReport {
  reachableStates: string | null;
  /** The ids of the assumptions that no run meets. */
  unmet: Set<string>;
  /** Where the model is one group: what properties can build on. */
  whole?: Exploration;
}

interface PlannedSearch {
  exploration: Exploration;
  plans: ReturnType<Check>[];
}

function inReportOrder(results: DraftResult[]): DraftResult[] {
  const rank = ({ kind }: DraftResult): number =>
    REPORT_ORDER.includes(kind) ? REPORT_ORDER.indexOf(kind) : REPORT_ORDER.length;
  return results.toSorted((a, b) => rank(a) - rank(b));
}

class AutomaticChecks {
  readonly report: AutomaticReport = {
    results: [],
    warnings: [],
    diagnostics: [],
    reachableStates: '1',
    unmet: new Set(),
  };
  readonly ids = new ResultIds();
  /** Of all groups so far. */
  readonly hiddenRuns: ListedAssumption[] = [];
  readonly #met = new Set<string>();

  constructor(
    private readonly portfolio: Portfolio,
    private readonly checks: Check[],
    private readonly early?: EarlyFailures,
  ) {}

  /** Puts all the questions at once, so that one search of the states serves them. */
  async #search(exploration: Exploration, deadline: number): Promise<PlannedSearch> {
    const plans = this.checks.map((check) => check(exploration.lowered));
    await exploration.askWithApproximations(this.portfolio, {
      questions: plans.flatMap(({ questions }) => questions),
      withoutRun: new Set(plans.flatMap(({ withoutRun = [] }) => withoutRun)),
      wantsCount: this.checks === CHECKS,
      onAnswers: this.early && this.#earlyTeller(this.early, exploration, plans),
      deadline,
    });
    return { exploration, plans };
  }

  /** For the checks whose failures need nothing but their run. */
  #earlyTeller(
    early: EarlyFailures,
    exploration: Exploration,
    plans: PlannedSearch['plans'],
  ): Query['onAnswers'] {
    const prompt = plans.filter((_, index) => PROMPT_CHECKS.includes(this.checks[index]));
    let told = 0;
    return async (reply) => {
      const failed = prompt
        .flatMap(({ questions }) => questions)
        .filter((question) => reply.answers.get(question)?.verdict === 'fails');
      if (failed.length === told || !early.isDue) return;
      told = failed.length;
      exploration.noteFailures(reply);
      const findings = new Findings(exploration, { warnings: [], diagnostics: [] }, new ResultIds());
      for (const plan of prompt) early.add(await plan.results(findings, this.portfolio, Date.now()));
    };
  }

  async #searchWithFittingQueues(first: Exploration, deadline: number): Promise<PlannedSearch> {
    if (this.portfolio.quickest === this.portfolio)
      return withFittingQueues(first, deadline, (exploration, until) => this.#search(exploration, until));
    // The named engine is to give every verdict, so it starts afresh once the queues fit.
    const { subject, loweringOptions } = await fitted(first, this.portfolio, shareOf(deadline, 0.3));
    return this.#search(new Exploration(subject, loweringOptions), deadline);
  }

  async checkGroup(first: Exploration, deadline: number): Promise<Exploration> {
    const { report, portfolio } = this;
    const { exploration, plans } = await this.#searchWithFittingQueues(first, shareOf(deadline, 0.9));
    const refutable = [
      ...plans.flatMap(({ counterexamples = [] }) => counterexamples),
      ...exploration.bounds.values(),
    ];
    await exploration.preferCertainRuns(portfolio, refutable, briefly(deadline));
    const findings = new Findings(exploration, report, this.ids);
    for (const plan of plans)
      findings.results = findings.results.concat(await plan.results(findings, portfolio, deadline));
    report.results = report.results.concat(inReportOrder(findings.results));
    this.early?.add(report.results);
    for (const assumption of findings.hiddenRuns) this.hiddenRuns.push(assumption);
    this.#noteAssumptions(exploration);
    const counts = [report.reachableStates, exploration.reachableStates];
    report.reachableStates = counts[0] && counts[1] ? String(BigInt(counts[0]) * BigInt(counts[1])) : null;
    return exploration;
  }

  /** Groups may share an assumption, and one that meets it is enough. */
  #noteAssumptions(exploration: Exploration): void {
    const unmet = new Set(exploration.unmetAssumptions());
    for (const { id } of exploration.lowered.assumptions)
      (unmet.has(id) ? this.report.unmet : this.#met).add(id);
    for (const id of this.report.unmet) if (this.#met.has(id)) this.report.unmet.delete(id);
  }

  /** Objects that cannot affect each other are checked apart. Says whether there were any. */
  async checkGroups(subject: Subject, deadline: number): Promise<boolean> {
    const whole = subject.lower();
    const active = new Set(activeObjects(whole).map(({ name }) => name));
    const groups = whole.independentGroups.filter((group) => group.some((name) => active.has(name)));
    if (groups.length === 1)
      this.report.whole = await this.checkGroup(new Exploration(subject, {}), deadline);
    for (const [index, only] of groups.length > 1 ? groups.entries() : []) {
      await this.checkGroup(
        new Exploration(subject, { only }),
        shareOf(deadline, index === groups.length - 1 ? 1 : 0.5),
      );
    }
    return groups.length > 0;
  }
}

export async function checkAutomatically(
  subject: Subject,
  portfolio: Portfolio,
  deadline: number,
  early?: EarlyFailures,
): Promise<AutomaticReport> {
  const checks = new AutomaticChecks(portfolio, CHECKS, early);
  const hasObjects = await checks.checkGroups(subject, deadline);
  await new ScenarioChecks(subject, subject.lower(), portfolio, checks.report, checks.ids).run(deadline);
  const { results } = checks.report;
  if (hasObjects && !results.some(({ kind }) => kind === 'within-bounds')) {
    results.push({
      id: 'within-bounds',
      kind: 'within-bounds',
      subject: 'no step can pass a bound',
      verdict: 'holds',
      engine: portfolio.nominal,
      assumptions: checks.hiddenRuns.filter(mayHideParts),
    });
  }
  return checks.report;
}

/** The results of one kind, with those that they build on. */
export async function checkKind(
  subject: Subject,
  kind: ResultKind,
  portfolio: Portfolio,
  deadline: number,
): Promise<DraftResult[]> {
  const checks = new AutomaticChecks(portfolio, CHECKS_FOR[kind] ?? CHECKS);
  await checks.checkGroups(subject, deadline);
  return checks.report.results;
}
