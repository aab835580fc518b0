import { parseDuration } from '../code/duration';
import type { TimeBound } from '../system/question';
import { LONGEST_DURATION } from '../system/time/timers';
import { reading, Refusal, type PropertyProblem, type PropertyOutcome, type TextRange } from './problem';
import {
  nodesOf,
  PREDICATES,
  type InfixOperator,
  type Predicate,
  type PrefixOperator,
  type Syntax,
} from './syntax';

export const MAX_PROPERTY_LENGTH = 10_000;
const MAX_NESTING = 150;

// NuSMV's precedence, loosest first. The prefix temporal operators stand between `U` and the comparisons.
const LEVELS: InfixOperator[][] = [
  ['->'],
  ['<->'],
  ['||', 'xor'],
  ['&&'],
  ['U', 'W', 'R'],
  ['==', '!=', '<', '<=', '>', '>='],
  ['+', '-'],
  ['*', '/', '%'],
];
const COMPARISON_LEVEL = 5;

const SPELLINGS = new Map<string, InfixOperator>([
  ...LEVELS.flat().map((operator) => [operator, operator] as const),
  ...Object.entries<InfixOperator>({
    '&': '&&',
    and: '&&',
    '∧': '&&',
    '|': '||',
    or: '||',
    '∨': '||',
    '=>': '->',
    '→': '->',
    '<=>': '<->',
    '↔': '<->',
    '=': '==',
    '===': '==',
    '!==': '!=',
    '≠': '!=',
    '≤': '<=',
    '≥': '>=',
    mod: '%',
    V: 'R',
  }),
]);

