import type { Trigger } from '../../../model/action';
import type { Code } from '../../../model/element';
import type { Transition } from '../../../model/state-machine';
import { builtInEvent, nameOfType, typeIn5 } from '../../../model/xstate';
import type { Span } from '../../../source/span';
import { didYouMean } from '../../../source/suggestion';
import { negation, textOf } from '../values/operations';
import {
  constant,
  fieldOf,
  fieldsOf,
  isFalsy,
  isNothing,
  isOpen,
  listOf,
  objectOf,
  stringOf,
  valueAt,
  type Value,
} from '../values/value';
import type { ActionReader } from './actions';
import { resolve, runFor, situationOf } from './calls';
import { checkForms } from './forms';
import type { GuardReader } from './guards';
import { isSavedDefinition } from './json-losses';
import type { Reading } from './reading';
import { wordOf, type StateNode } from './tree';

const KEYS = [
  'target',
  'actions',
  'guard',
  'cond',
  'in',
  'internal',
  'reenter',
  'meta',
  'description',
  'event',
  'eventType',
  'source',
  'delay',
  'id',
  'toJSON',
];

/** The candidates that a state lists for one event, or for none. */
export interface Listing {
  trigger?: Trigger;
  candidates: Value;
  span?: Span;
}

interface Candidate {
  config: Value;
  /** It is written as only a target. */
  isBare: boolean;
  span?: Span;
  /** For a transition that the source writes in one of two ways. */
  conditions: Value[];
}

function candidatesIn(value: Value, span: Span | undefined, conditions: Value[] = []): Candidate[] {
  if (value.kind === 'array')
    return value.items.flatMap((item, place) => candidatesIn(item, value.spans?.[place] ?? span, conditions));
  const config = value.kind === 'object' ? value : objectOf({ target: value });
  const target = valueAt(config, 'target');
  if (target?.kind !== 'choice') return [{ config, isBare: config !== value, span, conditions }];
  return [target.whenTrue, target.whenFalse].flatMap((branch, place) => {
    const chosen: Value =
      value.kind === 'object'
        ? { ...value, entries: [...value.entries, { key: 'target', value: branch }] }
        : branch;
    return candidatesIn(chosen, span, [...conditions, place === 0 ? target.test : negation(target.test)]);
  });
}

function conjoined(parts: Code[]): Code | undefined {
  if (parts.length < 2) return parts[0];
  const texts = parts.map(({ meaning }) => `(${meaning!.text})`);
  return {
    ...parts.at(-1),
    text: parts.map(({ text }) => text).join(' && '),
    meaning: { ...parts.at(-1)!.meaning, text: texts.join(' && ') },
  };
}

export class TransitionReader {
  readonly transitions: Transition[] = [];

  constructor(
    private readonly reading: Reading,
    private readonly guards: GuardReader,
    private readonly actions: ActionReader,
    /** The name of each service, by XState's id for it. */
    private readonly serviceNames: Map<string, string>,
  ) {}

  private nextId(source: string): string {
    return `${source}/transition${this.transitions.length}`;
  }

  add(source: string, targets: string[], rest: Partial<Transition> = {}): void {
    const kind = targets.length > 0 ? 'external' : 'internal';
    this.transitions.push({
      id: this.nextId(source),
      name: '',
      source,
      targets,
      kind,
      triggers: [],
      effect: [],
      ...rest,
    });
  }

  /** `answers` are for the state's services. The order is the one in which XState 4 tries them. */
  readAll(node: StateNode, answers: Listing[]): void {
    const { reading } = this;
    const listing = (key: string, trigger?: Trigger): Listing[] => {
      const field = fieldOf(node.config, key);
      return field && !isFalsy(field.value) ? [{ trigger, candidates: field.value, span: field.span }] : [];
    };
    const on = this.listed(node, 'on');
    const isWildcard = ({ trigger }: Listing): number => Number(trigger?.kind === 'any');
    if (valueAt(node.config, 'on')?.kind !== 'array')
      on.sort((one, other) => isWildcard(one) - isWildcard(other));
    const done = node.parent
      ? listing('onDone', { kind: 'event', name: builtInEvent.stateDone(reading.nameOf(node)) })
      : [];
    // A saved definition has these under `on` as well.
    const isSaved = isSavedDefinition(node);
    const isAmong = (others: Listing[], { trigger }: Listing): boolean =>
      others.some((other) => JSON.stringify(other.trigger) === JSON.stringify(trigger));
    const timed = reading.watchingValue(node, () => this.listed(node, 'after'));
    const first = [...done, ...answers].filter((answer) => !isSaved || !isAmong(on, answer));
    // In XState 5 they replace what `on` lists for the same event.
    const rest = on.filter((one) => reading.version !== 5 || !isAmong(first, one));
    for (const one of [...first, ...rest, ...listing('always'), ...timed]) this.read(node, one);
  }

