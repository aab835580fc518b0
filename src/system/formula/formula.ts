import type { Formula } from '../question';

export type UnaryKind = Extract<Formula, { operand: unknown }>['kind'];
export type BinaryKind = Extract<Formula, { left: unknown }>['kind'];

export function atom<T>(value: T): Formula<T> {
  return { kind: 'atom', atom: value };
}

export function unary<T>(kind: UnaryKind, operand: Formula<T>): Formula<T> {
  return { kind, operand };
}

export function binary<T>(left: Formula<T>, kind: BinaryKind, right: Formula<T>): Formula<T> {
  return { kind, left, right };
}

export function operandsOf<T>(formula: Formula<T>): Formula<T>[] {
  if (formula.kind === 'atom') return [];
  return 'operand' in formula ? [formula.operand] : [formula.left, formula.right];
}

/** The formula itself first. */
export function subformulasOf<T>(formula: Formula<T>, into: Formula<T>[] = []): Formula<T>[] {
  into.push(formula);
  for (const operand of operandsOf(formula)) subformulasOf(operand, into);
  return into;
}

export function atomsOf<T>(formula: Formula<T>): T[] {
  return subformulasOf(formula).flatMap((part) => (part.kind === 'atom' ? [part.atom] : []));
}

export function isPathOperator({ kind }: Formula<unknown>): boolean {
  return ['X', 'F', 'G', 'U', 'W', 'R'].includes(kind);
}

export function isQuantifier({ kind }: Formula<unknown>): boolean {
  return kind === 'A' || kind === 'E';
}

/** It speaks of one state. */
export function isCondition(formula: Formula<unknown>): boolean {
  return !isPathOperator(formula) && operandsOf(formula).every(isCondition);
}

export function isBranching(formula: Formula<unknown>): boolean {
  return subformulasOf(formula).some(isQuantifier);
}

/** Whether the formula claims something of all runs, of some run, or both, once negations are moved inwards. */
export function claimsOf(formula: Formula<unknown>): { all: boolean; some: boolean } {
  if (!isBranching(formula)) return { all: true, some: false };
  const claims = { all: false, some: false };
  const visit = (part: Formula<unknown>, sign: number): void => {
    if (isQuantifier(part)) {
      const universal = sign * (part.kind === 'A' ? 1 : -1);
      claims.all ||= universal >= 0;
      claims.some ||= universal <= 0;
    }
    operandsOf(part).forEach((operand, index) => {
      const flips = part.kind === 'not' || (part.kind === 'implies' && index === 0);
      visit(operand, part.kind === 'iff' ? 0 : flips ? -sign : sign);
    });
  };
  visit(formula, 1);
  return claims;
}

const SYMBOLS: Record<BinaryKind, string> = {
  and: '&&',
  or: '||',
  implies: '->',
  iff: '<->',
  U: 'U',
  W: 'W',
  R: 'R',
};

/** In the property syntax, with parentheses wherever a reader might otherwise need the precedence. */
export function formulaText<T>(formula: Formula<T>, textOf: (atom: T) => string): string {
  const whole = (part: Formula<T>): string => formulaText(part, textOf);
  const tight = (part: Formula<T>): string => {
    const text = whole(part);
    const isTight =
      part.kind === 'atom' ? /^([\p{L}\p{N}_.]+|\w+\([^()]*\))$/u.test(text) : 'operand' in part;
    return isTight ? text : `(${text})`;
  };
  if (formula.kind === 'atom') return textOf(formula.atom);
  if ('left' in formula) {
    const side = (part: Formula<T>): string => {
      if (part.kind === formula.kind && (part.kind === 'and' || part.kind === 'or')) return whole(part);
      return part.kind === 'G' || part.kind === 'A' ? `(${whole(part)})` : tight(part);
    };
    return `${side(formula.left)} ${SYMBOLS[formula.kind]} ${side(formula.right)}`;
  }
  const { kind, operand } = formula;
  if (kind === 'not') return `!${tight(operand)}`;
  if (!isQuantifier(formula)) return `${kind}${formula.bound?.text ?? ''} ${tight(operand)}`;
  return 'left' in operand ? `${kind}[${whole(operand)}]` : kind + whole(operand);
}

export function mapAtoms<From, To>(formula: Formula<From>, map: (atom: From) => To): Formula<To> {
  if (formula.kind === 'atom') return atom(map(formula.atom));
  if ('operand' in formula) return { ...formula, operand: mapAtoms(formula.operand, map) };
  return binary(mapAtoms(formula.left, map), formula.kind, mapAtoms(formula.right, map));
}
