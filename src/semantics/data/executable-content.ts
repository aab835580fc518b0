// The Model's actions, which for a chart are SCXML's executable content (section 4 of the Recommendation).
import { wordsOf } from '../../code/parse';
import { mayHaveEffects } from '../../code/walk';
import type { Action, NamedValue, SendAction } from '../../model/action';
import type { Code } from '../../model/element';
import { assign as assignVariable } from '../../system/statement';
import { FALSE, read, TRUE, type Term } from '../../system/term';
import { UNKNOWN } from '../facts/symbols';
import { assignTo, unreadable } from './assignment';
import { integerValue } from './constants';
import { lastingVariable } from './declarations';
import { attempt, type Frame } from './frame';
import { hostCall } from './host-calls';
import { eachItem } from './instructions';
import { shallowCopy } from './lists';
import { expressionOf, instructionsOf, unreadableValue, valueOfCode } from './pieces';
import { locate, readLocation } from './places';
import { sendIdOf, type EventAction } from './scope';
import { freshChoice } from './tests';
import { hasTag, symbolValue, textValue, UNKNOWN_VALUE, type SymbolicValue } from './value';

const LONGEST_CHAIN = 64;
/** Deeper than the first, `<if>`s are laid out one after another. A loop deeper than the second is not followed. */
const [MAX_IF_DEPTH, MAX_LOOP_DEPTH] = [16, 32];

type ActionOf<Kind> = Extract<Action, { kind: Kind }>;

/** The text that the settings put in the place of an effect, if any. */
function replacement({ context: { settings } }: Frame, text: string): string | undefined {
  return Object.hasOwn(settings.effects, text) ? settings.effects[text] : undefined;
}

function script(frame: Frame, written: Code): void {
  const text = written.text.trim();
  const replaced = replacement(frame, text);
  const code =
    replaced === undefined ? { ...written, text } : { ...written, text: replaced, language: undefined };
  const inner = frame.enter(code, frame.scope, text);
  inner.isSetup = frame.isSetup;
  inner.isReplaced = replaced !== undefined;
  inner.run(instructionsOf(inner));
}

/** Gives the location, which must exist, the value. That is evaluated once the location has been found. */
export function assignLocation(
  frame: Frame,
  location: Code,
  value: () => SymbolicValue,
  source: string,
  lasts = false,
): void {
  const written = `${location.text} = ${source}`;
  const inner = frame.enter(location, frame.scope, written);
  const target = expressionOf(inner);
  if (!target) return unreadable(inner, written, wordsOf(location.text));
  locate(inner, target, { mustExist: true, lasts }).write(value(), source);
}

function assign(frame: Frame, { location, value }: ActionOf<'assign'>): void {
  const written = `${location.text} = ${value.text}`;
  if (replacement(frame, written) !== undefined) return script(frame, { ...location, text: written });
  const inner = frame.enter(value, frame.scope, written);
  const expression = expressionOf(inner);
  const evaluate = (): SymbolicValue => (expression ? inner.value(expression) : unreadableValue(inner));
  assignLocation(frame, location, evaluate, value.text, !expression || mayHaveEffects(expression));
}

/** The values of `<param>`, `namelist` and `<content>`, which are copies. */
export function evaluatePayload(frame: Frame, payload: NamedValue[], into: Map<Code, SymbolicValue>): void {
  for (const { value: code, isLocation } of payload) {
    const inner = frame.enter(code);
    const location = isLocation ? expressionOf(inner) : undefined;
    const value = location ? readLocation(inner, location) : isLocation ? UNKNOWN_VALUE : valueOfCode(inner);
    into.set(code, frame.memory.kept(frame.memory.contents(value)));
  }
}

/** Each run of a send makes a new id. One tag stands for the latest, so the variables that hold an older one lose it. */
function generateId(frame: Frame, action: SendAction, location: string): SymbolicValue {
  const { memory, emitter, context, instance } = frame;
  const text = sendIdOf(action)!;
  const tag = context.symbols.generated(text);
  const id = symbolValue(tag, text);
  for (const holder of emitter.reachable ? memory.holdersOf(tag) : []) {
    const isOlder = hasTag(memory.read(holder), tag);
    if (instance.facts.eventFields.has('sendid'))
      emitter.branch(isOlder, () =>
        frame.assume(
          'send-id',
          `An event that waits with an older id from ${location} is taken to have the latest.`,
        ),
      );
    if (holder.name !== location.trim()) emitter.branch(isOlder, () => memory.forget(holder));
  }
  assignLocation(frame, { text: location, position: action.position }, () => id, 'a new id');
  return id;
}