const WORD = /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy;
const INFIX = /<->|<=>|[=!]==|->|=>|[=!<>]=|&&|\|\||[-+*/%<>=&|∧∨→↔≠≤≥]|[\p{L}\p{N}_]+/uy;
const STRING = /"(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”/y;
const NEGATION = /[!¬]|not(?![\p{L}\p{N}_$])/uy;
// `F` is an operator only where an operand follows, so that an attribute or an object may have that name.
const TEMPORAL =
  /\[\]|<>|[□◇]|(?:[AE]?[GFX])+(?![\p{L}\p{N}_$])(?=\s*(?:[\p{L}\p{N}_$("'“¬□◇]|!(?!=)|\[\]|<>|-[\p{L}\p{N}(]))/uy;
// The comma tells a bound from an index.
const BOUNDED = /(?:[AE]?[GFX])*[AE]?[GF](?=\s*\[[^[\]()]*,)|(?:\[\]|<>|[□◇])(?=\s*\[[^[\]()]*,)/uy;
const BOUND = /\[[^[\]()]*[\])]/y;
const QUANTIFIER = /[AE]\s*(?:\[(?!\s*\d+\s*\])|\()/y;
const TEMPORAL_SYMBOLS: Record<string, string> = { '[]': 'G', '□': 'G', '<>': 'F', '◇': 'F' };

function isTemporal(syntax: Syntax): boolean {
  return 'operator' in syntax && ['X', 'F', 'G', 'U', 'W', 'R'].includes(syntax.operator);
}

class Parser {
  private offset = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly warnings: PropertyProblem[],
  ) {}

  whole(): Syntax {
    this.take(/(?:LTL|CTL|INVAR)?SPEC\s/y);
    const syntax = this.infix(0, false);
    this.take(/;/y);
    if (this.here() < this.text.length) throw this.expected('an operator or the end of the property');
    return syntax;
  }

  private here(): number {
    while (/\s/.test(this.text.charAt(this.offset))) this.offset++;
    return this.offset;
  }

  private peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.here();
    return pattern.exec(this.text)?.[0];
  }

  private take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    this.offset += found?.length ?? 0;
    return found;
  }

  private expected(what: string): Refusal {
    const found = this.peek(WORD) ?? this.peek(/./suy);
    const span = { from: this.offset, to: this.offset + (found?.length ?? 0) };
    const instead = found ? `found "${found}"` : 'the property ends here';
    return new Refusal('property-syntax', `Expected ${what}, but ${instead}.`, span);
  }

  /** Directly inside `A[...]` the `U` belongs to the brackets, and binds loosest. */
  private infix(level: number, stopAtUntil: boolean): Syntax {
    let left = this.prefix();
    for (;;) {
      const spelling = this.peek(INFIX) ?? '';
      const operator = SPELLINGS.get(spelling);
      const found = operator ? LEVELS.findIndex((operators) => operators.includes(operator)) : -1;
      if (!operator || found < level || (stopAtUntil && operator === 'U')) return left;
      this.offset += spelling.length;
      if (operator === '->') this.warnOfLooseScope(left);
      const right = this.nested(() => this.infix(operator === '->' ? found : found + 1, stopAtUntil));
      left = { kind: 'infix', operator, left, right, from: left.from, to: right.to };
    }
  }

  /** A premise with a second temporal operator, as in `G F a -> G F b`, is meant as it is read. */
  private warnOfLooseScope(premise: Syntax): void {
    let first = premise;
    while (first.kind === 'infix' && !first.parenthesised) first = first.left;
    if (first.kind !== 'prefix' || first.parenthesised) return;
    const always = first.operator === 'A' ? first.operand : first;
    if (always.kind !== 'prefix' || always.operator !== 'G') return;
    if (nodesOf(premise).filter(isTemporal).length > 1) return;
    const name = always === first ? 'G' : 'AG';
    this.warnings.push({
      severity: 'warning',
      code: 'property-scope',
      message: `"${name} p -> q" means "(${name} p) -> q". For "whenever p, then q", write "${name} (p -> q)".`,
      from: premise.from,
      to: premise.to,
    });
  }

  private nested(read: () => Syntax): Syntax {
    if (++this.depth > MAX_NESTING) {
      const message = `The property is nested more than ${MAX_NESTING} deep. Split it into several.`;
      throw new Refusal('property-too-large', message, { from: this.offset, to: this.offset });
    }
    const syntax = read();
    this.depth--;
    return syntax;
  }

  private prefix(): Syntax {
    const from = this.here();
    const apply = (operand: Syntax, operator: string): Syntax => ({
      kind: 'prefix',
      operator: operator as PrefixOperator,
      operand,
      from,
      to: operand.to,
    });
    const sign = this.take(NEGATION) ? '!' : this.take(/-(?!>)/y);
    if (sign)
      return apply(
        this.nested(() => this.prefix()),
        sign,
      );
    const bounded = this.take(BOUNDED);
    const temporal = bounded ?? this.take(TEMPORAL);
    if (temporal) {
      const bound = bounded ? this.timeBound() : undefined;
      const operators = [...(TEMPORAL_SYMBOLS[temporal] ?? temporal)];
      this.depth += operators.length - 1;
      const operand = this.nested(() => this.infix(COMPARISON_LEVEL, false));
      this.depth -= operators.length - 1;
      const innermost = { ...apply(operand, operators.pop()!), ...(bound && { bound }) };
      return operators.reduceRight(apply, innermost);
    }
    const quantifier = this.take(QUANTIFIER);
    if (!quantifier) return this.primary();
    const left = this.nested(() => this.infix(0, true));
    if (!this.take(/U/y)) throw this.expected(`"U", as in ${quantifier[0]}[p U q]`);
    const right = this.nested(() => this.infix(0, true));
    this.close(quantifier.endsWith('[') ? ']' : ')');
    return apply({ kind: 'infix', operator: 'U', left, right, from, to: this.offset }, quantifier[0]);
  }

  private timeBound(): TimeBound {
    const from = this.here();
    const text = this.take(BOUND);
    if (!text) throw this.expected('a time bound, such as [0,5s]');
    const refusal = (message: string): Refusal =>
      new Refusal('property-syntax', message, { from, to: this.offset });
    const [start, end, ...more] = text.slice(1, -1).split(',');
    if (parseDuration(start) !== 0) throw refusal('A time bound starts at 0, as in [0,5s].');
    const milliseconds = more.length === 0 ? parseDuration(end) : undefined;
    if (milliseconds === undefined || (milliseconds > 0 && !/\p{L}/u.test(end)))
      throw refusal('A time bound ends in a duration with its unit: ms, s, min or h, as in [0,5s].');
    const isOpen = text.endsWith(')');
    if (isOpen && milliseconds === 0) throw refusal('This time bound holds no moment.');
    if (milliseconds > LONGEST_DURATION) throw refusal('A time bound can be at most ten years.');
    return { milliseconds, isOpen, text };
  }

  private close(bracket: ']' | ')'): void {
    if (this.text[this.here()] !== bracket) throw this.expected(`"${bracket}"`);
    this.offset++;
  }

  private primary(): Syntax {
    const from = this.here();
    if (this.take(/\(/y)) {
      const inner = this.nested(() => this.infix(0, false));
      this.close(')');
      return { ...inner, parenthesised: true, from, to: this.offset };
    }
    const digits = this.take(/\d+(?:\.\d+)?/y);
    if (digits) return { kind: 'number', value: Number(digits), from, to: this.offset };
    const string = this.string();
    const first = string ?? this.take(WORD);
    if (first === undefined) throw this.expected('a condition, such as in(State) or count < 3');
    const span = { from, to: this.offset };
    if (string === undefined && this.take(/\(/y)) return this.predicate(first, span);
    const { rest, to } = this.selectors(span.to);
    if (rest === '' && string !== undefined) return { kind: 'string', value: string, from, to };
    if (rest === '' && /^(true|false)$/i.test(first)) {
      return { kind: 'boolean', value: first.toLowerCase() === 'true', from, to };
    }
    return { kind: 'name', name: first + rest, from, to };
  }

  private selectors(to: number): { rest: string; to: number } {
    for (let rest = ''; ; to = this.offset) {
      const index = this.take(/\[\s*\d+\s*\]/y);
      if (index) rest += index.replace(/\s/g, '');
      else if (this.take(/\.|::/y)) {
        const part = this.string() ?? this.take(/[\p{L}\p{N}\p{M}_$]+/uy);
        if (part === undefined) throw this.expected('a name');
        rest += `.${part}`;
      } else return { rest, to };
    }
  }

  private string(): string | undefined {
    const literal = this.take(STRING);
    if (literal === undefined && this.peek(/["'“]/y)) {
      throw new Refusal('property-syntax', 'This quotation mark is never closed.', {
        from: this.offset,
        to: this.text.length,
      });
    }
    return literal?.slice(1, -1).replace(/\\(["\\])/g, '$1');
  }

  private predicate(word: string, span: TextRange): Syntax {
    const predicate = PREDICATES.find((known: Predicate) => known === (word === 'In' ? 'in' : word));
    if (!predicate) {
      const message = `There is no "${word}(...)". Use ${PREDICATES.map((known) => `${known}(...)`).join(', ')}.`;
      throw new Refusal('property-syntax', message, span);
    }
    const from = this.here();
    const parts: string[] = [];
    do {
      const part = this.string() ?? this.take(/[^.()"“]+/y)?.trim();
      if (part === undefined) throw this.expected('a name');
      parts.push(part);
    } while (this.take(/\./y));
    const argument = { from, to: this.offset };
    this.close(')');
    return {
      kind: 'predicate',
      predicate,
      name: parts.join('.'),
      argument,
      from: span.from,
      to: this.offset,
    };
  }
}

export function parseProperty(text: string): PropertyOutcome<Syntax> {
  return reading((warnings) => {
    if (text.length > MAX_PROPERTY_LENGTH) {
      const message = `The property is longer than ${MAX_PROPERTY_LENGTH} characters. Split it into several.`;
      throw new Refusal('property-too-large', message, { from: 0, to: text.length });
    }
    return new Parser(text, warnings).whole();
  });
}
