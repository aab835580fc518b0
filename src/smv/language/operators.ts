import { MAX_WORD_WIDTH } from './parse-expression';
import { Refusal } from './source';
import {
  commonType,
  describeType,
  READS_INPUT,
  READS_NEXT,
  type ArithmeticOperator,
  type Term,
  type WordType,
} from './term';
import type { Terms } from './terms';

const spellings: Record<string, string> = { negate: '-', '{}': 'A set', '[:]': 'A selection of bits' };

export function constantInteger(term: Term, what: string, at: number): number {
  if (term.op === 'constant' && (typeof term.value === 'number' || typeof term.value === 'bigint')) {
    return Number(term.value);
  }
  throw new Refusal(`${what} must be a constant integer.`, at);
}

export function wordType(width: number, signed: boolean, at: number): WordType {
  if (width < 1 || width > MAX_WORD_WIDTH)
    throw new Refusal(`A word has 1 to ${MAX_WORD_WIDTH} bits, not ${width}.`, at);
  return { kind: 'word', width, signed };
}

export function describeTerm(term: Term): string {
  return `${term.isSet ? 'set of ' : ''}${describeType(term.type)}`;
}

/** One use of an SMV operator: checks its operands' types, and expresses it by the few operators of terms. */
export class OperatorUse {
  constructor(
    private readonly terms: Terms,
    private readonly operator: string,
    private readonly operands: Term[],
    private readonly at: number,
  ) {}

  private require(condition: boolean, needs: string): void {
    if (condition) return;
    const found = [...new Set(this.operands.map(describeTerm))].join(' and ');
    const name = spellings[this.operator] ?? this.operator;
    throw new Refusal(`Type error: ${name} needs ${needs}, but has ${found}.`, this.at);
  }

  private requireAlike(values: Term[]): void {
    this.require(
      values.every((value) => commonType(value.type, values[0].type)),
      'values of one type',
    );
  }

  private requireComparable(): void {
    this.requireAlike(this.operands);
    const kinds = this.operands.map(({ type }) => type.kind);
    this.require(!kinds.includes('integer') || !kinds.includes('symbol'), 'values of one type');
  }

  private requireNumbers(): void {
    const numbers = this.operands.every(({ type }) => type.kind === 'integer' || type.kind === 'word');
    this.require(numbers, 'integers or words');
    this.requireAlike(this.operands);
  }

  private word(term: Term): WordType {
    this.require(term.type.kind === 'word', 'a word');
    return term.type as WordType;
  }

  private number(value: number, like: Term): Term {
    return like.type.kind === 'word'
      ? this.terms.convert(this.terms.constant(value), like.type)
      : this.terms.constant(value);
  }

  term(): Term {
    const { terms, operator, operands, at } = this;
    const [a, b] = operands;
    switch (operator) {
      case 'next':
        if (a.flags & READS_NEXT) throw new Refusal('next() cannot stand inside next().', at);
        if (a.flags & READS_INPUT) throw new Refusal('An input variable has no next value.', at);
        return terms.next(a);
      case 'case':
      case '?:':
        return this.branches();
      case '{}':
      case 'union':
        this.requireAlike(operands);
        return operands.length === 1 ? a : terms.union(operands);
      case 'in':
        this.requireComparable();
        return terms.in(a, b);
      case '..': {
        const [low, high] = operands.map((bound) => constantInteger(bound, 'An end of a range', at));
        if (low > high) throw new Refusal(`The range ${low}..${high} is empty.`, at);
        return low === high ? terms.constant(low) : terms.range(low, high);
      }
    }
    this.require(!operands.some((operand) => operand.isSet), 'single values (ask about a set with "in")');
    return this.logical() ?? this.comparison() ?? this.arithmetic() ?? this.conversion();
  }

