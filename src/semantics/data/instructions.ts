// Statements. Loops are unrolled, and what does not end within a limit falls to the general case.
import { isCFamily } from '../../code/language';
import type { Expression, Instruction, NodeOf } from '../../code/syntax';
import { namesAlong, namesWrittenIn } from '../../code/walk';
import { anyOf, equals, FALSE, not, TRUE, type Term } from '../../system/term';
import { chooseAmong } from '../emit/choice';
import { assignTo, unreadable } from './assignment';
import { callNamed } from './calls';
import { declare, enterBlock, hoistVariables } from './declarations';
import { comparingEventName, perform } from './evaluation';
import { Environment, shortened, type Exits, type Frame } from './frame';
import { bind } from './functions';
import type { Label } from './jumps';
import { iterated, listOf } from './lists';
import { fieldsOf, isArray } from './members';
import { send } from './model-calls';
import { isDeclared } from './names';
import { compareNumbers } from './numbers';
import { applyOperator } from './operators';
import { decide } from './tests';
import { integerValue } from './constants';
import { UNDEFINED_VALUE, type SymbolicValue } from './value';

/** How often a loop may come to a point where it may or may not end. */
const MAX_OPEN_ROUNDS = 12;
/** A loop that only the host ends is hardly followed. */
const MAX_FREE_ROUNDS = 2;

function sequence(frame: Frame, body: Instruction[]): void {
  const { emitter, memory, scope } = frame;
  enterBlock(frame, body);
  body.forEach((instruction, index) => {
    if (index > 0 && scope.betweenStatements) {
      emitter.emit([scope.betweenStatements]);
      memory.doubtVariables();
    }
    frame.execution.budget--;
    if (instruction.kind === 'declare') execute(frame, instruction);
    else memory.scoped(() => execute(frame, instruction));
  });
}

function block(frame: Frame, body: Instruction[], exits: Exits = {}, begin?: (inner: Frame) => void): void {
  const inner = frame.with({
    environment: new Environment(frame.environment),
    exits: { ...frame.exits, ...exits },
  });
  begin?.(inner);
  sequence(inner, body);
}

/** The body of a function, or a whole effect. */
export function runBody(frame: Frame, body: Instruction[]): void {
  hoistVariables(frame, body);
  if (frame.exits.return) sequence(frame, body);
  else frame.emitter.labelled((label) => sequence(frame.with({ exits: { return: { label } } }), body));
}

function round(frame: Frame, body: Instruction[], end: Label, begin?: (inner: Frame) => void): void {
  frame.emitter.labelled((next) =>
    frame.memory.scoped(() => block(frame, body, { break: end, continue: next }, begin)),
  );
  if (!frame.scope.betweenStatements) return;
  frame.emitter.emit([frame.scope.betweenStatements]);
  frame.memory.doubtVariables();
}

function loop(frame: Frame, node: NodeOf<'loop'>): void {
  const { emitter, execution } = frame;
  emitter.labelled((end) => {
    for (let [count, freeRounds] = [0, 0]; count === 0 || emitter.reachable; count++) {
      const choices = emitter.choices.size;
      if (node.test && !(node.testsLast && count === 0))
        emitter.branch(not(frame.test(node.test)), () => emitter.jump(end));
      if (emitter.choices.size > choices) freeRounds++;
      if (count > 0 && !emitter.reachable) return;
      if (emitter.jumpsTo(end) > MAX_OPEN_ROUNDS || freeRounds > MAX_FREE_ROUNDS || --execution.budget <= 0)
        return unreadable(frame, frame.source(node), namesWrittenIn([node]));
      round(frame, node.body, end);
      if (node.step) perform(frame, node.step);
    }
  });
}

/** One round for each cell that the array may have. It is read anew each time, since a round may change it. */
export function eachItem(
  frame: Frame,
  array: SymbolicValue,
  giveUp: () => void,
  act: (item: SymbolicValue, index: number, end: Label) => void,
): void {
  const { emitter, context } = frame;
  frame.byTag(array, (single) => {
    const fields = fieldsOf(frame, single);
    if (!fields) return giveUp();
    return emitter.labelled((end) => {
      for (let index = 0; index === 0 || emitter.reachable; index++) {
        const { cells, length } = listOf(fieldsOf(frame, single)!);
        emitter.branch(not(isArray(fields)), () => (emitter.reachable && giveUp(), emitter.jump(end)));
        const isPast =
          index >= cells.length || length.tags.length === 0
            ? TRUE
            : compareNumbers(context.symbols, '<=', length, integerValue(index)).number;
        emitter.branch(isPast, () => emitter.jump(end));
        if (index === 0 || emitter.reachable) act(cells[index] ?? UNDEFINED_VALUE, index, end);
      }
    });
  });
}

function each(frame: Frame, node: NodeOf<'each'>): void {
  const source = frame.value(node.source);
  const array = frame.byTag(source, (single) => {
    const fields = fieldsOf(frame, single);
    return frame.cases([
      [fields ? isArray(fields) : FALSE, () => single],
      [TRUE, () => iterated(frame, single)],
    ]);
  });
  const giveUp = (): void => unreadable(frame, frame.source(node), namesWrittenIn([node]));
  eachItem(frame, frame.hold(array, node.source), giveUp, (item, _, end) =>
    round(frame, node.body, end, (inner) => bind(inner, node.name, item, node)),
  );
}

