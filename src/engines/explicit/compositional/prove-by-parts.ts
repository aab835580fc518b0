/**
 * Decides claims about a network that is too large to search: it proves them from a few processes at a time and by
 * counting, and refutes them by a best-first search. Each step that is shown to be impossible is struck from the tables,
 * which sharpens all three.
 */
import { heedsFairness, type Question } from '../../../system/question';
import type { System } from '../../../system/system';
import { variablesIn } from '../../../system/term';
import type { Budget } from '../../budget';
import type { EngineLimits } from '../../engine';
import { Conditions, type Invariant } from '../network/conditions';
import { minimised } from '../network/minimise';
import { networkOf, splitOf, withSteps, type LocalStep, type Network } from '../network/network';
import { ifReducible } from '../network/partition';
import { heldWithin } from '../network/ruled-out';
import { limitMet, type Finding, type SomeFindings } from '../search/answers';
import { WitnessSearch } from './best-first';
import { runWithCounters, withoutCounters, type WithoutCounters } from './counters';
import { FlowBounds } from './flow-bounds';
import { Windows, type Window } from './windows';

/** The states that a window may have. Each widening of the windows doubles it. */
const FIRST_WINDOW_STATES = 5000;
/** Small windows come first, since they leave fewer questions to look for runs for. */
const FIRST_WITNESS_RADIUS = 2;
const FIRST_WITNESS_STATES = 1500;
/** After this share of its time, it ends with the first round that decides nothing. */
const PATIENCE = 0.15;

function passes({ marks }: Question & { kind: 'neverMarked' }): (step: LocalStep) => boolean {
  return (step) => step.marks.some((mark) => marks.includes(mark));
}

class Proofs {
  readonly findings = new Map<Question, Finding>();
  readonly queueBounds = new Map<number, number>();
  private readonly network: Network;
  private readonly live: LocalStep[][];
  private readonly windows: Windows;
  private invariants: Invariant[];
  private readonly conditions: Conditions;
  private openMarks = new Set<number>();
  /** For each question about a process or an invariant, the last window that had an answer, and what went into it. */
  private readonly answered = new Map<number | Invariant, string>();
  private witnesses?: WitnessSearch;
  private wantsMoreStates = false;
  private liveWhenCounted = Infinity;

  constructor(
    private readonly system: System,
    tables: Network,
    private readonly abstraction: WithoutCounters,
    private readonly questions: Question[],
    private readonly budget: Budget,
  ) {
    const { counters, loosened } = abstraction;
    const conditions = (this.conditions = new Conditions(tables));
    this.invariants = questions.flatMap((each) => {
      if (each.kind !== 'invariant' || [...variablesIn(each.condition)].some((read) => counters.has(read)))
        return [];
      const invariant = ifReducible(() => conditions.invariant(each));
      // With no counter to leave out, a window on all processes is the reduced search over again.
      return invariant && (!invariant.excuses || counters.size > 0) ? invariant : [];
    });
    // Such a command may seem enabled where it is not.
    for (const { excuses } of this.invariants) for (const command of loosened) excuses?.delete(command);
    const network = (this.network = minimised(tables, conditions.observation(this.invariants, []), budget));
    this.live = network.processes.map(({ steps }) => steps);
    this.windows = new Windows(network, this.live, conditions, budget);
  }

  run({ isProvisional, deadline }: EngineLimits): void {
    const patientUntil = Date.now() + PATIENCE * (deadline - Date.now());
    this.conclude();
    for (let radius = 0; this.openMarks.size > 0 || this.invariants.length > 0; radius++) {
      const known = this.findings.size;
      this.wantsMoreStates = false;
      // The second pass goes on from the runs that the first has found.
      for (let pass = 0; radius >= FIRST_WITNESS_RADIUS && pass < 2; pass++)
        this.refute(FIRST_WITNESS_STATES * 4 ** (radius - FIRST_WITNESS_RADIUS));
      for (let before = Infinity; this.liveCount < before;) {
        before = this.liveCount;
        for (const centre of this.live.keys()) this.examine(centre, radius);
      }
      if (radius > 0) this.count();
      if (radius === 1 && isProvisional?.(this.queueBounds, this.findings)) return;
      this.invariants = this.invariants.filter((invariant) => !this.proves(invariant, radius));
      const grows = (centre: number): boolean =>
        this.around([centre], radius + 1).size > this.around([centre], radius).size;
      const isExhausted = !this.wantsMoreStates && ![...this.live.keys()].some(grows);
      const isStalled = this.findings.size === known && Date.now() > patientUntil;
      if (radius >= FIRST_WITNESS_RADIUS && (isExhausted || isStalled)) return;
    }
  }

  private get liveCount(): number {
    return this.live.reduce((sum, { length }) => sum + length, 0);
  }

  private around(centres: number[], radius: number): Set<number> {
    let members = new Set(centres);
    for (let left = radius, before = 0; left > 0 && members.size > before; left--) {
      before = members.size;
      members = this.windows.widened(members);
    }
    return members;
  }

  private isSuspect({ marks }: LocalStep): boolean {
    return marks.some((mark) => this.openMarks.has(mark));
  }

