import type { Action, ActionGroup } from '../../model/action';
import type { Code } from '../../model/element';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isFalse, or, read, TRUE } from '../../system/term';
import { compileActions } from '../data/actions';
import { evaluate } from '../data/block';
import type { Condition } from '../data/condition';
import type { GuardUse } from '../data/free-guards';
import { compileGuard } from '../data/guards';
import type { Scope } from '../data/scope';
import type { Dialect } from './dialect';
import type { Messages } from './messages';
import { ValueClassVariables } from './value-classes';
import { actionsIn, doesSomething, leavesOf, textsIn, wordsOf } from './written-actions';

function isAssign(action: Action): boolean {
  return action.kind === 'group' && action.assigns === true;
}

/** Compiles a machine's actions and guards. */
export class Actions {
  /** Set by what makes XState 5 see a new snapshot. It exists only where an `always` might change nothing. */
  changed?: number;
  readonly classes: ValueClassVariables;
  private wordsRead?: Set<string>;

  constructor(
    private readonly dialect: Dialect,
    private readonly messages: Messages,
  ) {
    this.classes = new ValueClassVariables(dialect);
    for (const { text, variables, element, position } of dialect.details.handedOver) {
      const note = { id: `handed over ${element} ${text}`, kind: 'handed-over', text, element, position };
      if (!variables || this.readsAny(variables)) dialect.builder.assumeAt(dialect.instance.name, note);
    }
  }

  noteChange(): Statement[] {
    return this.changed === undefined ? [] : [assign(this.changed, TRUE)];
  }

  /** A state's entry or exit actions, or a transition's. */
  block(actions: Action[], events?: readonly string[]): Statement[] {
    const { dialect } = this;
    const scope = { instance: dialect.instance, events, quiet: true };
    if (dialect.version === 5 || dialect.details.keepsActionOrder) return this.list(actions, scope);
    const [assigns, others] = [actions.filter(isAssign), actions.filter((action) => !isAssign(action))];
    const early = dialect.stepFlag('an action has read the context');
    const text =
      'XState 4 runs all the assigns of a step before its other actions. Here they are taken to come first only within one list.';
    return [
      ...(doesSomething(assigns)
        ? when(read(early), [
            dialect.assume(text, { id: dialect.top.element.id, position: assigns[0].position }),
          ])
        : []),
      ...this.list([...assigns, ...others], scope),
      ...(others.some((action) => textsIn([action]).some(Boolean) && doesSomething([action]))
        ? [assign(early, TRUE)]
        : []),
    ];
  }

  private list(actions: Action[], scope: Scope): Statement[] {
    return actions.flatMap((action) => this.one(action, scope));
  }

  private one(action: Action, scope: Scope): Statement[] {
    switch (action.kind) {
      case 'group':
        return this.group(action, scope);
      case 'if':
        return this.conditional(action, scope).flat();
      case 'send':
        return this.messages.send(action, scope);
      case 'cancel':
        return [this.messages.delayed.cancel(String(action.sendId))];
      case 'foreign':
        return this.foreign(action, scope);
      case 'assign':
        return [...compileActions([action], scope), ...this.classes.choose(action.location.text)];
      default:
        return compileActions([action], scope);
    }
  }

  private group({ name, constants, actions, assigns, position }: ActionGroup, outer: Scope): Statement[] {
    const { instance } = this.dialect;
    if (name !== undefined && this.isReplaced(name))
      return this.foreign({ kind: 'foreign', text: name, position }, outer);
    const locals = new Map(outer.locals);
    const copies = constants.flatMap(({ name: local, value }) => {
      const slot = instance.store.temporary(`${local} at ${position?.from}`);
      const { statements, values } = evaluate(outer, value);
      const stored = slot.write(values[0]);
      locals.set(local, slot.read());
      return [...statements, ...stored];
    });
    const scope = { ...outer, locals };
    const parts = actions.map((action) =>
      action.kind === 'if' ? this.conditional(action, scope) : [[], this.one(action, scope)],
    );
    return [
      ...this.called(name),
      ...copies,
      ...parts.flatMap(([decide]) => decide),
      ...parts.flatMap(([, act]) => act),
      ...(assigns ? this.noteChange() : []),
      // The host's part of an action may change what unreadable guards depend on.
      instance.freeGuards.forget(),
    ];
  }

