import { closest } from 'fastest-levenshtein';
import { describeTerm, OperatorUse } from './operators';
import { run, type Recursion } from './recursion';
import { Refusal } from './source';
import type { Application, Expression } from './syntax';
import type { Term } from './term';
import type { Terms } from './terms';

/** A module instance, whose members have names, or an array, whose members have numbers. */
export class Container {
  readonly members = new Map<string | number, Member>();

  constructor(readonly path: string) {}

  pathOf(key: string | number): string {
    if (typeof key === 'number') return `${this.path}[${key}]`;
    return this.path ? `${this.path}.${key}` : key;
  }

  declare(key: string | number, member: Member): void {
    if (this.members.has(key)) throw new Refusal(`${this.pathOf(key)} is declared twice.`, member.at);
    this.members.set(key, member);
  }

  indices(): number[] {
    return [...this.members.keys()].filter((key) => typeof key === 'number');
  }
}

export type Entity = Term | Container;

/** Worked out on first use, since a name may be used before it is declared. */
export interface Member {
  at: number;
  entity?: Entity;
  compute?: () => Recursion<Entity>;
}

/** Gives expressions their meaning within an instance. */
export class Names {
  /** Symbolic constants belong to no module. */
  readonly constants = new Set<string>();

  constructor(private readonly terms: Terms) {}

  entity(expression: Expression, scope: Container): Entity {
    return run(this.resolve(expression, scope));
  }

  term(expression: Expression, scope: Container): Term {
    return asTerm(this.entity(expression, scope), expression.at);
  }

  *force(container: Container, key: string | number): Recursion<Entity> {
    const member = container.members.get(key)!;
    if (member.entity) return member.entity;
    const { compute } = member;
    if (!compute) throw new Refusal(`${container.pathOf(key)} is defined in terms of itself.`, member.at);
    member.compute = undefined;
    return (member.entity = yield compute());
  }

  *resolve(expression: Expression, scope: Container): Recursion<Entity> {
    const { terms } = this;
    const { at } = expression;
    switch (expression.kind) {
      case 'constant':
        return terms.constant(expression.value);
      case 'word':
        return terms.constant(expression.value, {
          kind: 'word',
          width: expression.width,
          signed: expression.signed,
        });
      case 'name':
        return (
          this.known(expression, scope) ?? (yield this.member(scope, expression.name, at, this.constants))
        );
      case 'member':
        return yield this.member(
          asContainer(yield this.resolve(expression.base, scope), at),
          expression.name,
          at,
        );
      case 'index': {
        const array = asContainer(yield this.resolve(expression.base, scope), at);
        return yield this.element(array, asTerm(yield this.resolve(expression.index, scope), at), at);
      }
      case 'apply': {
        const operands: Entity[] = [];
        for (const operand of expression.operands) {
          operands.push(this.known(operand, scope) ?? (yield this.resolve(operand, scope)));
        }
        return this.apply(expression, operands);
      }
    }
  }

  /** The meaning of a plain name, if that takes no further work. */
  private known(expression: Expression, scope: Container): Entity | undefined {
    if (expression.kind !== 'name') return undefined;
    const { name, at } = expression;
    if (name === 'self') return scope;
    const member = scope.members.get(name);
    if (!this.constants.has(name)) return member?.entity;
    if (member)
      throw new Refusal(`${name} is ambiguous: it is also a symbolic constant. Rename one of them.`, at);
    return this.terms.constant(name);
  }

  private member(
    container: Container,
    name: string,
    at: number,
    others: Iterable<string> = [],
  ): Recursion<Entity> {
    if (container.members.has(name)) return this.force(container, name);
    const candidates = [...container.members.keys(), ...others].map(String);
    const nearest = candidates.length > 0 ? ` Did you mean ${closest(name, candidates)}?` : '';
    const hint = name.includes('-') ? ' A "-" continues a name, so put spaces round operators.' : nearest;
    throw new Refusal(`${container.pathOf(name)} is not declared.${hint}`, at);
  }