/** Evaluates the attributes and the payload, any of which may fail, and leaves the rest to the chart. */
function eventAction(frame: Frame, action: EventAction): void {
  const { translator } = frame.instance;
  const evaluated = new Map<Code, SymbolicValue>();
  const scope = { ...frame.scope, evaluated };
  const attributes =
    action.kind === 'send'
      ? [action.event, action.target, action.type, action.delay]
      : action.kind === 'cancel'
        ? [action.sendId]
        : [];
  for (const code of attributes)
    if (typeof code === 'object')
      evaluated.set(code, frame.memory.kept(frame.memory.contents(valueOfCode(frame.enter(code)))));
  if (action.kind === 'send') {
    evaluatePayload(frame, action.payload, evaluated);
    const given = action.id === undefined ? undefined : textValue(frame.context.symbols, action.id);
    const sendId = given ?? (action.idLocation ? generateId(frame, action, action.idLocation) : undefined);
    for (const { when, event } of (frame.emitter.reachable && translator.sendErrors?.(action, scope)) || [])
      frame.throwIf(when, { event, sendId });
  }
  frame.emitter.emit(translator.eventAction?.(action, scope) ?? []);
}

/** A condition that fails ends its block (SCXML 4.9), though 5.9.1 can be read as making it merely false. */
function condition(frame: Frame, written: Code): Term {
  const {
    emitter,
    execution,
    context: {
      settings: { guards },
    },
  } = frame;
  const text = written.text.trim();
  const isReplaced = Object.hasOwn(guards, text);
  const inner = frame.enter({ ...written, text: isReplaced ? guards[text] : text }, frame.scope, text);
  inner.isReplaced = isReplaced;
  const test = (): Term => {
    const expression = expressionOf(inner);
    return expression ? inner.test(expression) : freshChoice(inner, TRUE, text);
  };
  const question = {
    kind: 'failed-condition',
    text: 'An <if> whose condition raises an error is taken to end its block. A processor may go on.',
  };
  const goesOn = inner.otherReading(question, false);
  const outcome = goesOn ? emitter.temporary('a condition', 'boolean') : undefined;
  const compile = (): Term => {
    const before = emitter.jumpsTo(execution.failure);
    const holds = test();
    if (emitter.jumpsTo(execution.failure) > before) inner.ask(question);
    return holds;
  };
  if (outcome === undefined) return compile();
  emitter.emit([assignVariable(outcome, FALSE)]);
  attempt(inner, () => emitter.emit([assignVariable(outcome, compile())]));
  return read(outcome);
}

type Branches = ActionOf<'if'>['branches'];

/** Compiles the actions of the branch that is taken. */
type Take = (actions: Action[]) => void;

function chain(frame: Frame, [first, ...rest]: Branches, take: Take): void {
  if (!first) return;
  const holds = first.condition ? condition(frame, first.condition) : TRUE;
  frame.emitter.branch(
    holds,
    () => take(first.actions),
    () => chain(frame, rest, take),
  );
}

/** A long list of `<elseif>`s is cut into chains that follow one another, so that the statements stay shallow. */
function choice(frame: Frame, branches: Branches, take: Take): void {
  if (branches.length <= LONGEST_CHAIN) return chain(frame, branches, take);
  const { emitter } = frame;
  const isOpen = frame.instance.builder.branchFlag(frame.instance.name, 'no branch yet');
  emitter.emit([assignVariable(isOpen, TRUE)]);
  for (let first = 0; first < branches.length; first += LONGEST_CHAIN)
    emitter.branch(read(isOpen), () =>
      chain(frame, branches.slice(first, first + LONGEST_CHAIN), (actions) => {
        take(actions);
        emitter.emit([assignVariable(isOpen, FALSE)]);
      }),
    );
}

