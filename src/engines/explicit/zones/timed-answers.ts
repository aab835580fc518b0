import { linearForm } from '../../../system/formula/linear-form';
import type { Formula, Question } from '../../../system/question';
import type { Run } from '../../../system/system';
import type { Budget } from '../../budget';
import type { Finding } from '../search/answers';
import { Cycles } from '../graph/cycles';
import type { Graph, Path } from '../graph/graph';
import { checkLtl } from '../graph/ltl';
import { Recovery } from '../graph/recovery';
import type { SafetyQuestion, WatchList } from '../search/watch-list';
import { TimedCtl } from './timed-ctl';
import type { TimedStates } from './timed-states';
import { ZoneSearch } from './zone-search';
import { ZoneSets } from './zone-sets';

export interface TimedSearch {
  questions: Question[];
  watches: WatchList;
  states: TimedStates;
  zones: ZoneSearch;
  budget: Budget;
}

/**
 * Answers the questions that need a complete search. Each is first tried on the graph of the states, which is small and
 * has every path that is possible in time, and some more.
 */
export class TimedAnswers {
  private readonly graph: Graph;
  private readonly stepOfEdge: Int32Array;
  private readonly recovery: Recovery;
  private readonly cycles: Cycles;
  private readonly sureLabels = new Map<number, Int32Array>();
  private loops?: { search: ZoneSearch; graph: Graph; steps: Int32Array };
  private zoneSets?: ZoneSets;
  private ctl?: TimedCtl;

  constructor(private readonly search: TimedSearch) {
    const { questions, states, budget } = search;
    ({ graph: this.graph, steps: this.stepOfEdge } = states.graph());
    const inCycles = questions.flatMap((question) => (question.kind === 'acyclic' ? question.commands : []));
    const goals = questions.filter(({ kind }) => kind === 'recoverable').length;
    this.recovery = new Recovery(
      this.graph,
      goals,
      (state, word) => this.labelsOfAnyGroup(state, word),
      budget,
    );
    this.cycles = new Cycles(this.graph, states.system.commands.length, inCycles, budget);
  }

  find(question: Exclude<Question, SafetyQuestion>): Finding {
    switch (question.kind) {
      case 'recoverable':
        return this.recoverable(this.search.watches.placeOf(question));
      case 'acyclic': {
        // Its commands wait for no timer, so time does not stand in their way.
        const loop = this.cycles.nearestLoop(question.commands);
        return {
          holds: !loop,
          run: () => loop && this.runOf(this.stepsTo(loop.start), loop, this.stepOfEdge),
        };
      }
      case 'ltl':
        return this.linear(question.formula);
      case 'ctl':
        return this.branching(question.formula);
    }
  }

  private get sets(): ZoneSets {
    const { states, zones, budget } = this.search;
    return (this.zoneSets ??= new ZoneSets(states, zones.hasOverdueTimer, budget, zones.spareBytes));
  }

  private stepsTo(state: number): number[] {
    return this.search.zones.stepsTo(this.search.states.firstGroup(state));
  }

  private runOf(stem: number[], { edges, loopStart = 0 }: Path, stepOfEdge: Int32Array): Run {
    const run = this.search.states.runOf([...stem, ...edges.map((edge) => stepOfEdge[edge])]);
    return { ...run, loopStart: stem.length - 1 + loopStart };
  }

  private labelsOf(state: number, word: number): number {
    return this.search.states.labelsOf(this.search.states.firstGroup(state), word);
  }

  private labelsOfAnyGroup(state: number, word: number): number {
    const { states } = this.search;
    const first = states.firstGroup(state);
    return states
      .paceOf(state)
      .clocks.reduce(
        (labels, _, clock) => labels | states.labelsOf(first + clock + 1, word),
        states.labelsOf(first, word),
      );
  }

