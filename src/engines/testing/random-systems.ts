import type { Formula, Question } from '../../system/question';
import { assign, when } from '../../system/statement';
import type { Statement, System } from '../../system/system';
import * as terms from '../../system/term';
import { and, arithmetic, compare, constant, equals, read, type Term } from '../../system/term';
import { Random } from './random';
import { referenceGraph } from './reference-graph';
import { atom, call, choose, joined, pass, send, SystemBuilder, take, under } from './system-builder';

/** Reserved words, repeats and punctuation, to try the printers. */
const NAMES = [
  'x',
  'x',
  'count',
  'next',
  'init',
  'do',
  'A',
  'a-b',
  '2nd',
  'größe',
  '状態',
  '',
  '*/ --/ "q"\n',
  'TRUE',
];

function indicesOf(items: unknown[]) {
  return [...items.keys()];
}

class TermMaker {
  constructor(
    private readonly random: Random,
    private readonly system: System,
    private readonly readable: number[],
  ) {}

  number(depth: number): Term {
    const { random } = this;
    if (depth === 0 || random.chance(0.4))
      return random.chance(0.7) ? read(random.pick(this.readable)) : constant(random.between(-2, 3));
    if (random.chance(0.1)) return this.condition(depth - 1);
    const [left, right] = [this.number(depth - 1), this.number(depth - 1)];
    if (random.chance(0.15)) return terms.conditional(this.condition(depth - 1), left, right);
    const operator = random.pick(['+', '+', '-', '*', '/', '%']);
    const result = arithmetic(operator, left, right);
    const divides = operator === '/' || operator === '%';
    return divides ? terms.conditional(compare('!=', right, constant(0)), result, left) : result;
  }

  condition(depth: number): Term {
    const { random } = this;
    if (depth === 0 || random.chance(0.45)) {
      const variable = random.pick(this.readable);
      const { type, min, max, labels } = this.system.variables[variable];
      if (type === 'boolean') return random.chance(0.5) ? read(variable) : terms.not(read(variable));
      const value = random.between(min, max);
      return compare(random.pick(['==', '==', '!=', '<=']), read(variable), constant(value, labels?.[value]));
    }
    if (random.chance(0.35))
      return compare(
        random.pick(['==', '!=', '<', '<=', '>', '>=']),
        this.number(depth),
        this.number(depth - 1),
      );
    const joint = random.pick([terms.allOf, terms.anyOf])(
      random.times(2, 3, () => this.condition(depth - 1)),
    );
    return random.chance(0.2) ? terms.not(joint) : joint;
  }
}

function visibleVariables(system: System) {
  return indicesOf(system.variables).filter((variable) => system.variables[variable].lifetime !== 'scratch');
}

class BodyMaker {
  private readonly terms: TermMaker;
  private readonly plainTerms: TermMaker;

  /** `plain` are the variables outside queues. */
  constructor(
    private readonly random: Random,
    private readonly builder: SystemBuilder,
    private readonly plain: number[],
  ) {
    this.terms = new TermMaker(random, builder.system, indicesOf(builder.system.variables));
    this.plainTerms = new TermMaker(random, builder.system, plain);
  }

  body(depth: number): Statement[] {
    return this.random.times(1, 3, () => this.statements(depth)).flat();
  }

  choice(): Statement {
    const variable = this.random.pick(this.plain);
    const { min, max } = this.builder.system.variables[variable];
    const least = this.random.between(min, Math.max(min, max - 1));
    return choose(variable, least, Math.min(max, least + this.random.between(1, 2)));
  }

