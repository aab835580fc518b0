import { operate } from './operate';
import {
  BOOLEAN,
  commonType,
  fold,
  MAY_FAIL,
  READS_INPUT,
  READS_NEXT,
  type ArithmeticOperator,
  type BitOperator,
  type IntegerType,
  type StrictOperator,
  type Term,
  type TermShape,
  type Type,
  type Value,
  type Variable,
} from './term';

const INT32: IntegerType = { kind: 'integer', low: -(2 ** 31), high: 2 ** 31 - 1 };

function integers(...bounds: number[]): IntegerType {
  const [low, high] = [Math.min(...bounds), Math.max(...bounds)];
  return low < INT32.low || high > INT32.high ? INT32 : { kind: 'integer', low: low | 0, high: high | 0 };
}

function resultRange(op: ArithmeticOperator, a: IntegerType, b: IntegerType): IntegerType {
  switch (op) {
    case 'add':
      return integers(a.low + b.low, a.high + b.high);
    case 'subtract':
      return integers(a.low - b.high, a.high - b.low);
    case 'multiply':
      return integers(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case 'divide':
      return b.low >= 0 ? integers(0, a.low, a.high) : integers(a.low, a.high, -a.low, -a.high);
    case 'remainder': {
      const largest = Math.max(1, -b.low, b.high) - 1;
      return integers(0, Math.max(Math.min(a.low, 0), -largest), Math.min(Math.max(a.high, 0), largest));
    }
  }
}

function isTotal(...terms: Term[]): boolean {
  return terms.every((term) => !(term.flags & MAY_FAIL));
}

/** Makes terms from operands of fitting types, folding constants and sharing equal ones. */
export class Terms {
  private readonly made = new Map<string, Term>();
  private readonly shifted = new Map<Term, Term>();
  private readonly variables: Term[] = [];
  readonly true = this.constant(true);
  readonly false = this.constant(false);

  private intern(key: string, shape: TermShape, type: Type, operands: readonly Term[] = [], own = 0): Term {
    let term = this.made.get(key);
    if (!term) {
      const flags = operands.reduce((sum, operand) => sum | operand.flags, own);
      const isSet =
        shape.op === 'union' ||
        shape.op === 'range' ||
        (shape.op === 'if' && operands.some((each) => each.isSet));
      term = Object.assign({ op: shape.op, id: this.made.size, operands, type, isSet, flags }, shape);
      this.made.set(key, term);
    }
    return term;
  }

  private node(
    op: StrictOperator | 'and' | 'or' | 'if' | 'in' | 'union' | 'range',
    type: Type,
    operands: Term[],
  ): Term {
    let key = op === 'convert' ? JSON.stringify(type) : op;
    for (const operand of operands) key += ` ${operand.id}`;
    return this.intern(key, { op }, type, operands);
  }

  private strict(op: StrictOperator, type: Type, operands: Term[]): Term {
    const values: Value[] = [];
    for (const operand of operands) {
      if (operand.op !== 'constant') return this.node(op, type, operands);
      values.push(operand.value);
    }
    return this.constant(operate(op, type, values), type);
  }

  /** Only a word needs its type. */
  constant(value: Value, type?: Type): Term {
    const shape = { op: 'constant', value } as const;
    if (typeof value === 'boolean') return this.intern(`${value}`, shape, BOOLEAN);
    if (typeof value === 'number') return this.intern(`${value}`, shape, integers(value));
    if (typeof value === 'string') return this.intern(`'${value}`, shape, { kind: 'symbol' });
    return this.intern(`${value} ${JSON.stringify(type)}`, shape, type!);
  }

  variable(variable: Variable): Term {
    const own = variable.role === 'input' ? READS_INPUT : 0;
    const { index, type } = variable;
    return (this.variables[index] ??= this.intern(`v${index}`, { op: 'variable', variable }, type, [], own));
  }

  failure(message: string, at: number, type: Type): Term {
    const key = `! ${at} ${message} ${JSON.stringify(type)}`;
    return this.intern(key, { op: 'failure', message, at }, type, [], MAY_FAIL);
  }

  not(a: Term): Term {
    return a.op === 'not' ? a.operands[0] : this.strict('not', BOOLEAN, [a]);
  }

  private connect(op: 'and' | 'or', operands: readonly Term[], neutral: Term, decisive: Term): Term {
    if (operands.includes(decisive)) return decisive;
    const rest = operands.filter((operand) => operand !== neutral);
    return rest.length <= 1 ? (rest[0] ?? neutral) : this.node(op, BOOLEAN, rest);
  }

  and(operands: readonly Term[]): Term {
    return this.connect('and', operands, this.true, this.false);
  }

  or(operands: readonly Term[]): Term {
    return this.connect('or', operands, this.false, this.true);
  }

  implies(a: Term, b: Term): Term {
    return this.or([this.not(a), b]);
  }

  if(condition: Term, a: Term, b: Term): Term {
    const chosen =
      condition === this.true || (a === b && isTotal(condition)) ? a : condition === this.false && b;
    if (chosen) return chosen;
    const type = a.op === 'failure' ? b.type : b.op === 'failure' ? a.type : commonType(a.type, b.type)!;
    return this.node('if', type, [condition, a, b]);
  }

  /** The same value, with the type of a choice between integers and symbols whose other branches were folded away. */
  mixed(a: Term): Term {
    return a.type.kind === 'mixed'
      ? a
      : this.node('if', { kind: 'mixed' }, [this.true, a, this.constant(a.type.kind === 'symbol' ? 0 : '')]);
  }

  equal(a: Term, b: Term): Term {
    if (a.id > b.id) return this.equal(b, a);
    if (a === this.true) return b;
    if (a === this.false) return this.not(b);
    if (a === b && isTotal(a)) return this.true;
    if (a.type.kind === 'integer' && b.type.kind === 'integer' && isTotal(a, b)) {
      if (a.type.high < b.type.low || b.type.high < a.type.low) return this.false;
    }
    return this.strict('equal', BOOLEAN, [a, b]);
  }

  less(a: Term, b: Term): Term {
    if (a.type.kind === 'integer' && b.type.kind === 'integer' && isTotal(a, b)) {
      if (a.type.high < b.type.low) return this.true;
      if (a.type.low >= b.type.high) return this.false;
    }
    return this.strict('less', BOOLEAN, [a, b]);
  }

  between(low: Term, value: Term, high: Term): Term {
    return this.and([this.not(this.less(value, low)), this.not(this.less(high, value))]);
  }

  arithmetic(op: ArithmeticOperator, a: Term, b: Term): Term {
    const type =
      a.type.kind === 'integer' && b.type.kind === 'integer' ? resultRange(op, a.type, b.type) : a.type;
    // The guard that stands round a division has not always been folded away when its divisor becomes zero.
    const byZero = (op === 'divide' || op === 'remainder') && b.op === 'constant' && !b.value;
    return byZero ? this.node(op, type, [a, b]) : this.strict(op, type, [a, b]);
  }

  bits(op: BitOperator, a: Term, b: Term): Term {
    const tooFar = op.startsWith('shift') && b.op === 'constant' && Math.abs(Number(b.value)) > 2 ** 16;
    return tooFar ? this.node(op, a.type, [a, b]) : this.strict(op, a.type, [a, b]);
  }

  convert(a: Term, type: Type): Term {
    return this.strict('convert', type, [a]);
  }

  toInteger(word: Term, width: number, signed: boolean): Term {
    const count = 2 ** Math.min(width, 33);
    return this.convert(word, signed ? integers(-count / 2, count / 2 - 1) : integers(0, count - 1));
  }

  union(members: Term[]): Term {
    const type = members.reduce((common, member) => commonType(common, member.type)!, members[0].type);
    return this.node('union', type, members);
  }

  range(low: number, high: number): Term {
    return this.node('range', integers(low, high), [this.constant(low), this.constant(high)]);
  }

  in(a: Term, b: Term): Term {
    if (a.op === 'constant' && b.op === 'union' && b.operands.every((member) => member.op === 'constant')) {
      return this.constant(b.operands.includes(a));
    }
    return a.isSet || b.isSet ? this.node('in', BOOLEAN, [a, b]) : this.equal(a, b);
  }

  /** The same operator on other operands. */
  rebuild(term: Term, operands: Term[]): Term {
    if (operands.every((operand, index) => operand === term.operands[index])) return term;
    const [a, b, c] = operands;
    switch (term.op) {
      case 'constant':
      case 'variable':
      case 'next':
      case 'failure':
      case 'range':
        return term;
      case 'and':
      case 'or':
      case 'union':
        return this[term.op](operands);
      case 'not':
        return this.not(a);
      case 'if':
        return this.if(a, b, c);
      case 'equal':
      case 'less':
      case 'in':
        return this[term.op](a, b);
      case 'convert':
        return this.convert(a, term.type);
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'divide':
      case 'remainder':
        return this.arithmetic(term.op, a, b);
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
      case 'shiftLeft':
      case 'shiftRight':
        return this.bits(term.op, a, b);
    }
  }

  /** The term's value in the next state. It reads no input and no next value. */
  next(root: Term): Term {
    return (
      this.shifted.get(root) ??
      fold(root, this.shifted, (term, operands) =>
        term.op === 'variable'
          ? this.intern(
              `n${term.variable.index}`,
              { op: 'next', variable: term.variable },
              term.type,
              [],
              READS_NEXT,
            )
          : this.rebuild(term, operands),
      )
    );
  }
}
