// Runs a function's body symbolically, down all its branches at once.
import type { AnyNode, Function as FunctionNode, SwitchStatement, VariableDeclaration } from 'acorn';
import { alias, vaguely } from '../values/changes';
import { binary, both, choose, either, negation, record, truthOf } from '../values/operations';
import { FALSE, isThrow, TRUE, UNDEFINED, type FunctionValue, type Run, type Value } from '../values/value';
import { hasChanged } from './built-ins';
import { Expressions, type Surroundings } from './expressions';
import { childrenOf, isFunction, namesIn, nodesIn } from './parse';
import type { Scope } from './scope';

const MAX_ROUNDS = 200;
const ARGUMENTS_OF_5 = /^(context|event|self|system|enqueue|check|spawn|input)$/;

const versions = new WeakMap<FunctionNode, 4 | 5 | undefined>();

/** Where control goes other than onward. */
interface Exits {
  returns: [when: Value, value: Value][];
  breaks: Value;
  continues: Value;
}

export function functionOf(
  surroundings: Surroundings,
  node: FunctionNode,
  scope: Scope,
  name: string,
): FunctionValue {
  let depth = 0;
  const call = (values: Value[], run: Run): Value => {
    if (depth > 0) {
      record(run, { kind: 'lost' });
      return run.fresh();
    }
    const { outer, path } = run;
    [run.outer, run.path] = [both(outer, path), TRUE];
    depth++;
    const body = new Body(surroundings, run);
    let value = UNDEFINED;
    if (node.async || node.generator) vaguely(run, 'callback', () => body.call(node, scope, values));
    else value = body.call(node, scope, values);
    depth--;
    [run.outer, run.path] = [outer, path];
    return node.async || node.generator ? run.fresh() : value;
  };
  const text = scope.file.text.slice(node.body.start, Math.min(node.body.end, node.body.start + 400));
  if (!versions.has(node)) versions.set(node, versionOf(node));
  return { kind: 'function', name: node.id?.name ?? name, text, version: versions.get(node), call };
}

/** XState 5 passes one object with the context and the event in it, and XState 4 passes them apart. */
function versionOf({ params, body }: FunctionNode): 4 | 5 | undefined {
  const [first] = params;
  const keys =
    first?.type === 'ObjectPattern'
      ? first.properties.map((part) => part.type === 'Property' && part.key)
      : nodesIn(body).map(
          (part) =>
            part.type === 'MemberExpression' &&
            part.object.type === 'Identifier' &&
            namesIn(first ?? null)[0] === part.object.name &&
            part.property,
        );
  const names = keys.flatMap((key) => (key && key.type === 'Identifier' ? [key.name] : []));
  if (names.length === 0) return undefined;
  return names.every((name) => ARGUMENTS_OF_5.test(name)) ? (names.join() === 'input' ? undefined : 5) : 4;
}