/** A nest of `<if>`s without recursion. Each sets a flag for the branch that it takes, whose actions follow it. */
function flatChoice(frame: Frame, nest: Action, depth: number): void {
  const { emitter, instance } = frame;
  const waiting: [action: Action, when: Term][] = [[nest, TRUE]];
  while (waiting.length > 0) {
    const [action, when] = waiting.pop()!;
    if (action.kind !== 'if') {
      emitter.branch(when, () => performActions(frame, [action], depth));
      continue;
    }
    const flags = new Map(
      action.branches.map(({ actions }) => [
        actions,
        instance.builder.branchFlag(instance.name, 'branch taken'),
      ]),
    );
    emitter.emit([...flags.values()].map((flag) => assignVariable(flag, FALSE)));
    emitter.branch(when, () =>
      frame.memory.scoped(() =>
        choice(frame, action.branches, (actions) =>
          emitter.emit([assignVariable(flags.get(actions)!, TRUE)]),
        ),
      ),
    );
    for (const [actions, flag] of [...flags].reverse())
      for (const inner of actions.toReversed()) waiting.push([inner, read(flag)]);
  }
}

function namesAssignedIn(actions: Action[]): string[] {
  return actions.flatMap((action) => {
    if (action.kind === 'assign') return wordsOf(action.location.text);
    if (action.kind === 'code') return wordsOf(action.code.text);
    if (action.kind === 'if') return action.branches.flatMap((branch) => namesAssignedIn(branch.actions));
    return action.kind === 'foreach'
      ? [action.item, action.index ?? '', ...namesAssignedIn(action.actions)]
      : [];
  });
}

/** A loop runs over a shallow copy of its array, and declares its item and index (SCXML 4.6). */
function loop(frame: Frame, action: ActionOf<'foreach'>, depth: number): void {
  const inner = frame.enter(action.array);
  const names = [action.item, ...(action.index ? [action.index] : [])].map((name) => name.trim());
  const fail = (): void => (inner.isEcmascript ? inner.throwIf(TRUE) : undefined);
  const copy = shallowCopy(
    inner,
    valueOfCode(inner),
    ({ tags: [tag] }) => (tag === UNKNOWN ? inner.mayThrowIf(TRUE) : fail(), UNKNOWN_VALUE),
  );
  const isName = (name: string): boolean => {
    const parsed = frame.context.program.expression(name, inner.syntax);
    return parsed.ok && !parsed.syntaxError && parsed.expression.kind === 'name';
  };
  if (!names.every(isName)) return fail();
  const [item, index] = names.map((name) => lastingVariable(inner, name));
  const giveUp = (): void =>
    unreadable(inner, `the loop over ${action.array.text}`, namesAssignedIn([action]));
  if (depth >= MAX_LOOP_DEPTH) return giveUp();
  eachItem(inner, inner.hold(copy, { from: 0, to: 0 }), giveUp, (value, position) => {
    assignTo(inner, item, value, action.array.text);
    if (index) assignTo(inner, index, integerValue(position), action.array.text);
    performActions(frame, action.actions, depth + 1);
  });
}

/** A custom element can write only a variable that it names. */
function foreign(frame: Frame, { text, position }: ActionOf<'foreign'>): void {
  if (replacement(frame, text.trim()) !== undefined) return script(frame, { text, position });
  const inner = frame.enter({ text, position });
  const words = wordsOf(text);
  const named = /\b(name|location|id|var\w*|result)=/.test(text)
    ? frame.instance.store.names().filter((name) => words.includes(name))
    : [];
  if (named.length > 0) return unreadable(inner, text, named);
  hostCall(inner, {
    path: [text.match(/[\p{L}\p{N}_.-]+(?=[\s/>]|$)/u)?.[0] ?? text],
    values: [],
    written: [],
    neverThrows: true,
  });
}

function performAction(frame: Frame, action: Action, depth: number): void {
  const { instance, scope, emitter, memory } = frame;
  switch (action.kind) {
    case 'code':
      return script(frame, action.code);
    case 'activity':
      emitter.emit(instance.actions.runActivity(scope, action.activity));
      return memory.doubtVariables();
    case 'assign':
      return assign(frame, action);
    case 'raise':
    case 'send':
    case 'cancel':
      return eventAction(frame, action);
    case 'if':
      return depth < MAX_IF_DEPTH
        ? choice(frame, action.branches, (actions) => performActions(frame, actions, depth + 1))
        : flatChoice(frame, action, depth);
    case 'foreach':
      return loop(frame, action, depth);
    case 'log':
      return void (action.value && valueOfCode(frame.enter(action.value)));
    case 'foreign':
      return foreign(frame, action);
    case 'group':
      throw new Error('Only the XState translator compiles a group of actions.');
  }
}

export function performActions(frame: Frame, actions: Action[], depth = 0): void {
  for (const action of actions) frame.memory.scoped(() => performAction(frame, action, depth));
}
