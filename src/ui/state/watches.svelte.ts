import type { Trace } from '../../index';
import type { Watch } from '../../export/step-table';
import type { Opened } from '../workers/in-session';
import { askSession } from '../workers/workers';

type Evaluated = Watch & { problem?: string };

/** Expressions whose values stand beside the attributes in the table of steps. */
export class Watches {
  expressions = $state.raw<string[]>([]);
  #evaluated = $state.raw<{ trace: Trace; all: Evaluated[] }>();
  #round = 0;

  /** Those that have been evaluated along this trace. */
  along(trace: Trace | undefined): Evaluated[] {
    return this.#evaluated && this.#evaluated.trace === trace ? this.#evaluated.all : [];
  }

  columns(trace: Trace | undefined): Watch[] {
    return this.along(trace).filter(({ problem }) => !problem);
  }

  async evaluate(opened: Opened, trace: Trace): Promise<Evaluated[]> {
    const round = ++this.#round;
    const all = await Promise.all(
      this.expressions.map(async (name): Promise<Evaluated> => {
        const outcome = await askSession(opened, (session) => session.watch(trace, name));
        return outcome.ok
          ? { name, values: outcome.value }
          : { name, values: [], problem: outcome.diagnostics[0].message };
      }),
    );
    if (round === this.#round) this.#evaluated = { trace, all };
    return all;
  }
}
