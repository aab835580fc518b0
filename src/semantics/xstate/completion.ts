// The events that tell of final states, and the end of the machine.
import { builtInEvent } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { isActive, parentOf, type StateNode } from '../chart/tree';
import { UNDEFINED_VALUE, type SymbolicValue } from '../data/value';
import { payloadOf } from '../scxml/payload';
import type { Dialect } from './dialect';
import type { Messages } from './messages';

function isFinal({ element }: StateNode): boolean {
  return element.kind === 'final';
}

export class Completion {
  constructor(
    private readonly dialect: Dialect,
    private readonly messages: Messages,
  ) {}

  /** isInFinalState. Only XState 5 counts a region that is itself a final state. */
  isDone(state: StateNode): Term {
    if (isFinal(state)) return this.dialect.version === 5 ? TRUE : FALSE;
    if (state.element.parallel) return allOf(state.regions.map(({ states }) => this.isDone(states[0])));
    return anyOf((state.regions[0]?.states ?? []).filter(isFinal).map(isActive));
  }

  dataOf({ element }: StateNode): SymbolicValue {
    return payloadOf(element.doneData ?? [], { instance: this.dialect.instance, quiet: true });
  }

  private raise(state: StateNode, data: () => SymbolicValue = () => UNDEFINED_VALUE): Statement[] {
    const event = builtInEvent.stateDone(state.element.alias ?? state.name);
    const isHeard = state !== this.dialect.top && this.dialect.instance.translator.handles(event);
    return isHeard ? this.messages.raise(event, data()) : [];
  }

  /** XState 5 raises the events as it enters the state, and XState 4 after it has entered all. */
  onEntry(state: StateNode): Statement[] {
    if (!isFinal(state)) return [];
    if (this.dialect.version === 4)
      return this.raisedIn4(state).length > 0 ? [assign(this.enteredFlag(state), TRUE)] : [];
    const parent = parentOf(state)!;
    if (parent.element.parallel) return this.climb(parent);
    return [...this.raise(parent, () => this.dataOf(state)), ...this.climb(parentOf(parent))];
  }

  /** A parallel state that is done may complete the one around it, once in a step. */
  private climb(state: StateNode | undefined): Statement[] {
    if (!state?.element.parallel) return [];
    const raised = [...this.raise(state), ...this.climb(parentOf(state))];
    if (raised.length === 0) return [];
    const completed = this.dialect.stepFlag(`${state.name} is done`, `done ${state.order}`);
    return when(and(not(read(completed)), this.isDone(state)), [assign(completed, TRUE), ...raised]);
  }

  afterEntries(): Statement[] {
    const { version, chart } = this.dialect;
    return (version === 4 ? chart.states.filter(isFinal) : []).flatMap((state) => {
      const raised = this.raisedIn4(state);
      return raised.length > 0 ? when(read(this.enteredFlag(state)), raised) : [];
    });
  }

  private enteredFlag(state: StateNode): number {
    return this.dialect.stepFlag(`${state.name} is entered`, `entered ${state.order}`);
  }

  private raisedIn4(state: StateNode): Statement[] {
    const parent = parentOf(state)!;
    if (parent === this.dialect.top) return [];
    const grandparent = parentOf(parent)!;
    return [
      ...this.raise(state, () => this.dataOf(state)),
      ...this.raise(parent, () => this.dataOf(state)),
      ...(grandparent.element.parallel ? when(this.isDone(grandparent), this.raise(grandparent)) : []),
    ];
  }

  /** Something for each state that is active when the machine is done, innermost and last first. */
  inEachState(act: (state: StateNode) => Statement[], state: StateNode = this.dialect.top): Statement[] {
    const inside = state.regions
      .toReversed()
      .flatMap(({ states }) =>
        state.element.parallel
          ? this.inEachState(act, states[0])
          : states.filter(isFinal).flatMap((child) => when(isActive(child), act(child))),
      );
    return [...inside, ...act(state)];
  }
}