  private *element(array: Container, index: Term, at: number): Recursion<Entity> {
    const { terms } = this;
    if (index.isSet || (index.type.kind !== 'integer' && index.type.kind !== 'word')) {
      throw new Refusal(`Type error: an index must be an integer, not ${describeTerm(index)}.`, at);
    }
    if (index.op === 'constant' && array.members.has(Number(index.value))) {
      return yield this.force(array, Number(index.value));
    }
    const indices = array.indices();
    if (indices.length === 0) throw new Refusal(`${array.path} is not an array.`, at);
    const position = new OperatorUse(terms, 'toint', [index], at).term();
    const elements: Entity[] = [];
    for (const each of indices) elements.push(yield this.force(array, each));
    const message = `This index may be outside ${array.path}, which has ${indices[0]}..${indices.at(-1)}.`;
    const { type } = position;
    const isCovered =
      type.kind === 'integer' &&
      indices.filter((each) => each >= type.low && each <= type.high).length > type.high - type.low;
    return this.elementwise(elements, at, (values) => {
      const outside = isCovered ? values[0] : terms.failure(message, at, values[0].type);
      const branches = values.flatMap((value, slot) => [
        terms.equal(position, terms.constant(indices[slot])),
        value,
      ]);
      return new OperatorUse(terms, 'case', [...branches, terms.true, outside], at).term();
    });
  }

  private apply({ operator, at }: Application, operands: Entity[]): Entity {
    const use = (values: Term[]): Term => new OperatorUse(this.terms, operator, values, at).term();
    if (operator === '[]') {
      const array = new Container('the array');
      operands.forEach((entity, index) => array.declare(index, { at, entity }));
      return array;
    }
    if (!operands.some((operand) => operand instanceof Container)) return use(operands as Term[]);
    if (operator === '=' || operator === '!=') {
      const pairs = this.leaves(operands, at).map(use);
      return operator === '=' ? this.terms.and(pairs) : this.terms.or(pairs);
    }
    if (operator === 'next' || operator === 'case' || operator === '?:')
      return this.elementwise(operands, at, use);
    return use(operands.map((operand) => asTerm(operand, at)));
  }

  /** The elements of the arrays at one index. A single value stands at every index. */
  private column(entities: Entity[], index: number): Entity[] {
    return entities.map((entity) => (entity instanceof Container ? run(this.force(entity, index)) : entity));
  }

  private elementwise(entities: Entity[], at: number, combine: (values: Term[]) => Term): Entity {
    const arrays = entities.filter((entity) => entity instanceof Container);
    if (arrays.length === 0) return combine(entities as Term[]);
    const result = new Container(arrays[0].path);
    for (const index of sharedIndices(arrays, at)) {
      result.declare(index, { at, entity: this.elementwise(this.column(entities, index), at, combine) });
    }
    return result;
  }

  /** The elements that correspond in arrays of one shape; for single values, those themselves. */
  leaves(entities: Entity[], at: number): Term[][] {
    if (!entities.every((entity) => entity instanceof Container))
      return [entities.map((each) => asTerm(each, at))];
    return sharedIndices(entities, at).flatMap((index) => this.leaves(this.column(entities, index), at));
  }
}

function sharedIndices(arrays: Container[], at: number): number[] {
  const indices = arrays[0].indices();
  if (indices.length === 0) asTerm(arrays[0], at);
  if (arrays.some((array) => array.indices().join() !== indices.join())) {
    throw new Refusal('Type error: these arrays have different indices.', at);
  }
  return indices;
}

function asTerm(entity: Entity, at: number): Term {
  if (!(entity instanceof Container)) return entity;
  const what = entity.indices().length > 0 ? 'an array' : 'a module instance';
  throw new Refusal(`${entity.path || 'main'} is ${what}, but a single value is needed here.`, at);
}

export function asContainer(entity: Entity, at: number): Container {
  if (entity instanceof Container) return entity;
  throw new Refusal(`Type error: a ${describeTerm(entity)} has no members or elements.`, at);
}