function switchOn(frame: Frame, { subject, cases }: NodeOf<'switch'>): void {
  const { emitter } = frame;
  const tests = cases.flatMap(({ test }) => test ?? []);
  const value = frame.hold(
    comparingEventName(frame, subject, tests, () => frame.value(subject)),
    subject,
  );
  const matches = (inner: Frame, test: Expression): Term => {
    return decide(
      frame,
      applyOperator(frame, '===', value, inner.value(test)),
      `${frame.source(subject)} == ${frame.source(test)}`,
    );
  };
  emitter.labelled((end) => {
    const inner = frame.with({
      environment: new Environment(frame.environment),
      exits: { ...frame.exits, break: end },
    });
    const starts: Label[] = [];
    // Each case starts at the end of a stretch that holds the dispatch and the cases before it.
    const upTo = (count: number): void => {
      if (count > 0) {
        emitter.labelled((start) => ((starts[count - 1] = start), upTo(count - 1)));
        return sequence(inner, cases[count - 1].body);
      }
      cases.forEach(
        ({ test }, index) => test && emitter.branch(matches(inner, test), () => emitter.jump(starts[index])),
      );
      emitter.jump(starts[cases.findIndex(({ test }) => !test)] ?? end);
    };
    upTo(cases.length);
  });
}

function attempt(frame: Frame, node: NodeOf<'try'>): void {
  const { emitter, execution, memory } = frame;
  const slot = memory.local(frame.site('the error', node));
  emitter.labelled((done) => {
    emitter.labelled((label) => {
      const outer = execution.catcher;
      execution.catcher = { label, slot };
      block(frame, node.body);
      execution.catcher = outer;
      emitter.jump(done);
    });
    block(
      frame,
      node.handler,
      {},
      ({ environment }) => node.name && environment.names.set(node.name, { slot }),
    );
  });
}

function select(frame: Frame, { options }: NodeOf<'select'>): void {
  const { emitter } = frame;
  const conditions = options.map(({ guard }) =>
    guard === 'else' ? undefined : guard ? frame.test(guard) : TRUE,
  );
  const anyOpen = anyOf(conditions.map((condition) => condition ?? FALSE));
  const open = conditions.map((condition) => condition ?? not(anyOpen));
  const { statements, variable } = chooseAmong(frame.instance, 'option', open);
  emitter.emit(statements);
  frame.failAssertion(not(anyOf(open)), 'no-way-out', `Some option of "${shortened(frame.written)}" is open`);
  options.forEach(({ body }, index) =>
    emitter.branch(equals(variable, index + 1), () => sequence(frame, body)),
  );
}

function jump(frame: Frame, node: NodeOf<'break' | 'continue' | 'return' | 'throw'>): void {
  const { exits, emitter } = frame;
  const value = node.kind === 'return' ? node.value : undefined;
  if (node.kind === 'throw') return frame.throwIf(TRUE, { thrown: node.value && frame.value(node.value) });
  const label = node.kind === 'return' ? exits.return?.label : exits[node.kind];
  // `return card` may well be prose.
  const isProse = value && !frame.isCalled && !isCFamily(frame.syntax) && frame.syntax !== 'ecmascript';
  if (!label || isProse) return unreadable(frame, frame.source(node), value ? namesAlong(value) : []);
  const result = value ? frame.value(value) : UNDEFINED_VALUE;
  if (node.kind === 'return' && exits.return?.result)
    assignTo(frame, exits.return.result, result, frame.source(node));
  emitter.jump(label);
}

/** Where names are typed, a bare one is a send or a call. */
function expressionStatement(frame: Frame, expression: Expression): void {
  const isName = expression.kind === 'name' || expression.kind === 'member';
  const path = namesAlong(expression);
  if (!isName || (frame.isEcmascript && (frame.instance.store.isStrict || isDeclared(frame, path[0] ?? ''))))
    return perform(frame, expression);
  const receiver = expression.kind === 'member' ? expression.object : undefined;
  callNamed(
    frame,
    { name: expression.name, receiver, arguments: [], from: expression.from, to: expression.to },
    [],
  );
}

function execute(frame: Frame, node: Instruction): void {
  switch (node.kind) {
    case 'expression':
      return expressionStatement(frame, node.expression);
    case 'declare':
      return node.binding === 'function' ? undefined : declare(frame, node);
    case 'block':
      return block(frame, node.body);
    case 'if':
      return void frame.emitter.branch(
        frame.test(node.test),
        () => block(frame, node.whenTrue),
        () => block(frame, node.whenFalse),
      );
    case 'loop':
      return loop(frame, node);
    case 'each':
      return each(frame, node);
    case 'switch':
      return switchOn(frame, node);
    case 'break':
    case 'continue':
    case 'return':
    case 'throw':
      return jump(frame, node);
    case 'try':
      return attempt(frame, node);
    case 'select':
      return select(frame, node);
    case 'assert':
      return frame.failAssertion(not(frame.test(node.test)), 'assert', frame.source(node.test));
    case 'send':
      return send(frame, node.signal, node.arguments, node.target);
    case 'channel':
      if (node.direction === 'send') return send(frame, node.channel, node.arguments);
      return unreadable(frame, frame.source(node), node.arguments.flatMap(namesAlong));
    case 'unreadable':
      // A function in it may be called later.
      if (frame.isEcmascript) frame.instance.store.learnScripted(node.mayAssign);
      return unreadable(frame, frame.source(node), node.mayAssign);
  }
}
