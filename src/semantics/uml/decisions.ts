// Which way a compound transition takes at a pseudostate (UML 2.5.1, 14.2.3.7).
import { triggerLabel } from '../../model/labels';
import { and, anyOf, equals, FALSE, not, or, TRUE, type Term } from '../../system/term';
import { freeGuardsLeaveWayOut } from '../activity/way-out';
import type { ChartNode, PseudoNode, TransitionNode } from '../chart/tree';
import { certain, conjunction, isFree, type Condition } from '../data/condition';
import { compileGuard, isElse } from '../data/guards';
import { chooseAmong } from '../emit/choice';
import type { Owner } from '../emit/owner';
import { entryOf } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import { forkedSegments, isFork, meetingAt } from './pseudostates';

export interface Decision {
  /** Picks the way on. Its value is false when there is none. */
  condition: Condition;
  /** Takes the way that was picked. */
  taken: (transition: TransitionNode) => Term;
}

/** Opens the guards that might have been true, where the free choices left no way out. */
export function withWayOut(owner: Owner, conditions: Condition[]): Term[] {
  if (!conditions.some(isFree) || !freeGuardsLeaveWayOut(owner)) return conditions.map(({ value }) => value);
  const none = not(anyOf(conditions.map(({ value }) => value)));
  return conditions.map((condition) =>
    isFree(condition) ? or(condition.value, and(none, condition.may, not(condition.must))) : condition.value,
  );
}

export class Decisions {
  private readonly decisions = new Map<PseudoNode, Decision>();

  constructor(
    private readonly instance: ObjectInstance,
    private readonly loopHeads: ReadonlyMap<PseudoNode, unknown>,
  ) {}

  /** Whether a transition into this vertex can go on. A junction decides before anything is left. */
  passable(node: ChartNode | undefined): Condition {
    return node?.kind === 'pseudo' && this.decidesEarly(node) ? this.at(node).condition : certain(TRUE);
  }

  decidesEarly(node: PseudoNode): boolean {
    const isStatic = ['junction', 'fork', 'join', 'entryPoint', 'exitPoint'].includes(node.element.kind);
    const waits = node.owner && meetingAt(this.instance, node);
    return isStatic && node.outgoing.length > 0 && !this.loopHeads.has(node) && !waits;
  }

  at(node: PseudoNode): Decision {
    return entryOf(this.decisions, node, () => (isFork(node) ? this.takeAll(node) : this.takeOne(node)));
  }

  guardOf(transition: TransitionNode, node: PseudoNode): Condition {
    const { instance } = this;
    const { guard, triggers, position } = transition.element;
    const isBranch =
      node.element.kind !== 'join' &&
      node.element.kind !== 'initial' &&
      node.outgoing.length > 1 &&
      !isFork(node);
    const label = triggers.map(triggerLabel).join(', ');
    if (label && node.element.kind !== 'join') {
      const reading = isBranch && !guard ? 'It is read as a guard.' : 'It is ignored.';
      const message = `A transition from ${node.name} cannot wait for "${label}". ${reading}`;
      instance.builder.readAs('trigger-after-pseudostate', transition.element, message);
    }
    const code = guard ?? (isBranch && label ? { text: label, position } : undefined);
    return compileGuard(code, { instance }, { kept: true, at: `${node.order}` });
  }

  /** The guards after an entry point must all be true. Those after a fork are ill-formed. */
  private takeAll(node: PseudoNode): Decision {
    const conditions = forkedSegments(node).flatMap((transition) => {
      const [guard, onward] = [this.guardOf(transition, node), this.passable(transition.targets[0])];
      if (node.element.kind === 'entryPoint' || !transition.element.guard) return [guard, onward];
      const message = `A transition from ${node.name} cannot have a guard. It is ignored.`;
      this.instance.builder.readAs('guard-after-fork', transition.element, message);
      return [onward];
    });
    return { condition: conjunction(conditions), taken: () => TRUE };
  }

  private takeOne(node: PseudoNode): Decision {
    const isFallback = ({ element }: TransitionNode): boolean =>
      isElse(element.guard) ||
      (!element.guard && element.triggers.some((trigger) => isElse({ text: triggerLabel(trigger) })));
    const segments = node.outgoing.filter(({ targets }) => targets.length > 0);
    const [guarded, fallbacks] = [
      segments.filter((transition) => !isFallback(transition)),
      segments.filter(isFallback),
    ];
    const guards = guarded.map((transition) => this.guardOf(transition, node));
    const onward = [...guarded, ...fallbacks].map(({ targets }) => this.passable(targets[0]));
    const conditions = guards.map((guard, index) => conjunction([guard, onward[index]]));
    if (segments.length === 1 && guarded.length === 1 && conditions[0].prepare.length === 0) {
      // A guard that is read during the step goes the long way, so that other regions can be ordered around it.
      if (conditions[0].value === TRUE || this.decidesEarly(node))
        return { condition: conditions[0], taken: () => TRUE };
    }

    const nothingElse = {
      prepare: [],
      value: not(anyOf(guards.map(({ value }) => value))),
      may: not(anyOf(guards.map(({ must }) => must))),
      must: not(anyOf(guards.map(({ may }) => may))),
    };
    conditions.push(
      ...fallbacks.map((_, index) => conjunction([nothingElse, onward[guarded.length + index]])),
    );
    const open =
      fallbacks.length > 0 ? conditions.map(({ value }) => value) : withWayOut(this.instance, conditions);
    const { statements, variable } = chooseAmong(this.instance, `way from ${node.name}`, open);
    const prepare = this.instance.builder.concurrency.atom(`decide at ${node.name}`, [
      ...conditions.flatMap((condition) => condition.prepare),
      ...statements,
    ]);
    const may =
      fallbacks.length > 0 && onward.every(({ must }) => must === TRUE)
        ? TRUE
        : anyOf(conditions.map((condition) => condition.may));
    const mayBeShut =
      fallbacks.length === 0 && conditions.some(isFree) && !freeGuardsLeaveWayOut(this.instance);
    const must = mayBeShut ? anyOf(conditions.map((condition) => condition.must)) : may;
    const ordered = [...guarded, ...fallbacks];
    return {
      condition: { prepare, value: not(equals(variable, 0)), may, must },
      taken: (transition) =>
        ordered.includes(transition) ? equals(variable, ordered.indexOf(transition) + 1) : FALSE,
    };
  }
}
