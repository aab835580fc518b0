// A step takes several commands where it loops through choices or waits for a call. Meanwhile properties see a copy
// of the last whole configuration.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, equals, FALSE, not, or, read, TRUE, isFalse, type Term } from '../../system/term';
import { isActive, type Chart, type RegionNode, type StateNode } from '../chart/tree';
import type { HeldView } from '../objects/translator';

export class ShownStates {
  private readonly copies = new Map<RegionNode, number>();
  /** True while properties read the copies. */
  private usesCopies: Term = FALSE;

  /** `looping` is true while a step is at the head of a loop. */
  constructor(
    private readonly chart: Chart,
    private readonly looping: Term,
  ) {
    if (!isFalse(looping)) this.declareCopies(TRUE);
  }

  private declareCopies(used: Term): void {
    const { builder, name } = this.chart.instance;
    this.usesCopies = used;
    for (const region of this.chart.regions) {
      const traits = { ...builder.variables[region.variable], name: `shown ${region.name}` };
      this.copies.set(region, builder.variable(name, '', traits));
    }
  }

  private copy(): Statement {
    const { builder, name } = this.chart.instance;
    return builder.call(`show ${name}`, `${name} shows its states`, () =>
      [...this.copies].map(([region, copy]) => assign(copy, read(region.variable))),
    );
  }

  afterStep(): Statement[] {
    return isFalse(this.looping) ? [] : when(not(this.looping), [this.copy()]);
  }

  during(waiting: Term): HeldView {
    const keptAnyway = this.copies.size > 0;
    if (!keptAnyway) this.declareCopies(waiting);
    const { regions, root } = this.chart;
    const isWhole = allOf(
      regions.map(({ parent, variable }) => or(not(isActive(parent)), not(equals(variable, 0)))),
    );
    const hasNone = allOf(root.regions.map((region) => equals(this.copies.get(region)!, 0)));
    return {
      hold: keptAnyway ? [] : [this.copy()],
      update: when(or(isWhole, hasNone), [this.copy()]),
      release: keptAnyway ? [] : [...this.copies.values()].map((copy) => assign(copy, FALSE)),
    };
  }

  isShown(state: StateNode): Term {
    const { usesCopies } = this;
    if (isFalse(usesCopies)) return isActive(state);
    const copied = equals(this.copies.get(state.region!)!, state.code, state.name);
    return or(and(usesCopies, copied), and(not(usesCopies), isActive(state)));
  }
}
