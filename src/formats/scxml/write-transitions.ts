import { parseDuration } from '../../code/duration';
import type { Action, Trigger } from '../../model/action';
import type { ElementId } from '../../model/element';
import { triggerLabel } from '../../model/labels';
import { isState, type StateMachine, type Transition, type Vertex } from '../../model/state-machine';
import { markup, type Markup } from './markup';
import { isElse, type ContentWriter, type Lose } from './write-content';

/** A vertex in one use of its machine. A fork or a join has no element of its own. */
export interface Written {
  vertex: Vertex;
  id: string;
  element?: Markup;
  incoming: Arrow[];
  outgoing: Arrow[];
  /** The condition that its inside has ended, and whether `done.state` says the same. */
  ended?: { cond: string; isDone: boolean };
}

export interface Arrow {
  transition: Transition;
  source: Written;
  targets: Written[];
}

export type Instance = Map<ElementId, Written>;

interface Draft {
  arrow: Arrow;
  triggers: Trigger[];
  conditions: string[];
  effect: Action[];
  targets: Written[];
}

/** A fork, or an entry point with plain edges, is written as the targets of the transitions into it. */
export function isInlined({ vertex, outgoing }: Written): boolean {
  const plain = outgoing.length > 0 && outgoing.every(({ transition }) => !transition.guard);
  return vertex.kind === 'fork' ? outgoing.length > 0 : vertex.kind === 'entryPoint' && plain;
}

export function landing(arrow: Arrow, seen = new Set<Written>()): { targets: Written[]; effect: Action[] } {
  const parts = arrow.targets.flatMap((target) =>
    isInlined(target) && !seen.has(target)
      ? target.outgoing.map((next) => landing(next, seen.add(target)))
      : [{ targets: [target], effect: [] }],
  );
  return {
    targets: parts.flatMap(({ targets }) => targets),
    effect: [...arrow.transition.effect, ...parts.flatMap(({ effect }) => effect)],
  };
}

/** Joins that lead into one another act as the last of them, with the transitions from states into any. */
function wholeJoin(first: Written): { join: Written; incoming: Arrow[] } {
  const isJoin = ({ vertex }: Written): boolean => vertex.kind === 'join';
  const onward = new Set([first]);
  for (const { outgoing } of onward)
    for (const next of outgoing.flatMap(({ targets }) => targets).filter(isJoin)) onward.add(next);
  const join = [...onward].at(-1)!;
  const joins = new Set([join]);
  for (const { incoming } of joins) for (const { source } of incoming) if (isJoin(source)) joins.add(source);
  return {
    join,
    incoming: [...joins].flatMap(({ incoming }) => incoming).filter(({ source }) => !isJoin(source)),
  };
}

export function targetIds(targets: Written[]): string {
  return [...new Set(targets.filter(({ element }) => element).map(({ id }) => id))].join(' ');
}

export class TransitionWriter {
  constructor(
    private readonly machine: StateMachine,
    private readonly content: ContentWriter,
    private readonly lose: Lose,
  ) {}

