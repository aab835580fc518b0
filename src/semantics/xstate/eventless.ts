// `always`. XState 5 stops taking them when a round changes nothing, and XState 4 when none is enabled.
import { UNKNOWN_PREFIX } from '../../model/xstate';
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, compare, FALSE, not, or, read, type Term } from '../../system/term';
import {
  areOrthogonal,
  contains,
  isActive,
  isHistory,
  parentOf,
  type Link,
  type StateNode,
} from '../chart/tree';
import type { Condition } from '../data/condition';
import type { Actions } from './actions';
import type { Dialect } from './dialect';
import { doesSomething } from './written-actions';

/** Whether its source may be active after it. */
function mayStay({ source: from, targets }: Link): boolean {
  const source = from as StateNode;
  return targets.every((target) => {
    const state = isHistory(target) ? parentOf(target)! : (target as StateNode);
    return contains(state, source) || contains(source, state) || areOrthogonal(source, state);
  });
}

export class Eventless {
  readonly links: Link[];
  /** Some may be enabled, and XState is going to look. */
  readonly due: Term;
  private readonly staying: Link[];

  constructor(
    private readonly dialect: Dialect,
    private readonly actions: Actions,
    transitions: Link[],
  ) {
    const { builder, instance, version } = dialect;
    this.links = transitions.filter(({ element }) => element.triggers.length === 0);
    this.due = this.links.length > 0 ? read(builder.flag(instance.name, 'eventless transition due')) : FALSE;
    this.staying = version === 5 ? this.links.filter(mayStay) : [];
    if (this.staying.length > 0) actions.changed = dialect.stepFlag('something has changed');
  }

  guardOf({ element }: Link): Condition {
    return this.actions.guard(element.guard, undefined, { remembered: true });
  }

  /** Wraps one round, to find out whether it changes anything. */
  round(step: Statement[]): Statement[] {
    const { builder, chart, instance } = this.dialect;
    const { changed } = this.actions;
    if (changed === undefined) return step;
    const regions = this.staying.some(({ targets }) => targets.length > 0) ? chart.regions : [];
    const copies = regions.map(({ name, states }) =>
      builder.variable(instance.name, `${name} before`, { max: states.length, lifetime: 'scratch' }),
    );
    const moved = anyOf(
      regions.map(({ variable }, place) => compare('!=', read(variable), read(copies[place]))),
    );
    return [
      ...regions.map(({ variable }, place) => assign(copies[place], read(variable))),
      ...step,
      assign(this.fruitless(), not(or(read(changed), moved))),
    ];
  }

  private fruitless(): number {
    return this.dialect.stepFlag('nothing has changed');
  }

  onFiring(link: Link): Statement[] {
    return link.element.triggers.length === 0 && link.source.kind === 'state' && !this.staying.includes(link)
      ? this.actions.noteChange()
      : [];
  }

  /** Works out `due` at the end of a step. */
  settle(running: Term): Statement[] {
    if (this.due.kind !== 'variable') return [];
    const enabled = anyOf(
      this.links.map((link) => and(isActive(link.source as StateNode), this.guardOf(link).may)),
    );
    const fruitless = this.actions.changed === undefined ? FALSE : read(this.fruitless());
    return [assign(this.due.variable, and(running, not(fruitless), enabled))];
  }

  /** Any event makes XState look again. These may then do something, though nothing else has changed. */
  stirredByAnyEvent(): Link[] {
    const readsMore = ({ element }: Link): boolean =>
      new RegExp(`${UNKNOWN_PREFIX}|\\b_event\\b`).test(element.guard?.meaning?.text ?? '');
    const acts = (link: Link): boolean =>
      this.staying.includes(link) && (link.targets.length > 0 || doesSomething(link.element.effect));
    // A state that some transition always leaves is never there when an event comes.
    const passes = ({ source }: Link): boolean =>
      source.outgoing.some((link) => this.links.includes(link) && !link.element.guard && !mayStay(link)) &&
      !source.outgoing.some((link) => this.staying.includes(link));
    return this.links.filter((link) => acts(link) || (readsMore(link) && !passes(link)));
  }
}
