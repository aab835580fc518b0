import { constrainByAssignments } from './assignments';
import type { CtlOperator, Distance, FlatModel, Formula, LtlOperator, Property } from './flat-model';
import { Hierarchy, type Placed } from './hierarchy';
import { asContainer, Names, type Container } from './names';
import { describeTerm } from './operators';
import { parse } from './parse';
import { Refusal } from './source';
import type { Application, Declaration, Expression } from './syntax';
import { commonType, describeType, READS_INPUT, READS_NEXT, variablesOf, type Term } from './term';
import { Terms } from './terms';

/** What each kind of expression may read besides the current state. */
const allowances = {
  INIT: 0,
  INVAR: 0,
  TRANS: READS_INPUT | READS_NEXT,
  JUSTICE: READS_INPUT,
  COMPASSION: READS_INPUT,
  CTLSPEC: 0,
  COMPUTE: 0,
  LTLSPEC: READS_INPUT | READS_NEXT,
  INVARSPEC: READS_INPUT | READS_NEXT,
  'init() :=': 0,
  'next() :=': READS_INPUT | READS_NEXT,
  'a plain assignment': 0,
};
type Place = keyof typeof allowances;

const assignmentPlaces = { init: 'init() :=', next: 'next() :=', always: 'a plain assignment' } as const;
const constraintLists = {
  INIT: 'initial',
  INVAR: 'invariants',

  JUSTICE: 'justice',
} as const;

/** Parses, flattens and type-checks. Throws a `Refusal`. */
export function readModel(text: string): FlatModel {
  return new Reader(text).model;
}

function checkReads(term: Term, place: Place, at: number): void {
  const forbidden = term.flags & ~allowances[place];
  if (forbidden & READS_NEXT) throw new Refusal(`next() cannot be used in ${place}.`, at);
  if (forbidden & READS_INPUT) {
    const input = [...variablesOf([term])].find(({ role }) => role === 'input')!;
    const name = input.name === '_process_selector_' ? 'running' : input.name;
    throw new Refusal(`${name} is an input, and cannot be used in ${place}.`, at);
  }
}

function conjunctsOf(expression: Expression): Expression[] {
  const conjuncts: Expression[] = [];
  const parts = new Set([expression]);
  for (const part of parts) {
    if (part.kind === 'apply' && part.operator === '&')
      part.operands.forEach((operand) => parts.add(operand));
    else conjuncts.push(part);
  }
  return conjuncts;
}

class Reader {
  readonly model: FlatModel;
  private readonly names: Names;

  constructor(text: string) {
    const terms = new Terms();
    this.names = new Names(terms);
    const { variables, selector, placed } = new Hierarchy(parse(text), terms, this.names);
    this.model = {
      ...{ terms, variables, selector, initial: [], invariants: [], transitions: [] },
      ...{ assignments: [], justice: [], compassion: [], properties: [] },
    };
    for (const each of placed) this.read(each);
    constrainByAssignments(this.model);
    this.model.properties.sort((a, b) => a.at - b.at);
  }

  private read({ declaration, scope, process }: Placed): void {
    const { model } = this;
    switch (declaration.kind) {
      case 'INIT':
      case 'INVAR':
      case 'JUSTICE':
        model[constraintLists[declaration.kind]].push(
          this.condition(declaration.condition, scope, declaration.kind),
        );
        return;
      case 'TRANS':
        // NuSMV takes these conjuncts one by one, so none of them excuses an error in another.
        for (const conjunct of conjunctsOf(declaration.condition))
          model.transitions.push(this.condition(conjunct, scope, 'TRANS'));
        return;
      case 'COMPASSION':
        model.compassion.push({
          premise: this.condition(declaration.premise, scope, 'COMPASSION'),
          response: this.condition(declaration.response, scope, 'COMPASSION'),
        });
        return;
      case 'assign':
        return this.assign(declaration, scope, process);
      case 'property':
        model.properties.push(this.property(declaration, scope));
        return;
      case 'variable':
      case 'define':
      case 'constants':
      case 'include':
        return;
    }
  }

