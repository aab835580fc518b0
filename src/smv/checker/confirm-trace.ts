import { Evaluator } from '../language/evaluate';
import {
  termsOf,
  type FlatModel,
  type Formula,
  type LtlOperator,
  type Property,
} from '../language/flat-model';
import { isStateTerm, type Term, type Value, type Variable } from '../language/term';

/** The values of all variables at each step, indexed like the model's. Inputs belong to the step that leaves. */
export interface ConcretePath {
  steps: Value[][];
  loopStart?: number;
}

function isDeclared({ type, values }: Variable, value: Value): boolean {
  if (values) return values.includes(value as string | number);
  return type.kind !== 'integer' || (type.low <= (value as number) && (value as number) <= type.high);
}

/** Says what is wrong with a trace, if anything, from the model's terms and plain values alone. */
export function faultOf(
  model: FlatModel,
  property: Property,
  { steps, loopStart }: ConcretePath,
): string | undefined {
  const isOpen = loopStart === undefined;
  const asked = [
    ...model.justice,
    ...model.compassion.flatMap(({ premise, response }) => [premise, response]),
  ];
  const recurring = new Set<Term>();
  const atoms = new Map<Term, boolean[]>(termsOf(property).map((term) => [term, []]));
  const frozen = model.variables.filter(({ role }) => role === 'frozen');
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1] ?? (isOpen ? undefined : steps[loopStart]);
    const evaluator = new Evaluator(step, next ?? step);
    const holds = (term: Term): boolean => evaluator.holds(term);
    if (!model.variables.every((each) => isDeclared(each, step[each.index])))
      return `state ${index + 1} leaves a type`;
    if (index === 0 && !model.initial.every(holds)) return 'its first state is not initial';
    if (!model.invariants.every(holds)) return `state ${index + 1} breaks an INVAR`;
    if (
      next &&
      !(model.transitions.every(holds) && frozen.every((each) => step[each.index] === next[each.index]))
    ) {
      return `step ${index + 1} is no transition`;
    }
    if (!isOpen && index >= loopStart)
      for (const term of asked) if (!recurring.has(term) && holds(term)) recurring.add(term);
    for (const [term, values] of atoms) values.push(holds(term));
  }
  if (property.kind === 'INVARSPEC') {
    const atViolation = atoms.get(property.condition)!.at(isStateTerm(property.condition) ? -1 : -2);
    return atViolation === false ? undefined : 'it does not break the invariant';
  }
  if (isOpen) return property.kind === 'LTLSPEC' ? 'it has no loop' : undefined;
  if (!model.justice.every((term) => recurring.has(term))) return 'its loop is not fair';
  if (property.kind !== 'LTLSPEC') return undefined;
  if (model.compassion.some(({ premise, response }) => recurring.has(premise) && !recurring.has(response))) {
    return 'its loop breaks a COMPASSION';
  }
  return holdsOnLasso(property.formula, atoms, steps.length, loopStart)
    ? 'it satisfies the formula'
    : undefined;
}

function pastDepth(formula: Formula<LtlOperator>): number {
  if (formula.op === 'atom') return 0;
  return Math.max(...formula.operands.map(pastDepth)) + ('YZOHST'.includes(formula.op) ? 1 : 0);
}

function holdsOnLasso(
  root: Formula<LtlOperator>,
  atoms: Map<Term, boolean[]>,
  length: number,
  loopStart: number,
): boolean {
  // After one more round for each nested past operator, every sub-formula repeats with the loop.
  const period = length - loopStart;
  const total = length + period * pastDepth(root);
  const positions = Array.from({ length: total }, (_, at) =>
    at < length ? at : loopStart + ((at - loopStart) % period),
  );
  const after = (at: number): number => (at + 1 < total ? at + 1 : total - period);

  function future(limit: boolean, rule: (at: number, later: boolean) => boolean): boolean[] {
    const values = positions.map(() => limit);
    for (let pass = 0; pass < 2; pass++)
      for (let at = total - 1; at >= 0; at--) values[at] = rule(at, values[after(at)]);
    return values;
  }

  function past(beforeStart: boolean, rule: (at: number, earlier: boolean) => boolean): boolean[] {
    let earlier = beforeStart;
    return positions.map((_, at) => (earlier = rule(at, earlier)));
  }

  function values(formula: Formula<LtlOperator>): boolean[] {
    if (formula.op === 'atom') return positions.map((position) => atoms.get(formula.term)![position]);
    const operands = formula.operands.map(values);
    const [p, q] = operands;
    switch (formula.op) {
      case 'not':
        return p.map((value) => !value);
      case 'and':
        return p.map((_, at) => operands.every((each) => each[at]));
      case 'or':
        return p.map((_, at) => operands.some((each) => each[at]));
      case 'iff':
        return p.map((value, at) => value === q[at]);
      case 'X':
        return p.map((_, at) => p[after(at)]);
      case 'F':
        return future(false, (at, later) => p[at] || later);
      case 'G':
        return future(true, (at, later) => p[at] && later);
      case 'U':
        return future(false, (at, later) => q[at] || (p[at] && later));
      case 'V':
        return future(true, (at, later) => q[at] && (p[at] || later));
      case 'Y':
      case 'Z':
        return p.map((_, at) => (at > 0 ? p[at - 1] : formula.op === 'Z'));
      case 'O':
        return past(false, (at, earlier) => p[at] || earlier);
      case 'H':
        return past(true, (at, earlier) => p[at] && earlier);
      case 'S':
        return past(false, (at, earlier) => q[at] || (p[at] && earlier));
      case 'T':
        return past(true, (at, earlier) => q[at] && (p[at] || earlier));
    }
  }

  return values(root)[0];
}
