import { count } from '../diagrams/assignments';
import { FALSE, TRUE, type Diagrams } from '../diagrams/diagrams';
import type { Bdd } from '../diagrams/kernel';
import { Compiler } from '../encoding/compiler';
import type { Event } from '../encoding/events';
import { Layout, type Order } from '../encoding/layout';
import { ModelErrors } from '../encoding/model-errors';
import { indicesOf } from '../encoding/supports';
import type { FlatModel } from '../language/flat-model';
import { flatten, READS_INPUT, READS_NEXT, type Term } from '../language/term';
import { cluster } from './clusters';
import { Fairness, recurrenceOf, type Recurrence } from './fairness';
import { Machine, type Move } from './machine';
import { Search } from './search';

/** The work that is spent on a shortest path from the initial states, beyond what reachability itself took. */
const PATIENCE = 2_000_000;

/** A model's relation and reachable states under one variable order. Making it throws the model's errors. */
export class StateSpace {
  readonly compiler: Compiler;
  readonly errors: ModelErrors;
  readonly machine: Machine;
  readonly initial: Bdd;
  readonly reachable: Bdd;
  readonly fromInitial: Search;
  /** What lives as long as the state space. */
  readonly held: Bdd[];
  private justice?: Recurrence[];

  constructor(
    readonly diagrams: Diagrams,
    readonly model: FlatModel,
    events: Event[],
    order: Order,
  ) {
    const layout = new Layout(order);
    this.held = diagrams.hold();
    this.compiler = new Compiler(diagrams, layout, model.terms);
    this.errors = new ModelErrors(model, this.compiler);
    const error = this.errors.inModel();
    if (error) throw error;
    const stateLevels = layout.levels(model.variables.filter(({ role }) => role !== 'input'));
    const inputLevels = layout.levels(model.variables.filter(({ role }) => role === 'input'));
    const moves = events.flatMap((event) => diagrams.discarding(() => this.moveOf(event)));
    const space = { diagrams, layout, stateLevels, inputLevels, care: TRUE };
    const machine = new Machine(space, moves, this.held);
    this.initial = diagrams.scope(() => this.initialStates());
    this.compiler.forget();
    this.reachable = machine.closure(this.initial, 'forward', TRUE);
    this.machine = moves.some(({ parts }) => parts.length > 1)
      ? new Machine(
          { ...space, care: this.reachable },
          moves.map((move) => this.simplified(move)),
          this.held,
        )
      : machine;
    this.fromInitial = new Search(
      this.machine,
      this.initial,
      this.reachable,
      PATIENCE + diagrams.work,
      this.held,
    );
  }

  private initialStates(): Bdd {
    const { compiler, diagrams, model } = this;
    const given = flatten('and', [...model.initial, ...model.invariants]).map((term) =>
      compiler.condition(term),
    );
    const valid = model.variables
      .filter(({ role }) => role !== 'input')
      .map((each) => compiler.validity(each, 0));
    // Most conjuncts fix one variable. Those go first, since they keep the others from multiplying out.
    const isSmall = (f: Bdd): boolean => diagrams.size(f) <= 32;
    const start = diagrams.and(diagrams.all(given.filter(isSmall)), diagrams.all(valid));
    return given.filter((f) => !isSmall(f)).reduce((states, f) => diagrams.and(states, f), start);
  }

  private moveOf(event: Event): Move[] {
    const { compiler, diagrams, model } = this;
    const variables = indicesOf(event.written).map((index) => model.variables[index]);
    const levels = compiler.layout.levels(variables);
    const written = diagrams.cube(levels);
    const conjuncts = event.conjuncts.map((term) => {
      const f = term.flags & READS_INPUT ? compiler.stepCondition(term) : compiler.condition(term);
      return term.flags & READS_NEXT ? diagrams.holdUnwritten(f, written) : f;
    });
    const valid = variables.map((variable) => compiler.validity(variable, 1));
    const parts = cluster(diagrams, [...conjuncts, ...valid], compiler.layout.levelCount);
    this.held.push(written, ...parts);
    return parts.includes(FALSE) ? [] : [{ parts, levels, written }];
  }

  /** Searching backwards through a product would otherwise spend most of its time on unreachable states. */
  private simplified(move: Move): Move {
    const { diagrams, compiler, reachable } = this;
    if (move.parts.length === 1) return move;
    const parts = move.parts.map((part) => diagrams.simplify(part, reachable));
    return { ...move, parts: cluster(diagrams, parts, compiler.layout.levelCount) };
  }

  count(): bigint {
    return count(this.diagrams, this.reachable, this.machine.space.stateLevels);
  }

  private recurrence(term: Term, held: Bdd[]): Recurrence {
    const { compiler, diagrams, machine, model } = this;
    return diagrams.discarding(() =>
      recurrenceOf(
        machine,
        compiler.stepCondition(term),
        compiler.stepCondition(model.terms.not(term)),
        held,
      ),
    );
  }

  /** The model's JUSTICE, and more constraints, on the paths of a machine. */
  fairness(
    machine: Machine,
    held: Bdd[],
    justice: Term[] = [],
    compassion: FlatModel['compassion'] = [],
  ): Fairness {
    this.justice ??= [...new Set(this.model.justice)].map((term) => this.recurrence(term, this.held));
    const constraints = {
      justice: [...justice.map((term) => this.recurrence(term, held)), ...this.justice],
      compassion: compassion.map(({ premise, response }) => ({
        premise: this.recurrence(premise, held),
        response: this.recurrence(response, held),
      })),
    };
    return new Fairness(machine, constraints, held);
  }
}
