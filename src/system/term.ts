export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
/** `/` truncates towards zero and `%` takes the dividend's sign, as in C, Promela and SMV. */
export type Arithmetic = '+' | '-' | '*' | '/' | '%';

/**
 * An integer expression. Conditions give 0 or 1, and take any other value than 0 as true.
 * `and`, `or` and `conditional` evaluate only what they need.
 */
export type Term =
  | { kind: 'constant'; value: number; label?: string }
  | { kind: 'variable'; variable: number }
  | { kind: 'not'; operand: Term }
  | { kind: 'and' | 'or'; operands: Term[] }
  | { kind: 'compare'; operator: Comparison; left: Term; right: Term }
  | { kind: 'arithmetic'; operator: Arithmetic; left: Term; right: Term }
  | { kind: 'conditional'; test: Term; then: Term; otherwise: Term }
  /** True when the guard of one of these commands is. Only in questions and justice conditions. */
  | { kind: 'enabled'; commands: number[] };

export function constant(value: number, label?: string): Term {
  return label === undefined ? { kind: 'constant', value } : { kind: 'constant', value, label };
}

export const TRUE = constant(1);
export const FALSE = constant(0);

export function read(variable: number): Term {
  return { kind: 'variable', variable };
}

export function isTrue(term: Term): boolean {
  return term.kind === 'constant' && term.value !== 0;
}

export function isFalse(term: Term): boolean {
  return term.kind === 'constant' && term.value === 0;
}

const opposite: Record<Comparison, Comparison> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
};

// The builders below fold constants. The operands of `not`, `and` and `or` must be 0 or 1.

export function not(operand: Term): Term {
  if (operand.kind === 'constant') return operand.value ? FALSE : TRUE;
  if (operand.kind === 'not') return operand.operand;
  if (operand.kind === 'compare') return { ...operand, operator: opposite[operand.operator] };
  return { kind: 'not', operand };
}

function junction(kind: 'and' | 'or', terms: Term[]): Term {
  const [neutral, decisive] = kind === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
  const operands: Term[] = [];
  for (const term of terms) {
    if (term.kind === kind) for (const operand of term.operands) operands.push(operand);
    else if (term.kind !== 'constant') operands.push(term);
    else if (isTrue(term) !== isTrue(neutral)) return decisive;
  }
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? neutral);
}

export function allOf(terms: Term[]): Term {
  return junction('and', terms);
}

export function anyOf(terms: Term[]): Term {
  return junction('or', terms);
}

export function and(...terms: Term[]): Term {
  return allOf(terms);
}

export function or(...terms: Term[]): Term {
  return anyOf(terms);
}

export function applyComparison(operator: Comparison, left: number, right: number): boolean {
  switch (operator) {
    case '==':
      return left === right;
    case '!=':
      return left !== right;
    case '<':
      return left < right;
    case '<=':
      return left <= right;
    case '>':
      return left > right;
    case '>=':
      return left >= right;
  }
}

export function applyArithmetic(operator: Arithmetic, left: number, right: number): number {
  // Adding 0 turns -0 into 0.
  switch (operator) {
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right + 0;
    case '/':
      return Math.trunc(left / right) + 0;
    case '%':
      return (left % right) + 0;
  }
}

export function compare(operator: Comparison, left: Term, right: Term): Term {
  if (left.kind === 'constant' && right.kind === 'constant') {
    return applyComparison(operator, left.value, right.value) ? TRUE : FALSE;
  }
  return { kind: 'compare', operator, left, right };
}

export function arithmetic(operator: Arithmetic, left: Term, right: Term): Term {
  const dividesByZero = (operator === '/' || operator === '%') && isFalse(right);
  if (left.kind === 'constant' && right.kind === 'constant' && !dividesByZero) {
    return constant(applyArithmetic(operator, left.value, right.value));
  }
  return { kind: 'arithmetic', operator, left, right };
}

export function conditional(test: Term, then: Term, otherwise: Term): Term {
  if (test.kind === 'constant') return test.value ? then : otherwise;
  return { kind: 'conditional', test, then, otherwise };
}

export function equals(variable: number, value: number, label?: string): Term {
  return compare('==', read(variable), constant(value, label));
}

export function enabled(commands: number[]): Term {
  return commands.length > 0 ? { kind: 'enabled', commands } : FALSE;
}

export function subterms(term: Term): Term[] {
  switch (term.kind) {
    case 'constant':
    case 'variable':
    case 'enabled':
      return [];
    case 'not':
      return [term.operand];
    case 'and':
    case 'or':
      return term.operands;
    case 'compare':
    case 'arithmetic':
      return [term.left, term.right];
    case 'conditional':
      return [term.test, term.then, term.otherwise];
  }
}

/** Adds the variables that a term reads to `into`. It does not look into the guards behind `enabled`. */
export function variablesIn(term: Term, into: Set<number> = new Set()): Set<number> {
  if (term.kind === 'variable') into.add(term.variable);
  for (const subterm of subterms(term)) variablesIn(subterm, into);
  return into;
}

/** Rebuilds a term with `replace` applied to each variable and `replaceEnabled` to each `enabled`, and folds constants. */
export function substitute(
  term: Term,
  replace: (variable: number) => Term,
  replaceEnabled: (commands: number[]) => Term = enabled,
): Term {
  const inner = (subterm: Term): Term => substitute(subterm, replace, replaceEnabled);
  switch (term.kind) {
    case 'constant':
      return term;
    case 'enabled':
      return replaceEnabled(term.commands);
    case 'variable':
      return replace(term.variable);
    case 'not':
      return not(inner(term.operand));
    case 'and':
      return allOf(term.operands.map(inner));
    case 'or':
      return anyOf(term.operands.map(inner));
    case 'compare':
      return compare(term.operator, inner(term.left), inner(term.right));
    case 'arithmetic':
      return arithmetic(term.operator, inner(term.left), inner(term.right));
    case 'conditional':
      return conditional(inner(term.test), inner(term.then), inner(term.otherwise));
  }
}