  private branches(): Term {
    const { terms, operands, operator, at } = this;
    const isCondition = (index: number): boolean => index % 2 === 0 && index < operands.length - 1;
    const conditions = operands.filter((_, index) => isCondition(index));
    const values = operands.filter((_, index) => !isCondition(index));
    const odd = conditions.find((condition) => condition.type.kind !== 'boolean' || condition.isSet);
    if (odd) {
      throw new Refusal(
        `Type error: a condition of ${operator} must be boolean, not ${describeTerm(odd)}.`,
        at,
      );
    }
    this.requireAlike(values);
    const otherwise =
      values[conditions.length] ??
      terms.failure(
        'The conditions of this case are not exhaustive. End it with "TRUE : ...".',
        at,
        values[0].type,
      );
    const chosen = conditions.reduceRight(
      (rest, condition, index) => terms.if(condition, values[index], rest),
      otherwise,
    );
    const isMixed = values.some(({ type }) => type.kind !== chosen.type.kind);
    return isMixed ? terms.mixed(chosen) : chosen;
  }

  private logical(): Term | undefined {
    const { terms, operator, operands } = this;
    if (!['&', '|', '!', '->', '<->', 'xor', 'xnor'].includes(operator)) return undefined;
    const [a, b] = operands;
    const kind = a.type.kind === 'word' ? 'word' : 'boolean';
    this.require(
      operands.every(({ type }) => type.kind === kind),
      'booleans or words',
    );
    if (kind === 'word') return this.bitwise();
    if (operator === '&') return terms.and(operands);
    if (operator === '|') return terms.or(operands);
    if (operator === '!') return terms.not(a);
    if (operator === '->') return terms.implies(a, b);
    return operator === 'xor' ? terms.not(terms.equal(a, b)) : terms.equal(a, b);
  }

  private bitwise(): Term {
    const { terms, operator, operands } = this;
    const [a, b] = operands;
    this.requireAlike(operands);
    const invert = (word: Term): Term => terms.bits('bitXor', word, this.number(-1, word));
    if (operator === '&') return operands.reduce((x, y) => terms.bits('bitAnd', x, y));
    if (operator === '|') return operands.reduce((x, y) => terms.bits('bitOr', x, y));
    if (operator === '!') return invert(a);
    if (operator === '->') return terms.bits('bitOr', invert(a), b);
    return operator === 'xor' ? terms.bits('bitXor', a, b) : invert(terms.bits('bitXor', a, b));
  }

  private comparison(): Term | undefined {
    const { terms, operator, operands } = this;
    const [a, b] = operands;
    if (operator === '=' || operator === '!=') {
      this.requireComparable();
      return operator === '=' ? terms.equal(a, b) : terms.not(terms.equal(a, b));
    }
    if (!['<', '>', '<=', '>='].includes(operator)) return undefined;
    this.requireNumbers();
    const less = operator === '<' || operator === '>=' ? terms.less(a, b) : terms.less(b, a);
    return operator.length === 1 ? less : terms.not(less);
  }

  private arithmetic(): Term | undefined {
    const { terms, operator, operands, at } = this;
    if (!['+', '-', '*', '/', 'mod', 'negate', 'abs', 'min', 'max'].includes(operator)) return undefined;
    this.requireNumbers();
    const [a, b] = operands;
    const zero = this.number(0, a);
    const division = (op: ArithmeticOperator): Term =>
      terms.if(
        terms.equal(b, zero),
        terms.failure('This may divide by zero.', at, a.type),
        terms.arithmetic(op, a, b),
      );
    switch (operator) {
      case '+':
        return terms.arithmetic('add', a, b);
      case '-':
        return terms.arithmetic('subtract', a, b);
      case '*':
        return terms.arithmetic('multiply', a, b);
      case '/':
        return division('divide');
      case 'mod':
        return division('remainder');
      case 'negate':
        return terms.arithmetic('subtract', zero, a);
      case 'abs':
        return terms.if(terms.less(a, zero), terms.arithmetic('subtract', zero, a), a);
      case 'min':
        return terms.if(terms.less(a, b), a, b);
      default:
        return terms.if(terms.less(a, b), b, a);
    }
  }