  private recoverable(label: number): Finding {
    const { states } = this.search;
    const lost = this.recovery.firstLostState(label);
    if (lost !== undefined) return { holds: false, run: () => states.runOf(this.stepsTo(lost)) };
    const [word, bit] = [label >>> 5, 1 << label];
    if (!this.sureLabels.has(word)) this.sureLabels.set(word, this.surelyInReach(word));
    const sure = this.sureLabels.get(word)!;
    if (sure.every((labels) => labels & bit)) return { holds: true };

    const { sets } = this;
    const all = sets.where(() => true);
    const passing = sets.before(
      all,
      (step) => (states.labelsOf(states.steps.group.items[step], word) & bit) !== 0,
    );
    const recovering = sets.until(
      all,
      sets.or(
        sets.where((state) => (sure[state] & bit) !== 0),
        passing,
      ),
    );
    const [steps] = sets.startsIn(sets.until(all, sets.not(recovering)));
    return steps ? { holds: false, run: () => states.runOf(steps) } : { holds: true };
  }

  /**
   * The labels that each state can reach whatever the ages of its timers: by a step that fires none, or by waiting, if
   * each timer that can fire first leads on.
   */
  private surelyInReach(word: number): Int32Array {
    const { states, budget } = this.search;
    const { groups, steps } = states;
    const sure = new Int32Array(states.size);
    const through = (group: number): number => {
      let labels = states.labelsOf(group, word);
      for (let step = groups.first.items[group]; step < groups.end.items[group]; step++)
        labels |= sure[steps.target.items[step]];
      return labels;
    };
    for (let changed = true, fromLast = true; changed; fromLast = !fromLast) {
      changed = false;
      for (let index = 0; index < sure.length; index++) {
        const state = fromLast ? sure.length - 1 - index : index;
        const [first, { urgent, clocks }] = [states.firstGroup(state), states.paceOf(state)];
        let byWaiting: number | undefined;
        for (let group = first + 1; !urgent && group <= first + clocks.length; group++)
          if (states.isListed(group)) byWaiting = (byWaiting ?? -1) & through(group);
        const labels = through(first) | (byWaiting ?? 0);
        changed ||= labels !== sure[state];
        sure[state] = labels;
      }
      budget.spend(sure.length);
    }
    return sure;
  }

  private linear(formula: Formula): Finding {
    const { states, zones, watches, budget } = this.search;
    const ofStates = watches.temporalReading((state, word) => this.labelsOf(state, word));
    if (checkLtl({ ...ofStates, graph: this.graph, budget, spareBytes: zones.spareBytes }, formula).holds)
      return { holds: true };
    if (!this.loops) {
      const search = new ZoneSearch(states, budget, 'loops');
      search.run();
      this.loops = { search, ...search.graph() };
    }
    const { search, graph, steps } = this.loops;
    const ofZones = watches.temporalReading((zone, word) => this.labelsOf(search.stateOf.items[zone], word));
    const { holds, explain } = checkLtl(
      { ...ofZones, graph, budget, spareBytes: search.spareBytes },
      formula,
    );
    const run = (): Run | undefined => {
      const lasso = explain();
      return lasso && this.runOf(search.stepsToZone(lasso.start), lasso, steps);
    };
    return { holds, run };
  }

  private branching(formula: Formula): Finding {
    const { states, watches } = this.search;
    const ofAllRuns = linearForm(formula);
    if (ofAllRuns) return this.linear(ofAllRuns);
    const ofNoRun =
      this.graph.initialCount === 1 && states.system.justice.length === 0 && linearForm(formula, false);
    if (ofNoRun) {
      const { holds, run } = this.linear(ofNoRun);
      return { holds: !holds, run };
    }
    this.ctl ??= new TimedCtl(
      states,
      this.sets,
      watches.temporalReading((state, word) => this.labelsOf(state, word)),
    );
    const { holds, steps } = this.ctl.check(formula);
    return { holds, run: () => steps && states.runOf(steps) };
  }
}
