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
  type TransitionNode,
  type StateNode,
} from '../chart/tree';
import type { Condition } from '../data/condition';
import type { Actions } from './actions';
import type { Dialect } from './dialect';
import { doesSomething } from './written-actions';

/** Whether its source may be active after it. */
function mayStay({ source: from, targets }: TransitionNode): boolean {
  const source = from as StateNode;
  return targets.every((target) => {
    const state = isHistory(target) ? parentOf(target)! : (target as StateNode);
    return contains(state, source) || contains(source, state) || areOrthogonal(source, state);
  });
}

export class Eventless {
  readonly transitions: TransitionNode[];
  /** Some may be enabled, and XState is going to look. */
  readonly due: Term;
  private readonly staying: TransitionNode[];

  constructor(
    private readonly dialect: Dialect,
    private readonly actions: Actions,
    transitions: TransitionNode[],
  ) {
    const { builder, instance, version } = dialect;
    this.transitions = transitions.filter(({ element }) => element.triggers.length === 0);
    this.due =
      this.transitions.length > 0 ? read(builder.flag(instance.name, 'eventless transition due')) : FALSE;
    this.staying = version === 5 ? this.transitions.filter(mayStay) : [];
    if (this.staying.length > 0) actions.changed = dialect.stepFlag('something has changed');
  }

  guardOf({ element }: TransitionNode): Condition {
    return this.actions.guard(this.dialect.guardOf(element), undefined, { remembered: true });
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
      assign(this.dialect.staysAtRest(), not(or(read(changed), moved))),
    ];
  }

  onFiring(transition: TransitionNode): Statement[] {
    return transition.element.triggers.length === 0 &&
      transition.source.kind === 'state' &&
      !this.staying.includes(transition)
      ? this.actions.noteChange()
      : [];
  }

  /** Works out `due` at the end of a step. */
  settle(running: Term): Statement[] {
    if (this.due.kind !== 'variable') return [];
    const enabled = anyOf(
      this.transitions.map((transition) =>
        and(isActive(transition.source as StateNode), this.guardOf(transition).may),
      ),
    );
    return [assign(this.due.variable, and(running, not(read(this.dialect.staysAtRest())), enabled))];
  }

  /** Any event makes XState look again. These may then do something, though nothing else has changed. */
  stirredByAnyEvent(): TransitionNode[] {
    const readsMore = ({ element }: TransitionNode): boolean =>
      new RegExp(`${UNKNOWN_PREFIX}|\\b_event\\b`).test(this.dialect.guardOf(element)?.meaning?.text ?? '');
    const acts = (transition: TransitionNode): boolean =>
      this.staying.includes(transition) &&
      (transition.targets.length > 0 || doesSomething(transition.element.effect));
    // A state that some transition always leaves is never there when an event comes.
    const passes = ({ source }: TransitionNode): boolean =>
      source.outgoing.some(
        (transition) =>
          this.transitions.includes(transition) &&
          !this.dialect.guardOf(transition.element) &&
          !mayStay(transition),
      ) && !source.outgoing.some((transition) => this.staying.includes(transition));
    return this.transitions.filter(
      (transition) => acts(transition) || (readsMore(transition) && !passes(transition)),
    );
  }
}
