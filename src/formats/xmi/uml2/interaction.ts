import type {
  CombinedFragment,
  Fragment,
  Interaction,
  InteractionOperator,
  InteractionUse,
  Lifeline,
  Message,
  Occurrence,
} from '../../../model/interaction';
import { notesOf } from '../annotations';
import type { XmiNode } from '../graph';
import { lifelineNames, loopBounds, messageLabel } from '../interaction-labels';
import { capitalised, describe, elementOf, type XmiReading } from '../reading';
import { conditionOf, valueOf } from './code';
import { typeNameOf } from './structure';

const operators: InteractionOperator[] = [
  'alt',
  'opt',
  'loop',
  'break',
  'seq',
  'strict',
  'par',
  'critical',
  'neg',
  'assert',
  'consider',
  'ignore',
];

const sorts = new Map<string, Message['sort']>([
  ['asynchCall', 'asynchronous'],
  ['asynchSignal', 'asynchronous'],
  ['reply', 'reply'],
  ['createMessage', 'create'],
  ['deleteMessage', 'delete'],
]);

export function readInteraction(reading: XmiReading, node: XmiNode): Interaction {
  return new InteractionReader(reading, node).read();
}

class InteractionReader {
  private readonly lifelines: Map<XmiNode, Lifeline>;
  /** The message ends that are still to be met among the fragments. */
  private readonly ends = new Map<XmiNode, Occurrence[]>();
  private readonly lifelineAt = new Map<Occurrence, string>();
  private readonly frames = new Set<XmiNode>();

  constructor(
    private readonly reading: XmiReading,
    private readonly node: XmiNode,
  ) {
    this.lifelines = new Map(node.all('lifeline').map((lifeline) => [lifeline, lifelineOf(lifeline)]));
  }

  read(): Interaction {
    const messages = this.node.all('message').flatMap((message) => this.message(message) ?? []);
    for (const rule of this.node.all('ownedRule', 'generalOrdering')) this.leaveOutConstraint(rule);
    const fragments = this.fragments(this.node);
    // Where the file gives the ends no place, the messages' own order is all there is.
    fragments.push(...[...this.ends.values()].flat());
    return {
      ...elementOf(this.node),
      id: this.node.id,
      kind: 'interaction',
      lifelines: [...this.lifelines.values()],
      messages,
      fragments,
      notes: notesOf(this.node),
    };
  }

  private leaveOutConstraint(node: XmiNode): void {
    this.reading.leaveOutConstraint(
      `${capitalised(describe(node))} is not read, and restricts nothing.`,
      node,
    );
    node.dismiss();
  }

  private covered(node: XmiNode): Lifeline[] {
    return node.all('covered').flatMap((lifeline) => this.lifelines.get(lifeline) ?? []);
  }

  private message(node: XmiNode): Message | undefined {
    const element = elementOf(node);
    const [from, to] = (['send', 'receive'] as const).map((kind) => {
      const [end] = this.reading.follow(node, `${kind}Event`, 'that end is on no lifeline');
      if (!end) return undefined;
      this.reading.follow(end, 'covered', 'that end is on no lifeline');
      const lifeline =
        this.covered(end)[0] ?? [...this.lifelines].find(([one]) => one.all('coveredBy').includes(end))?.[1];
      if (!lifeline) return undefined;
      const occurrence = { kind, message: element.id };
      this.ends.set(end, [...(this.ends.get(end) ?? []), occurrence]);
      this.lifelineAt.set(occurrence, lifeline.id);
      return lifeline.id;
    });
    if (!from && !to) {
      this.reading.leaveOut(
        'loose-message',
        `Neither end of ${describe(node)} is on a lifeline, so it is left out.`,
        node,
      );
      return undefined;
    }
    const event = node.one('receiveEvent')?.one('event');
    const signature = node.one('signature') ?? event?.one('operation', 'signal');
    const label = messageLabel(node.name || (signature?.name ?? ''));
    const given = node.all('argument').flatMap((argument) => valueOf(argument)?.text || argument.name || []);
    return {
      ...element,
      name: label.name,
      sort: sorts.get(node.value('messageSort') ?? '') ?? 'synchronous',
      from,
      to,
      arguments: label.arguments.length > 0 ? label.arguments : given,
    };
  }