  /** Adds the transitions that leave a state, or a pseudostate that is written as one. */
  write(source: Written, element: Markup): void {
    const drafts = source.outgoing.flatMap((arrow) => this.drafts(arrow));
    const fallback = (draft: Draft): number =>
      Number(draft.conditions.length === 0) + Number(isElse(draft.arrow.transition.guard));
    // SCXML takes the first that fits, so those with no condition go last.
    if (this.machine.semantics !== 'scxml') drafts.sort((a, b) => fallback(a) - fallback(b));
    const settled = new Set<string>();
    for (const draft of drafts) {
      const events = this.events(source, element, draft, settled);
      const { kind } = draft.arrow.transition;
      const { conditions } = draft;
      const attributes = {
        event: events.join(' '),
        cond:
          conditions.length > 1
            ? conditions.map((part) => (/^In\('[^']*'\)$/.test(part) ? part : `(${part})`)).join(' && ')
            : conditions[0],
        target: targetIds(draft.targets),
        type: kind === 'local' ? 'internal' : undefined,
      };
      element.children.push(markup('transition', attributes, this.content.actions(draft.effect)));
    }
  }

  private guardOf({ transition: { guard } }: Arrow): string[] {
    return guard?.text.trim() && !isElse(guard) ? [this.content.value(guard)] : [];
  }

  private drafts(arrow: Arrow): Draft[] {
    if (arrow.targets[0]?.vertex.kind !== 'join') {
      return [
        { arrow, triggers: arrow.transition.triggers, conditions: this.guardOf(arrow), ...landing(arrow) },
      ];
    }
    const { join, incoming } = wholeJoin(arrow.targets[0]);
    // The join is written once, in a source with a trigger if there is one, and tests for the others.
    const leader = incoming.find(({ transition }) => transition.triggers.length > 0) ?? incoming[0];
    if (arrow !== leader) return [];
    const others = incoming.filter((other) => other !== arrow);
    const present = others.map(
      ({ source, transition }) =>
        (transition.triggers.length === 0 && source.ended?.cond) || `In('${source.id}')`,
    );
    const conditions = [...present, ...incoming.flatMap((part) => this.guardOf(part))];
    const before = incoming.flatMap(({ transition }) => transition.effect);
    const after = join.outgoing.map((exit) => ({ exit, ...landing(exit) }));
    return after.map(({ exit, targets, effect }) => ({
      arrow,
      triggers: [...arrow.transition.triggers, ...exit.transition.triggers],
      conditions: [...conditions, ...this.guardOf(exit)],
      effect: [...before, ...effect],
      targets,
    }));
  }

  /** `settled` holds the events that an earlier transition of the state always takes. */
  private events(source: Written, element: Markup, draft: Draft, settled: Set<string>): string[] {
    const { transition } = draft.arrow;
    const isChart = this.machine.semantics === 'scxml';
    const isCertain =
      draft.conditions.every((cond) => cond.startsWith('In(')) &&
      draft.arrow.targets[0]?.vertex.kind !== 'join';
    const passing = !isState(source.vertex);
    const written = passing
      ? ['']
      : draft.triggers.length > 0
        ? draft.triggers.map((trigger) => this.event(trigger, source, element, draft))
        : [isChart ? '' : undefined];
    if (isChart) return written.filter((event) => event !== undefined);

    const outside = (reason: string): string => {
      const event = this.content.events.claim(`to_${draft.targets[0]?.id ?? source.id}`);
      this.lose(transition, `${reason}, so the transition from ${source.id} waits for the event "${event}".`);
      return event;
    };
    const rivals =
      source.outgoing.filter((other) => other.transition.triggers.length === 0 && !other.transition.guard)
        .length > 1;
    return written.map((event) => {
      if (event === undefined) return this.completion(source, draft, rivals, outside);
      if (passing) return rivals ? outside('SCXML has no free choice') : '';
      if (settled.has(event)) return outside(`SCXML would always take the first transition on "${event}"`);
      if (isCertain) settled.add(event);
      return event;
    });
  }

  private completion(
    source: Written,
    draft: Draft,
    rivals: boolean,
    outside: (reason: string) => string,
  ): string {
    const { vertex, ended, outgoing } = source;
    const isSketch = this.machine.semantics === 'sketch';
    const alone = outgoing.length === 1;
    const viaJoin = draft.arrow.targets[0]?.vertex.kind === 'join';
    const works = isState(vertex) && (vertex.doActivity.length > 0 || vertex.insideMissing);
    const free = rivals || works || (isSketch && !(alone && (ended || viaJoin)));
    if (ended?.isDone && !free && !viaJoin) return `done.state.${source.id}`;
    if (ended) draft.conditions.unshift(ended.cond);
    if (!free) return '';
    return outside(
      works ? 'Only the host can tell when the work of a state is done' : 'SCXML has no free choice',
    );
  }

  private event(trigger: Trigger, source: Written, element: Markup, draft: Draft): string {
    const { transition } = draft.arrow;
    switch (trigger.kind) {
      case 'event':
        if (trigger.parameters?.length)
          this.lose(transition, `The parameters of ${trigger.name} must be read from _event.data.`);
        return this.content.event(trigger.name);
      case 'any':
        return '*';
      case 'change':
        if (draft.triggers.length > 1) return this.fromHost(trigger, transition);
        this.lose(
          transition,
          `"${triggerLabel(trigger)}" fires while its condition is true, and not only as it becomes true.`,
        );
        draft.conditions.unshift(this.content.value(trigger.condition));
        return '';
      case 'time': {
        const delay = trigger.absolute ? undefined : parseDuration(trigger.delay.text);
        if (delay === undefined) return this.fromHost(trigger, transition);
        const event = this.content.events.claim(`${source.id}_after_${delay}ms`);
        element.children.push(
          markup('onentry', {}, [markup('send', { event, id: event, delay: `${delay}ms` })]),
          markup('onexit', {}, [markup('cancel', { sendid: event })]),
        );
        return event;
      }
    }
  }

  private fromHost(trigger: Trigger, transition: Transition): string {
    const event = this.content.event(triggerLabel(trigger));
    this.lose(transition, `"${triggerLabel(trigger)}" has no SCXML form, so the host must send "${event}".`);
    return event;
  }
}
