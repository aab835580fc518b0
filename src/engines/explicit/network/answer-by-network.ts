/** Answers questions about objects that only send to each other, by partial-order and symmetry reduction. */
import { heedsFairness, type Question } from '../../../system/question';
import type { Run, System } from '../../../system/system';
import type { Budget } from '../../budget';
import type { EngineLimits } from '../../engine';
import { limitMet, type Finding, type SomeFindings } from '../search/answers';
import { Conditions, type Goal, type Invariant } from './conditions';
import { Transitions, type Configuration } from './configurations';
import { flood } from './flooding';
import { minimised } from './minimise';
import { networkOf, type LocalStep, type Network, type Start } from './network';
import { ifReducible } from './partition';
import { Pressure } from './pressure';
import { provisosFor } from './provisos';
import { goalsLost, passesGoal } from './recovery';
import { ReducedSearch, type Reduction, type Retelling } from './reduced-search';
import { heldWithin } from './ruled-out';
import { StubbornSets } from './stubborn-sets';
import { Symmetry } from './symmetry';

class NetworkCheck {
  readonly findings = new Map<Question, Finding>();
  readonly queueBounds = new Map<number, number>();
  private readonly network: Network;
  private readonly transitions: Transitions;
  private readonly pressure: Pressure;
  private readonly conditions: Conditions;
  private readonly starts: Start[];
  private readonly origins: Configuration[];
  private readonly goals: Goal[];
  private invariants: Invariant[];
  private readonly open: Question[];
  /** The questions that no step has yet failed, by their marks. */
  private readonly unpassed = new Map<number, Question[]>();
  /** For each process, the watched marks that follow an overflow of its inbox and have not been passed. */
  private readonly overflowMarks: Set<number>[];
  /** A broadcast stops at the first inbox that overflows. The processes that this has told apart. */
  private readonly singledOut = new Set<number>();
  private readonly possible = new Set<LocalStep>();

  constructor(
    tables: Network,
    questions: Question[],
    private readonly budget: Budget,
  ) {
    const conditions = (this.conditions = new Conditions(tables));
    this.invariants = questions.flatMap(
      (each) => (each.kind === 'invariant' && ifReducible(() => conditions.invariant(each))) || [],
    );
    this.goals = questions.flatMap(
      (each) => (each.kind === 'recoverable' && ifReducible(() => conditions.goal(each))) || [],
    );
    const network = (this.network = minimised(
      tables,
      conditions.observation(this.invariants, this.goals),
      budget,
    ));
    const transitions = (this.transitions = new Transitions(network));
    this.pressure = new Pressure(transitions, budget);
    this.starts = network.starts.filter(({ places }) => places);
    this.origins = this.starts.map(({ places }) => transitions.configurationOf(places!));
    this.open = [
      ...questions.filter(({ kind }) => kind === 'neverMarked' || kind === 'acyclic'),
      ...[...this.invariants, ...this.goals].map(({ question }) => question),
    ];
    for (const question of questions) {
      for (const mark of question.kind === 'neverMarked' ? question.marks : [])
        this.unpassed.set(mark, [...(this.unpassed.get(mark) ?? []), question]);
    }
    this.overflowMarks = network.processes.map(() => new Set());
    for (const { overflow } of network.steps) {
      for (const mark of overflow?.marks ?? [])
        if (this.unpassed.has(mark)) this.overflowMarks[overflow!.to].add(mark);
    }
  }

  run({ isProvisional }: EngineLimits): void {
    const { network, transitions, pressure, budget, findings } = this;
    for (const { marks, move } of network.starts) {
      const passed = marks.map(({ mark }) => mark);
      this.pass(passed, () => ({ startChoices: move.choices, moves: [] }));
    }
    const roomy = new Set<number>();
    network.processes.forEach(({ inbox, capacity }, owner) => {
      if (!inbox) return;
      const marks = this.overflowMarks[owner];
      const total = pressure.total(owner, this.origins);
      this.queueBounds.set(network.system.queues.indexOf(inbox), total);
      if (total <= capacity) roomy.add(owner);
      if (roomy.has(owner)) marks.clear();
    });
    this.concludeFrom(network.steps.filter(({ overflow }) => !overflow || !roomy.has(overflow.to)));
    this.floodInboxes();
    if (this.isSettled || isProvisional?.(this.queueBounds, findings)) return;
    const sets = new StubbornSets(transitions, pressure);
    let search: ReducedSearch | undefined;
    let reduction: Reduction;
    do {
      const symmetry = new Symmetry(network, (process) => this.appearanceOf(process));
      const provisos = provisosFor(network, this.conditions, this.invariants, (owner) =>
        symmetry.classOf(owner).some((member) => this.overflowMarks[member].size > 0),
      );
      reduction = { transitions, sets, symmetry, provisos, budget };
      search = this.search(reduction);
    } while (!search);
    for (const { question } of this.invariants) findings.set(question, { holds: true });
    if (this.isSettled) return;
    this.concludeFrom([...this.possible]);
    this.checkRecovery(search, reduction);
  }

  /** Whether every question that a search could decide has its finding. */
  private get isSettled(): boolean {
    const { open, findings } = this;
    while (open.length > 0 && findings.has(open.at(-1)!)) open.pop();
    return open.length === 0;
  }

  private concludeFrom(steps: LocalStep[]): void {
    const { network, findings, budget } = this;
    const open = this.open.filter((each) => !findings.has(each));
    for (const question of heldWithin(network, steps, open, budget)) findings.set(question, { holds: true });
  }

