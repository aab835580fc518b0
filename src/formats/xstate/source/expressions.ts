// Evaluates expressions symbolically. Whatever is not recognised is unknown.
import type { AnyNode, CallExpression, MemberExpression, NewExpression, ObjectExpression } from 'acorn';
import { alias, handOver, handOverAliases, noteRead, write } from '../values/changes';
import {
  binary,
  both,
  choose,
  eachBranch,
  identityOf,
  index,
  member,
  negation,
  record,
  unary,
  under,
  unknown,
} from '../values/operations';
import {
  constant,
  fieldsOf,
  isNothing,
  isOpen,
  stringOf,
  UNDEFINED,
  type ArrayValue,
  type ObjectValue,
  type Run,
  type Value,
} from '../values/value';
import { builtInMethod } from './built-ins';
import { childrenOf, nameIn, namesIn, untyped } from './parse';
import type { Scope } from './scope';

/** What expressions need from the rest of the reader. */
export interface Surroundings {
  /** Counts a step against the limit on work. */
  spend(steps?: number): void;
  functionOf(node: AnyNode, scope: Scope, name: string): Value;
  /** An empty object that stands for a type. */
  typed(node: AnyNode, scope: Scope): ObjectValue;
  /** A method of one of XState's own objects, such as `machine.provide`. */
  libraryMethod(receiver: Value, name: string, values: Value[]): Value | undefined;
}

/** Methods of arrays that keep or compare their arguments, and neither call nor change them. */
const KEEPS_ARGUMENTS = /^(concat|includes|indexOf|lastIndexOf|slice|at|with|toSpliced|join)$/;