  private listed(node: StateNode, key: 'on' | 'after'): Listing[] {
    const { reading } = this;
    const field = fieldOf(node.config, key);
    if (!field) return [];
    const { value, span } = field;
    if (isOpen(value))
      reading.omitUnknown(`Some of "${key}" in "${reading.nameOf(node)}"`, span, reading.idOf(node));
    const triggerOf = (name: Value, at: Span | undefined): Trigger | undefined =>
      key === 'after' ? this.timer(name) : this.trigger(wordOf(valueAt(name, 'type') ?? name) ?? '', at);
    if (value.kind === 'array') {
      return value.items.map((candidates, place) => {
        const at = value.spans?.[place];
        return {
          trigger: triggerOf(valueAt(candidates, key === 'on' ? 'event' : 'delay') ?? constant(''), at),
          candidates,
          span: at,
        };
      });
    }
    const listings = fieldsOf(value).map(({ key: name, value: candidates, span: at, guessedFrom }) => {
      if (guessedFrom && key === 'on') reading.missingFiles.set(guessedFrom, at);
      if (key === 'after' && candidates.kind === 'array' && candidates.items.some(stringOf)) {
        const text = 'XState does not follow a bare target in a list under "after". It is taken to.';
        reading.report('warning', 'ignored-form', `${text} Write { target: … }.`, at);
        reading.omit(text, at, reading.idOf(node));
      }
      return { trigger: triggerOf(constant(name), at), candidates, span: at };
    });
    if (
      key === 'after' &&
      new Set(listings.map(({ trigger }) => JSON.stringify(trigger))).size < listings.length
    )
      reading.omit(
        `Two delays of "${reading.nameOf(node)}" are equally long. They are taken to be one timer.`,
        span,
        reading.idOf(node),
      );
    return listings;
  }

  private timer(delay: Value): Trigger {
    const { reading } = this;
    const word = wordOf(delay);
    const written = word !== undefined && /^\d[\d.e+]*$/.test(word) ? constant(Number(word)) : delay;
    const text = this.actions.delay(written, (value) =>
      resolve(reading, value, situationOf(reading), runFor(reading)),
    );
    return { kind: 'time', delay: { text } };
  }

  private trigger(event: string, position: Span | undefined): Trigger | undefined {
    const { reading } = this;
    if (event === '') return undefined;
    if (event === '*') return { kind: 'any' };
    const after = /^xstate\.after(?:\((.*?)\)|\.([^.*]+)\.[^*]*$)/.exec(event);
    if (after) return this.timer(constant(after[1] ?? after[2]));
    const ownName = reading.version === 5 ? typeIn5(event) : nameOfType(event);
    if (reading.version && ownName !== event) {
      reading.report(
        'warning',
        'other-version',
        `XState ${reading.version} calls this event "${ownName}", and never sends "${event}".`,
        position,
      );
      return { kind: 'event', name: `(${event})` };
    }
    const name = event.endsWith('*') ? event : nameOfType(event);
    const [, prefix = '', id = ''] =
      /^(done\.state\.|done\.invoke\.|error\.platform\.|xstate\.snapshot\.)(.*)/.exec(name) ?? [];
    const finished = prefix === 'done.state.' ? reading.tree.byId.get(id) : undefined;
    const subject = finished ? reading.nameOf(finished) : (this.serviceNames.get(id) ?? id);
    return { kind: 'event', name: prefix ? prefix + subject : name };
  }

  private read(node: StateNode, { trigger, candidates, span }: Listing): void {
    const { reading } = this;
    if (candidates.kind === 'array' && candidates.open)
      reading.omitUnknown(`A transition of "${reading.nameOf(node)}"`, span, reading.idOf(node));
    const all = candidatesIn(candidates, span);
    all.forEach((candidate, place) =>
      this.candidate(
        node,
        trigger,
        all.length === 1 ? { ...candidate, span } : candidate,
        place === all.length - 1,
      ),
    );
  }

