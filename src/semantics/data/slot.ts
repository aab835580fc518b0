import { assign } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import { compare, constant, FALSE, read, type Term } from '../../system/term';
import type { DraftVariable } from '../core/builder';
import type { World } from '../core/world';
import { NUMBER } from './symbols';
import {
  booleanValue,
  fieldOf,
  MAX_TRACKED_NUMBERS,
  numberValue,
  selectAmong,
  symbolValue,
  UNKNOWN_VALUE,
  type Value,
} from './value';

/** The declared type of a slot, where it has one. */
export type Domain =
  { kind: 'boolean' } | { kind: 'range'; min: number; max: number } | { kind: 'literals'; tags: number[] };

const MAX_CHOICES = 256;
const MAX_DEPTH = 5;

export function domainSize(domain: Domain | undefined): number {
  if (!domain) return Infinity;
  if (domain.kind === 'range') return domain.max - domain.min + 1;
  return domain.kind === 'boolean' ? 2 : domain.tags.length;
}

export function isChoosable(domain: Domain | undefined): domain is Domain {
  return domainSize(domain) <= MAX_CHOICES;
}

/** The range of the integers that stand for a domain's values. */
export function domainCodes(domain: Domain): { min: number; max: number } {
  return domain.kind === 'range' ? domain : { min: 0, max: domainSize(domain) - 1 };
}

export function domainValue(world: World, domain: Domain, code: Term): Value {
  if (domain.kind === 'boolean') return booleanValue(code);
  if (domain.kind === 'range') return numberValue(code);
  return selectAmong(
    domain.tags.map((tag, index) => [
      compare('==', code, constant(index)),
      symbolValue(tag, world.symbols.label(tag)),
    ]),
  );
}

interface Layout {
  tagVariable?: number;
  numberVariable?: number;
  value: Value;
}

/** A place that holds a Value. It has System variables only for what can differ between its values. */
export class Slot {
  domain?: Domain;
  private readonly children = new Map<string, Slot>();
  private readonly topic: string;
  private layout?: Layout;

  constructor(
    private readonly world: World,
    readonly owner: string,
    readonly name: string,
    private readonly lifetime: Variable['lifetime'] = 'state',
    private readonly depth = 0,
  ) {
    this.topic = `slot ${owner}\n${name}`;
  }

  field(name: string): Slot {
    let child = this.children.get(name);
    if (!child) {
      const path = /^\d+$/.test(name) ? `${this.name}[${name}]` : `${this.name}.${name}`;
      child = new Slot(this.world, this.owner, path, this.lifetime, this.depth + 1);
      this.children.set(name, child);
      this.world.knowledge.learn(`fields of ${this.topic}`, name);
    }
    return child;
  }

  fields(): [string, Slot][] {
    return this.world.knowledge.facts(`fields of ${this.topic}`).map((name) => [name, this.field(name)]);
  }

  /** This slot and those inside it. */
  withDescendants(): Slot[] {
    return [this, ...this.fields().flatMap(([, field]) => field.withDescendants())];
  }

  read(): Value {
    const fields = new Map(this.fields().map(([name, field]) => [name, field.read()]));
    return { ...this.laidOut().value, fields };
  }

  variables(): number[] {
    return this.withDescendants().flatMap((slot) => {
      const { tagVariable, numberVariable } = slot.laidOut();
      return [numberVariable, tagVariable].filter((variable) => variable !== undefined);
    });
  }

  /** The term for each of `variables()` when the slot holds this value. */
  encode(given: Value): Term[] {
    const value = this.depth >= MAX_DEPTH && given.fields.size > 0 ? UNKNOWN_VALUE : given;
    this.learn(value);
    for (const name of value.fields.keys()) this.field(name);
    const { tagVariable, numberVariable } = this.laidOut();
    return [
      ...(numberVariable === undefined ? [] : [value.number]),
      ...(tagVariable === undefined ? [] : [value.tag]),
      ...this.fields().flatMap(([name, field]) => field.encode(fieldOf(value, name))),
    ];
  }

