import type { Formula, Question } from '../../../system/question';
import { assign, when } from '../../../system/statement';
import type { Statement, System, Variable } from '../../../system/system';
import {
  and,
  compare,
  constant,
  enabled,
  equals,
  FALSE,
  not,
  or,
  read,
  type Term,
  TRUE,
} from '../../../system/term';

export interface LtlClaim {
  name: string;
  /** In SPIN's syntax. It speaks of the states after the start. */
  formula: string;
  /** The flag that a run must raise again and again to count. */
  fair?: string;
}

/**
 * The claim as one formula. A claim also sees the state before the start, which is no state of the System:
 * `started` skips it.
 */
export function wholeFormula({ formula, fair }: LtlClaim): string {
  const property = formula.startsWith('([] ')
    ? `[] (started -> ${formula.slice('([] '.length)}`
    : `(! started) U (started && ${formula})`;
  return fair ? `([] <> ${fair}) -> (${property})` : property;
}

/** A System with the variables that its claims read. The added variables follow the System's own. */
export interface SystemWithClaims {
  system: System;
  /** To run at the end of every step, and of the start. */
  afterStep: Statement[];
  claims: LtlClaim[];
}

function truth(system: System, term: Term): Term {
  if (term.kind === 'variable' && system.variables[term.variable].type === 'boolean') return term;
  return ['compare', 'not', 'and', 'or', 'enabled'].includes(term.kind) ? term : compare('!=', term, FALSE);
}

/** The formula as a term, if it has no temporal operator. */
function asTerm(system: System, formula: Formula): Term | undefined {
  if (formula.kind === 'atom') return truth(system, formula.atom);
  if ('operand' in formula) {
    const operand = formula.kind === 'not' ? asTerm(system, formula.operand) : undefined;
    return operand && { kind: 'not', operand };
  }
  const [left, right] = [asTerm(system, formula.left), asTerm(system, formula.right)];
  if (!left || !right) return undefined;
  if (formula.kind === 'and') return and(left, right);
  if (formula.kind === 'or') return or(left, right);
  if (formula.kind === 'implies') return or({ kind: 'not', operand: left }, right);
  return formula.kind === 'iff' ? compare('==', left, right) : undefined;
}

const OPERATORS = {
  not: '!',
  X: 'X',
  F: '<>',
  G: '[]',
  and: '&&',
  or: '||',
  implies: '->',
  iff: '<->',
  U: 'U',
  W: 'V',
  R: 'V',
};

class ClaimBuilder {
  readonly variables: Variable[];
  readonly bodies: Statement[][];
  readonly afterStep: Statement[] = [];
  private readonly atoms = new Map<string, string>();
  private fair?: string;

  constructor(private readonly system: System) {
    this.variables = [...system.variables];
    this.bodies = system.commands.map(({ body }) => [...body]);
  }

  ltl(name: string, formula: Formula): LtlClaim {
    const { fairness, justice } = this.system;
    this.addStarted();
    if (fairness.length + justice.length > 0) this.fair ??= this.addFairness();
    return { name, formula: this.print(formula), fair: this.fair };
  }

  acyclic(name: string, commands: number[]): LtlClaim {
    const flag = `looping_${name}`;
    this.addStarted();
    const pulse = this.addFlag(flag, 'pulse');
    for (const command of commands) this.bodies[command].push(assign(pulse, TRUE));
    return { name, formula: `([] (<> (! ${flag})))` };
  }

  private addStarted(): void {
    if (this.afterStep.length === 0) this.afterStep.push(assign(this.addFlag('started'), TRUE));
  }

  private addFlag(name: string, lifetime: Variable['lifetime'] = 'state'): number {
    return this.variables.push({ name, type: 'boolean', min: 0, max: 1, initial: 0, lifetime }) - 1;
  }

  /** Conditions live in variables, because SPIN misreads long or unusual ones inside a formula. */
  private atom(term: Term): string {
    const key = JSON.stringify(term);
    if (!this.atoms.has(key)) {
      this.atoms.set(key, `atom_${this.atoms.size + 1}`);
      this.afterStep.push(assign(this.addFlag(this.atoms.get(key)!), term));
    }
    return this.atoms.get(key)!;
  }

  private print(formula: Formula): string {
    const term = asTerm(this.system, formula);
    if (term) return this.atom(term);
    if (formula.kind === 'atom' || formula.kind === 'A' || formula.kind === 'E') {
      throw new Error('An LTL formula has no path quantifiers.');
    }
    const operator = OPERATORS[formula.kind];
    if ('operand' in formula) return `(${operator} ${this.print(formula.operand)})`;
    // `a W b` is `b R (a || b)`, which SPIN translates sooner than its own expansion.
    const [left, right]: Formula[] =
      formula.kind === 'W' ? [formula.right, { ...formula, kind: 'or' }] : [formula.left, formula.right];
    return `(${this.print(left)} ${operator} ${this.print(right)})`;
  }

  /**
   * Returns a flag that is true again and again in just the fair runs. SPIN cannot translate more than three
   * assumptions in a formula, so a counter awaits each in turn.
   */
  private addFairness(): string {
    const { fairness, justice } = this.system;
    const conditions = [
      ...fairness.map(({ commands }) => not(enabled(commands))),
      ...justice.map((term) => truth(this.system, term)),
    ];
    const max = conditions.length;
    const awaited =
      this.variables.push({ name: 'awaited', type: 'integer', min: 0, max, initial: 0, lifetime: 'state' }) -
      1;
    const label = (index: number): string | undefined =>
      index < fairness.length ? `fair to ${fairness[index].name}` : undefined;
    const advance = (index: number, condition: Term): Statement[] =>
      when(and(equals(awaited, index, label(index)), condition), [
        assign(awaited, constant(index + 1, label(index + 1))),
      ]);
    fairness.forEach(({ commands }, index) => {
      for (const command of commands) this.bodies[command].push(...advance(index, TRUE));
    });
    const fair = this.addFlag('fair');
    this.afterStep.push(
      ...conditions.flatMap((condition, index) => advance(index, condition)),
      assign(fair, equals(awaited, max)),
      ...when(read(fair), [assign(awaited, constant(0, label(0)))]),
    );
    return 'fair';
  }
}

/** Makes a claim of each `ltl` and `acyclic` question. Questions are numbered from 1. */
export function addClaims(system: System, questions: Question[]): SystemWithClaims {
  const builder = new ClaimBuilder(system);
  const claims = questions.flatMap((asked, index) => {
    const name = `question_${index + 1}`;
    if (asked.kind === 'ltl') return [builder.ltl(name, asked.formula)];
    return asked.kind === 'acyclic' ? [builder.acyclic(name, asked.commands)] : [];
  });
  const { variables, bodies, afterStep } = builder;
  return {
    system: {
      ...system,
      variables,
      commands: system.commands.map((command, index) => ({ ...command, body: bodies[index] })),
      procedures: [...system.procedures, { name: 'update claim variables', body: afterStep }],
    },
    afterStep: afterStep.length > 0 ? [{ kind: 'call', procedure: system.procedures.length }] : [],
    claims,
  };
}
