// An interaction as a tree of the few operators that its meaning needs, with references written out.
import type { Code, Element, ElementId } from '../../model/element';
import type {
  CombinedFragment,
  Fragment,
  Interaction,
  InteractionUse,
  Lifeline,
  Message,
  Occurrence,
  Operand,
} from '../../model/interaction';
import type { Model } from '../../model/model';
import { isElse } from '../data/guards';

/** A message in one use of its interaction. Lifelines are known by name, which joins them across references. */
export interface MessageUse {
  message: Message;
  /** The message's name without its arguments. */
  name: string;
  from?: string;
  to?: string;
}

export interface MessageEnd {
  kind: 'event';
  end: 'send' | 'receive';
  use: MessageUse;
  lifeline: string;
}

export interface Alternative {
  /** Absent for the way that takes no operand. */
  operand?: Operand;
  body: Part;
  /** A `break` that stands directly in a loop. */
  leavesLoop?: boolean;
}

export interface Choice {
  kind: 'choice';
  fragment: CombinedFragment;
  options: Alternative[];
}

export interface Loop {
  kind: 'loop';
  fragment: CombinedFragment;
  operand: Operand;
  guard?: Code;
  min: number;
  max: number;
  body: Part;
}

export interface Frame {
  kind: 'critical' | 'neg' | 'assert' | 'consider' | 'ignore';
  fragment: CombinedFragment;
  covered: string[];
  body: Part;
}

export interface Group {
  kind: 'seq' | 'strict' | 'par';
  parts: Part[];
}

export type Part = MessageEnd | Choice | Loop | Frame | Group;

/** An ill-formed element, and how it is read. */
export interface Fault {
  code: string;
  element: Element;
  message: string;
  hidesRuns?: boolean;
}

export interface InteractionTree {
  root: Part;
  lifelines: Map<string, Lifeline>;
  interactions: Set<Interaction>;
  faults: Fault[];
}

export const NOTHING: Part = { kind: 'seq', parts: [] };

/** References within references could otherwise grow without measure. */
const MAX_REFERENCED_MESSAGES = 5000;

export function childrenOf(part: Part): Part[] {
  if (part.kind === 'event') return [];
  if (part.kind === 'choice') return part.options.map(({ body }) => body);
  return 'parts' in part ? part.parts : [part.body];
}

/** A part and all inside it, from top to bottom. What a `neg` holds does not happen, so it is left out. */
export function partsIn(part: Part): Part[] {
  const parts: Part[] = [];
  for (const waiting = [part]; waiting.length > 0;) {
    const next = waiting.pop()!;
    parts.push(next);
    if (next.kind !== 'neg') for (const child of childrenOf(next).toReversed()) waiting.push(child);
  }
  return parts;
}

