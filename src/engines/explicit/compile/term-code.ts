import type { System } from '../../../system/system';
import type { Arithmetic, Comparison, Term } from '../../../system/term';
import { termRange, within } from '../../../system/analysis/intervals';
import { masksOf, type Layout } from './layout';
import * as wasm from './wasm-encoder';
import { int, load, type Code } from './wasm-encoder';

const OPERATORS: Record<Comparison | Arithmetic, (left: Code, right: Code) => Code> = {
  '==': wasm.equal,
  '!=': wasm.unequal,
  '<': wasm.less,
  '<=': wasm.atMost,
  '>': wasm.greater,
  '>=': wasm.atLeast,
  '+': wasm.add,
  '-': wasm.subtract,
  '*': wasm.multiply,
  '/': wasm.divide,
  '%': wasm.remainder,
};

/** Compiles terms to read one of the two packed states in place. */
export class TermCode {
  /** Whether some term has asked which commands are enabled. */
  readsEnabled = false;

  constructor(
    private readonly system: System,
    private readonly layout: Layout,
    private readonly state: 'current' | 'next',
  ) {}

  variable(variable: number): Code {
    const { min, lifetime } = this.system.variables[variable];
    if (lifetime === 'scratch')
      return this.state === 'next' ? load(this.layout.scratch + 4 * variable) : int(0);
    const { word, shift, mask } = this.layout.fields[variable]!;
    const bits = wasm.bitAnd(wasm.shiftRight(this.word(word), int(shift)), int(mask));
    return min === 0 ? bits : wasm.add(bits, int(min));
  }

  value(term: Term): Code {
    switch (term.kind) {
      case 'constant':
        return int(term.value);
      case 'variable':
        return this.variable(term.variable);
      case 'not':
        return wasm.isZero(this.test(term.operand));
      case 'and':
        return this.firstDecides(0, term.operands, (operand) => wasm.isZero(this.test(operand)));
      case 'or':
        return this.firstDecides(1, term.operands, (operand) => this.test(operand));
      case 'compare':
        return this.comparison(term.operator, term.left, term.right);
      case 'arithmetic':
        return OPERATORS[term.operator](this.value(term.left), this.value(term.right));
      case 'conditional':
        return wasm.intIf(this.test(term.test), this.value(term.then), this.value(term.otherwise));
      case 'enabled':
        return wasm.unequal(this.test(term), int(0));
    }
  }

  /** Gives anything but 0 where the term is true. */
  test(term: Term): Code {
    if (term.kind !== 'enabled') return this.value(term);
    this.readsEnabled = true;
    const merged = masksOf(term.commands).map(([word, mask]) =>
      wasm.bitOr([], wasm.bitAnd(load(this.layout.enabledCommands + 4 * word), int(mask))),
    );
    return [int(0), merged];
  }

  /** Runs the body where all the conditions are true. */
  guarded(conditions: Term[], body: Code): Code {
    if (conditions.length === 0) return body;
    return wasm.block(
      conditions.map((condition) => wasm.jumpIf(0, wasm.isZero(this.test(condition)))),
      body,
    );
  }

  private word(word: number): Code {
    return load(this.layout[this.state] + 4 * word);
  }

  private firstDecides(result: number, operands: Term[], decides: (operand: Term) => Code): Code {
    return wasm.intBlock(
      int(result),
      operands.map((operand) => wasm.jumpIf(0, decides(operand))),
      wasm.DROP,
      int(1 - result),
    );
  }

  private comparison(operator: Comparison, left: Term, right: Term): Code {
    if ((operator === '==' || operator === '!=') && left.kind === 'variable' && right.kind === 'constant') {
      const variable = this.system.variables[left.variable];
      const field = this.layout.fields[left.variable];
      if (field && within(termRange(right, []), variable)) {
        const bits = wasm.bitAnd(this.word(field.word), int(field.mask << field.shift));
        return OPERATORS[operator](bits, int((right.value - variable.min) << field.shift));
      }
    }
    return OPERATORS[operator](this.value(left), this.value(right));
  }
}

export function conjunctsOf(term: Term): Term[] {
  if (term.kind === 'constant' && term.value !== 0) return [];
  return term.kind === 'and' ? term.operands.flatMap(conjunctsOf) : [term];
}
