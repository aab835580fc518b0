// The files of one project: their constants, their imports, and the places where they make a machine.
import type { AnyNode, CallExpression, Function as FunctionNode, Program } from 'acorn';
import type { Diagnostic } from '../../../source/diagnostic';
import { LineIndex } from '../../../source/span';
import type { OpenedFiles, TextFile } from '../../format';
import { newRun, noContextUse } from '../values/changes';
import { member, unknown } from '../values/operations';
import {
  constant,
  objectOf,
  primitiveOf,
  UNDEFINED,
  valueAt,
  type Field,
  type LibraryCall,
  type ObjectValue,
  type Unknown,
  type Value,
} from '../values/value';
import { GLOBALS } from './built-ins';
import { changedNames, type ChangedNames } from './changed-names';
import { DeclaredTypes, TYPE_PREFIX, type TypeNode } from './declared-types';
import { Expressions, type Surroundings } from './expressions';
import { functionOf } from './functions';
import { isMachine, machineMethod, mergedImplementations, ONLY_IN_4, ONLY_IN_5, XSTATE } from './library';
import {
  childrenOf,
  exportedNames,
  isFunction,
  nameIn,
  namesIn,
  nodesIn,
  parseSource,
  untyped,
} from './parse';
import { Scope, type SourceFile } from './scope';

/** Steps of evaluation for all the files together. The largest real machines take a few thousand. */
export const MAX_STEPS = 1_000_000;
const ENDINGS = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.mts',
  '.mjs',
  '.cjs',
  '/index.ts',
  '/index.tsx',
  '/index.js',
];
const XSTATE_MODULE = /(^|[/:])xstate\d?(@[^/]*)?(\/.*)?$/;

export class TooMuchWork extends Error {}

export interface Module {
  file: SourceFile;
  program: Program;
  scope: Scope;
  changed: ChangedNames;
  /** The version that the names it takes from XState belong to. */
  version?: 4 | 5;
}

export interface Sites {
  machines: LibraryCall[];
  /** The same machines with other implementations or another context. */
  variants: LibraryCall[];
  /** Calls of a `createMachine` that is not XState's. */
  foreign: AnyNode[];
}

export class Modules implements Surroundings {
  readonly diagnostics: Diagnostic[] = [];
  private readonly modules = new Map<string, Module | undefined>();
  private readonly exports = new Map<Module, Map<string, Value | undefined>>();
  private readonly types = new DeclaredTypes(this);
  /** Names under which `createMachine` is imported. */
  private readonly otherNames = new Set<string>();
  private steps = 0;
  private unknowns = 0;

  constructor(private readonly opened: OpenedFiles) {}

  readonly fresh = (): Unknown => unknown(`#${this.unknowns++}`);
  readonly libraryMethod = machineMethod;

  spend(steps: number = 1): void {
    if ((this.steps += steps) > MAX_STEPS) throw new TooMuchWork();
  }

  functionOf(node: AnyNode, scope: Scope, name: string): Value {
    return functionOf(this, node as FunctionNode, scope, name);
  }

  typed(node: AnyNode, scope: Scope): ObjectValue {
    return { kind: 'object', entries: [], declared: () => this.types.of(node as TypeNode, scope) };
  }

  lookUp(name: string, scope: Scope): Value {
    return scope.read(name, newRun(noContextUse(), this.fresh));
  }

