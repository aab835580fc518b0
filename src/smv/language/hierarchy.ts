import { asContainer, Container, type Entity, type Member, type Names } from './names';
import { constantInteger, wordType } from './operators';
import { run, type Recursion } from './recursion';
import { Refusal } from './source';
import type { Declaration, Expression, InstanceSyntax, ModuleSyntax, Role, TypeSyntax } from './syntax';
import { BOOLEAN, commonType, type Type, type Variable } from './term';
import type { Terms } from './terms';

const MAX_VARIABLES = 30_000;
const MAX_INSTANCES = 100_000;
const MAIN = 'main';

/** A declaration as one instance has it. */
export interface Placed {
  declaration: Declaration;
  scope: Container;
  process: string;
}

/** Expands the modules from `main` down, and declares every name. */
export class Hierarchy {
  readonly variables: Variable[] = [];
  /** Instances are expanded where they are declared. */
  readonly placed: Placed[] = [];
  selector?: Variable;
  private readonly modules = new Map<string, ModuleSyntax>();
  private readonly open: string[] = [];
  private readonly processes = new Map<string, Container>();
  private readonly pendingVariables: [Container, string | number][] = [];
  private readonly definitions: [Container, string | number][] = [];
  private instanceCount = 0;

  constructor(
    modules: ModuleSyntax[],
    private readonly terms: Terms,
    private readonly names: Names,
  ) {
    for (const module of modules) {
      if (this.modules.has(module.name))
        throw new Refusal(`The module ${module.name} is declared twice.`, module.at);
      this.modules.set(module.name, module);
    }
    const root = new Container('');
    this.processes.set(MAIN, root);
    this.expand(MAIN, [], root, MAIN, this.modules.get(MAIN)?.at ?? 0);
    if (this.processes.size > 1) this.declareSelector();
    this.declareDefinitionsOfOthers();
    for (const [name, { at }] of root.members) {
      if (names.constants.has(String(name)))
        throw new Refusal(`${name} is also a symbolic constant. Rename one of them.`, at);
    }
    for (const [container, key] of [...this.pendingVariables, ...this.definitions])
      run(names.force(container, key));
  }

  private expand(name: string, actuals: Member[], scope: Container, process: string, at: number): void {
    const module = this.modules.get(name);
    if (!module && (name === 'integer' || name === 'real')) {
      throw new Refusal(`The unbounded type ${name} is not supported. Declare a range, such as 0..100.`, at);
    }
    if (!module) throw new Refusal(`There is no module named ${name}.`, at);
    if (this.open.includes(name)) throw new Refusal(`The module ${name} contains itself.`, at);
    if (++this.instanceCount > MAX_INSTANCES)
      throw new Refusal(`There are over ${MAX_INSTANCES} module instances.`, at);
    if (actuals.length !== module.parameters.length) {
      throw new Refusal(
        `The module ${name} has ${module.parameters.length} parameters, but gets ${actuals.length}.`,
        at,
      );
    }
    module.parameters.forEach((parameter, index) => scope.declare(parameter, actuals[index]));
    this.open.push(name);
    for (const declaration of module.declarations) this.place({ declaration, scope, process });
    this.open.pop();
  }

  private place(placed: Placed): void {
    const { declaration, scope, process } = placed;
    const { at } = declaration;
    this.placed.push(placed);
    if (declaration.kind === 'include') this.expand(declaration.module, [], scope, process, at);
    if (declaration.kind === 'constants') declaration.names.forEach((name) => this.names.constants.add(name));
    if (declaration.kind === 'define' && declaration.target.kind === 'name') this.define(declaration, scope);
    if (declaration.kind !== 'variable') return;
    const { type, role } = declaration;
    const [container, key] = this.slot(declaration.target, scope);
    if (type.kind === 'instance') return this.instantiate(type, container, key, placed);
    this.collectConstants(type);
    container.declare(key, {
      at,
      compute: () => this.variable(container.pathOf(key), role, type, scope, at),
    });
    this.pendingVariables.push([container, key]);
  }