export class Expressions {
  /** Names that are whole arguments. Whether their values are read depends on what is called. */
  private readonly passed = new Set<AnyNode>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly scope: Scope,
    private readonly run: Run,
  ) {}

  /** `name` is what a function would be called. */
  value(written: AnyNode, name: string = ''): Value {
    const { run, scope } = this;
    const node = untyped(written);
    this.surroundings.spend();
    switch (node.type) {
      case 'Literal':
        return node.value instanceof RegExp || typeof node.value === 'bigint'
          ? run.fresh()
          : constant(node.value);
      case 'Identifier': {
        const value = scope.read(node.name, run);
        if (!this.passed.has(node)) noteRead(value, run);
        return value;
      }
      case 'ThisExpression':
        return unknown('this');
      case 'TemplateLiteral':
        return node.expressions.reduce(
          (text, part, place) =>
            joined(joined(text, this.value(part)), constant(node.quasis[place + 1].value.cooked)),
          constant(node.quasis[0].value.cooked),
        );
      case 'ObjectExpression':
        if (node.properties.length > 0 || !('typeAnnotation' in written)) return this.object(node);
        return { ...this.surroundings.typed(written.typeAnnotation as AnyNode, scope), ...this.object(node) };
      case 'ArrayExpression':
        return this.list(node.elements);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.surroundings.functionOf(node, scope, name);
      case 'ChainExpression':
        return this.value(node.expression);
      case 'MemberExpression': {
        const object = this.value(node.object);
        if (isOptional(node) && isNothing(object)) return UNDEFINED;
        const value = index(object, this.key(node), run, isOptional(node));
        if (value.kind === 'unknown' && 'owner' in object) alias(object, run);
        return value;
      }
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'UnaryExpression':
        if (node.operator !== 'delete') return unary(node.operator, this.value(node.argument));
        return this.assign(node.argument, run.fresh());
      case 'BinaryExpression': {
        const [left, right] = [this.value(node.left), this.value(node.right)];
        return node.operator === '+' ? joined(left, right) : binary(node.operator, left, right);
      }
      case 'LogicalExpression':
        return this.logical(node.operator, this.value(node.left), node.right);
      case 'ConditionalExpression': {
        const test = this.value(node.test);
        const whenTrue = under(run, test, () => this.value(node.consequent));
        return choose(
          test,
          whenTrue,
          under(run, negation(test), () => this.value(node.alternate)),
        );
      }
      case 'SequenceExpression':
        return node.expressions.map((part) => this.value(part)).at(-1)!;
      case 'AssignmentExpression': {
        const operator = node.operator.slice(0, -1);
        if (untyped(node.left).type.endsWith('Pattern'))
          return this.assign(node.left, this.value(node.right));
        const { read, store } = this.place(node.left);
        if (!operator) return store(this.value(node.right));
        const old = read();
        const isLogical = /^(&&|\|\||\?\?)$/.test(operator);
        return store(
          isLogical ? this.logical(operator, old, node.right) : binary(operator, old, this.value(node.right)),
        );
      }
      case 'UpdateExpression': {
        const { read, store } = this.place(node.argument);
        const before = read();
        const old = before.kind === 'unknown' ? run.fresh() : before;
        const next = store(binary('-', old, constant(node.operator === '++' ? -1 : 1)));
        return node.prefix ? next : unary('+', old);
      }
      case 'TaggedTemplateExpression':
        for (const part of [...node.quasi.expressions, node.tag]) handOver(this.value(part), run, true);
        record(run, { kind: 'host' });
        return run.fresh();
      default:
        // Its parts may still have effects.
        for (const child of childrenOf(node))
          if (!child.type.startsWith('TS')) handOver(this.value(child), run, false);
        return run.fresh();
    }
  }

  /** Gives each name or member in a pattern its part of the value. */
  destructure(written: AnyNode, value: Value, bind: (target: AnyNode, value: Value) => void): void {
    const { run } = this;
    const pattern = untyped(written);
    if (pattern.type === 'AssignmentPattern') {
      const missing = binary('===', value, UNDEFINED);
      const given = choose(
        missing,
        under(run, missing, () => this.value(pattern.right)),
        value,
      );
      this.destructure(pattern.left, value.kind === 'unknown' ? value : given, bind);
    } else if (pattern.type === 'ObjectPattern') {
      const taken: Value[] = [];
      for (const part of pattern.properties) {
        if (part.type === 'RestElement') this.destructure(part.argument, this.rest(value, taken), bind);
        else {
          taken.push(this.key({ computed: part.computed, property: part.key }));
          this.destructure(part.value, index(value, taken.at(-1)!, run), bind);
        }
      }
    } else if (pattern.type === 'ArrayPattern') {
      pattern.elements.forEach((part, place) => {
        if (part?.type !== 'RestElement')
          return part && this.destructure(part, member(value, String(place), run), bind);
        const rest =
          value.kind === 'array'
            ? { ...value, items: value.items.slice(place), spans: undefined }
            : run.fresh();
        this.destructure(part.argument, rest, bind);
      });
    } else bind(pattern, value);
  }

  private rest(value: Value, taken: Value[]): Value {
    const keys = taken.map((key) => (key.kind === 'constant' ? String(key.value) : undefined));
    if (value.kind !== 'object' || isOpen(value) || keys.includes(undefined)) {
      if ('owner' in value) alias(value, this.run);
      return this.run.fresh();
    }
    return {
      kind: 'object',
      entries: fieldsOf(value).filter(({ key }) => !keys.includes(key)),
      owner: this.run,
    };
  }

  assign(pattern: AnyNode, whole: Value): Value {
    this.destructure(pattern, whole, (target, value) => this.place(target).store(value));
    return whole;
  }

  /** A variable or a member. Its object and its key are evaluated once, and before the value that it gets. */
  private place(target: AnyNode): { read(): Value; store(value: Value): Value } {
    const { run, scope } = this;
    const written = untyped(target);
    const node = written.type === 'ChainExpression' ? written.expression : written;
    if (node.type === 'MemberExpression') {
      const [object, key] = [this.value(node.object), this.key(node)];
      const field = key.kind === 'constant' ? String(key.value) : '*';
      // What is reached from a global or an import, such as `document.title`, is the host's own.
      const isHosts =
        object.kind === 'unknown' && namesIn(node).some((root) => scope.find(root)?.owner !== run);
      const store = (value: Value): Value => {
        if (!isHosts) write(object, field, value, run);
        else if (field !== '*') run.use.changedFields.add(field);
        return value;
      };
      return { read: () => index(object, key, run), store };
    }
    const name = nameIn(node);
    const store = (value: Value): Value => {
      const [binding, old] = [scope.find(name), scope.read(name, run)];
      const followed = binding?.owner === run && !run.vague;
      if (!followed) for (const lost of [value, old]) alias(lost, run);
      // A callback may assign it again at any time.
      if (binding && run.vague === 'callback') binding.owner = undefined;
      if (binding) binding.value = followed ? choose(both(run.outer, run.path), value, old) : run.fresh();
      return value;
    };
    return { read: () => scope.read(name, run), store };
  }

  private logical(operator: string, left: Value, right: AnyNode): Value {
    const goesOn =
      operator === '&&' ? left : operator === '||' ? negation(left) : binary('==', left, constant(null));
    const later = under(this.run, goesOn, () => this.value(right));
    return operator === '||' ? choose(left, left, later) : choose(goesOn, later, left);
  }

  private key({ computed, property }: { computed: boolean; property: AnyNode }): Value {
    if (computed || property.type === 'Literal') return this.value(property);
    return constant('name' in property ? String(property.name) : '');
  }

  private object(node: ObjectExpression): ObjectValue {
    const { run, scope } = this;
    const entries = node.properties.flatMap((part): ObjectValue['entries'] => {
      const span = scope.file.span(part);
      if (part.type === 'SpreadElement') {
        const spread = this.value(part.argument);
        if (spread.kind !== 'object')
          return spread.kind === 'constant' && !stringOf(spread) ? [] : [{ spread, span }];
        this.surroundings.spend(spread.entries.length);
        return spread.entries;
      }
      const name = this.key({ computed: part.computed, property: part.key });
      const imported = name.kind === 'unknown' ? name.imported : undefined;
      const key = name.kind === 'constant' ? String(name.value) : imported?.word;
      const given = this.value(part.value);
      // A getter or a setter may run at any time.
      if (part.kind !== 'init') handOver(given, run, false);
      const value = part.kind === 'init' ? given : run.fresh();
      if (key === '__proto__' && !part.computed) return [{ spread: run.fresh(), span }];
      if (key !== undefined) return [{ key, value, span, guessedFrom: imported?.from }];
      // One field whose key is among a few is a choice between objects.
      const spread = eachBranch(name, run, (branch) =>
        branch.kind === 'constant'
          ? { kind: 'object', entries: [{ key: String(branch.value), value }] }
          : run.fresh(),
      );
      return [{ spread, span }];
    });
    return { kind: 'object', entries, span: scope.file.span(node), owner: run };
  }

  private list(elements: (AnyNode | null)[]): ArrayValue {
    const list = {
      kind: 'array',
      items: [],
      spans: [],
      open: false,
      owner: this.run,
    } as Required<ArrayValue>;
    for (const element of elements) {
      const value = element
        ? this.value(element.type === 'SpreadElement' ? element.argument : element)
        : UNDEFINED;
      const items = element?.type !== 'SpreadElement' ? [value] : value.kind === 'array' ? value.items : [];
      if (element?.type === 'SpreadElement' && (value.kind !== 'array' || value.open)) alias(value, this.run);
      // Methods skip a hole, and spreading does not.
      list.open ||=
        !element || (element.type === 'SpreadElement' && (value.kind !== 'array' || value.open === true));
      this.surroundings.spend(items.length);
      for (const item of items) {
        list.items.push(item);
        list.spans.push(element ? this.scope.file.span(element) : undefined);
      }
    }
    return list;
  }

  private call(node: CallExpression | NewExpression): Value {
    const { run } = this;
    const callee = untyped(node.callee);
    const isMethod = callee.type === 'MemberExpression';
    const subject = this.value(isMethod ? callee.object : callee);
    if (isOptional(node) && isNothing(subject)) return UNDEFINED;
    const key = isMethod ? this.key(callee) : undefined;
    for (const argument of node.arguments) this.passed.add(untyped(argument));
    const list = this.list(node.arguments);
    const readAll = (): void => list.items.forEach((value) => noteRead(value, run));
    const values = list.open ? node.arguments.map(() => run.fresh()) : list.items;
    if (list.open) {
      readAll();
      handOver(list, run, true);
    }
    const optional = isOptional(node);

    return eachBranch(subject, run, (receiver) => {
      if (optional && isNothing(receiver)) return UNDEFINED;
      const name = key?.kind === 'constant' ? String(key.value) : '';
      const known =
        name &&
        (this.surroundings.libraryMethod(receiver, name, values) ??
          builtInMethod(receiver, name, values, run));
      if (known) return (readAll(), known);
      return eachBranch(key ? index(receiver, key, run, true) : receiver, run, (called) => {
        if (called.kind === 'function') {
          readAll();
          // Its `this` is not followed.
          if (key && called.text !== undefined) alias(receiver, run);
          const result = called.call(values, run, this.scope.file.span(node));
          return node.type === 'NewExpression' ? run.fresh() : result;
        }
        if (isNothing(called)) {
          if (!optional) record(run, { kind: 'throw' });
          return UNDEFINED;
        }
        const text = `${identityOf(called)}(${values.map(identityOf).join()})`;
        record(run, { kind: 'host' });
        const isOwnList =
          receiver.kind === 'array' || (receiver.kind === 'residual' && receiver.path !== undefined);
        const mayChange = !(isOwnList && KEEPS_ARGUMENTS.test(name));
        alias(receiver, run);
        if (mayChange) handOverAliases(values, run);
        else readAll();
        for (const value of values) alias(value, run);
        if (receiver.kind === 'array' || receiver.kind === 'function') handOver(receiver, run, false);
        for (const value of values) handOver(value, run, mayChange);
        const varies =
          node.type === 'NewExpression' ||
          /rand|now|uuid/i.test(this.scope.file.text.slice(callee.start, callee.end).slice(-30));
        return varies ? run.fresh() : unknown(text);
      });
    });
  }
}

/** A link in a chain after a `?.` is skipped with it. */
function isOptional(node: MemberExpression | CallExpression | NewExpression): boolean {
  if (node.type === 'NewExpression') return false;
  const before = untyped(node.type === 'MemberExpression' ? node.object : node.callee);
  return (
    node.optional ||
    ((before.type === 'MemberExpression' || before.type === 'CallExpression') && isOptional(before))
  );
}

/** `+`, which keeps the word for an imported constant, as in a target such as `#machine.${States.Idle}`. */
function joined(left: Value, right: Value): Value {
  const sum = binary('+', left, right);
  const parts = [left, right].map((part) => (part.kind === 'unknown' ? part.imported : undefined));
  const words = [left, right].map((part, place) =>
    part.kind === 'constant' ? part.value : parts[place]?.word,
  );
  const from = (parts[0] ?? parts[1])?.from;
  if (sum.kind !== 'unknown' || !from || words.some((word) => typeof word !== 'string')) return sum;
  return { ...sum, imported: { word: words.join(''), from } };
}