  private condition(expression: Expression, scope: Container, place: Place): Term {
    const term = this.names.term(expression, scope);
    if (term.type.kind !== 'boolean' || term.isSet) {
      throw new Refusal(
        `Type error: ${place} needs a boolean, but has ${describeTerm(term)}.`,
        expression.at,
      );
    }
    checkReads(term, place, expression.at);
    return term;
  }

  private assign(declaration: Declaration & { kind: 'assign' }, scope: Container, process: string): void {
    const { names } = this;
    const { moment, at } = declaration;
    const sides = [names.entity(declaration.target, scope), names.entity(declaration.value, scope)];
    for (const [target, value] of names.leaves(sides, at)) {
      if (target.op !== 'variable') {
        throw new Refusal('Only a variable, or an element with a constant index, can be assigned.', at);
      }
      const { variable } = target;
      if (variable.role === 'input')
        throw new Refusal(`${variable.name} is an input, and cannot be assigned.`, at);
      if (variable.role === 'frozen' && moment !== 'init') {
        throw new Refusal(`${variable.name} is frozen: only init(${variable.name}) can be assigned.`, at);
      }
      if (!commonType(variable.type, value.type)) {
        const mismatch = `${variable.name} is ${describeType(variable.type)}, but is assigned ${describeTerm(value)}`;
        throw new Refusal(`Type error: ${mismatch}.`, at);
      }
      checkReads(value, assignmentPlaces[moment], at);
      this.model.assignments.push({ variable, moment, value, process, at });
    }
  }

  private property(declaration: Declaration & { kind: 'property' }, outer: Container): Property {
    const { logic: kind, formula, context, name, at } = declaration;
    const scope = context ? asContainer(this.names.entity(context, outer), context.at) : outer;
    const common = {
      at,
      span: { at: formula.at, end: formula.end },
      name,
      instance: scope.path || undefined,
    };
    // The parser lets only each logic's own operators into its properties.
    switch (kind) {
      case 'INVARSPEC':
        return { ...common, kind, condition: this.condition(formula, scope, kind) };
      case 'CTLSPEC':
        return { ...common, kind, formula: this.formula(formula, scope, kind) as Formula<CtlOperator> };
      case 'COMPUTE': {
        const { operator, operands } = formula as Application;
        const [start, final] = operands.map(
          (operand) => this.formula(operand, scope, kind) as Formula<CtlOperator>,
        );
        return { ...common, kind, extreme: operator as Distance['extreme'], start, final };
      }
      case 'LTLSPEC':
        return { ...common, kind, formula: this.formula(formula, scope, kind) as Formula<LtlOperator> };
    }
  }

  private formula(expression: Expression, scope: Container, place: Place): Formula {
    const { at, end } = expression;
    if (expression.kind !== 'apply' || !expression.temporal) {
      return { op: 'atom', term: this.condition(expression, scope, place), at, end };
    }
    const { operator } = expression;
    const op =
      connectives.get(operator) ?? (/^[A-Z]+$/.test(operator) && (operator as CtlOperator | LtlOperator));
    if (!op)
      throw new Refusal(`${operator} cannot join temporal formulas: only ! & | xor xnor -> and <-> can.`, at);
    const operands = expression.operands.map((operand) => this.formula(operand, scope, place));
    if (operator === '->' || operator === 'xor') {
      operands[0] = { op: 'not', operands: [operands[0]], at: operands[0].at, end: operands[0].end };
    }
    return { op, operands, window: expression.window, at, end };
  }
}

/** `->` and `xor` also negate their first operand. */
const connectives = new Map<string, 'not' | 'and' | 'or' | 'iff'>([
  ['!', 'not'],
  ['&', 'and'],
  ['|', 'or'],
  ['->', 'or'],
  ['<->', 'iff'],
  ['xnor', 'iff'],
  ['xor', 'iff'],
]);