class Body {
  private exits: Exits = { returns: [], breaks: FALSE, continues: FALSE };
  /** The tests of the `if` statements around the current one. Undefined inside a loop or a `switch`. */
  private tests?: Value = TRUE;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly run: Run,
  ) {}

  call(node: FunctionNode, outer: Scope, values: Value[]): Value {
    const { run } = this;
    const scope = outer.inner(true);
    run.path = TRUE;
    if (node.type !== 'ArrowFunctionExpression')
      scope.declare('arguments', { kind: 'array', items: [...values], open: true, owner: run }, run);
    node.params.forEach((parameter, place) => {
      if (parameter.type !== 'RestElement') this.declare(parameter, values[place] ?? UNDEFINED, scope);
      else this.declare(parameter.argument, { kind: 'array', items: values.slice(place), owner: run }, scope);
    });
    if (node.body.type !== 'BlockStatement') return this.expressions(scope).value(node.body);
    const statements = nodesIn(node.body, (part) => !isFunction(part) && !part.type.endsWith('Expression'));
    this.surroundings.spend(statements.length >> 4);
    for (const inside of statements) {
      if (inside.type !== 'VariableDeclaration' || inside.kind !== 'var') continue;
      for (const name of inside.declarations.flatMap(({ id }) => namesIn(id)))
        if (scope.find(name) === outer.find(name)) scope.declare(name, UNDEFINED, run);
    }
    this.block(node.body.body, scope);
    const { returns } = this.exits;
    const last = run.path === FALSE ? (returns.pop()?.[1] ?? run.fresh()) : UNDEFINED;
    return returns.reduceRight((rest, [when, value]) => choose(when, value, rest), last);
  }

  private expressions(scope: Scope): Expressions {
    return new Expressions(this.surroundings, scope, this.run);
  }

  private declare(pattern: AnyNode, whole: Value, scope: Scope): void {
    this.expressions(scope).destructure(pattern, whole, (target, value) => {
      for (const name of namesIn(target)) scope.declare(name, value, this.run);
    });
  }

  private declaration({ declarations, kind }: VariableDeclaration, scope: Scope): void {
    const expressions = this.expressions(scope);
    for (const { id, init } of declarations) {
      const value = init ? expressions.value(init, id.type === 'Identifier' ? id.name : '') : UNDEFINED;
      if (kind !== 'var') this.declare(id, value, scope);
      else if (init) expressions.assign(id, value);
    }
  }

  private block(statements: AnyNode[], scope: Scope): void {
    for (const node of statements) {
      if (node.type === 'FunctionDeclaration' && node.id)
        scope.declare(node.id.name, this.surroundings.functionOf(node, scope, ''), this.run);
    }
    for (const node of statements) this.statement(node, scope);
  }

  private statement(node: AnyNode, scope: Scope): void {
    const { run } = this;
    if (run.path === FALSE) return;
    this.surroundings.spend();
    const { tests } = this;
    if (!/^(Block|If|Return)Statement$/.test(node.type)) this.tests = undefined;
    this.execute(node, scope);
    this.tests = tests;
  }

  private execute(node: AnyNode, scope: Scope): void {
    const { run } = this;
    const value = (expression: AnyNode): Value => this.expressions(scope).value(expression);
    switch (node.type) {
      case 'BlockStatement':
        return this.block(node.body, scope.inner());
      case 'VariableDeclaration':
        return this.declaration(node, scope);
      case 'ExpressionStatement':
        return void value(node.expression);
      case 'IfStatement':
        return this.branch(
          truthOf(value(node.test)),
          () => this.statement(node.consequent, scope),
          () => node.alternate && this.statement(node.alternate, scope),
        );
      case 'SwitchStatement':
        return this.cases(node, scope.inner());
      case 'ReturnStatement': {
        const returned = node.argument ? value(node.argument) : UNDEFINED;
        if (run.vague) alias(returned, run);
        // An earlier return comes first anyway, so the tests around this one are enough.
        this.exits.returns.push([this.tests ?? run.path, run.vague === 'loop' ? run.fresh() : returned]);
        return void (run.path = FALSE);
      }
      case 'ThrowStatement':
        if (node.argument.type === 'Identifier') alias(value(node.argument), run);
        record(run, { kind: 'throw' });
        return void (run.path = FALSE);
      case 'BreakStatement':
      case 'ContinueStatement': {
        const exit = node.type === 'BreakStatement' ? 'breaks' : 'continues';
        this.exits[exit] = either(this.exits[exit], run.path);
        return void (run.path = FALSE);
      }
      case 'ForOfStatement': {
        const list = value(node.right);
        if (
          list.kind !== 'array' ||
          list.open ||
          list.items.length > MAX_ROUNDS ||
          node.left.type !== 'VariableDeclaration'
        )
          return this.unrecognised(node, scope);
        const items = [...list.items];
        this.rounds(items, node.left.declarations[0].id, node.body, scope);
        return hasChanged(list, items) ? this.unrecognised(node, scope) : undefined;
      }
      case 'FunctionDeclaration':
      case 'EmptyStatement':
        return;
      default:
        if (!/^TS(TypeAlias|Interface)/.test(node.type)) this.unrecognised(node, scope);
    }
  }

  private branch(test: Value, whenTrue: () => unknown, whenFalse: () => unknown): void {
    const { run } = this;
    const [before, around] = [run.path, this.tests];
    const after = [whenTrue, whenFalse].map((body, place) => {
      const holds = place === 0 ? test : negation(test);
      const start = (run.path = both(before, holds));
      this.tests = around && both(around, holds);
      body();
      this.tests = around;
      return { path: run.path, whole: run.path === start };
    });
    run.path = after.every(({ whole }) => whole) ? before : either(after[0].path, after[1].path);
  }

  private cases(node: SwitchStatement, scope: Scope): void {
    const { run, exits } = this;
    const expressions = this.expressions(scope);
    const subject = expressions.value(node.discriminant);
    let unmatched = run.path;
    const starts = node.cases.map(({ test }) => {
      if (!test) return undefined;
      const matches = truthOf(binary('===', subject, expressions.value(test)));
      const start = both(unmatched, matches);
      unmatched = both(unmatched, negation(matches));
      return start;
    });
    const outerBreaks = exits.breaks;
    [exits.breaks, run.path] = [starts.includes(undefined) ? FALSE : unmatched, FALSE];
    node.cases.forEach(({ consequent }, place) => {
      run.path = either(run.path, starts[place] ?? unmatched);
      this.block(consequent, scope);
    });
    [run.path, exits.breaks] = [either(run.path, exits.breaks), outerBreaks];
  }

  private rounds(items: Value[], pattern: AnyNode, body: AnyNode, scope: Scope): void {
    const { run, exits } = this;
    const { breaks, continues } = exits;
    exits.breaks = FALSE;
    for (const item of items) {
      const round = scope.inner();
      exits.continues = FALSE;
      this.declare(pattern, item, round);
      this.statement(body, round);
      run.path = either(run.path, exits.continues);
    }
    [run.path, exits.breaks, exits.continues] = [either(run.path, exits.breaks), breaks, continues];
  }

  /** The general case, for loops, `try` and the rest: each part may run or not, any number of times. */
  private unrecognised(node: AnyNode, outer: Scope): void {
    const { run, exits } = this;
    const scope = outer.inner();
    const { path } = run;
    const [returned, { breaks, continues }] = [exits.returns.length, exits];
    const thrownBefore = run.effects.length;
    const parts = childrenOf(node).flatMap((part) =>
      part.type === 'CatchClause' ? childrenOf(part) : [part],
    );
    const declared =
      node.type === 'TryStatement' ? node.handler?.param : 'id' in node ? (node.id as AnyNode) : undefined;
    for (const name of namesIn(declared ?? null))
      (node.type === 'TryStatement' ? scope : outer).declare(name, run.fresh(), run);
    if (node.type === 'ForOfStatement')
      vaguely(run, 'loop', () => alias(this.expressions(scope).value(node.right), run));
    vaguely(run, 'loop', () => {
      for (const part of parts) {
        run.path = both(path, truthOf(run.fresh()));
        if (part.type === 'VariableDeclaration') {
          for (const { id, init } of part.declarations) {
            if (init) alias(this.expressions(scope).value(init), run);
            this.declare(id, run.fresh(), scope);
          }
        } else if (part.type.endsWith('Statement')) this.statement(part, scope);
        else if ('left' in node && part === node.left) this.expressions(scope).assign(part, run.fresh());
        else this.expressions(scope).value(part);
      }
    });
    if (
      node.type === 'TryStatement' &&
      node.handler &&
      !nodesIn(node.handler).some(({ type }) => type === 'ThrowStatement')
    )
      run.effects.push(...run.effects.splice(thrownBefore).filter((effect) => !isThrow(effect)));
    const jumps = exits.breaks !== breaks || exits.continues !== continues;
    if (/^(For|While|DoWhile|Labeled)/.test(node.type)) Object.assign(exits, { breaks, continues });
    const mayLeave = exits.returns.length > returned || (jumps && node.type === 'TryStatement');
    run.path = mayLeave ? both(path, truthOf(run.fresh())) : path;
  }
}