  /** Undefined if the file does not parse. */
  load({ name, text }: TextFile): Module | undefined {
    if (this.modules.has(name)) return this.modules.get(name);
    const lines = new LineIndex(name, text);
    const parsed = parseSource(lines);
    this.diagnostics.push(...parsed.diagnostics);
    this.modules.set(name, undefined);
    if (!parsed.ok) return undefined;
    // A pasted fragment has no imports, and means XState's functions by their names.
    const isFragment = !/["'][^"'\n]*xstate[^"'\n]*["']\s*[;)\n]/.test(text);
    const file: SourceFile = {
      name,
      text,
      span: ({ start, end }) => lines.span(start, end),
      global: (word) => {
        if (word === 'XState') return XSTATE;
        if (word === 'require')
          return {
            kind: 'function',
            name: word,
            call: ([from]) => this.namespace(String(primitiveOf(from)), name),
          };
        return GLOBALS.get(word) ?? (isFragment ? valueAt(XSTATE, word) : undefined) ?? unknown(word);
      },
    };
    const module: Module = {
      file,
      program: parsed.value,
      scope: new Scope(file),
      changed: changedNames(parsed.value),
    };
    this.modules.set(name, module);
    this.declareAll(module.program.body, module.scope, module);
    return module;
  }

  /** The module that a machine stands in. */
  of({ span }: LibraryCall): Module | undefined {
    return span && this.modules.get(span.file);
  }

  evaluate(node: AnyNode, scope: Scope, name?: string): Value {
    return this.expressions(scope).value(node, name);
  }

  private expressions(scope: Scope): Expressions {
    return new Expressions(this, scope, newRun(noContextUse(), this.fresh));
  }

  /** Declares what a block declares. Each is evaluated when it is first used. */
  private declareAll(statements: AnyNode[], scope: Scope, module: Module): void {
    for (const statement of statements) {
      const node = ('declaration' in statement && statement.declaration) || statement;
      if (node.type === 'ImportDeclaration') this.declareImports(node, module);
      else if (node.type === 'VariableDeclaration') {
        for (const { id, init } of node.declarations)
          this.declareVariables(id, init, node.kind === 'const', scope, module);
      } else if ('id' in node && node.id?.type === 'Identifier') {
        const { name } = node.id;
        const kind: string = node.type;
        if (kind === 'FunctionDeclaration')
          scope.declare(
            name,
            module.changed.assigned.has(name) ? this.fresh() : this.functionOf(node, scope, name),
          );
        else if (/^TS(TypeAlias|Interface)/.test(kind))
          scope.declare(TYPE_PREFIX + name, this.typed(node, scope));
        else if (kind === 'TSEnumDeclaration')
          for (const prefix of ['', TYPE_PREFIX])
            scope.declare(prefix + name, () => this.enumeration(node, scope));
        else if (kind !== 'TSDeclareFunction') scope.declare(name, this.fresh());
      }
    }
  }

  private declareVariables(
    id: AnyNode,
    init: AnyNode | null | undefined,
    fixed: boolean,
    scope: Scope,
    module: Module,
  ): void {
    let values: Map<string, Value> | undefined;
    const valueOf = (name: string): Value => {
      if (!init) return this.fresh();
      if (!values) {
        const bound = (values = new Map<string, Value>());
        this.expressions(scope).destructure(id, this.evaluate(init, scope, name), (target, value) =>
          bound.set(namesIn(target)[0], value),
        );
      }
      const value = values.get(name) ?? this.fresh();
      const { assigned, mutated } = module.changed;
      if (!fixed && assigned.has(name)) return this.fresh();
      return mutated.has(name) ? this.changeable(value) : value;
    };
    for (const name of namesIn(id)) scope.declare(name, () => valueOf(name));
  }

  /** The keys of an object that is changed somewhere still show what was first drawn. */
  private changeable(value: Value): Value {
    if (value.kind === 'object') return { ...value, entries: [...value.entries, { spread: this.fresh() }] };
    return value.kind === 'array' ? { ...value, open: true } : value;
  }

  private enumeration(node: AnyNode, outer: Scope): ObjectValue {
    const scope = outer.inner();
    let next = constant(0);
    const members = nodesIn(node, ({ type }) => type.startsWith('TSEnumBody')).filter(
      ({ type }) => (type as string) === 'TSEnumMember',
    );
    const entries = members.map((part): Field => {
      const { id, initializer } = part as unknown as { id: AnyNode; initializer?: AnyNode };
      const key = id.type === 'Identifier' ? id.name : String(primitiveOf(this.evaluate(id, scope)));
      const value = initializer ? this.evaluate(initializer, scope) : next;
      const number = primitiveOf(value);
      next = typeof number === 'number' ? constant(number + 1) : this.fresh();
      scope.declare(key, value);
      return { key, value };
    });
    return { kind: 'object', entries };
  }

  private declareImports(node: AnyNode & { type: 'ImportDeclaration' }, module: Module): void {
    const from = String(node.source.value);
    const names = node.specifiers.map((part) =>
      part.type === 'ImportSpecifier'
        ? nameIn(part.imported)
        : part.type === 'ImportDefaultSpecifier'
          ? 'default'
          : '*',
    );
    // A project may pass XState on through a module of its own.
    const passesOn =
      /^[.~#]|^@\//.test(from) && names.includes('createMachine') && !this.resolve(from, module.file.name);
    const source = passesOn ? 'xstate' : from;
    if (XSTATE_MODULE.test(source)) {
      if (names.some((name) => ONLY_IN_5.includes(name))) module.version = 5;
      else if (names.some((name) => ONLY_IN_4.includes(name)) || /\/(lib|es)\b/.test(source))
        module.version ??= 4;
    }
    node.specifiers.forEach(({ local }, place) => {
      if (names[place].endsWith('Machine')) this.otherNames.add(local.name);
      for (const prefix of ['', TYPE_PREFIX])
        module.scope.declare(prefix + local.name, () => {
          const value = this.imported(source, prefix + names[place], module.file.name);
          return module.changed.mutated.has(prefix + local.name) ? this.changeable(value) : value;
        });
    });
  }

  private resolve(address: string, from: string): Module | undefined {
    if (!/^[.~#]|\//.test(address)) return undefined;
    const stem = address.replace(/\.[cm]?[jt]sx?$/, '');
    for (const ending of ENDINGS) {
      const file = this.opened.find(stem + ending, from);
      if (file && file.name !== from) return this.load(file);
    }
    return undefined;
  }

  private namespace(address: string, from: string): Value {
    if (XSTATE_MODULE.test(address)) return XSTATE;
    const module = this.resolve(address, from);
    const names = module?.program.body.flatMap(exportedNames) ?? [];
    if (!module || names.length === 0) return { ...unknown(address), imported: { word: '', from: address } };
    const entries = names.map((key): Field => ({ key, value: this.exported(module, key) ?? this.fresh() }));
    const passesOn = module.program.body.some(({ type }) => type === 'ExportAllDeclaration');
    return { kind: 'object', entries: passesOn ? [{ spread: this.fresh() }, ...entries] : entries };
  }

  private imported(address: string, name: string, from: string): Value {
    if (name === '*') return this.namespace(address, from);
    if (XSTATE_MODULE.test(address))
      return name === 'default' ? XSTATE : (valueAt(XSTATE, name) ?? unknown(name));
    const module = this.resolve(address, from);
    return (
      (module && this.exported(module, name)) ?? {
        ...unknown(`${address} ${name}`),
        imported: { word: name, from: address },
      }
    );
  }

  private exported(module: Module, name: string): Value | undefined {
    const known = this.exports.get(module) ?? new Map<string, Value | undefined>();
    this.exports.set(module, known);
    // The first entry ends a circle of modules that export one another.
    if (!known.has(name)) known.set(name, undefined).set(name, this.findExport(module, name));
    return known.get(name);
  }

  private findExport({ program, scope, file }: Module, wanted: string): Value | undefined {
    const prefix = wanted.startsWith(TYPE_PREFIX) ? TYPE_PREFIX : '';
    const name = wanted.slice(prefix.length);
    const node = program.body.find((statement) => exportedNames(statement).includes(name));
    if (node?.type === 'ExportDefaultDeclaration')
      return isFunction(node.declaration as AnyNode)
        ? this.functionOf(node.declaration as AnyNode, scope, '')
        : this.evaluate(node.declaration as AnyNode, scope);
    if (node?.type === 'ExportAllDeclaration') return this.namespace(String(node.source.value), file.name);
    if (node?.type === 'ExportNamedDeclaration') {
      const own = nameIn(node.specifiers.find(({ exported }) => nameIn(exported) === name)?.local) || name;
      return node.source
        ? this.imported(String(node.source.value), prefix + own, file.name)
        : this.lookUp(prefix + own, scope);
    }
    for (const statement of program.body) {
      if (statement.type !== 'ExportAllDeclaration' || statement.exported) continue;
      const address = String(statement.source.value);
      const other = XSTATE_MODULE.test(address) ? undefined : this.resolve(address, file.name);
      const value = XSTATE_MODULE.test(address)
        ? valueAt(XSTATE, name)
        : other && this.exported(other, wanted);
      if (value) return value;
    }
    return undefined;
  }

  /** Every call that makes a machine, wherever it stands. The parameters of the functions around it are unknown. */
  sitesIn(module: Module): Sites {
    const sites: Sites = { machines: [], variants: [], foreign: [] };
    const visit = (node: AnyNode, outer: Scope): void => {
      const scope = this.scopeIn(node, outer, module);
      if (node.type === 'CallExpression') this.noteSite(node, scope, sites);
      for (const child of childrenOf(node)) visit(child, scope);
    };
    visit(module.program, module.scope);
    return { ...sites, machines: sites.machines.flatMap((machine) => this.withConfig(machine, module)) };
  }

  private scopeIn(node: AnyNode, outer: Scope, module: Module): Scope {
    const patterns = isFunction(node)
      ? (node as FunctionNode).params
      : node.type === 'CatchClause'
        ? [node.param ?? null]
        : [];
    const isBlock = /^(BlockStatement|StaticBlock|SwitchCase|For(In|Of)?Statement|TSModuleBlock)$/.test(
      node.type,
    );
    if (patterns.length === 0 && !isBlock) return outer;
    const scope = outer.inner();
    for (const name of patterns.flatMap(namesIn)) scope.declare(name, this.fresh);
    if (isBlock) this.declareAll(childrenOf(node), scope, module);
    return scope;
  }

  private noteSite(node: CallExpression, scope: Scope, sites: Sites): void {
    const callee = untyped(node.callee);
    const word = nameIn(callee.type === 'MemberExpression' ? callee.property : callee);
    if (/^(provide|withConfig|withContext)$/.test(word)) {
      const variant = this.evaluate(node, scope);
      if (isMachine(variant)) sites.variants.push(variant);
    } else if (/^(useMachine|useInterpret)$/.test(word) && node.arguments.length > 1) {
      const [machine, options] = node.arguments.map((part) => this.evaluate(part, scope));
      const context = valueAt(options, 'context') && this.fresh();
      const variant = machineMethod(machine, 'withConfig', context ? [options, context] : [options]);
      if (isMachine(variant)) sites.variants.push(variant);
    } else if (/Machine$/.test(word) || this.otherNames.has(word)) {
      const called = this.evaluate(callee, scope);
      const made = called.kind === 'function' && !called.text ? this.evaluate(node, scope) : undefined;
      if (isMachine(made)) sites.machines.push(this.withTypeArguments(made, node, scope));
      else if (word === 'createMachine' && called.kind !== 'function') sites.foreign.push(node);
    }
  }

  /** XState 4 takes the types of the context and the events as `createMachine<Context, Event>`. */
  private withTypeArguments(machine: LibraryCall, node: AnyNode, scope: Scope): LibraryCall {
    const { typeArguments, typeParameters } = node as TypeNode;
    const [context, events] =
      (typeArguments ?? typeParameters)?.params.map((part) => this.typed(part as AnyNode, scope)) ?? [];
    const [config, implementations, ...rest] = machine.values;
    if (!events) return machine;
    return {
      ...machine,
      values: [
        config,
        mergedImplementations(implementations, objectOf({ types: objectOf({ context, events }) })),
        ...rest,
      ],
    };
  }

  /** Where a function is given the definition, its callers at the top of the file make the machines. */
  private withConfig(machine: LibraryCall, { program, scope }: Module): LibraryCall[] {
    const run = newRun(noContextUse(), this.fresh);
    const states = member(machine.values[0], 'states', run, true);
    if (states === UNDEFINED || (states.kind === 'object' && states.entries.some((entry) => 'key' in entry)))
      return [machine];
    const made = program.body
      .flatMap((statement) => nodesIn(statement, ({ type }) => /^(Export|VariableDeclaration$)/.test(type)))
      .flatMap((node) => (node.type === 'VariableDeclarator' ? namesIn(node.id) : []))
      .map((name) => scope.read(name, run))
      .filter(isMachine)
      .filter(({ span }) => span?.file === machine.span?.file && span?.from === machine.span?.from);
    return made.length > 0 ? made : [machine];
  }
}
