import type { Code } from '../../../model/element';
import { STUBS_REPLACED } from '../../../model/xstate';
import type { Span } from '../../../source/span';
import {
  both,
  choose,
  either,
  identityOf,
  negation,
  record,
  residual,
  truthOf,
  under,
  unknown,
} from '../values/operations';
import {
  FALSE,
  fieldsOf,
  isOpen,
  listOf,
  stringOf,
  TRUE,
  UNDEFINED,
  valueAt,
  type LibraryCall,
  type Run,
  type Value,
} from '../values/value';
import {
  codeOf,
  hostResult,
  implementationOf,
  isImported,
  paramsOf,
  resolve,
  runFor,
  shortened,
  type Situation,
} from './calls';
import { namesakeOf, otherVersion, versionOfCall } from './forms';
import type { Reading } from './reading';
import { wordOf, type StateNode } from './tree';

/** The names under which functions with no name of their own arrive in JSON. */
const ANONYMOUS = /^(|cond|guard|anonymous|and|or|not|stateIn|xstate\.guard)$/;
const MAX_NESTING = 50;

function nameOf(guard: Value): string {
  return wordOf(guard.kind === 'object' ? (valueAt(guard, 'name') ?? valueAt(guard, 'type')) : guard) ?? '';
}

/** Whether `{ a: {} }` matches depends on the depth of the active state. */
function hasEmptyPart(value: Value): boolean {
  const fields = fieldsOf(value);
  return (
    value.kind === 'object' && (fields.length === 0 || fields.some((field) => hasEmptyPart(field.value)))
  );
}

/** Turns guards into ECMAScript over the machine's variables. */
export class GuardReader {
  private inlineGuards = 0;

  constructor(private readonly reading: Reading) {}

  /** A guard that was lost, or that only the host knows. */
  free(): Code {
    return { text: `guard(${++this.inlineGuards})`, meaning: { text: this.reading.fresh().name } };
  }

  read(guard: Value, situation: Situation, position: Span | undefined): Code {
    const { reading } = this;
    const run = runFor(reading);
    if (reading.isJson) {
      record(run, { kind: 'host' });
      return { ...this.named(guard), position };
    }
    const truth = this.truth(guard, situation, run, true);
    if (run.effects.some(({ kind }) => kind === 'change'))
      reading.omit(`The guard [${this.label(guard)}] may change the context. It is taken not to.`, position);
    const throws = run.effects.reduce(
      (all, { kind, when }) => (kind === 'throw' ? either(all, when) : all),
      FALSE,
    );
    const throwsIf = throws === FALSE ? undefined : codeOf(reading, throws);
    return { text: this.label(guard), meaning: { text: codeOf(reading, truth), throwsIf }, position };
  }

  /** XState 4's `in`, whose paths start at the grandparent. */
  inState(source: StateNode, value: Value, position: Span | undefined): Code {
    const { reading } = this;
    const test = this.stateTest(source.parent?.parent ?? reading.tree.root, value);
    const text = test.kind === 'residual' && !isOpen(value) ? test.text : `in ${identityOf(value)}`;
    return { text, meaning: { text: codeOf(reading, test) }, position };
  }

  /** Written as a call, so that it is never taken for a variable. Only guards with one name and no parameters share a value. */
  private named(guard: Value): Code {
    const written = nameOf(guard);
    if (ANONYMOUS.test(written)) return this.free();
    const hasParameters = fieldsOf(guard).some(({ key }) => key !== 'type' && key !== 'name');
    const name = written.replace(/[^\p{L}\p{N}_$]+/gu, '_').replace(/^\d/, '_$&');
    const text = `${name}(${hasParameters ? ++this.inlineGuards : ''})`;
    return { text, meaning: { text: unknown(`${written} ${text}`).name } };
  }