  /** Deciding and acting are apart, because a function picks all its actions before any of them runs. */
  private conditional(
    { branches, position }: Action & { kind: 'if' },
    scope: Scope,
  ): [decide: Statement[], act: Statement[]] {
    const [{ condition, actions }, otherwise] = branches;
    const [test, body] = [compileGuard(condition, scope), this.list(actions, scope)];
    // An assumption needs no choice: it is met if it may be.
    if (!otherwise && leavesOf(actions).every((leaf) => leaf.kind === 'foreign' && leaf.assumption))
      return [when(test.may, body), []];
    const holds = this.dialect.stepFlag(`condition at line ${position?.line}`, condition);
    return [
      [...test.prepare, assign(holds, test.value)],
      when(read(holds), body, this.list(otherwise?.actions ?? [], scope)),
    ];
  }

  private isReplaced(name: string): boolean {
    return Object.hasOwn(this.dialect.instance.context.settings.effects, name.trim());
  }

  private called(name: string | undefined): Statement[] {
    const { builder, instance } = this.dialect;
    if (!name) return [];
    const meaning = { kind: 'called', object: instance.name, name } as const;
    return [
      instance.context.mentions.has(name) ? builder.mark(meaning) : builder.incidentalMark(meaning, []),
    ];
  }

  private foreign(action: Action & { kind: 'foreign' }, scope: Scope): Statement[] {
    const { builder, instance } = this.dialect;
    const { text: name, assumption, position } = action;
    if (assumption) {
      const note = {
        id: `action ${assumption.text}`,
        kind: assumption.kind ?? 'effect',
        text: assumption.text,
        position,
      };
      return !assumption.variables || this.readsAny(assumption.variables)
        ? [builder.assume(instance.name, note)]
        : [];
    }
    if (this.isReplaced(name)) return [...compileActions([action], scope), ...this.classes.choose()];
    const assumed = builder.assume(instance.name, {
      id: `action ${name}`,
      kind: 'named-action',
      text: `What the action "${name}" does is not in the files. It is taken to assign, raise and throw nothing.`,
      replaceable: { kind: 'effect', text: name },
      position,
    });
    return [...this.called(name), assumed, instance.freeGuards.forget()];
  }

  /** Whether a property, a setting or the machine's own code reads one of the variables. */
  private readsAny(variables: string[]): boolean {
    const { chart, instance } = this.dialect;
    const { mentions, settings } = instance.context;
    this.wordsRead ??= wordsOf([
      ...textsIn(actionsIn(chart)),
      ...chart.states.flatMap(({ element }) => (element.doneData ?? []).map(({ value }) => value.text)),
      ...chart.transitions.map(({ element }) => element.guard?.meaning?.text ?? ''),
      ...[settings.guards, settings.effects].flatMap((texts) => Object.values(texts)),
      ...mentions,
    ]);
    return variables.some((variable) => this.wordsRead!.has(variable));
  }

  guard(code: Code | undefined, events: readonly string[] | undefined, use?: GuardUse): Condition {
    const { builder, instance } = this.dialect;
    const scope = { instance, events, quiet: true };
    const holds = compileGuard(code, scope, use);
    const throwsIf = code?.meaning?.throwsIf;
    if (!code || throwsIf === undefined || Object.hasOwn(instance.context.settings.guards, code.text.trim()))
      return holds;
    const throws = compileGuard({ ...code, meaning: { text: throwsIf } }, scope).may;
    if (isFalse(throws)) return holds;
    const text = `The guard [${code.text}] may throw here, which stops the machine. It is taken not to.`;
    const assumed = builder.assume(instance.name, {
      id: `throws ${code.text}`,
      kind: 'effect',
      text,
      position: code.position,
    });
    // The step must be possible for the assumption to be met.
    return {
      ...holds,
      prepare: [...when(throws, [assumed]), ...holds.prepare],
      may: use ? holds.may : or(holds.may, throws),
    };
  }
}