  private candidate(
    node: StateNode,
    trigger: Trigger | undefined,
    { config, isBare, span, conditions }: Candidate,
    isLast: boolean,
  ): void {
    const { reading } = this;
    const source = reading.idOf(node);
    reading.checkKeys(config, KEYS, source);
    if (isOpen(config)) reading.omitUnknown(`A transition of "${reading.nameOf(node)}"`, span, source);
    checkForms(reading, 'transition', config, node);
    const at = (key: string): Value | undefined =>
      isNothing(valueAt(config, key)) ? undefined : valueAt(config, key);
    const event = trigger?.kind === 'event' && !trigger.name.endsWith('*') ? trigger.name : undefined;
    const situation = situationOf(reading, !trigger && reading.version === 4 ? '' : event);
    const [guard, inState, reenter, internal] = [
      at('guard') ?? at('cond'),
      at('in'),
      at('reenter'),
      // XState 4 asks only whether the key is there.
      reading.version === 4 ? valueAt(config, 'internal') : at('internal'),
    ];
    const place = { element: this.nextId(source), position: span };
    const guardSpan = fieldOf(config, 'guard')?.span ?? span;
    const guards = reading.watching({ place: 'guard', ...place }, () => [
      ...conditions.map((condition): Code => ({
        ...this.guards.free(),
        meaning: { text: textOf(condition) },
      })),
      ...(inState ? [this.guards.inState(node, inState, span)] : []),
      ...(guard
        ? [reading.lending(node, guardSpan, () => this.guards.read(guard, situation, guardSpan))]
        : []),
    ]);
    if (reading.isJson && !guard && !isBare) {
      // The candidates after one with no guard could never be taken, so JSON has dropped a function here.
      if (!inState && !isLast) {
        guards.push({ ...this.guards.free(), position: span });
        reading.hostCode.push({ place: 'guard', ...place });
      } else if (reading.dropsFunctions) reading.lostGuards.push({ id: place.element, position: span });
    }
    if (isOpen(reenter) || isOpen(internal))
      reading.omitUnknown('Whether a transition re-enters its state', span, source);
    const written = listOf(valueAt(config, 'target'));
    const targets = this.targets(node, valueAt(config, 'target'), span);
    const reenters = reenter ? !isFalsy(reenter) : internal && isFalsy(internal);
    const relative = written.some((target) => wordOf(target)?.startsWith('.'));
    const isInside = (target: StateNode | undefined): boolean =>
      target !== undefined && (target.parent === node || isInside(target.parent));
    const stays =
      targets.length > 0 && targets.every(isInside) && !(reenters ?? (reading.version === 4 && !relative));
    this.add(
      source,
      targets.map((target) => reading.idOf(target)),
      {
        ...(stays && { kind: 'local' }),
        triggers: trigger ? [trigger] : [],
        guard: conjoined(guards),
        effect: reading.watching({ place: 'effect', ...place }, () =>
          this.actions.read(valueAt(config, 'actions'), situation, fieldOf(config, 'actions')?.span ?? span),
        ),
        xstate: { reenters, relative },
        position: span,
      },
    );
  }

  targets(source: StateNode, value: Value | undefined, position: Span | undefined): StateNode[] {
    const { reading } = this;
    const { tree } = reading;
    const name = reading.nameOf(source);
    if (value?.kind === 'array' && value.open)
      reading.omitUnknown(`A target in "${name}"`, position, reading.idOf(source));
    return listOf(value).flatMap((entry) => {
      const written = entry.kind === 'object' ? `#${wordOf(valueAt(entry, 'id'))}` : wordOf(entry);
      if (written === '') return [];
      reading.noteGuess(entry, position);
      const from = written?.startsWith('.') ? source : (source.parent ?? source);
      const target = written === undefined ? undefined : tree.find(from, written);
      if (target) return [target];
      if (written === undefined || entry.kind === 'unknown' || tree.isIncomplete()) {
        reading.omitUnknown(`A target in "${name}"`, position, reading.idOf(source));
      } else {
        const hint = didYouMean(
          written.replace(/^[.#]/, ''),
          written.startsWith('#') ? tree.byId.keys() : from.children.keys(),
        );
        reading.report(
          'error',
          'dangling-reference',
          `"${name}" leads to "${written}", which is no state.${hint}`,
          position,
        );
      }
      return [];
    });
  }
}
