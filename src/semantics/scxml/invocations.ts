import type { Action } from '../../model/action';
import { isState, verticesOf, type Invoke } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { isActive, type Chart, type StateNode } from '../chart/tree';
import { compileActions } from '../data/actions';
import { compileBlock } from '../data/block';
import { assignLocation } from '../data/executable-content';
import type { Frame } from '../data/frame';
import { textValue, type SymbolicValue } from '../data/value';
import { eitherOr } from '../emit/choice';
import type { Message } from '../facts/message';
import type { ObjectInstance } from '../objects/instance';
import { deliver, sentMark } from '../objects/signals';
import { withPayload } from './payload';

export interface Invocation {
  state: StateNode;
  invoke: Invoke;
  id: string;
  /** Absent when a host supplies the service. */
  child?: ObjectInstance;
}

/** A chart's `<invoke>` elements. A child starts at the end of the macrostep that entered its state. */
export class Invocations {
  readonly all: Invocation[];
  private readonly instance: ObjectInstance;
  private readonly due = new Map<StateNode, number>();

  constructor(chart: Chart) {
    const instance = (this.instance = chart.instance);
    this.all = chart.states.flatMap((state) =>
      (state.element.invokes ?? []).map((invoke, index) => ({
        state,
        invoke,
        id: invoke.name || `${state.name}.${index + 1}`,
        child: instance.family.find(
          (member) => member.parent === instance && member.plan.invoker?.invoke === invoke,
        ),
      })),
    );
    const { behaviour } = instance.plan;
    const hasCode = ({ idLocation, parameters }: Invoke): boolean =>
      behaviour?.kind === 'stateMachine' &&
      behaviour.semantics === 'scxml' &&
      (idLocation !== undefined || parameters.length > 0);
    for (const { state, child, invoke } of this.all) {
      if ((child || hasCode(invoke)) && !this.due.has(state))
        this.due.set(state, instance.builder.flag(instance.name, `${state.name} must invoke`));
    }
  }

  children(): Map<string, ObjectInstance> {
    return new Map(this.all.flatMap(({ id, child }) => (child ? [[id, child]] : [])));
  }

  forwardees(): ObjectInstance[] {
    return this.all.flatMap(({ invoke, child }) => (child && invoke.autoforward ? [child] : []));
  }

  anyDue(): Term {
    return anyOf([...this.due.values()].map(read));
  }

  onEntry(state: StateNode): Statement[] {
    return this.due.has(state) ? [assign(this.due.get(state)!, TRUE)] : [];
  }

  onExit(state: StateNode): Statement[] {
    if (!this.due.has(state)) return [];
    const children = this.all.flatMap((invocation) =>
      invocation.state === state && invocation.child ? [invocation.child] : [],
    );
    return [
      assign(this.due.get(state)!, FALSE),
      ...children.flatMap((child) => [...this.exitsLeftOut(child), this.cancel(child)]),
    ];
  }

  /** A cancelled child runs its exit actions. Only a send to something other than its parent could show that. */
  private exitsLeftOut({ plan: { behaviour }, name, translator }: ObjectInstance): Statement[] {
    const sends = (action: Action): boolean => {
      if (action.kind === 'send')
        return action.target !== undefined && action.target !== '#_parent' && action.target !== '#_internal';
      if (action.kind === 'if') return action.branches.some(({ actions }) => actions.some(sends));
      return action.kind === 'foreach' && action.actions.some(sends);
    };
    if (behaviour?.kind !== 'stateMachine' || behaviour.semantics !== 'scxml') return [];
    if (!verticesOf(behaviour).some((vertex) => isState(vertex) && vertex.exit.some(sends))) return [];
    const text = `When ${name} is cancelled, its exit actions are taken not to run.`;
    const note = { id: `cancelled ${name}`, kind: 'cancelled-child', text, position: behaviour.position };
    return when(not(translator.finished()), [this.instance.builder.assume(this.instance.name, note)]);
  }

  /** Puts the child, and its own children, back as they were before they started. */
  private cancel(child: ObjectInstance): Statement {
    const { builder } = this.instance;
    return builder.callLater(`cancel invocation ${child.name}`, `cancel ${child.name}`, () => [
      ...child.family.filter(({ parent }) => parent === child).map((grandchild) => this.cancel(grandchild)),
      child.clock.stopAll(),
      ...builder.variables.flatMap(({ owner, lifetime, initial }, variable) =>
        owner === child.name && lifetime === 'state' ? [assign(variable, constant(initial))] : [],
      ),
    ]);
  }

  /** `begin` starts a child with the given values of its data. */
  start(begin: (child: ObjectInstance, given: Map<string, SymbolicValue>) => Statement[]): Statement[] {
    const { instance } = this;
    const scope = { instance };
    const startOne = ({ invoke, id, child }: Invocation): Statement[] => {
      const { idLocation, position, parameters } = invoke;
      const location = { text: idLocation ?? '', position };
      const store = (frame: Frame): void =>
        assignLocation(frame, location, () => textValue(instance.context.symbols, id), 'its id');
      const given = (data: SymbolicValue): Map<string, SymbolicValue> =>
        new Map([...data.fields].map(([name, value]) => [name.trim(), value]));
      return [
        ...(idLocation ? compileBlock(scope, location, store) : []),
        ...withPayload(parameters, scope, (data) => (child ? begin(child, given(data)) : [])),
      ];
    };
    return [...this.due].flatMap(([state, due]) =>
      when(read(due), [
        assign(due, FALSE),
        ...this.all.filter((invocation) => invocation.state === state).flatMap(startOne),
      ]),
    );
  }

  /** `<finalize>` and `autoforward`, for an event that is no internal one. */
  beforeEvent({ event, sender, origin }: Message): Statement[] {
    const { instance } = this;
    return this.all.flatMap(({ state, invoke, child }) => {
      if (!child)
        return origin === 'environment' ? when(isActive(state), this.fromService(invoke, event)) : [];
      const finalize =
        sender === child.name ? compileActions(invoke.finalize, { instance, events: [event] }) : [];
      if (finalize.length > 0) instance.facts.finalizedEvents.add(event);
      const forwarded = invoke.autoforward && child.translator.handles(event);
      const forward = forwarded
        ? [
            sentMark(instance, event, child.name, []),
            ...deliver(
              instance,
              child,
              { event, sender: instance.name },
              instance.eventData.readFor([event]),
            ),
          ]
        : [];
      return when(isActive(state), [...finalize, ...forward]);
    });
  }

  /** An event from outside may be one of the host's service, and then its `<finalize>` runs. */
  private fromService({ finalize, id, description, position }: Invoke, event: string): Statement[] {
    const { instance } = this;
    if (finalize.length === 0) return [];
    instance.facts.finalizedEvents.add(event);
    const text = `Any event from outside may come from the service ${description}, so its <finalize> may run.`;
    const mark = instance.builder.overApproximate(instance.name, {
      id: `finalize ${id}`,
      kind: 'service',
      text,
      position,
    });
    return [
      mark,
      ...eitherOr(
        instance,
        `${event} from ${description}`,
        [],
        compileActions(finalize, { instance, events: [event] }),
      ),
    ];
  }

  /** True when forwarding the event would move a child. */
  childWouldReact(event: string): Term {
    return anyOf(
      this.forwardees().map(({ translator }) =>
        and(not(translator.finished()), translator.wouldReact?.(event) ?? FALSE),
      ),
    );
  }
}