  private conclude(): void {
    const { network, live, questions, findings, budget } = this;
    const open = (): Question[] => questions.filter((question) => !findings.has(question));
    for (const question of heldWithin(network, live.flat(), open(), budget))
      findings.set(question, { holds: true });
    this.openMarks = new Set(open().flatMap((each) => (each.kind === 'neverMarked' ? each.marks : [])));
  }

  /** Searches a window, unless that has been done with the same tables. Gives the steps that it finds impossible. */
  private look(
    about: number | Invariant,
    radius: number,
    window: Omit<Window, 'mostStates'>,
  ): Set<LocalStep> | undefined {
    const { members } = window;
    const inputs = `${[...members]} ${[...this.windows.widened(members)].map((each) => this.live[each].length)}`;
    if (this.answered.get(about) === inputs) return undefined;
    const sighting = this.windows.search({ ...window, mostStates: FIRST_WINDOW_STATES * 2 ** radius });
    if (sighting === 'large') this.wantsMoreStates = true;
    else this.answered.set(about, inputs);
    return typeof sighting === 'string' ? undefined : sighting;
  }

  private strike(impossible?: Set<LocalStep>): void {
    if (!impossible?.size) return;
    this.live.forEach(
      (steps, process) => (this.live[process] = steps.filter((step) => !impossible.has(step))),
    );
    this.conclude();
  }

  /** A process alone is always worth a look, since what it never sends matters to others. */
  private examine(centre: number, radius: number): void {
    const suspects =
      radius > 0 ? this.live[centre].filter((step) => !step.overflow && this.isSuspect(step)) : undefined;
    if (suspects?.length !== 0)
      this.strike(this.look(centre, radius, { members: this.around([centre], radius), suspects }));
  }

  private refute(mostStates: number): void {
    const { findings, budget } = this;
    const search = (this.witnesses ??= new WitnessSearch(withSteps(this.network, this.live.flat()), budget));
    for (const question of this.unpassed()) {
      const passing = search.network.steps.filter(passes(question));
      const isPlain = passing.some(({ overflow }) => !overflow);
      const owner = isPlain ? undefined : passing.at(0)?.overflow!.to;
      const goals = new Set(passing.filter(({ overflow }) => overflow?.to === owner));
      const witness = goals.size > 0 && search.find(goals, mostStates);
      this.wantsMoreStates ||= witness === 'large';
      if (!witness || witness === 'large') continue;
      const { start, steps } = witness;
      const run = runWithCounters(
        this.system,
        { move: start.move, marks: start.marks.map(({ mark }) => mark) },
        steps,
      );
      for (const other of run ? this.unpassed() : []) {
        const last = steps.findIndex(passes(other));
        if (last >= 0)
          findings.set(other, {
            holds: false,
            run: () => ({ ...run!, moves: run!.moves.slice(0, last + 1) }),
          });
      }
    }
    this.conclude();
  }

  private count(): void {
    const { network, abstraction, budget } = this;
    if (this.liveCount === this.liveWhenCounted) return;
    const all = this.live.flat();
    const flows = new FlowBounds(network, all, abstraction, budget);
    // An overflow that has been found is no open question, but its inbox is the one that needs more room.
    const { impossible, lengths } = flows.atBounds(
      all.filter((step) => step.overflow || this.isSuspect(step)),
    );
    network.processes.forEach(({ inbox, capacity }, owner) => {
      if (inbox) this.queueBounds.set(network.system.queues.indexOf(inbox), lengths.get(owner) ?? capacity);
    });
    this.strike(new Set(impossible));
    for (const question of this.unpassed()) {
      const passing = this.live.flat().filter(passes(question));
      if (passing.some(({ overflow }) => !overflow) && flows.rulesOut(passing)) this.strike(new Set(passing));
    }
    this.liveWhenCounted = this.liveCount;
  }

  /** The open questions about marks. One that is decided meanwhile is left out. */
  private *unpassed(): Generator<Question & { kind: 'neverMarked' }> {
    for (const question of this.questions)
      if (question.kind === 'neverMarked' && !this.findings.has(question)) yield question;
  }

  /** That nothing is enabled can be ruled out only with every process in the window. */
  private proves(invariant: Invariant, radius: number): boolean {
    const { excuses, breaking, jointlyRead, question } = invariant;
    const read = [...breaking.keys(), ...[...jointlyRead].map((each) => this.conditions.ownerOf.get(each)!)];
    const members = this.around(excuses ? [...this.live.keys()] : read, radius);
    if (!this.look(invariant, radius, { members, invariant })) return false;
    this.findings.set(question, { holds: true });
    return true;
  }
}

export function proveByParts(
  given: System,
  questions: Question[],
  budget: Budget,
  limits: EngineLimits,
): SomeFindings {
  const proofs =
    !questions.every(heedsFairness) &&
    ifReducible(() => {
      const abstraction = withoutCounters(given, splitOf(given).split);
      return new Proofs(given, networkOf(abstraction.system, budget), abstraction, questions, budget);
    });
  if (!proofs) return { findings: new Map() };
  return {
    findings: proofs.findings,
    queueBounds: proofs.queueBounds,
    limit: limitMet(() => proofs.run(limits)),
  };
}
