import { Arithmetic, constantVector, wrap, type Vector } from '../bdd/bit-vectors';
import { FALSE, not, TRUE, type BddManager } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import {
  commonType,
  fold,
  type ArithmeticOperator,
  type BitOperator,
  type Term,
  type Type,
  type Value,
  type Variable,
} from '../language/term';
import type { Terms } from '../language/terms';
import { bitWidth, domainSize, type Layout } from './layout';
import { inclusion } from './membership';

type Leaf = Term & { op: 'variable' | 'next' };

function shapeOf(type: Type): { width: number; signed: boolean } {
  if (type.kind === 'word') return type;
  if (type.kind !== 'integer') throw new Error(`A ${type.kind} term is no number`);
  const magnitude = 32 - Math.clz32(Math.max(type.high, -type.low - 1, 0));
  return type.low < 0 ? { width: magnitude + 1, signed: true } : { width: magnitude, signed: false };
}

/** The variable and the constant of a comparison such as `x = 3`, by far the commonest term. */
function valueTest({ op, operands: [a, b] }: Term): [Leaf, Value] | undefined {
  if (op !== 'equal') return undefined;
  const [leaf, constant] = a.op === 'constant' ? [b, a] : [a, b];
  const applies = 'variable' in leaf && constant.op === 'constant' && leaf.type.kind !== 'word';
  return applies ? [leaf, constant.value] : undefined;
}

/**
 * Turns terms into diagrams. Every value is a vector of bits, so that large ranges cost little. A boolean has one
 * bit. Where symbolic constants may occur, the lowest bit tells their numbers from integers.
 */
export class Compiler {
  private readonly arithmetic: Arithmetic;
  private readonly known = new Map<Term, Vector>();
  private readonly inclusions = new Map<Term, Term>();
  private readonly symbols = new Map<string, number>();
  private readonly held: Bdd[];

  constructor(
    readonly bdds: BddManager,
    readonly layout: Layout,
    private readonly terms: Terms,
    /** Results are right in these states only. */
    private readonly care: Bdd = TRUE,
  ) {
    this.arithmetic = new Arithmetic(bdds);
    this.held = bdds.hold();
  }

  /** The result stays alive until `forget`. Where a variable's bits name no value, it is arbitrary. */
  condition(root: Term): Bdd {
    const compute = (term: Term, operands: Vector[]): Vector => {
      const vector = this.bdds.discarding(() => this.compile(term, operands));
      for (const bit of vector) if (bit > TRUE) this.held.push(bit);
      return vector;
    };
    return (this.known.get(root) ?? fold(root, this.known, compute, (term) => this.operandsOf(term)))[0];
  }

  forget(): void {
    this.known.clear();
    this.held.length = 0;
  }

  /** The variable's bits name one of its values. */
  validity(variable: Variable, offset: 0 | 1): Bdd {
    if (domainSize(variable) === 2 ** bitWidth(variable)) return TRUE;
    const largest = domainSize(variable) - 1;
    return this.layout.bits(variable).reduce((rest, bit, place) => {
      const level = 2 * bit + offset;
      return (largest >>> place) & 1 ? this.bdds.node(level, TRUE, rest) : this.bdds.node(level, rest, FALSE);
    }, TRUE);
  }

  /** `f`, where those of the variables in it that `concerns` picks have valid values. */
  withValid(f: Bdd, concerns: (variable: Variable) => boolean): Bdd {
    const { layout, bdds } = this;
    const read = [new Set<Variable>(), new Set<Variable>()];
    for (const level of bdds.support(f, layout.levelCount)) read[level & 1].add(layout.owners[level >> 1]);
    const conditions = ([0, 1] as const).flatMap((offset) =>
      [...read[offset]].filter(concerns).map((variable) => this.validity(variable, offset)),
    );
    return conditions.reduce((result, valid) => bdds.and(result, valid), f);
  }

  /** A condition on a step, which only valid inputs can meet. */
  stepCondition(term: Term): Bdd {
    return this.withValid(this.condition(term), ({ role }) => role === 'input');
  }

  private operandsOf(term: Term): readonly Term[] {
    if (term.op !== 'in') return valueTest(term) ? [] : term.operands;
    if (!this.inclusions.has(term))
      this.inclusions.set(term, inclusion(this.terms, term.operands[0], term.operands[1]));
    return [this.inclusions.get(term)!];
  }

  private constant(value: Value): Vector {
    if (typeof value === 'boolean') return [value ? TRUE : FALSE];
    if (typeof value !== 'string') return constantVector(value);
    if (!this.symbols.has(value)) this.symbols.set(value, this.symbols.size);
    return [TRUE, ...constantVector(this.symbols.get(value)!)];
  }

