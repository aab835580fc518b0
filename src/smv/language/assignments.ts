import type { Assignment, FlatModel } from './flat-model';
import { run, type Recursion } from './recursion';
import { Refusal } from './source';
import { READS_NEXT, type Term, type Variable } from './term';

function spell({ variable, moment }: Assignment): string {
  return moment === 'always' ? variable.name : `${moment}(${variable.name})`;
}

function groupByVariable(assignments: Assignment[]): Map<Variable, Assignment[]> {
  const groups = new Map<Variable, Assignment[]>();
  for (const assignment of assignments) {
    const { variable, moment, process, at } = assignment;
    const group = groups.get(variable) ?? [];
    const rival = group.find((other) =>
      other.moment === moment
        ? moment !== 'next' || other.process === process
        : other.moment === 'always' || moment === 'always',
    );
    if (rival) throw new Refusal(`${spell(assignment)} is assigned, but so is ${spell(rival)} already.`, at);
    group.push(assignment);
    groups.set(variable, group);
  }
  return groups;
}

/** Refuses an assignment whose value depends on itself. `source` gives the assignment that decides a leaf. */
function refuseCycles(roots: Term[], source: (leaf: Term) => [Assignment, Term] | undefined): void {
  const finished = new Set<Term>();
  const open = new Set<Term>();
  function* visit(term: Term): Recursion<void> {
    const [assignment, value] = source(term) ?? [];
    if (assignment && value) {
      if (open.has(term))
        throw new Refusal(`${spell(assignment)} is assigned in terms of itself.`, assignment.at);
      open.add(term);
      if (!finished.has(value)) yield visit(value);
    }
    for (const operand of term.operands) if (!finished.has(operand)) yield visit(operand);
    finished.add(term);
  }
  for (const root of roots) if (!finished.has(root)) run(visit(root));
}

function checkOrder(assignments: Assignment[], groups: Map<Variable, Assignment[]>): void {
  refuseCycles(
    assignments.filter(({ moment }) => moment !== 'next').map(({ value }) => value),
    (leaf) => {
      const found =
        leaf.op === 'variable' && groups.get(leaf.variable)?.find(({ moment }) => moment !== 'next');
      return found ? [found, found.value] : undefined;
    },
  );
  const dependent = assignments.filter(({ value }) => value.flags & READS_NEXT);
  for (const moving of new Set(dependent.map(({ process }) => process))) {
    const decides = ({ moment, process }: Assignment): boolean => moment === 'next' && process === moving;
    refuseCycles(
      dependent.filter(decides).map(({ value }) => value),
      (leaf) => {
        const found = leaf.op === 'next' && groups.get(leaf.variable)?.find(decides);
        return found ? [found, found.value] : undefined;
      },
    );
  }
}

/** Checks the model's assignments against each other, and adds what they say to its constraints. */
export function constrainByAssignments(model: FlatModel): void {
  const { terms, selector } = model;
  const groups = groupByVariable(model.assignments);
  checkOrder(model.assignments, groups);
  for (const [variable, group] of groups) {
    const current = terms.variable(variable);
    for (const { moment, value } of group) {
      if (moment !== 'next')
        (moment === 'init' ? model.initial : model.invariants).push(terms.in(current, value));
    }
    const updates = group.filter(({ moment }) => moment === 'next');
    if (updates.length === 0) continue;
    // While a process rests, the variables that it assigns keep their values.
    const moves = (process: string): Term =>
      selector ? terms.equal(terms.variable(selector), terms.constant(process)) : terms.true;
    const next = updates.reduce(
      (resting, { process, value }) => terms.if(moves(process), value, resting),
      current,
    );
    model.transitions.push(terms.in(terms.next(current), next));
  }
}