export function eventsIn(part: Part): MessageEnd[] {
  return partsIn(part).filter((inner) => inner.kind === 'event');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Such as `alt [card is valid]`. */
export function describeOperand(fragment: CombinedFragment, operand: Operand): string {
  const guard = oneLine(operand.guard?.text ?? '');
  const number = fragment.operands.length > 1 ? ` operand ${fragment.operands.indexOf(operand) + 1}` : '';
  return `${fragment.operator}${guard ? ` [${guard}]` : number}`;
}

export function treeOf(model: Model, interaction: Interaction): InteractionTree {
  const tree: InteractionTree = { root: NOTHING, lifelines: new Map(), interactions: new Set(), faults: [] };
  tree.root = new TreeReader(model, tree, [interaction], { left: MAX_REFERENCED_MESSAGES }).read();
  return tree;
}

/** `2: pay(amount) : Receipt` and `ok = pay()` are both `pay`. */
function bareName({ name }: Message): string {
  const text = oneLine(name);
  return (
    /^(?:[\d.]+\s*:\s*)?(?:\w+\s*:?=\s*)?([^(]+?)\s*\(/.exec(text)?.[1] ?? text.replace(/^[\d.]+\s*:\s*/, '')
  );
}

function isOccurrence(fragment: Fragment): fragment is Occurrence {
  return fragment.kind === 'send' || fragment.kind === 'receive';
}

class TreeReader {
  private readonly interaction: Interaction;
  private readonly names = new Map<ElementId | undefined, string>();
  private readonly uses = new Map<ElementId, MessageUse>();
  /** The operand that holds each end of a message. */
  private readonly homes = {
    send: new Map<ElementId, Fragment[]>(),
    receive: new Map<ElementId, Fragment[]>(),
  };

  /** `path` is the interaction to read, then those that refer to it. */
  constructor(
    private readonly model: Model,
    private readonly tree: InteractionTree,
    private readonly path: Interaction[],
    private readonly budget: { left: number },
  ) {
    this.interaction = path[0];
  }

  read(): Part {
    const { interaction, tree, names } = this;
    tree.interactions.add(interaction);
    const taken = new Set<string>();
    for (const lifeline of interaction.lifelines) {
      const wanted = oneLine(lifeline.name) || lifeline.className || 'lifeline';
      let name = wanted;
      for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
      taken.add(name);
      names.set(lifeline.id, name);
      if (!tree.lifelines.has(name)) tree.lifelines.set(name, lifeline);
    }
    for (const message of interaction.messages) {
      const name = bareName(message) || (message.sort === 'reply' ? 'reply' : 'message');
      this.uses.set(message.id, { message, name, from: names.get(message.from), to: names.get(message.to) });
    }
    this.findHomes(interaction.fragments);
    for (const { message, name, from, to } of this.uses.values()) {
      const placed = this.homes.send.has(message.id) || this.homes.receive.has(message.id);
      if (!placed || (from === undefined && to === undefined)) {
        this.fault(
          'dangling-message',
          message,
          `The message "${name}" is on no lifeline, so it is left out.`,
        );
      }
    }
    return this.sequence(interaction.fragments, false);
  }

  private fault(code: string, element: Element, message: string, hidesRuns?: boolean): void {
    this.tree.faults.push({ code, element, message, hidesRuns });
  }

  private findHomes(fragments: Fragment[]): void {
    for (const fragment of fragments) {
      if (isOccurrence(fragment)) this.homes[fragment.kind].set(fragment.message, fragments);
      else if (fragment.kind === 'combined')
        fragment.operands.forEach((operand) => this.findHomes(operand.fragments));
    }
  }

  private events({ kind, message }: Occurrence): MessageEnd[] {
    const use = this.uses.get(message);
    if (!use) return [];
    const event = (end: MessageEnd['end']): MessageEnd[] => {
      const lifeline = end === 'send' ? use.from : use.to;
      return lifeline === undefined ? [] : [{ kind: 'event', end, use, lifeline }];
    };
    const [sent, received] = [this.homes.send.get(message), this.homes.receive.get(message)];
    if (!sent || !received) return [...event('send'), ...event('receive')];
    const position = (end: MessageEnd['end']): number =>
      sent.findIndex((other) => other.kind === end && other.message === message);
    if (sent === received && (use.from !== use.to || position('send') < position('receive')))
      return event(kind);
    if (kind === 'receive') return [];
    if (sent !== received) {
      const text = `The message "${use.name}" crosses the border of a fragment. It is read as received where it is sent.`;
      this.fault('message-crosses-fragment', use.message, text);
    }
    return [...event('send'), ...event('receive')];
  }

  /** A `break` is a choice between its operand and the rest of the operand around it. */
  private sequence(fragments: Fragment[], inLoop: boolean): Part {
    const parts: Part[] = [];
    for (const [index, fragment] of fragments.entries()) {
      if (isOccurrence(fragment)) {
        parts.push(...this.events(fragment));
      } else if (fragment.kind === 'ref') {
        parts.push(this.reference(fragment));
      } else if (
        fragment.operands.every((operand) => operand.fragments.length === 0) &&
        !this.guardsMatter(fragment)
      ) {
        const lack = fragment.operands.length === 0 ? 'has no operand' : 'holds no message';
        this.fault(
          'empty-fragment',
          fragment,
          `This ${fragment.operator} fragment ${lack}, so it is left out.`,
        );
      } else if (fragment.operator === 'break') {
        const taken = { operand: fragment.operands[0], body: this.soleOperand(fragment), leavesLoop: inLoop };
        const rest = { body: this.sequence(fragments.slice(index + 1), inLoop) };
        parts.push({ kind: 'choice', fragment, options: [taken, rest] });
        break;
      } else {
        parts.push(this.combined(fragment));
      }
    }
    return { kind: 'seq', parts };
  }

  /** An empty `break` with a guard is a common way to leave a loop. */
  private guardsMatter({ operator, operands }: CombinedFragment): boolean {
    return operator === 'break' && operands.length > 0;
  }

  private soleOperand(fragment: CombinedFragment): Part {
    const { operands, operator } = fragment;
    if (operands.length > 1) {
      this.fault(
        'too-many-operands',
        fragment,
        `A ${operator} fragment has one operand, so these are read one after another.`,
      );
    }
    const parts = operands.map(({ fragments }) =>
      this.sequence(fragments, operator === 'loop' && operands.length === 1),
    );
    return parts.length === 1 ? parts[0] : { kind: 'seq', parts };
  }

  private optional(fragment: CombinedFragment, operand: Operand, body: Part): Part {
    return { kind: 'choice', fragment, options: [{ operand, body }, { body: NOTHING }] };
  }

  private guarded(fragment: CombinedFragment, operand: Operand, body: Part): Part {
    return /^(true)?$/i.test(operand.guard?.text.trim() ?? '')
      ? body
      : this.optional(fragment, operand, body);
  }

  private alternatives(fragment: CombinedFragment): Part {
    const options: Alternative[] = fragment.operands.map((operand) => ({
      operand,
      body: this.sequence(operand.fragments, false),
    }));
    const maySkip = fragment.operands.every(({ guard }) => guard?.text.trim() && !isElse(guard));
    return { kind: 'choice', fragment, options: maySkip ? [...options, { body: NOTHING }] : options };
  }

  private combined(fragment: CombinedFragment): Part {
    const { operator, operands } = fragment;
    const [first] = operands;
    switch (operator) {
      case 'alt':
        return this.alternatives(fragment);
      case 'opt':
      case 'break':
        return this.optional(fragment, first, this.soleOperand(fragment));
      case 'loop':
        return this.loop(fragment);
      case 'seq':
      case 'strict':
      case 'par':
        if (operator === 'seq' && operands.some(({ guard }) => isElse(guard))) {
          this.fault(
            'else-outside-alt',
            fragment,
            'This seq fragment has an [else] operand, so it is read as an alt.',
          );
          return this.alternatives({ ...fragment, operator: 'alt' });
        }
        return {
          kind: operator,
          parts: operands.map((operand) =>
            this.guarded(fragment, operand, this.sequence(operand.fragments, false)),
          ),
        };
      case 'critical':
      case 'neg':
      case 'assert':
      case 'consider':
      case 'ignore': {
        const covered = fragment.covered.flatMap((id) => this.names.get(id) ?? []);
        return this.guarded(fragment, first, {
          kind: operator,
          fragment,
          covered,
          body: this.soleOperand(fragment),
        });
      }
    }
  }

  private loop(fragment: CombinedFragment): Loop {
    const [operand] = fragment.operands;
    // Tools with no field for the bounds leave authors to write them as the guard.
    const written = /^\(?(\d+)(?:\s*(?:,|\.\.)\s*(\d+|\*))?\)?(?:\s*times)?$/i.exec(
      operand.guard?.text.trim() ?? '',
    );
    const min = written ? Number(written[1]) : (fragment.iterations?.min ?? 0);
    const most = written ? Number(written[2] ?? written[1]) : fragment.iterations?.max;
    const max = most === undefined || Number.isNaN(most) ? Infinity : most;
    if (max < min)
      this.fault(
        'loop-bounds',
        fragment,
        `This loop's most rounds are fewer than its least, so it runs ${min} times.`,
      );
    const guard = written || !operand.guard?.text.trim() ? undefined : operand.guard;
    return {
      kind: 'loop',
      fragment,
      operand,
      guard,
      min,
      max: Math.max(min, max),
      body: this.soleOperand(fragment),
    };
  }

  private reference(use: InteractionUse): Part {
    const target = this.model.behaviours.find(({ id }) => id === use.interaction);
    const leaveOut = (reason: string): Part => {
      this.fault(
        'unresolved-reference',
        use,
        `The reference${use.name ? ` "${use.name}"` : ''} ${reason}, so it is left out.`,
        true,
      );
      return NOTHING;
    };
    if (target?.kind !== 'interaction') return leaveOut('leads to no interaction in the open files');
    if (this.path.includes(target)) return leaveOut('leads back to an interaction around it');
    this.budget.left -= target.messages.length + 1;
    if (this.budget.left < 0)
      return leaveOut(`is past the limit of ${MAX_REFERENCED_MESSAGES} referenced messages`);
    return new TreeReader(this.model, this.tree, [target, ...this.path], this.budget).read();
  }
}
