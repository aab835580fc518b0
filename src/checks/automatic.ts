import type { Diagnostic } from '../source/diagnostic';
import type { Lowered, LoweredObject } from '../semantics/lowered';
import type { StructuralQuestion } from '../trace/confirm';
import { shareOf, type Portfolio } from '../engines/portfolio';
import { flowOf, foldConsequences } from './consequences';
import { coverageResults, targetsOf, type Target } from './coverage';
import { Exploration, fitted, withFittingQueues } from './exploration';
import type { Subject } from './subject';
import { Findings } from './findings';
import {
  activeObjects,
  deadlockOf,
  FEW_OBJECTS,
  deadlockQuestions,
  stuckResult,
  type DeadlockQuestions,
} from './deadlock';
import { foldUnsentEvents } from './unsent-events';
import { assertionResults, noticesOf, warningsOf, type Notice } from './notices';
import type { Result, Warning } from './report';
import { livelockQuestions, livelockResults } from './livelock';
import { ScenarioChecks } from './scenarios';
import { waitChecks, waitResults } from './waits';

export interface AutomaticReport {
  results: Result[];
  warnings: Warning[];
  diagnostics: Diagnostic[];
  reachableStates: string | null;
  /** The ids of the assumptions that no run meets. */
  unmet: Set<string>;
  /** Where the model is one group: what properties can build on. */
  whole?: Exploration;
}

interface Search {
  exploration: Exploration;
  targets: Target[];
  deadlocks: DeadlockQuestions;
  livelocks: Map<LoweredObject, StructuralQuestion>;
  notices: Notice[];
}

/** Puts all the questions at once, so that one search of the states serves them. */
async function search(exploration: Exploration, portfolio: Portfolio, deadline: number): Promise<Search> {
  const { lowered } = exploration;
  const [targets, deadlocks] = [targetsOf(lowered), deadlockQuestions(lowered)];
  const [livelocks, notices] = [livelockQuestions(lowered), noticesOf(lowered)];
  const coverage = targets.map(({ question }) => question);
  const stuck = [...deadlocks.stuck.values()];
  await exploration.askWithDoubts(portfolio, {
    questions: [
      deadlocks.deadlock,
      ...coverage,
      ...notices.map(({ question }) => question),
      ...livelocks.values(),
      ...stuck,
    ],
    withoutRun: new Set([
      ...(exploration.hasAssumptions ? [] : coverage),
      ...(stuck.length > FEW_OBJECTS ? stuck : []),
    ]),
    wantsCount: true,
    deadline,
  });
  return { exploration, targets, deadlocks, livelocks, notices };
}

async function searchGroup(
  subject: Subject,
  first: Exploration,
  portfolio: Portfolio,
  deadline: number,
): Promise<Search> {
  if (portfolio.quickest === portfolio) {
    return withFittingQueues(subject, first, deadline, (exploration, until) =>
      search(exploration, portfolio, until),
    );
  }
  // The named engine is to give every verdict, so it starts afresh once the queues fit.
  const { lowered, loweringOptions } = await fitted(subject, first, portfolio, shareOf(deadline, 0.3));
  return search(new Exploration(lowered, loweringOptions), portfolio, deadline);
}

class AutomaticChecks {
  readonly report: AutomaticReport = {
    results: [],
    warnings: [],
    diagnostics: [],
    reachableStates: '1',
    unmet: new Set(),
  };
  readonly ids = new Map<string, number>();
  private readonly met = new Set<string>();
  private readonly flow;

  constructor(
    private readonly subject: Subject,
    private readonly portfolio: Portfolio,
  ) {
    this.flow = flowOf(subject.model);
  }