  private statements(depth: number): Statement[] {
    const { random, builder } = this;
    const { queues, procedures } = builder.system;
    const kind = random.pick([
      'assign',
      'assign',
      'assign',
      'if',
      'if',
      'choose',
      'queue',
      'queue',
      'call',
      'mark',
    ]);
    if (kind === 'if' && depth > 0)
      return when(
        this.terms.condition(1),
        this.body(depth - 1),
        random.chance(0.5) ? this.body(depth - 1) : [],
      );
    if (kind === 'choose') return [this.choice()];
    if (kind === 'queue' && queues.length > 0) return this.queueOperation(random.pick(indicesOf(queues)));
    if (kind === 'call' && procedures.length > 0) return [call(random.pick(indicesOf(procedures)))];
    if (kind === 'mark') return [pass(builder.mark(random.pick(NAMES)))];
    return this.assignment(random.pick(this.plain));
  }

  private assignment(variable: number): Statement[] {
    const { type, min, max, labels } = this.builder.system.variables[variable];
    if (type === 'boolean')
      return [assign(variable, this.random.chance(0.4) ? terms.TRUE : this.terms.condition(1))];
    const literal = this.random.between(min, max);
    if (this.random.chance(0.4)) return [assign(variable, constant(literal, labels?.[literal]))];
    const value = this.random.chance(0.4)
      ? arithmetic('+', read(variable), constant(1))
      : this.terms.number(2);
    const otherwise = this.random.chance(0.5) ? [assign(variable, constant(min))] : [];
    return when(this.fits(value, variable), [assign(variable, value)], otherwise);
  }

  private fits(value: Term, variable: number) {
    const { min, max } = this.builder.system.variables[variable];
    return and(compare('>=', value, constant(min)), compare('<=', value, constant(max)));
  }

  private queueOperation(queue: number): Statement[] {
    const { length, slots } = this.builder.system.queues[queue];
    if (this.random.chance(0.55)) {
      const values = slots[0].map((field) => {
        const value = this.plainTerms.number(0);
        return terms.conditional(this.fits(value, field), value, constant(1));
      });
      return when(compare('<', read(length), constant(slots.length)), [send(queue, ...values)]);
    }
    const position = this.random.chance(0.6) ? constant(0) : this.plainTerms.number(0);
    const present = and(compare('>=', position, constant(0)), compare('<', position, read(length)));
    return when(present, [take(queue, position)]);
  }
}

function anySystem(random: Random): System {
  const builder = new SystemBuilder(random.pick(NAMES));
  const { system } = builder;
  const name = () => random.pick(NAMES);
  const controls = random.times(1, 3, () => builder.enumeration(name(), random.times(2, 4, name)));
  random.times(0, 2, () => builder.boolean(name(), { initial: random.between(0, 1) }));
  random.times(0, 2, () => {
    const min = random.between(-3, 2);
    const max = min + random.between(0, 4);
    builder.integer(name(), min, max, { initial: random.between(min, max) });
  });
  random.times(0, 2, () => builder.integer(name(), random.between(-1, 0), 2, { lifetime: 'scratch' }));
  random.times(0, 1, () => builder.boolean(name(), { lifetime: 'scratch' }));
  random.times(0, 1, () => builder.boolean(name(), { lifetime: 'pulse' }));
  if (random.chance(0.15)) builder.integer(name(), random.between(-1, 0), 2, { lifetime: 'pulse' });
  const plain = indicesOf(system.variables);
  random.times(0, 1, () => builder.queue(name(), random.between(1, 3), random.pick([[1], [2], [1, 1]])));

  const bodies = new BodyMaker(random, builder, plain);
  const guards = new TermMaker(random, system, visibleVariables(system));
  random.times(0, 2, () => builder.procedure(name(), bodies.body(1)));
  system.start = [
    ...random.times(0, 1, () => bodies.choice()),
    ...(random.chance(0.3) ? bodies.body(1) : []),
  ];
  const commands = random.times(2, 8, () => {
    const control = random.pick(controls);
    const { max, labels } = system.variables[control];
    const [from, to] = [random.between(0, max), random.between(0, max)];
    const guard = and(
      random.chance(0.75) ? equals(control, from, labels![from]) : terms.TRUE,
      random.chance(0.4) ? guards.condition(1) : terms.TRUE,
    );
    const body = [assign(control, constant(to, labels![to])), ...(random.chance(0.75) ? bodies.body(2) : [])];
    return builder.command(name(), guard, body, { optional: random.chance(0.2) });
  });
  random.times(0, 3, () => builder.fair(name(), random.some(commands, 0.35)));
  if (random.chance(0.3)) system.justice = random.times(1, 2, () => randomCondition(random, system));
  return system;
}

