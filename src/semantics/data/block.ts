// The ways into the compiler of code. A block is what one error ends: an effect, an `<onentry>`, a guard.
import type { Expression } from '../../code/syntax';
import type { Code } from '../../model/element';
import type { Statement } from '../../system/system';
import { variablesIn, type Term } from '../../system/term';
import { assignTo } from './assignment';
import { Emitter } from './emitter';
import { valueOf } from './evaluation';
import { performActions } from './executable-content';
import { attempt, Frame, type Execution } from './frame';
import { runBody } from './instructions';
import { Memory } from './memory';
import { valueOfCode } from './pieces';
import { propagate } from './propagation';
import type { DataOwner, Scope } from './scope';
import type { Slot } from './slot';
import { test } from './tests';
import { mapTerms, NO_VALUE, termsOf, UNKNOWN_VALUE, type SymbolicValue } from './value';

/** How many instructions the loops and recursions of one block may expand to. */
const BUDGET = 2000;
/** A larger term stays in a temporary. A result may be read where no temporary can, so it gets more room. */
const [MAX_TERM, MAX_RESULT] = [200, 50_000];

export function beginBlock(
  scope: Scope,
  code: Code,
  options: { guard?: Execution['guard']; written?: string; keepsStatements?: boolean } = {},
): Frame {
  const { instance } = scope;
  const emitter = new Emitter(instance, options.keepsStatements ?? true);
  const onSplit = (slot: Slot): void =>
    frame.assume(
      'copy',
      `${slot.address.temporary ? 'A record' : slot.name} has several names when it is replaced or moved. Each is taken to get a copy.`,
    );
  const execution: Execution = {
    emitter,
    memory: new Memory(instance, emitter, onSplit),
    failure: {},
    calls: [],
    budget: BUDGET,
    closures: new Map(),
    given: new Map(),
    guard: options.guard,
    value: valueOf,
    test,
    run: runBody,
    perform: performActions,
  };
  const frame = new Frame(execution, scope, code, options.written);
  return frame;
}

/** The block's statements, and `results` as they can be read after those. */
export function endBlock(
  { emitter, memory }: Frame,
  results: Term[] = [],
): { statements: Statement[]; results: Term[] } {
  memory.finish();
  if (emitter.isEmpty) return { statements: [], results };
  return propagate(
    emitter.statements(),
    results,
    emitter.temporaries,
    results.length > 0 ? MAX_RESULT : MAX_TERM,
  );
}

/** During the analysis it gives no statements. */
export function compileBlock(
  scope: Scope,
  code: Code,
  compile: (frame: Frame) => void,
  written?: string,
): Statement[] {
  const keepsStatements = scope.instance.context.facts.solver.isSolved;
  const frame = beginBlock(scope, code, { written, keepsStatements });
  attempt(frame, () => compile(frame));
  return endBlock(frame).statements;
}

/** The values of expressions of this code, or of its whole text, and the statements that must run before they are read. */
export function evaluate(
  scope: Scope,
  code: Code,
  expressions?: Expression[],
): { statements: Statement[]; values: SymbolicValue[]; isPure(value: SymbolicValue): boolean } {
  const frame = beginBlock(scope, code);
  const { memory, emitter } = frame;
  const settled = (value: SymbolicValue): SymbolicValue =>
    emitter.reachable ? memory.kept(memory.contents(value)) : NO_VALUE;
  const values = attempt(
    frame,
    () => expressions?.map((expression) => settled(frame.value(expression))) ?? [settled(valueOfCode(frame))],
  );
  const terms = values.flatMap(termsOf);
  const { statements, results } = endBlock(frame, terms);
  const replaced = new Map(terms.map((term, index) => [term, results[index]]));
  return {
    statements,
    values: values.map((value) => mapTerms(value, (term) => replaced.get(term)!)),
    isPure: (value) =>
      termsOf(value).every((term) =>
        [...variablesIn(term)].every((variable) => !emitter.temporaries.has(variable)),
      ),
  };
}

/** For where no statement can run. The value is unknown if it needs one. */
export function pureValue(scope: Scope, code: Code, expression?: Expression): SymbolicValue {
  const known = scope.evaluated?.get(code);
  if (known) return known;
  const { values, isPure } = evaluate(scope, code, expression && [expression]);
  return isPure(values[0]) ? values[0] : UNKNOWN_VALUE;
}

/** `code` is the text that the value comes from. */
export function assignValue(instance: DataOwner, slot: Slot, value: SymbolicValue, code: Code): Statement[] {
  return compileBlock({ instance }, code, (frame) => assignTo(frame, slot, value, code.text));
}
