import type { Action, ActionGroup, NamedValue } from '../../../model/action';
import type { Code } from '../../../model/element';
import { HOST_ACTOR } from '../../../model/xstate';
import type { Span } from '../../../source/span';
import { member } from '../values/operations';
import {
  FALSE,
  fieldsOf,
  isNothing,
  isOpen,
  primitiveOf,
  stringOf,
  TRUE,
  UNDEFINED,
  valueAt,
  type Run,
  type Value,
} from '../values/value';
import { codeOf, implementationOf, SELF_KEY } from './calls';
import { otherVersion } from './forms';
import type { Reading } from './reading';
import { wordOf } from './tree';

/** Makes the Model's actions, at the place in the source that is being read. */
export class ActionWriter {
  protected position?: Span;
  protected actionName?: string;

  constructor(protected readonly reading: Reading) {}

  /** Where the code being written comes from. */
  protected place(): Omit<Code, 'text'> {
    const { actionName, position } = this;
    return { position, shownAs: `a condition in ${actionName ?? `the action at line ${position?.line}`}` };
  }

  protected unknown(name: string): Action {
    return { kind: 'foreign', text: name, position: this.position };
  }

  protected assumed(text: string, variables?: string[]): Action {
    return { kind: 'foreign', text: '', assumption: { text, variables }, position: this.position };
  }

  /** The general case, for what the machine's XState does not run as an action. */
  protected misfit(what: string): Action[] {
    const text = `${what} is no action that XState runs. It is taken to do nothing, and not to throw.`;
    this.reading.report('warning', 'ignored-form', text, this.position);
    return [this.assumed(text)];
  }

  protected otherVersion(form: string, version: 4 | 5 | undefined): Action[] {
    const { reading, position } = this;
    return version && version !== reading.version
      ? [this.assumed(otherVersion(reading, form, version, position))]
      : [];
  }

  protected group(label: string, actions: Action[], rest: Partial<ActionGroup> = {}): ActionGroup {
    return { kind: 'group', label, constants: [], actions, position: this.position, ...rest };
  }

  protected when(condition: Value, actions: Action[], otherwise: Action[] = []): Action[] {
    if (condition === TRUE || actions.length + otherwise.length === 0) return actions;
    if (condition === FALSE) return otherwise;
    const { position } = this;
    const first = { condition: { text: codeOf(this.reading, condition), ...this.place() }, actions };
    return [
      { kind: 'if', branches: otherwise.length > 0 ? [first, { actions: otherwise }] : [first], position },
    ];
  }

  protected send(
    event: Value,
    target: Value,
    options: Value,
    get: (value: Value) => Value,
    run: Run,
  ): Action[] {
    const { reading, position } = this;
    const type = wordOf(event) === undefined ? member(event, 'type', run, true) : event;
    const choice = [event, target, type].find((part) => part.kind === 'choice');
    if (choice?.kind === 'choice') {
      const [yes, no] = [choice.whenTrue, choice.whenFalse].map((branch) => {
        const typed: Value =
          event.kind === 'object'
            ? { ...event, entries: [...event.entries, { key: 'type', value: branch }] }
            : branch;
        const sent = choice === target ? event : choice === event ? branch : typed;
        return this.send(sent, choice === target ? branch : target, options, get, run);
      });
      return this.when(choice.test, yes, no);
    }
    const id = stringOf(target);
    const toSelf = isNothing(target) || valueAt(target, SELF_KEY) !== undefined;
    const internal = id === '#_internal';
    const to = toSelf ? undefined : id === undefined ? HOST_ACTOR : id.startsWith('#_') ? id : `#_${id}`;
    reading.noteGuess(type, position);
    const name = wordOf(type) ?? (type.kind === 'residual' ? { text: type.text, position } : undefined);
    if (name === undefined || name === 'xstate.stop' || isOpen(options))
      return to === HOST_ACTOR ? [] : [this.unknown(internal ? 'raise' : 'send')];
    const data: Value =
      event.kind === 'object'
        ? { ...event, entries: event.entries.filter((entry) => !('key' in entry) || entry.key !== 'type') }
        : event;
    const hasData =
      to !== HOST_ACTOR && (isOpen(data) ? wordOf(data) === undefined : fieldsOf(data).length > 0);
    const payload: NamedValue[] = hasData
      ? [{ name: '', value: { text: codeOf(reading, data), ...this.place() } }]
      : [];
    const delay = valueAt(options, 'delay');
    const sendId = wordOf(valueAt(options, 'id'));
    return [
      {
        kind: 'send',
        event: name,
        target: to,
        payload,
        position,
        ...(!isNothing(delay) && { delay: this.delay(delay!, get), id: sendId }),
      },
    ];
  }

  /** A duration such as `500ms`, or else a name for one that is not known. */
  delay(written: Value, get: (value: Value) => Value): string {
    const name = stringOf(written);
    const value = get(
      (name === undefined ? written : implementationOf(this.reading, 'delays', name)) ?? UNDEFINED,
    );
    const milliseconds = primitiveOf(value);
    if (typeof milliseconds === 'number' && milliseconds >= 0) return `${milliseconds}ms`;
    // To XState, "2s" is a name like any other.
    return name === undefined ? 'delay' : name.replace(/^[\d.]/, 'delay $&');
  }
}