/** A System that keeps the rules in its type's comment, with at most `maxStates` states, and seldom very few. */
export function randomSystem(seed: number, maxStates = 200): System {
  for (const random = new Random(seed); ;) {
    const system = anySystem(random);
    const graph = referenceGraph(system, maxStates);
    if (graph && (graph.states.length >= 6 || random.chance(0.05))) return system;
  }
}

function randomCondition(random: Random, system: System): Term {
  if (random.chance(0.85)) return new TermMaker(random, system, visibleVariables(system)).condition(1);
  const enabled = terms.enabled(random.some(indicesOf(system.commands), 0.5));
  return random.chance(0.5) ? enabled : terms.not(enabled);
}

export interface FormulaOptions {
  depth?: number;
  /** Whether X may occur. */
  next?: boolean;
  /** Where the atoms come from; by default they are random conditions. */
  atoms?: Term[];
}

export function randomFormula(
  random: Random,
  system: System,
  logic: 'ltl' | 'ctl',
  { depth = random.between(1, 3), next = true, atoms }: FormulaOptions = {},
): Formula {
  if (depth === 0) return atom(atoms ? random.pick(atoms) : randomCondition(random, system));
  const inner = () =>
    randomFormula(random, system, logic, { depth: random.chance(0.6) ? depth - 1 : 0, next, atoms });
  const quantifier = logic === 'ctl' ? random.pick(['A', 'E']) : '';
  const shape = random.fraction();
  if (shape < 0.08) return under('!', inner());
  if (shape < 0.3) return joined(inner(), random.pick(['and', 'or', 'implies', 'iff']), inner());
  if (shape < 0.55) return under(quantifier, joined(inner(), random.pick(['U', 'U', 'W', 'R']), inner()));
  return under(quantifier + random.pick(next ? ['F', 'F', 'G', 'G', 'X'] : ['F', 'G']), inner());
}

export const QUESTION_KINDS = ['invariant', 'neverMarked', 'recoverable', 'acyclic', 'ltl', 'ctl'] as const;

export function randomQuestion(
  random: Random,
  system: System,
  kind: Question['kind'],
  options?: FormulaOptions,
): Question {
  const condition = () => (options?.atoms ? random.pick(options.atoms) : randomCondition(random, system));
  const marks = (most: number) =>
    system.marks.length > 0 ? random.times(most - 1, most, () => random.pick(indicesOf(system.marks))) : [];
  switch (kind) {
    case 'invariant':
      return { kind, condition: terms.anyOf(random.times(1, 4, condition)) };
    case 'neverMarked':
      return { kind, marks: marks(2) };
    case 'recoverable':
      return { kind, goal: random.chance(0.2) ? terms.FALSE : condition(), marks: marks(1) };
    case 'acyclic':
      return { kind, commands: random.some(indicesOf(system.commands), 0.4) };
    case 'ltl':
    case 'ctl':
      return { kind, formula: randomFormula(random, system, kind, options) };
  }
}

/** `each` questions of each kind. */
export function randomQuestions(
  seed: number,
  system: System,
  kinds: readonly Question['kind'][] = QUESTION_KINDS,
  each = 2,
  options?: FormulaOptions,
): Question[] {
  const random = new Random(~seed);
  return kinds.flatMap((kind) =>
    random.times(each, each, () => randomQuestion(random, system, kind, options)),
  );
}
