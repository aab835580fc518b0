// A state's `do` runs beside the machine until it ends or its state is left (UML 2.5.1, 14.2.3.4.3).
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { DoActivity, EmbeddedActivities } from '../activity/embedded';
import { contains, type Chart, type StateNode } from '../chart/tree';
import { compileActions } from '../data/actions';
import type { CodeSite } from '../facts/solver';
import { entryOf } from '../maps';
import { blockingAll } from '../objects/synchronous-calls';
import { Coroutines } from '../threads/coroutines';
import { clashes, useAnalysis } from '../threads/uses';
import { newProcedure } from '../threads/workspace';

interface Work {
  start: Statement[];
  stop: Statement[];
}

export interface DoRules {
  /** A transition waits for the state to complete. */
  isAwaited(state: StateNode): boolean;
  /** That transition is triggered by a completion event, and is no free move. */
  raisesCompletion: boolean;
  onFinish(state: StateNode): Statement[];
}

export class DoBehaviours {
  /** The `do` of the state, or an inside that is not at hand, is still running. */
  private readonly busy = new Map<StateNode, number>();
  private readonly activities = new Map<StateNode, DoActivity>();
  private readonly works = new Map<StateNode, Work>();

  constructor(
    private readonly chart: Chart,
    embedded: EmbeddedActivities,
    private readonly rules: DoRules,
  ) {
    const { builder, name: object } = chart.instance;
    for (const state of chart.states) {
      const { element, insideMissing, name } = state;
      if (element.doActivity.length > 0 || (insideMissing && rules.isAwaited(state)))
        this.busy.set(state, builder.flag(object, `${name} is busy`));
      const [first, ...others] = element.doActivity;
      const running =
        first?.kind === 'activity' &&
        others.length === 0 &&
        embedded.doActivity(first.activity, () => this.finish(state));
      if (running) this.activities.set(state, running);
    }
  }

  codeSites(): CodeSite[] {
    const { instance } = this.chart;
    return [...this.busy.keys()].flatMap(
      (state) =>
        this.activities.get(state)?.execution.codeSites() ?? [
          () => compileActions(state.element.doActivity, { instance }),
        ],
    );
  }

  has(state: StateNode): boolean {
    return this.busy.has(state);
  }

  isOver(state: StateNode): Term {
    return this.has(state) ? not(read(this.busy.get(state)!)) : TRUE;
  }

  start(state: StateNode): Statement[] {
    return this.has(state) ? this.workOf(state).start : [];
  }

  abort(state: StateNode): Statement[] {
    return this.has(state) ? [assign(this.busy.get(state)!, FALSE), ...this.workOf(state).stop] : [];
  }

  private finish(state: StateNode): Statement[] {
    return [assign(this.busy.get(state)!, FALSE), ...this.rules.onFinish(state)];
  }

  private workOf(state: StateNode): Work {
    return entryOf(this.works, state, () => {
      const running = this.activities.get(state);
      if (!running) return this.statementByStatement(state);
      const { execution, ending } = running;
      execution.build();
      const start = [assign(this.busy.get(state)!, TRUE), ...execution.start(), ending];
      return { start, stop: execution.stop() };
    });
  }

  private statementByStatement(state: StateNode): Work {
    const { instance } = this.chart;
    const { builder, freeGuards } = instance;
    const { insideMissing, element, name } = state;
    const busy = this.busy.get(state)!;
    const pause = newProcedure(builder, 'between statements', []);
    const body = element.doActivity.flatMap((action, index) => [
      ...(index > 0 ? [pause] : []),
      ...compileActions([action], { instance, betweenStatements: pause }),
    ]);
    const work = body.filter((statement) => statement !== pause);
    const changesNothing = work.every(
      (statement) => statement.kind === 'mark' || statement === freeGuards.forget(),
    );
    const isAwaited = this.rules.raisesCompletion && this.rules.isAwaited(state);
    if (changesNothing && !insideMissing && !isAwaited) return { start: work, stop: [] };

    // It can still be aborted after its last statement, before its state has completed.
    const steps = changesNothing ? work : [...body, ...(isAwaited ? [pause] : [])];
    const coroutines = new Coroutines(builder, instance.name, (statement) => statement === pause);
    const whole = [...steps, ...this.finish(state)];
    const isSplit = coroutines.mayPause(whole);
    instance.command(
      isSplit ? `${name} works` : `${name} finishes its work`,
      and(read(busy), instance.translator.ready()),
      [
        freeGuards.forget(),
        ...blockingAll(instance, element, work),
        ...(isSplit ? coroutines.of(`work in ${name}`, whole).advance : whole),
      ],
      { cause: insideMissing ? 'environment' : 'free' },
      insideMissing ? undefined : `work in ${name}`,
    );
    return { start: [assign(busy, TRUE), ...this.afterInnerEntries(state, work)], stop: coroutines.abort() };
  }

  /** UML starts it before the states inside are entered. Here its first statement comes after the whole step. */
  private afterInnerEntries(state: StateNode, work: Statement[]): Statement[] {
    const { instance, states } = this.chart;
    const entries = states.flatMap((inner) =>
      inner !== state && contains(state, inner) ? inner.element.entry : [],
    );
    if (entries.length === 0) return [];
    const usesOf = useAnalysis(instance.builder);
    const onlyIf = clashes(usesOf(work), usesOf(compileActions(entries, { instance })));
    const { id, position } = state.element;
    const text = `The do behaviour of ${state.name} is taken to begin when the states inside have been entered.`;
    const note = { id: `do ${id}`, kind: 'order', text, element: id, position };
    return onlyIf.length > 0 ? [instance.builder.assume(instance.name, note, { onlyIf })] : [];
  }
}