  private instantiate(
    type: InstanceSyntax,
    container: Container,
    key: string | number,
    placed: Placed,
  ): void {
    const { at } = placed.declaration;
    const instance = new Container(container.pathOf(key));
    container.declare(key, { at, entity: instance });
    if (type.process && this.processes.has(instance.path))
      throw new Refusal('A process cannot be named main.', at);
    if (type.process) this.processes.set(instance.path, instance);
    const actuals = type.arguments.map((actual) => this.lazy(actual, placed.scope, actual.at));
    this.expand(type.module, actuals, instance, type.process ? instance.path : placed.process, at);
  }

  private lazy(expression: Expression, scope: Container, at: number): Member {
    return { at, compute: () => this.names.resolve(expression, scope) };
  }

  private define({ target, value, at }: Declaration & { kind: 'define' }, scope: Container): void {
    const [container, key] = this.slot(target, scope);
    container.declare(key, this.lazy(value, scope, at));
    this.definitions.push([container, key]);
  }

  /** `DEFINE neighbour.ready := ...` adds a name to another instance, so all of them must exist first. */
  private declareDefinitionsOfOthers(): void {
    for (const { declaration, scope } of this.placed) {
      if (declaration.kind === 'define' && declaration.target.kind !== 'name')
        this.define(declaration, scope);
    }
  }

  /** Where a declared name goes. Flattened models declare `a.b[0]` with no declaration of `a`. */
  private slot(target: Expression, scope: Container): [Container, string | number] {
    if (target.kind === 'name') return [scope, target.name];
    if (target.kind !== 'member' && target.kind !== 'index') throw new Refusal('Expected a name.', target.at);
    const { base, at } = target;
    const key =
      target.kind === 'member'
        ? target.name
        : constantInteger(this.names.term(target.index, scope), 'An index', at);
    if (base.kind === 'name' && base.name === 'self') return [scope, key];
    const [outer, baseKey] = this.slot(base, scope);
    if (!outer.members.has(baseKey))
      outer.declare(baseKey, { at, entity: new Container(outer.pathOf(baseKey)) });
    return [asContainer(run(this.names.force(outer, baseKey)), at), key];
  }

  private collectConstants(type: TypeSyntax): void {
    if (type.kind === 'array') this.collectConstants(type.element);
    if (type.kind !== 'enumeration') return;
    for (const value of type.values) if (typeof value === 'string') this.names.constants.add(value);
  }

  private declareSelector(): void {
    const { terms } = this;
    this.selector = this.add('_process_selector_', 'input', { kind: 'symbol' }, 0, [
      ...this.processes.keys(),
    ]);
    for (const [name, instance] of this.processes) {
      const running = terms.equal(terms.variable(this.selector), terms.constant(name));
      instance.declare('running', { at: instance.members.get('running')?.at ?? 0, entity: running });
    }
  }

  private add(name: string, role: Role, type: Type, at: number, values?: (string | number)[]): Variable {
    if (this.variables.length >= MAX_VARIABLES)
      throw new Refusal(`There are over ${MAX_VARIABLES} variables.`, at);
    const variable = { index: this.variables.length, name, role, type, values };
    this.variables.push(variable);
    return variable;
  }

  private *variable(
    name: string,
    role: Role,
    type: TypeSyntax,
    scope: Container,
    at: number,
  ): Recursion<Entity> {
    const { terms } = this;
    const number = (expression: Expression, what: string): number =>
      constantInteger(this.names.term(expression, scope), what, expression.at);
    if (type.kind === 'boolean') return terms.variable(this.add(name, role, BOOLEAN, at));
    if (type.kind === 'word') {
      return terms.variable(
        this.add(name, role, wordType(number(type.width, 'A width'), type.signed, at), at),
      );
    }
    if (type.kind === 'enumeration') {
      const { values } = type;
      const common = values.map((value) => terms.constant(value).type).reduce((a, b) => commonType(a, b)!);
      return terms.variable(this.add(name, role, common, at, values));
    }
    const [low, high] = [number(type.low, 'An end of a range'), number(type.high, 'An end of a range')];
    if (low > high) throw new Refusal(`The range ${low}..${high} is empty.`, at);
    if (type.kind === 'range')
      return terms.variable(this.add(name, role, { kind: 'integer', low, high }, at));
    const array = new Container(name);
    for (let index = low; index <= high; index++) {
      array.declare(index, {
        at,
        entity: yield this.variable(array.pathOf(index), role, type.element, scope, at),
      });
    }
    return array;
  }
}
