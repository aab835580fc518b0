import type { Script, ScriptItem } from '../diagram/sequence/script';
import type { ElementId } from '../model/element';
import type { Lifeline } from '../model/interaction';
import { ENVIRONMENT, type MarkMeaning, type ObjectSnapshot, type Trace, type TraceStep } from '../index';

export interface RunScript extends Script {
  /** For each step, the messages that it sends or receives. */
  messagesByStep: ElementId[][];
}

type RunMessage = Script['messages'][number];

export function statesText({ active }: ObjectSnapshot): string {
  return active.flatMap(({ name, atomic }) => (atomic ? name : [])).join(', ');
}

/** SCXML's delayed event to oneself is the timer that fired, and no message besides. */
function isOwnTimer(markMeaning: MarkMeaning, { markMeanings }: TraceStep): boolean {
  if (markMeaning.kind !== 'received' || markMeaning.from !== markMeaning.object) return false;
  return markMeanings.some(({ kind, object }) => kind === 'timedOut' && object === markMeaning.object);
}

class RunReader {
  readonly lifelines = new Map<string, Lifeline>();
  readonly messages: RunMessage[] = [];
  private readonly queued: RunMessage[] = [];
  private readonly shown = new Map<string, string>();
  private marks = 0;

  /** `interactions` are the objects that stand for a whole sequence diagram, whose own lifelines act in their place. */
  constructor(private readonly interactions: Set<string>) {}

  lifeline(name: string): ElementId {
    if (!this.lifelines.has(name))
      this.lifelines.set(name, { id: `lifeline${this.lifelines.size}`, name, actor: name === ENVIRONMENT });
    return this.lifelines.get(name)!.id;
  }

  itemsOf(step: TraceStep): ScriptItem[] {
    const items = step.markMeanings
      .filter((markMeaning) => !isOwnTimer(markMeaning, step))
      .flatMap((markMeaning) => this.occurrences(markMeaning));
    const isEntered = ({ name, active }: ObjectSnapshot): boolean =>
      step.markMeanings.some(
        (each) =>
          each.kind === 'entered' &&
          each.object === name &&
          active.some(({ element, atomic }) => atomic && element === each.element),
      );
    const states = step.objects.flatMap((object) => {
      if (this.interactions.has(object.name)) return [];
      const text = statesText(object);
      const isNews = text !== this.shown.get(object.name) || isEntered(object);
      this.shown.set(object.name, text);
      return text && isNews ? { id: `state${this.marks++}`, lifeline: this.lifeline(object.name), text } : [];
    });
    return [{ kind: 'step' }, ...items, ...(states.length > 0 ? [{ kind: 'states' as const, states }] : [])];
  }

  private message(name: string, values: string[], more: Partial<RunMessage>): RunMessage {
    const message: RunMessage = {
      id: `message${this.messages.length}`,
      name,
      sort: 'asynchronous',
      arguments: values,
      ...more,
    };
    this.messages.push(message);
    return message;
  }

  /** A message that is lost or dropped ends in a dot, and a copy is sent beside its original. */
  private fault({ object, event, outcome }: MarkMeaning & { kind: 'channel' }): ScriptItem[] {
    const to = this.lifeline(object);
    const last = this.messages.findLast((sent) => sent.name === event && sent.from !== undefined);
    if (!last) return [];
    if (outcome === 'duplicated') {
      const copy = this.message(event, last.arguments, { from: last.from, to, waiting: true, fault: 'copy' });
      this.queued.push(copy);
      return [{ kind: 'send', message: copy.id }];
    }
    if ((outcome === 'lost' || outcome === 'dropped') && this.queued.at(-1) === last)
      Object.assign(this.queued.pop()!, { to: undefined, waiting: false, fault: outcome });
    return [];
  }

  private occurrences(markMeaning: TraceStep['markMeanings'][number]): ScriptItem[] {
    const ends = ({ id }: RunMessage, ...kinds: ('send' | 'receive')[]): ScriptItem[] =>
      kinds.map((kind) => ({ kind, message: id }));
    if (markMeaning.kind === 'timedOut') {
      return ends(
        this.message(markMeaning.label, [], {
          to: this.lifeline(markMeaning.lifeline ?? markMeaning.object),
          timer: true,
        }),
        'receive',
      );
    }
    if (markMeaning.kind === 'sent') {
      const [from, to] = [
        this.lifeline(markMeaning.lifeline ?? markMeaning.object),
        this.lifeline(markMeaning.to),
      ];
      const message = this.message(markMeaning.event, markMeaning.values, { from, to });
      if (markMeaning.to === ENVIRONMENT) return ends(message, 'send', 'receive');
      message.waiting = true;
      this.queued.push(message);
      return ends(message, 'send');
    }
    if (markMeaning.kind === 'channel') return this.fault(markMeaning);
    if (markMeaning.kind !== 'received') return [];
    const to = this.lifeline(markMeaning.lifeline ?? markMeaning.object);
    const from = markMeaning.from === undefined ? undefined : this.lifeline(markMeaning.from);
    const index = this.queued.findIndex(
      (sent) => sent.to === to && sent.name === markMeaning.event && (!from || sent.from === from),
    );
    if (index < 0) {
      const message = this.message(markMeaning.event, markMeaning.values, { from, to });
      return from ? ends(message, 'send', 'receive') : ends(message, 'receive');
    }
    const [message] = this.queued.splice(index, 1);
    message.waiting = false;
    return ends(message, 'receive');
  }
}

/** A run as a sequence diagram's script, with a lifeline for the environment and for each object that takes part. */
export function runScript({ steps, loopStart }: Trace): RunScript {
  const interactions = new Set(
    steps.flatMap(({ markMeanings }) =>
      markMeanings.flatMap(({ object, lifeline }) => (lifeline === undefined ? [] : object)),
    ),
  );
  const reader = new RunReader(interactions);
  if (interactions.size === 0) reader.lifeline(ENVIRONMENT);
  for (const { name, active } of steps[0]?.objects ?? [])
    if (active.length > 0 && !interactions.has(name)) reader.lifeline(name);
  const byStep = steps.map((step) => reader.itemsOf(step));
  const lifelines = [...reader.lifelines.values()];
  const fragments = byStep.slice(0, (loopStart ?? steps.length) + 1).flat();
  if (loopStart !== undefined) {
    const idle = steps.slice(loopStart + 1).every(({ cause }) => cause === 'idle');
    const guard = { text: idle ? 'nothing more happens' : 'for ever' };
    const operands = [{ id: 'repeated', name: '', guard, fragments: byStep.slice(loopStart + 1).flat() }];
    fragments.push({
      kind: 'combined',
      id: 'loop',
      name: '',
      operator: 'loop',
      covered: lifelines.map(({ id }) => id),
      operands,
    });
  }
  const messagesByStep = byStep.map((items) =>
    items.flatMap((item) => ('message' in item ? item.message : [])),
  );
  return { lifelines, messages: reader.messages, fragments, messagesByStep };
}