  /** One assignment after another, so the value must not read this slot unless it has a single variable. */
  write(value: Value): Statement[] {
    const terms = this.encode(value);
    return this.variables().map((variable, index) => assign(variable, terms[index]));
  }

  /** Forgets the value, so that states which differ only in it are one. */
  clear(): Statement[] {
    return this.variables().map((variable) => assign(variable, FALSE));
  }

  /** Learns what kind of value this is, and stores nothing. */
  admit(value: Value): void {
    this.learn(value);
    if (this.depth >= MAX_DEPTH) return;
    for (const name of value.fields.keys()) this.field(name);
    for (const [name, field] of this.fields()) field.admit(fieldOf(value, name));
  }

  private learn(value: Value): void {
    const { knowledge } = this.world;
    for (const tag of value.tags) knowledge.learn(this.topic, `tag ${tag}`);
    if (!value.boolean) knowledge.learn(this.topic, 'integer');
    if (value.sometimesBoolean) knowledge.learn(this.topic, 'truth value');
    if (value.numbers === 'many') knowledge.learn(this.topic, 'many');
    else if (!knowledge.knows(this.topic, 'many')) {
      for (const number of value.numbers) knowledge.learn(this.topic, `number ${number}`);
    }
  }

  private laidOut(): Layout {
    return (this.layout ??= this.layOut());
  }

  /** What is known of the values that it has been given. */
  possibilities(): Pick<Value, 'tags' | 'numbers' | 'boolean' | 'sometimesBoolean'> {
    const facts = this.world.knowledge.facts(this.topic);
    const listed = (prefix: string): number[] =>
      facts.filter((fact) => fact.startsWith(prefix)).map((fact) => Number(fact.slice(prefix.length)));
    const seen = listed('number ');
    const numbers = facts.includes('many') || seen.length > MAX_TRACKED_NUMBERS ? 'many' : seen;
    return {
      tags: listed('tag '),
      numbers,
      boolean: !facts.includes('integer'),
      sometimesBoolean: facts.includes('truth value'),
    };
  }

  private layOut(): Layout {
    const { builder, symbols } = this.world;
    const { tags, numbers, boolean, sometimesBoolean } = this.possibilities();
    const seen = numbers === 'many' ? [] : numbers;
    const variable = (name: string, traits: Partial<DraftVariable>): number =>
      builder.variable(this.owner, name, { lifetime: this.lifetime, role: 'inferred', ...traits });

    const hasNumber = tags.includes(NUMBER);
    const range = this.domain?.kind === 'range' ? this.domain : undefined;
    const inRange = !range || (seen[0] >= range.min && seen[0] <= range.max);
    const fixed = tags.length === 1 && seen.length === 1 && inRange;
    const declared = range && {
      role: 'declared' as const,
      min: range.min,
      max: range.max,
      initial: Math.min(range.max, Math.max(range.min, 0)),
    };
    const numberVariable =
      hasNumber && !fixed
        ? variable(this.name, { type: boolean && !range ? 'boolean' : 'integer', ...declared })
        : undefined;
    const tagVariable =
      tags.length > 1
        ? variable(hasNumber ? `${this.name} kind` : this.name, { labels: symbols.labels(tags) })
        : undefined;
    const onlyTag = tags[0] ?? NUMBER;
    const value: Value = {
      tag:
        tagVariable === undefined
          ? constant(onlyTag, onlyTag === NUMBER ? undefined : symbols.label(onlyTag))
          : read(tagVariable),
      number: numberVariable === undefined ? constant(fixed ? seen[0] : 0) : read(numberVariable),
      tags,
      numbers,
      boolean,
      sometimesBoolean,
      fields: new Map(),
    };
    return { tagVariable, numberVariable, value };
  }
}