  async checkGroup(first: Exploration, deadline: number): Promise<Exploration> {
    const { report, portfolio } = this;
    const { exploration, targets, deadlocks, livelocks, notices } = await searchGroup(
      this.subject,
      first,
      portfolio,
      shareOf(deadline, 0.9),
    );
    const findings = new Findings(exploration, this.subject.settings, report.diagnostics, this.ids);
    const coverage = await coverageResults(findings, targets, portfolio, shareOf(deadline, 0.4));
    this.fold(exploration.lowered, targets, coverage);

    const dead = new Set(
      coverage.flatMap(({ verdict, element }) => (verdict === 'fails' && element ? [element] : [])),
    );
    const deadlock = deadlockOf(findings, deadlocks.deadlock, dead);
    const unexplained = [...deadlocks.stuck].flatMap(([object, question]) =>
      deadlock.waits.has(object) ? [] : [question],
    );
    const waits = waitChecks(exploration.lowered);
    await exploration.fetchRuns(
      portfolio,
      [...unexplained, ...waits.map(({ question }) => question)],
      deadline,
    );

    report.results = report.results.concat(
      deadlock.result,
      [...deadlocks.stuck].map(([object, question]) =>
        stuckResult(findings, object, question, deadlock, dead),
      ),
      waitResults(findings, waits, deadlock),
      livelockResults(findings, livelocks),
      assertionResults(findings, notices),
      coverage,
    );
    report.warnings.push(...warningsOf(findings, notices));
    this.noteAssumptions(exploration);
    const counts = [report.reachableStates, exploration.reachableStates];
    report.reachableStates = counts[0] && counts[1] ? String(BigInt(counts[0]) * BigInt(counts[1])) : null;
    return exploration;
  }

  /** Groups may share an assumption, and one that meets it is enough. */
  private noteAssumptions(exploration: Exploration): void {
    const unmet = new Set(exploration.unmetAssumptions());
    for (const { id } of exploration.lowered.assumptions)
      (unmet.has(id) ? this.report.unmet : this.met).add(id);
    for (const id of this.report.unmet) if (this.met.has(id)) this.report.unmet.delete(id);
  }

  private fold(lowered: Lowered, targets: Target[], coverage: Result[]): void {
    const byObject = new Map(targets.map(({ object }): [LoweredObject, Result[]] => [object, []]));
    targets.forEach(({ object }, index) => byObject.get(object)?.push(coverage[index]));
    for (const [object, results] of byObject) foldConsequences(this.flow, object, results);
    foldUnsentEvents(this.subject.model, lowered, targets, coverage);
    for (const result of coverage.filter(({ causedBy }) => causedBy)) {
      result.explanation = ['It lies behind a state or a transition that no run gets to.'];
      delete result.remedy;
    }
  }
}

/** `whole` is the model lowered with no options. Objects that cannot affect each other are checked apart. */
export async function checkAutomatically(
  subject: Subject,
  whole: Lowered,
  portfolio: Portfolio,
  deadline: number,
): Promise<AutomaticReport> {
  const checks = new AutomaticChecks(subject, portfolio);
  const active = new Set(activeObjects(whole).map(({ name }) => name));
  const groups = whole.independentGroups.filter((group) => group.some((name) => active.has(name)));
  if (groups.length === 1)
    checks.report.whole = await checks.checkGroup(new Exploration(whole, {}), deadline);
  for (const [index, only] of groups.length > 1 ? groups.entries() : []) {
    const exploration = new Exploration(subject.lower({ only }), { only });
    await checks.checkGroup(exploration, shareOf(deadline, index === groups.length - 1 ? 1 : 0.5));
  }
  await new ScenarioChecks(subject, whole, portfolio, checks.report, checks.ids).run(deadline);
  const { results } = checks.report;
  if (groups.length > 0 && !results.some(({ kind }) => kind === 'within-bounds')) {
    const subject = 'no step can pass a bound';
    results.push({
      id: 'within-bounds',
      kind: 'within-bounds',
      subject,
      verdict: 'holds',
      engine: portfolio.nominal,
      assumptions: [],
    });
  }
  return checks.report;
}
