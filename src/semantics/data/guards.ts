import type { Code } from '../../model/element';
import { assign, when } from '../../system/statement';
import { and, FALSE, isFalse, not, or, read, TRUE, variablesIn, type Term } from '../../system/term';
import { beginBlock, endBlock } from './block';
import { certain, negation, type Condition } from './condition';
import { attempt, shortened, type Frame } from './frame';
import type { GuardUse } from './free-guards';
import { GuardBounds } from './guard-bounds';
import { expressionOf, unreadableValue } from './pieces';
import type { Scope } from './scope';

export function isElse(code: Code | undefined): boolean {
  return /^\s*\[?\s*(else|otherwise|default)\s*\]?\s*$/i.test(code?.text ?? '');
}

const NEGATED_PROSE = /^(?:!|not\s|no\s)\s*/i;

/** Words, which are a free choice. A bare `yes` or `no` answers the question of its branch point. */
function prose(frame: Frame, isAnswer: boolean): Term {
  const { instance, code, emitter, execution } = frame;
  const { use, written, choices } = execution.guard!;
  if (!emitter.reachable) return FALSE;
  const words = code.text.replace(/\s+/g, ' ');
  // In `not a or b` the `not` may cover less than the whole.
  const negated = isAnswer
    ? /^no$/i.test(words)
    : NEGATED_PROSE.test(words) && !/\b(and|or)\b|&&|\|\||[<>=]/i.test(words);
  const text = isAnswer ? 'yes' : negated ? words.replace(NEGATED_PROSE, '') : words;
  const key = isAnswer ? `yes at ${use.at}` : text.toLowerCase();
  const choice = instance.freeGuards.choice(
    {
      key,
      text,
      claim: written.meaning ? { text: frame.written, negated } : { text },
      source: 'outside',
      needed: TRUE,
      code: written,
      written,
    },
    use,
  );
  choices.push(choice);
  emitter.emit(choice.prepare);
  return (negated ? negation(choice) : choice).value;
}

/** A guard that raises an error is false (SCXML 5.9.1). */
function conditionOf(frame: Frame, test: () => Term): Condition {
  const { instance, emitter, execution } = frame;
  const { name, builder } = instance;
  const outcome = attempt(frame, () => {
    const holds = test();
    if (emitter.isEmpty) return holds;
    const variable = emitter.temporary('a guard', 'boolean');
    emitter.emitAtStart([assign(variable, FALSE)]);
    emitter.emit([assign(variable, holds)]);
    return read(variable);
  });
  const {
    statements,
    results: [value],
  } = endBlock(frame, [outcome]);
  if (statements.length === 0) return certain(value);

  const bounds = new GuardBounds(builder, execution.guard!.choices, emitter.temporaries);
  const [acts, matters] = [bounds.acts(statements, 'changes'), bounds.acts(statements, 'doubts too')];
  const condition = {
    prepare: statements,
    value,
    may: or(matters, bounds.bound(value, true)),
    must: and(not(acts), bounds.bound(value, false)),
  };
  const quoted = `[${shortened(frame.written)}]`;
  const note = (kind: string, text: string): Parameters<typeof builder.assume>[1] => ({
    id: `${kind} ${text}`,
    kind,
    text,
    position: frame.code.position,
  });
  if (isFalse(acts)) {
    const isOpaque = [...variablesIn(value)].some(
      (variable) => emitter.temporaries.has(variable) && !emitter.choices.has(variable),
    );
    const text = `The guard ${quoted} is too large to tell beforehand whether an event is taken.`;
    return isOpaque
      ? { ...condition, prepare: [...statements, builder.overApproximate(name, note('large-guard', text))] }
      : condition;
  }
  // Its value must outlast the effects of other guards, and free guards may now have other answers.
  const kept = builder.variable(name, `guard ${quoted}`, {
    type: 'boolean',
    lifetime: 'scratch',
    role: 'inferred',
  });
  const text = `The guard ${quoted} changes a variable. It is taken to be evaluated once, in the order of the file.`;
  const doubt = instance.isScxml ? [] : when(acts, [builder.assume(name, note('guard-effect', text))]);
  const forget = frame.memory.hasWritten ? [instance.freeGuards.forget()] : [];
  return {
    ...condition,
    prepare: [...doubt, ...statements, assign(kept, value), ...forget],
    value: read(kept),
    acts,
  };
}

function compile(
  written: Code | undefined,
  scope: Scope,
  use: GuardUse,
  keepsStatements: boolean,
): Condition {
  if (!written?.text.trim()) return certain(TRUE);
  const { context, store } = scope.instance;
  const text = written.text.trim();
  const isReplaced = Object.hasOwn(context.settings.guards, text);
  const code = isReplaced
    ? { text: context.settings.guards[text], position: written.position }
    : { ...written, text: written.meaning?.text ?? text };
  const guard = { use, written, choices: [] };
  const frame = beginBlock(scope, code, { guard, written: text, keepsStatements });
  frame.isReplaced = isReplaced;
  const isAnswer = /^(yes|no)$/i.test(code.text) && !store.find(code.text);
  let isProse = isAnswer;
  const condition = conditionOf(frame, () => {
    const expression = isAnswer ? undefined : expressionOf(frame);
    if (expression) return frame.test(expression);
    isProse = true;
    if (frame.syntax !== 'unstated' && frame.syntax !== 'other') unreadableValue(frame);
    return prose(frame, isAnswer);
  });
  return isProse && frame.execution.guard!.choices.length > 0 ? { ...condition, prose: true } : condition;
}

export function compileGuard(written: Code | undefined, scope: Scope, use: GuardUse = {}): Condition {
  return compile(written, scope, use, true);
}

/** Finds the facts that a guard adds, with less work than compiling it. */
export function analyseGuard(written: Code | undefined, scope: Scope, use: GuardUse = {}): void {
  compile(written, scope, use, false);
}
