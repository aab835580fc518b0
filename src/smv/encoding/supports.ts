import { fold, type Term, type Variable } from '../language/term';

/** A set of variables: one bit for each, by its index. */
export type VariableSet = bigint;

export function setOf(variables: Variable[]): VariableSet {
  return variables.reduce((set, { index }) => set | (1n << BigInt(index)), 0n);
}

export function indicesOf(set: VariableSet): number[] {
  const digits = set.toString(16);
  const indices: number[] = [];
  for (let place = digits.length - 1, base = 0; place >= 0; place--, base += 4) {
    if (digits[place] === '0') continue;
    const digit = parseInt(digits[place], 16);
    for (let bit = 0; bit < 4; bit++) if (digit & (1 << bit)) indices.push(base + bit);
  }
  return indices;
}

/** Which variables terms read, in the current state or the next. */
export class Supports {
  private readonly known = new Map<Term, VariableSet>();

  of(root: Term): VariableSet {
    return fold(root, this.known, (term, operands) =>
      'variable' in term ? setOf([term.variable]) : operands.reduce((union, each) => union | each, 0n),
    );
  }
}
