import type { Question } from '../../../system/question';
import type { Run, System } from '../../../system/system';
import type { Budget } from '../../budget';
import { CtlChecker } from '../graph/ctl';
import { Cycles } from '../graph/cycles';
import type { Graph, Path } from '../graph/graph';
import { checkLtl, type LtlContext } from '../graph/ltl';
import { Recovery } from '../graph/recovery';
import type { Finding } from './answers';
import type { Runs } from './runs';
import type { StateStore } from './state-store';
import type { SafetyQuestion, WatchList } from './watch-list';

export interface Search {
  system: System;
  questions: Question[];
  watches: WatchList;
  store: StateStore;
  runs: Runs;
  budget: Budget;
}

/** Answers the questions that need the whole graph, sharing what they have in common. */
export class GraphAnswers {
  private readonly recovery: Recovery;
  private readonly cycles: Cycles;
  private temporal?: LtlContext;
  private ctl?: CtlChecker;

  constructor(
    private readonly search: Search,
    private readonly graph: Graph,
    private readonly spareBytes: number,
  ) {
    const { system, questions, store, budget } = search;
    const inCycles = questions.flatMap((question) => (question.kind === 'acyclic' ? question.commands : []));
    const goals = questions.filter(({ kind }) => kind === 'recoverable').length;
    this.recovery = new Recovery(graph, goals, (state, word) => store.labelsOf(state, word), budget);
    this.cycles = new Cycles(graph, system.commands.length, inCycles, budget);
  }

  find(question: Exclude<Question, SafetyQuestion>): Finding {
    switch (question.kind) {
      case 'recoverable': {
        const lost = this.recovery.firstLostState(this.search.watches.placeOf(question));
        return lost === undefined ? { holds: true } : { holds: false, run: () => this.search.runs.to(lost) };
      }
      case 'acyclic': {
        const loop = this.cycles.nearestLoop(question.commands);
        return { holds: !loop, run: () => this.runOf(loop) };
      }
      case 'ltl':
      case 'ctl': {
        const context = (this.temporal ??= this.temporalContext());
        const { graph, fairness, atomAt, budget } = context;
        const { holds, explain } =
          question.kind === 'ltl'
            ? checkLtl(context, question.formula)
            : (this.ctl ??= new CtlChecker(graph, fairness, atomAt, budget)).check(question.formula);
        return { holds, run: () => this.runOf(explain()) };
      }
    }
  }

  private temporalContext(): LtlContext {
    const { watches, store, budget } = this.search;
    const reading = watches.temporalReading((state, word) => store.labelsOf(state, word));
    return { ...reading, graph: this.graph, budget, spareBytes: this.spareBytes };
  }

  /** The shortest run to the path's start, and then the path. */
  private runOf(path: Path | undefined): Run | undefined {
    if (!path) return undefined;
    const { firstEdge, targets } = this.graph;
    const steps = path.edges.map((edge, index) => {
      const source = index === 0 ? path.start : targets[path.edges[index - 1]];
      return { source, ordinal: edge - firstEdge[source] };
    });
    const run = this.search.runs.to(path.start, steps);
    if (path.loopStart === undefined) return run;
    return { ...run, loopStart: run.moves.length - steps.length + path.loopStart };
  }
}