  private levelsOf({ op, variable }: Leaf): number[] {
    return this.layout.bits(variable).map((bit) => 2 * bit + (op === 'next' ? 1 : 0));
  }

  private hasValue(leaf: Leaf, value: Value): Bdd {
    const { type, values } = leaf.variable;
    const offset = type.kind === 'integer' && typeof value === 'number' ? value - type.low : -1;
    const code = values ? values.indexOf(value as string | number) : offset;
    if (code < 0 || code >= domainSize(leaf.variable)) return FALSE;
    return this.levelsOf(leaf).reduce(
      (rest, level, place) =>
        (code >>> place) & 1 ? this.bdds.node(level, FALSE, rest) : this.bdds.node(level, rest, FALSE),
      TRUE,
    );
  }

  private leaf(leaf: Leaf): Vector {
    const { type, values } = leaf.variable;
    const bits = this.levelsOf(leaf).map((level) => this.bdds.variable(level));
    if (values) {
      let table = values.map((value) => {
        const vector = this.constant(value);
        return type.kind === 'mixed' && typeof value === 'number' ? [FALSE, ...vector] : vector;
      });
      for (const bit of bits) {
        table = table.flatMap((vector, code, all) =>
          code % 2 ? [] : [this.arithmetic.choose(bit, all[code + 1] ?? vector, vector)],
        );
      }
      return table[0];
    }
    if (type.kind === 'integer')
      return this.arithmetic.add([...bits, FALSE], constantVector(type.low), Infinity);
    return type.kind === 'word' ? wrap(bits, type.width, type.signed) : bits;
  }

  /** The last two operands, in the encoding of the type that holds both. */
  private alike(term: Term, vectors: Vector[]): [Vector, Vector] {
    const [a, b] = term.operands.slice(-2);
    const isMixed = commonType(a.type, b.type)?.kind === 'mixed';
    const encode = ({ type }: Term, vector: Vector): Vector =>
      isMixed && type.kind === 'integer' ? [FALSE, ...vector] : vector;
    return [encode(a, vectors.at(-2)!), encode(b, vectors.at(-1)!)];
  }

  private compile(term: Term, operands: Vector[]): Vector {
    const { bdds, arithmetic } = this;
    const [a, b] = operands;
    switch (term.op) {
      case 'constant':
        return this.constant(term.value);
      case 'variable':
      case 'next':
        return this.leaf(term);
      case 'failure':
        return [FALSE];
      case 'not':
        return [not(a[0])];
      case 'and':
        return [
          bdds.all(
            operands.map(([bit]) => bit),
            this.care,
          ),
        ];
      case 'or':
        return [
          bdds.any(
            operands.map(([bit]) => bit),
            this.care,
          ),
        ];
      case 'in':
        return a;
      case 'if':
        if (term.operands[1].op === 'failure') return operands[2];
        return term.operands[2].op === 'failure' ? b : arithmetic.choose(a[0], ...this.alike(term, operands));
      case 'equal': {
        const test = valueTest(term);
        return [test ? this.hasValue(...test) : arithmetic.equal(...this.alike(term, operands))];
      }
      case 'less':
        return [arithmetic.less(a, b)];
      case 'union':
      case 'range':
        throw new Error('A set stands outside "in"');
      default: {
        const { width, signed } = shapeOf(term.type);
        return wrap(this.calculate(term.op, a, b, Math.max(width, 1)), width, signed);
      }
    }
  }

  private calculate(
    op: ArithmeticOperator | BitOperator | 'convert',
    a: Vector,
    b: Vector,
    width: number,
  ): Vector {
    const { bdds, arithmetic } = this;
    switch (op) {
      case 'convert':
        return a;
      case 'add':
      case 'subtract':
      case 'multiply':
        return arithmetic[op](a, b, width);
      case 'divide':
        return arithmetic.divide(a, b).quotient;
      case 'remainder':
        return arithmetic.divide(a, b).remainder;
      case 'bitAnd':
        return arithmetic.bitwise(a, b, (x, y) => bdds.and(x, y));
      case 'bitOr':
        return arithmetic.bitwise(a, b, (x, y) => bdds.or(x, y));
      case 'bitXor':
        return arithmetic.bitwise(a, b, (x, y) => bdds.xor(x, y));
      case 'shiftLeft':
        return arithmetic.shift(a, b, 1, width);
      case 'shiftRight':
        return arithmetic.shift(a, b, -1, width);
    }
  }
}