  private conversion(): Term {
    const { terms, operator, operands, at } = this;
    const [a, b, c] = operands;
    const width = (): number => constantInteger(b, `The second argument of ${operator}`, at);
    switch (operator) {
      case 'count':
        this.require(
          operands.every(({ type }) => type.kind === 'boolean'),
          'booleans',
        );
        return operands.map((each) => this.toInteger(each)).reduce((x, y) => terms.arithmetic('add', x, y));
      case 'toint':
        return this.toInteger(a);
      case 'bool':
        if (a.type.kind === 'boolean') return a;
        this.require(
          a.type.kind === 'integer' || this.word(a).width === 1,
          'an integer or a word of one bit',
        );
        return terms.not(terms.equal(a, this.number(0, a)));
      case 'word1':
        this.require(a.type.kind === 'boolean', 'a boolean');
        return terms.convert(this.toInteger(a), wordType(1, false, at));
      case 'signed':
      case 'unsigned':
        return terms.convert(a, wordType(this.word(a).width, operator === 'signed', at));
      case 'sizeof':
        return terms.constant(this.word(a).width);
      case 'extend':
        this.require(width() >= 0, 'a count that is not negative');
        return this.resize(a, this.word(a).width + width());
      case 'resize':
        return this.resize(a, width());
      case 'uwconst':
      case 'swconst':
        return this.wordConstant(a, wordType(width(), operator === 'swconst', at));
      case '::':
        return this.concatenate(a, b);
      case '[:]':
        return this.select(a, constantInteger(b, 'A bit number', at), constantInteger(c, 'A bit number', at));
      case '<<':
      case '>>':
        return this.shift(a, b);
      default:
        throw new Refusal(
          `${operator} cannot stand here: only ! & | xor xnor -> and <-> join temporal formulas.`,
          at,
        );
    }
  }

  private toInteger(term: Term): Term {
    const { terms } = this;
    if (term.type.kind === 'boolean') return terms.if(term, terms.constant(1), terms.constant(0));
    if (term.type.kind === 'word') return terms.toInteger(term, term.type.width, term.type.signed);
    this.require(term.type.kind === 'integer', 'a boolean, an integer or a word');
    return term;
  }

  private wordConstant(term: Term, type: WordType): Term {
    const value = constantInteger(term, `The first argument of ${this.operator}`, this.at);
    const word = this.terms.convert(term, type);
    if (
      value < 2 ** type.width &&
      value >= -(2 ** (type.width - 1)) &&
      !(type.signed && value >= 2 ** (type.width - 1))
    )
      return word;
    throw new Refusal(`${value} does not fit in ${describeType(type)}.`, this.at);
  }

  private resize(word: Term, width: number): Term {
    const { width: before, signed } = this.word(word);
    const type = wordType(width, signed, this.at);
    if (!signed || width >= before) return this.terms.convert(word, type);
    // A signed word keeps its sign when it is cut.
    const sign = this.select(word, before - 1, before - 1);
    return this.terms.convert(
      width === 1 ? sign : this.concatenate(sign, this.select(word, width - 2, 0)),
      type,
    );
  }

  private concatenate(high: Term, low: Term): Term {
    const { terms, at } = this;
    const { width } = this.word(low);
    const type = wordType(this.word(high).width + width, false, at);
    const shifted = terms.bits('shiftLeft', terms.convert(high, type), terms.constant(width));
    return terms.bits('bitOr', shifted, terms.convert(terms.convert(low, wordType(width, false, at)), type));
  }

  private select(word: Term, high: number, low: number): Term {
    const { terms, at } = this;
    const { width } = this.word(word);
    if (low < 0 || high < low || high >= width) {
      throw new Refusal(`A word of ${width} bits has no bits [${high}:${low}].`, at);
    }
    return terms.convert(
      terms.bits('shiftRight', word, terms.constant(low)),
      wordType(high - low + 1, false, at),
    );
  }

  private shift(word: Term, amount: Term): Term {
    const { terms, at } = this;
    const { width } = this.word(word);
    const { type } = amount;
    this.require(
      type.kind === 'integer' || (type.kind === 'word' && !type.signed),
      'an integer or an unsigned word',
    );
    const alwaysFits = type.kind === 'word' && 2 ** type.width <= width + 1;
    const fits = alwaysFits
      ? terms.true
      : terms.between(this.number(0, amount), amount, this.number(width, amount));
    const shifted = terms.bits(this.operator === '<<' ? 'shiftLeft' : 'shiftRight', word, amount);
    return terms.if(
      fits,
      shifted,
      terms.failure(`This may shift by less than 0 or more than ${width}.`, at, word.type),
    );
  }
}