  private fragments(owner: XmiNode): Fragment[] {
    const listed = owner.all('fragment').flatMap((fragment): Fragment[] => {
      const occurrences = this.ends.get(fragment);
      if (occurrences) {
        this.ends.delete(fragment);
        return occurrences;
      }
      if (this.frames.has(fragment)) return [];
      this.frames.add(fragment);
      if (/^(Combined|ConsiderIgnore)Fragment$/.test(fragment.type)) return [this.combined(fragment)];
      if (/^(InteractionUse|InteractionOccurrence|PartDecomposition)$/.test(fragment.type))
        return [this.use(fragment)];
      if (/^(StateInvariant|Continuation)$/.test(fragment.type)) this.leaveOutConstraint(fragment);
      else if (/Occurrence|ExecutionSpecification$/.test(fragment.type)) fragment.dismiss();
      else this.reading.leaveOut('not-read', `${capitalised(describe(fragment))} is left out.`, fragment);
      return [];
    });
    return this.withSendsFirst(listed);
  }

  /** Papyrus lists some receives before their sends. Each lifeline's own order stays as it is. */
  private withSendsFirst(fragments: Fragment[]): Fragment[] {
    const unsent = new Set(fragments.flatMap((one) => (one.kind === 'send' ? [one.message] : [])));
    const waiting = [...fragments];
    const ordered: Fragment[] = [];
    while (waiting.length > 0) {
      const blocked = new Set<string | undefined>();
      const stop = waiting.findIndex((one) => {
        if (one.kind === 'combined' || one.kind === 'ref') return true;
        const lifeline = this.lifelineAt.get(one);
        if (one.kind === 'receive' && unsent.has(one.message)) blocked.add(lifeline);
        return !blocked.has(lifeline);
      });
      const [next] = waiting.splice(stop > 0 && 'message' in waiting[stop] ? stop : 0, 1);
      if (next.kind === 'send') unsent.delete(next.message);
      ordered.push(next);
    }
    return ordered;
  }

  private combined(node: XmiNode): CombinedFragment {
    const written =
      node.value('interactionOperator')?.toLowerCase() ??
      (node.type === 'ConsiderIgnoreFragment' ? 'consider' : 'seq');
    const operator = operators.find((known) => known === written);
    if (!operator)
      this.reading.leaveOut(
        'not-read',
        `UML has no fragment "${written}", so it is read as seq.`,
        node,
        node.id,
      );
    const operands = node.all('operand', 'ownedMember').filter((operand) => /Operand$/.test(operand.type));
    const fragment: CombinedFragment = {
      ...elementOf(node),
      kind: 'combined',
      operator: operator ?? 'seq',
      operands: operands.map((operand) => ({
        ...elementOf(operand),
        guard: conditionOf(operand.one('guard')),
        fragments: this.fragments(operand),
      })),
      covered: this.covered(node).map(({ id }) => id),
    };
    // Papyrus gives every operand the guard `true`.
    for (const operand of fragment.operands) if (operand.guard?.text === 'true') operand.guard = undefined;
    if (operator === 'loop') this.readIterations(fragment, operands[0]?.one('guard'));
    // Papyrus gives every guard the bounds of a loop.
    for (const operand of operands) operand.one('guard')?.dismiss();
    if (operator === 'consider' || operator === 'ignore') {
      const listed = /\{(.*)\}/.exec(node.name)?.[1] ?? '';
      fragment.messageNames = [...node.all('message').map(({ name }) => name), ...listed.split(',')]
        .map((name) => messageLabel(name).name)
        .filter(Boolean);
    }
    return fragment;
  }

  private readIterations(loop: CombinedFragment, guard: XmiNode | undefined): void {
    const [min, max] = ['minint', 'maxint'].map((feature) => valueOf(guard?.one(feature))?.text);
    const [operand] = loop.operands;
    const inGuard = loopBounds(operand?.guard?.text ?? '');
    if (inGuard) operand.guard = undefined;
    // UML 2.5.1, 17.6.4.3: with only a lower bound, the upper one is the same.
    loop.iterations =
      inGuard ?? (min || max ? loopBounds(`${min ?? 0},${max ?? (min === '0' ? '*' : min)}`) : undefined);
    if (guard && (min || max) && !loop.iterations)
      this.reading.leaveOutConstraint('The bounds of a loop are no numbers, and restrict nothing.', guard);
  }

  private use(node: XmiNode): InteractionUse {
    const [target] = this.reading.followOrLeaveUnknown(node, 'refersTo', 'it stands for no messages');
    const isRead = target?.type === 'Interaction' && this.reading.behaviours.has(target);
    return {
      ...elementOf(node),
      name: target?.name || node.name,
      kind: 'ref',
      interaction: isRead ? target.id : undefined,
      covered: this.covered(node).map(({ id }) => id),
    };
  }
}

function lifelineOf(node: XmiNode): Lifeline {
  const role = node.one('represents');
  const type = role?.one('type') ?? role;
  const names = lifelineNames(node.name || (role?.name ?? ''), role && typeNameOf(role));
  return { ...elementOf(node), ...names, actor: type?.type === 'Actor' || undefined };
}