  private fail(question: Question, run: () => Run): void {
    if (!this.findings.has(question)) this.findings.set(question, { holds: false, run });
  }

  private pass(marks: number[], run: () => Run): void {
    for (const mark of marks) {
      for (const question of this.unpassed.get(mark) ?? []) this.fail(question, run);
      if (this.unpassed.delete(mark)) for (const open of this.overflowMarks) open.delete(mark);
    }
  }

  private runTo(search: ReducedSearch, state: number, retelling?: Retelling): () => Run {
    return () => {
      const { start, moves } = search.pathTo(state, retelling);
      return { startChoices: this.starts[start].move.choices, moves };
    };
  }

  private floodInboxes(): void {
    const { transitions, pressure, budget, origins, starts } = this;
    this.overflowMarks.forEach(({ size }, owner) => {
      const steps = size > 0 && origins.length > 0 && flood(owner, origins[0], transitions, pressure, budget);
      if (!steps) return;
      this.singledOut.add(owner);
      const moves = steps.map(({ move }) => move);
      this.pass(steps.at(-1)!.marks, () => ({ startChoices: starts[0].move.choices, moves }));
    });
  }

  private goalsOf(process: number): Goal[] {
    const { steps } = this.network.processes[process];
    return this.goals.filter(
      (goal) => goal.reaching.has(process) || steps.some((step) => passesGoal(goal, step)),
    );
  }

  private appearanceOf(process: number): unknown {
    const { processes } = this.network;
    const { steps, variables } = processes[process];
    const goals = this.goalsOf(process);
    const sharesGoal = (): boolean =>
      processes.some(
        (_, other) => other !== process && this.goalsOf(other).some((goal) => goals.includes(goal)),
      );
    const isReadJointly = this.invariants.some(({ jointlyRead }) =>
      variables.some((each) => jointlyRead.has(each)),
    );
    const hasPeer = processes.some(
      (other, index) => index !== process && other.steps.length === steps.length,
    );
    if (!hasPeer || this.singledOut.has(process) || isReadJointly || sharesGoal()) return undefined;
    return [
      this.invariants.map(({ breaking, excuses }) => [
        [...(breaking.get(process) ?? [])],
        steps.map(({ move }) => excuses?.has(move.command)),
      ]),
      goals.map((goal) => [
        [...(goal.reaching.get(process) ?? [])],
        steps.map((step) => passesGoal(goal, step)),
      ]),
    ];
  }

  /** Undefined when it finds that the symmetry is false. */
  private search(reduction: Reduction): ReducedSearch | undefined {
    const { network, conditions, budget } = this;
    const { symmetry } = reduction;
    const search = new ReducedSearch(reduction, this.origins);
    let isAsymmetric = false;
    const onStep = (seen: LocalStep, state: number): void => {
      const { process, index } = seen;
      const unlike = symmetry.classesBrokenBy(seen).flat();
      for (const member of unlike) this.singledOut.add(member);
      isAsymmetric ||= unlike.length > 0;
      for (const member of isAsymmetric ? [] : symmetry.classOf(process)) {
        const step = network.processes[member].steps[index];
        this.possible.add(step);
        this.pass(step.marks, this.runTo(search, state, { of: process, as: member, last: index }));
      }
    };
    const onState = (at: Configuration, possible: LocalStep[], state: number): void => {
      budget.states = search.size;
      for (const invariant of this.invariants) {
        if (!conditions.isBroken(invariant, at, possible)) continue;
        this.fail(invariant.question, this.runTo(search, state));
        this.invariants = this.invariants.filter((other) => other !== invariant);
      }
    };
    const isDone = (): boolean => isAsymmetric || this.isSettled;
    search.run({ onStep, onState, isDone });
    return isAsymmetric ? undefined : search;
  }

  /** Every reachable configuration leads to a terminal state of the search, so it is enough that those recover. */
  private checkRecovery(search: ReducedSearch, reduction: Reduction): void {
    const { findings, goals } = this;
    if (goals.length === 0) return;
    const owned = this.network.processes.map((_, process) => this.goalsOf(process));
    for (const state of search.terminalStates()) {
      const open = goals.filter(({ question }) => !findings.has(question));
      if (open.length === 0) return;
      for (const goal of goalsLost(search.configurationOf(state), open, reduction)) {
        const of = owned.findIndex((some) => some.includes(goal));
        if (of < 0) this.fail(goal.question, this.runTo(search, state));
        for (const as of of < 0 ? [] : reduction.symmetry.classOf(of))
          this.fail(owned[as][owned[of].indexOf(goal)].question, this.runTo(search, state, { of, as }));
      }
    }
    for (const { question } of goals) if (!findings.has(question)) findings.set(question, { holds: true });
  }
}

/** What it can decide within the budget, and the limit that stopped it. Fairness and timers play no part. */
export function findByNetwork(
  system: System,
  questions: Question[],
  budget: Budget,
  limits: EngineLimits,
): SomeFindings {
  const network = questions.every(heedsFairness) ? undefined : ifReducible(() => networkOf(system, budget));
  if (!network) return { findings: new Map() };
  const check = new NetworkCheck(network, questions, budget);
  return {
    findings: check.findings,
    queueBounds: check.queueBounds,
    limit: limitMet(() => check.run(limits)),
  };
}
