/** The conditions of questions, as tables over the local states of a network's processes. */
import { evaluate, type Valuation } from '../../../system/interpreter';
import type { Question } from '../../../system/question';
import { anyOf, FALSE, isTrue, not, read, substitute, subterms, TRUE, type Term } from '../../../system/term';
import type { Configuration } from './configurations';
import type { Observation } from './minimise';
import type { LocalStep, Network } from './network';
import { NotReducible } from './partition';

/** For some of the processes, a set of local states. */
export type LocalStates = Map<number, Set<number>>;

export interface Invariant {
  question: Question;
  /** It is true wherever one of these commands is enabled, as freedom from deadlock is. */
  excuses?: Set<number>;
  breaking: LocalStates;
  /** The conjuncts that read several processes, and the variables that they read. */
  joint: Term[];
  jointlyRead: Set<number>;
}

export interface Goal {
  question: Question;
  marks: Set<number>;
  reaching: LocalStates;
}

function operandsOf(kind: 'and' | 'or', term: Term): Term[] {
  const dual = kind === 'and' ? 'or' : 'and';
  if (term.kind === kind) return term.operands.flatMap((operand) => operandsOf(kind, operand));
  if (term.kind !== 'not' || term.operand.kind !== dual) return [term];
  return term.operand.operands.flatMap((operand) => operandsOf(kind, not(operand)));
}

export class Conditions {
  readonly ownerOf = new Map<number, number>();
  private readonly values: Valuation;

  constructor(private readonly network: Network) {
    this.values = [...network.base];
    network.processes.forEach(({ variables }, process) => {
      for (const variable of variables) this.ownerOf.set(variable, process);
    });
  }

  invariant(question: Question & { kind: 'invariant' }): Invariant {
    const disjuncts = operandsOf('or', this.whileRunning(question.condition));
    const excuse = disjuncts.find((term) => term.kind === 'enabled');
    const excuses = excuse && new Set(excuse.commands);
    const invariant: Invariant = {
      question,
      excuses,
      breaking: new Map(),
      joint: [],
      jointlyRead: new Set(),
    };
    for (const conjunct of operandsOf('and', anyOf(disjuncts.filter((term) => term !== excuse)))) {
      if (this.tabulate(not(conjunct), invariant.breaking)) continue;
      invariant.joint.push(conjunct);
      for (const variable of this.variablesOf(conjunct)) invariant.jointlyRead.add(variable);
    }
    return invariant;
  }

  goal(question: Question & { kind: 'recoverable' }): Goal {
    const reaching: LocalStates = new Map();
    for (const disjunct of operandsOf('or', this.whileRunning(question.goal)))
      if (!this.tabulate(disjunct, reaching)) throw new NotReducible();
    return { question, marks: new Set(question.marks), reaching };
  }

  /** Tells apart the local states that these questions do. */
  observation(invariants: Invariant[], goals: Goal[]): Observation {
    const sets = [...invariants.map(({ breaking }) => breaking), ...goals.map(({ reaching }) => reaching)];
    const read = new Set(invariants.flatMap(({ jointlyRead }) => [...jointlyRead]));
    const { processes } = this.network;
    const own = processes.map((_, process) => sets.flatMap((set) => set.get(process) ?? []));
    return (process, local) => {
      const { variables, states } = processes[process];
      const values = states[local].filter((_, index) => read.has(variables[index]));
      return `${values} ${own[process].map((locals) => Number(locals.has(local)))}`;
    };
  }

  isBroken({ excuses, breaking, joint }: Invariant, at: Configuration, possible: LocalStep[]): boolean {
    if (excuses && possible.some(({ move }) => excuses.has(move.command))) return false;
    if (isInAny(breaking, at)) return true;
    if (joint.length === 0) return false;
    for (const process of this.network.processes.keys()) this.load(process, at[2 * process]);
    return joint.some((term) => !evaluate(this.network.system, term, this.values));
  }

  /** No configuration stands for a state that has halted, so a condition must be true of all those. */
  private whileRunning(term: Term): Term {
    const { halt } = this.network;
    if (halt === undefined) return term;
    const given = (flag: Term): Term =>
      substitute(term, (variable) => (variable === halt ? flag : read(variable)));
    if (!isTrue(given(TRUE))) throw new NotReducible();
    return given(FALSE);
  }

  private variablesOf(term: Term): number[] {
    if (term.kind === 'enabled') throw new NotReducible();
    if (term.kind !== 'variable') return subterms(term).flatMap((subterm) => this.variablesOf(subterm));
    if (this.network.constants.has(term.variable)) return [];
    if (!this.ownerOf.has(term.variable)) throw new NotReducible();
    return [term.variable];
  }

  private load(process: number, local: number): void {
    const { variables, states } = this.network.processes[process];
    variables.forEach((variable, index) => (this.values[variable] = states[local][index]));
  }

  /** Adds the local states in which a term is true. False if it reads several processes. */
  private tabulate(term: Term, into: LocalStates): boolean {
    const { processes, system } = this.network;
    const [process = 0, other] = new Set(this.variablesOf(term).map((each) => this.ownerOf.get(each)!));
    if (other !== undefined) return false;
    for (const local of processes[process].states.keys()) {
      this.load(process, local);
      if (evaluate(system, term, this.values))
        into.set(process, (into.get(process) ?? new Set<number>()).add(local));
    }
    return true;
  }
}

export function isInAny(states: LocalStates, at: Configuration): boolean {
  for (const [process, locals] of states) if (locals.has(at[2 * process])) return true;
  return false;
}