  /** `seesStates` is false inside an action, where XState still shows the states from before the step. */
  truth(guard: Value, situation: Situation, run: Run, seesStates: boolean, depth = 0): Value {
    const { reading } = this;
    const inner = (part: Value, params = UNDEFINED): Value =>
      this.truth(part, { ...situation, params }, run, seesStates, depth + 1);
    if (depth > MAX_NESTING) return truthOf(run.fresh());
    if (guard.kind === 'choice')
      return truthOf(choose(guard.test, inner(guard.whenTrue), inner(guard.whenFalse)));
    const namesake = guard.kind === 'function' && depth === 0 && namesakeOf(reading, 'guards', guard);
    if (namesake) return truthOf(choose(reading.version ? TRUE : run.fresh(), inner(namesake), inner(guard)));
    // XState gives a guard no `self`.
    if (guard.kind === 'function')
      return truthOf(resolve(reading, guard, { ...situation, extras: { self: run.fresh() } }, run));
    if (isImported(guard)) record(run, { kind: 'escape', path: [] });
    if (guard.kind === 'unknown')
      return truthOf(hostResult(run, unknown(`${guard.name}(${identityOf(situation.params)})`)));
    if (guard.kind === 'call') {
      const [first = UNDEFINED] = guard.values;
      if (reading.version === 4 && versionOfCall(guard) === 5)
        reading.omit(otherVersion(reading, `${guard.name}()`, 5, guard.span), guard.span);
      if (guard.name === 'not') return negation(inner(first));
      if (guard.name === 'stateIn' && seesStates) return this.stateTest(reading.tree.root, first);
      if (isOpen(first) || (guard.name !== 'and' && guard.name !== 'or')) return truthOf(run.fresh());
      return guard.name === 'and'
        ? listOf(first).reduce((all, part) => both(all, truthOf(under(run, all, () => inner(part)))), TRUE)
        : listOf(first).reduce(
            (any, part) => either(any, truthOf(under(run, negation(any), () => inner(part)))),
            FALSE,
          );
    }
    if (guard.kind === 'constant' && !guard.value) return TRUE;
    const name = wordOf(valueAt(guard, 'type') ?? guard) ?? '';
    const params = guard.kind === 'object' ? paramsOf(reading, guard, situation, run) : UNDEFINED;
    const implementation = implementationOf(reading, 'guards', name);
    if (isImported(valueAt(valueAt(reading.implementations, 'guards'), name)))
      record(run, { kind: 'escape', path: [] });
    if (!implementation)
      return truthOf(hostResult(run, name ? unknown(`${name}(${identityOf(params)})`) : run.fresh()));
    // Only XState 5 lets a name stand for another.
    const isName = implementation.kind === 'object' || stringOf(implementation) !== undefined;
    if (isName ? reading.version !== 5 : implementation.kind === 'constant') return truthOf(hostResult(run));
    const before = run.effects.length;
    const truth = inner(implementation, params);
    const isPlaceholder = run.effects
      .slice(before)
      .some(({ kind, when }) => kind === 'throw' && when === TRUE);
    if (isPlaceholder) {
      run.effects.length = before;
      record(run, { kind: 'host' });
    }
    const provided = truthOf(unknown(`${name}(${identityOf(params)})`));
    if (implementation.kind !== 'function' || !/^(true|false)$/.test(shortened(implementation.text ?? '')))
      return isPlaceholder ? provided : truth;
    reading.stubGuard ??= name;
    return truthOf(choose(residual(STUBS_REPLACED), provided, truth));
  }

  private stateTest(from: StateNode, value: Value): Value {
    const { reading } = this;
    if ((isOpen(value) && wordOf(value) === undefined) || hasEmptyPart(value))
      return truthOf(reading.fresh());
    const tests = reading.tree.matching(from, value).map((state) => {
      if (!state) return reading.tree.isIncomplete() ? truthOf(reading.fresh()) : FALSE;
      return state.parent ? residual(`In(${JSON.stringify(reading.nameOf(state))})`) : TRUE;
    });
    return tests.reduce(both, TRUE);
  }

  private label(guard: Value, nested = false): string {
    if (guard.kind === 'function') {
      const text = guard.name || shortened(guard.text ?? 'guard');
      return nested && /\s/.test(text) ? `(${text})` : text;
    }
    return guard.kind === 'call' ? this.combinedLabel(guard, nested) : nameOf(guard) || 'guard';
  }

  private combinedLabel({ name, values: [first = UNDEFINED] }: LibraryCall, nested: boolean): string {
    if (name === 'not') return `!${this.label(first, true)}`;
    if (name === 'stateIn') return `in ${stringOf(first) ?? identityOf(first).replace(/["()]/g, '')}`;
    const text =
      listOf(first)
        .map((part) => this.label(part, true))
        .join(name === 'and' ? ' && ' : ' || ') || name;
    return nested ? `(${text})` : text;
  }
}
