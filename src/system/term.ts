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
  if (operand.kind === 'compare')
    return {
      kind: 'compare',
      operator: opposite[operand.operator],
      left: operand.left,
      right: operand.right,
    };
  return { kind: 'not', operand };
}

function junction(kind: 'and' | 'or', terms: Term[]): Term {
  const neutral = kind === 'and' ? TRUE : FALSE;
  const operands: Term[] = [];
  for (const term of terms) {
    if (term.kind === kind) for (const operand of term.operands) operands.push(operand);
    else if (term.kind !== 'constant') operands.push(term);
    else if (isTrue(term) !== isTrue(neutral)) return not(neutral);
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

/** Whether a term has more nodes than this when it is written out. */
export function isLargerThan(term: Term, limit: number): boolean {
  return roomAfter(term, limit) < 0;
}

function roomAfter(term: Term, room: number): number {
  if (room <= 0 || term.kind === 'constant' || term.kind === 'variable') return room - 1;
  const parts = subterms(term);
  let left = room - 1;
  for (let index = 0; index < parts.length && left >= 0; index++) left = roomAfter(parts[index], left);
  return left;
}

/** Adds the variables that a term reads to `into`. It does not look into the guards behind `enabled`. */
export function variablesIn(term: Term, into: Set<number> = new Set()): Set<number> {
  switch (term.kind) {
    case 'constant':
    case 'enabled':
      return into;
    case 'variable':
      return into.add(term.variable);
    case 'not':
      return variablesIn(term.operand, into);
    case 'and':
    case 'or':
      for (let index = 0; index < term.operands.length; index++) variablesIn(term.operands[index], into);
      return into;
    case 'compare':
    case 'arithmetic':
      return variablesIn(term.right, variablesIn(term.left, into));
    case 'conditional':
      return variablesIn(term.otherwise, variablesIn(term.then, variablesIn(term.test, into)));
  }
}

/** Rebuilds a term with `replace` applied to each variable and `replaceEnabled` to each `enabled`, and folds constants. */
export function substitute(
  term: Term,
  replace: (variable: number) => Term,
  replaceEnabled: (commands: number[]) => Term = enabled,
): Term {
  const inner = (part: Term): Term => {
    switch (part.kind) {
      case 'constant':
        return part;
      case 'enabled':
        return replaceEnabled(part.commands);
      case 'variable':
        return replace(part.variable);
      case 'not':
        return not(inner(part.operand));
      case 'and':
      case 'or':
        return junction(part.kind, part.operands.map(inner));
      case 'compare':
        return compare(part.operator, inner(part.left), inner(part.right));
      case 'arithmetic':
        return arithmetic(part.operator, inner(part.left), inner(part.right));
      case 'conditional':
        return conditional(inner(part.test), inner(part.then), inner(part.otherwise));
    }
  };
  return inner(term);
}
