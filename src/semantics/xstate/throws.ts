// Code that the files do not hold may throw. By default it does not. Under the other reading, each step that may run
// such code may stop the machine instead, in the states that it was in, as XState 5 does.
import type { ElementId } from '../../model/element';
import type { HostCode } from '../../model/xstate';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, isFalse, or, TRUE, type Term } from '../../system/term';
import {
  areOrthogonal,
  contains,
  isActive,
  isHistory,
  parentOf,
  type StateNode,
  type TransitionNode,
} from '../chart/tree';
import { eitherOr } from '../emit/choice';
import type { Reaction } from '../objects/translator';
import type { Candidate } from '../scxml/selection';
import type { Dialect } from './dialect';
import { actionsIn, leavesOf } from './written-actions';

const QUESTION = {
  id: 'xstate host errors',
  kind: 'host-error',
  text: 'Functions that are not in the files are taken not to throw, and data from outside to have the fields that are read.',
  addsRuns: true,
};

function targetsOf({ targets }: TransitionNode): StateNode[] {
  return targets.map((target) => (isHistory(target) ? parentOf(target)! : (target as StateNode)));
}

/** Whether the transition is sure neither to leave nor to enter the state. */
function staysInside(state: StateNode, transition: TransitionNode): boolean {
  const source = transition.source as StateNode;
  const isInside = (node: StateNode): boolean => node !== state && contains(state, node);
  return (
    isInside(source) &&
    targetsOf(transition).every(
      (target) => isInside(target) && target.element.kind !== 'final' && !areOrthogonal(source, target),
    )
  );
}

function mayEnter(state: StateNode, transition: TransitionNode): boolean {
  return (
    !staysInside(state, transition) &&
    targetsOf(transition).some(
      (target) => contains(state, target) || contains(target, state) || areOrthogonal(state, target),
    )
  );
}

export class Throws {
  /** This lowering has the other reading. */
  readonly happen: boolean;
  private readonly places = new Map<HostCode['place'], Set<ElementId | undefined>>();

  constructor(private readonly dialect: Dialect) {
    const { builder, details, chart, instance } = dialect;
    const { guards } = instance.context.settings;
    const replaced = new Set(
      chart.transitions.flatMap(({ element: { id, guard } }) =>
        guard && Object.hasOwn(guards, guard.text.trim()) ? id : [],
      ),
    );
    const code = details.hostCode.filter(
      ({ place, element }) => place !== 'guard' || !replaced.has(element!),
    );
    for (const { place, element } of code)
      this.places.set(place, (this.places.get(place) ?? new Set()).add(element));
    this.happen = code.length > 0 && builder.otherReading({ ...QUESTION, position: code[0].position });
  }

  private hasCode(place: HostCode['place'], { element }: StateNode | TransitionNode): boolean {
    return this.places.get(place)?.has(element.id) ?? false;
  }

  private statesWithCode(place: HostCode['place']): StateNode[] {
    return this.dialect.chart.states.filter((state) => this.hasCode(place, state));
  }

  /** The guards of `always` are tried at the end of each step. */
  private statesThatAsk(): StateNode[] {
    return this.dialect.chart.transitions
      .filter((transition) => transition.element.triggers.length === 0 && this.hasCode('guard', transition))
      .map(({ source }) => source as StateNode);
  }

  /** When taking the transition may run such code in an action. */
  private inActions(transition: TransitionNode): Term {
    const isEntered = (state: StateNode): boolean => mayEnter(state, transition);
    const exits = transition.targets.length > 0 ? this.statesWithCode('exit') : [];
    // A machine that is done leaves the states that it has just entered.
    const ends = targetsOf(transition).some(({ element }) => element.kind === 'final');
    return this.hasCode('effect', transition) ||
      [...this.statesWithCode('entry'), ...(ends ? exits : [])].some(isEntered)
      ? TRUE
      : anyOf(exits.filter((state) => !staysInside(state, transition)).map(isActive));
  }

  private inGuardsAfter(transition: TransitionNode): Term {
    return anyOf(this.statesThatAsk().map((state) => (mayEnter(state, transition) ? TRUE : isActive(state))));
  }

  /** XState 4 goes on after an action has thrown, without the timers, services and sends that were to follow it. */
  private skippedWork(inAction: Term): Statement[] {
    const { chart, top, version } = this.dialect;
    const hasWork = (): boolean =>
      chart.states.some(({ element }) => element.invokes?.length) ||
      chart.transitions.some(({ element }) => element.triggers[0]?.kind === 'time') ||
      leavesOf(actionsIn(chart)).some(
        (leaf) => leaf.kind === 'cancel' || (leaf.kind === 'send' && leaf.target !== '#_internal'),
      );
    if (version === 5 || isFalse(inAction) || !hasWork()) return [];
    const text = 'After an action has thrown, XState 4 skips the rest of the step. It is taken to stop.';
    return when(inAction, [this.dialect.assume(text, top.element)]);
  }

  /** Follows the entry of the first states. */
  atStart(failure: () => Statement[]): Statement[] {
    if (!this.happen) return [];
    const inAction = this.places.has('start') ? TRUE : anyOf(this.statesWithCode('entry').map(isActive));
    const possible = or(inAction, anyOf(this.statesThatAsk().map(isActive)));
    if (isFalse(possible)) return [];
    const stop = [...this.skippedWork(inAction), ...failure()];
    return when(possible, eitherOr(this.dialect.instance, 'to throw', [], stop));
  }

  /** One more reaction, beside the ordinary ones. Where `noneFires`, a guard may also just be false. */
  reactions(candidates: Candidate[], noneFires: () => Term, failure: () => Statement[]): Reaction[] {
    if (!this.happen) return [];
    const whenTaken = (condition: (transition: TransitionNode) => Term): Term =>
      anyOf(
        candidates.map(({ transition, source, guard }) =>
          and(isActive(source), guard.may, condition(transition)),
        ),
      );
    const inAction = whenTaken((transition) => this.inActions(transition));
    const asking = candidates.filter(({ transition }) => this.hasCode('guard', transition));
    const guard = or(
      inAction,
      whenTaken((transition) => this.inGuardsAfter(transition)),
      anyOf(asking.map(({ source }) => isActive(source))),
    );
    const body = (unhandled: Statement[]): Statement[] => {
      const stop = [...this.skippedWork(inAction), ...failure()];
      return when(noneFires(), eitherOr(this.dialect.instance, 'to throw', unhandled, stop), stop);
    };
    return isFalse(guard) ? [] : [{ name: 'which throws', guard, body }];
  }
}
