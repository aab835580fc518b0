import type { Diagnostic } from '../source/diagnostic';
import { lower } from '../semantics/lower';
import type { Lowered, LoweredObject } from '../semantics/lowered';
import type { StructuralQuestion } from '../trace/confirm';
import { shareOf, type Asker } from './asker';
import { flowOf, foldConsequences } from './consequences';
import { coverageResults, targetsOf, type Target } from './coverage';
import { Exploration, fitted, withFittingQueues, type Subject } from './exploration';
import { Findings } from './findings';
import {
  activeObjects,
  deadlockOf,
  FEW_OBJECTS,
  haltingQuestions,
  stuckResult,
  type HaltingQuestions,
} from './halting';
import { foldUnsentEvents } from './unsent-events';
import { assertionResults, noticesOf, warningsOf, type Notice } from './notices';
import type { Result, Warning } from './report';
import { livelockQuestions, runawayResults } from './runaway';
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
  halting: HaltingQuestions;
  livelocks: Map<LoweredObject, StructuralQuestion>;
  notices: Notice[];
}

/** Puts all the questions at once, so that one search of the states serves them. */
async function search(exploration: Exploration, asker: Asker, deadline: number): Promise<Search> {
  const { lowered } = exploration;
  const [targets, halting] = [targetsOf(lowered), haltingQuestions(lowered)];
  const [livelocks, notices] = [livelockQuestions(lowered), noticesOf(lowered)];
  const coverage = targets.map(({ question }) => question);
  const stuck = [...halting.stuck.values()];
  await exploration.askWithDoubts(asker, {
    questions: [
      halting.deadlock,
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
  return { exploration, targets, halting, livelocks, notices };
}

async function searchGroup(
  subject: Subject,
  first: Exploration,
  asker: Asker,
  deadline: number,
): Promise<Search> {
  if (asker.quickest === asker) {
    return withFittingQueues(subject, first, deadline, (exploration, until) =>
      search(exploration, asker, until),
    );
  }
  // The named engine is to give every verdict, so it starts afresh once the queues fit.
  const { lowered, basis } = await fitted(subject, first, asker, shareOf(deadline, 0.3));
  return search(new Exploration(lowered, basis), asker, deadline);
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
    private readonly asker: Asker,
  ) {
    this.flow = flowOf(subject.model);
  }

  async checkGroup(first: Exploration, deadline: number): Promise<Exploration> {
    const { report, asker } = this;
    const { exploration, targets, halting, livelocks, notices } = await searchGroup(
      this.subject,
      first,
      asker,
      shareOf(deadline, 0.9),
    );
    const findings = new Findings(exploration, this.subject.settings, report.diagnostics, this.ids);
    const coverage = await coverageResults(findings, targets, asker, shareOf(deadline, 0.4));
    this.fold(exploration.lowered, targets, coverage);

    const dead = new Set(
      coverage.flatMap(({ verdict, element }) => (verdict === 'fails' && element ? [element] : [])),
    );
    const deadlock = deadlockOf(findings, halting.deadlock, dead);
    const unexplained = [...halting.stuck].flatMap(([object, question]) =>
      deadlock.waits.has(object) ? [] : [question],
    );
    const waits = waitChecks(exploration.lowered);
    await exploration.fetchRuns(asker, [...unexplained, ...waits.map(({ question }) => question)], deadline);

    report.results = report.results.concat(
      deadlock.result,
      [...halting.stuck].map(([object, question]) => stuckResult(findings, object, question, deadlock, dead)),
      waitResults(findings, waits, deadlock),
      runawayResults(findings, livelocks),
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
  asker: Asker,
  deadline: number,
): Promise<AutomaticReport> {
  const checks = new AutomaticChecks(subject, asker);
  const active = new Set(activeObjects(whole).map(({ name }) => name));
  const groups = whole.independentGroups.filter((group) => group.some((name) => active.has(name)));
  if (groups.length === 1)
    checks.report.whole = await checks.checkGroup(new Exploration(whole, {}), deadline);
  for (const [index, only] of groups.length > 1 ? groups.entries() : []) {
    const exploration = new Exploration(lower(subject.model, subject.settings, { only }), { only });
    await checks.checkGroup(exploration, shareOf(deadline, index === groups.length - 1 ? 1 : 0.5));
  }
  await new ScenarioChecks(subject, whole, asker, checks.report, checks.ids).run(deadline);
  const { results } = checks.report;
  if (groups.length > 0 && !results.some(({ kind }) => kind === 'within-bounds')) {
    const subject = 'no step can pass a bound';
    results.push({
      id: 'within-bounds',
      kind: 'within-bounds',
      subject,
      verdict: 'holds',
      engine: asker.nominal,
      assumptions: [],
    });
  }
  return checks.report;
}
