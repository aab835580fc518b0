import { count } from '../bdd/assignments';
import { TRUE, type BddManager } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import { Compiler } from '../encoding/compiler';
import type { Event } from '../encoding/events';
import { Layout, type Order } from '../encoding/layout';
import { ModelErrors } from '../encoding/model-errors';
import type { FlatModel } from '../language/flat-model';
import { flatten, type Term } from '../language/term';
import { cluster } from './clusters';
import { Fairness, recurrenceOf, type Recurrence } from './fairness';
import { Machine, type Move } from './machine';
import { compileMoves } from './moves';
import { Search } from './search';

/** The work that is spent on a shortest path from the initial states, beyond what reachability itself took. */
const PATIENCE = 2_000_000;

/** A model's relation and reachable states under one variable order. Making it throws the model's errors. */
export class StateSpace {
  /** For what is asked about reachable states only. */
  readonly compiler: Compiler;
  readonly errors: ModelErrors;
  readonly machine: Machine;
  readonly initial: Bdd;
  readonly reachable: Bdd;
  readonly fromInitial: Search;
  /** What lives as long as the state space. */
  readonly held: Bdd[];
  private readonly exact: Compiler;
  private justice?: Recurrence[];

  constructor(
    readonly bdds: BddManager,
    readonly model: FlatModel,
    events: Event[],
    order: Order,
  ) {
    const layout = new Layout(order);
    this.held = bdds.hold();
    const exact = (this.exact = new Compiler(bdds, layout, model.terms));
    this.errors = new ModelErrors(model, exact);
    const error = this.errors.inModel();
    if (error) throw error;
    const stateLevels = layout.levels(model.variables.filter(({ role }) => role !== 'input'));
    const inputLevels = layout.levels(model.variables.filter(({ role }) => role === 'input'));
    const space = { bdds, layout, stateLevels, inputLevels, care: TRUE };
    this.initial = bdds.scope(() => this.initialStates());
    const changing = compileMoves(
      events.filter(({ written }) => written),
      model,
      exact,
      this.held,
    );
    exact.forget();
    this.reachable = new Machine(space, changing, this.held).closure(this.initial, 'forward', TRUE);
    this.compiler = new Compiler(bdds, layout, model.terms, this.reachable);
    // A step that changes nothing is often guarded by "no other step is enabled", which is small only within reach.
    const idle = compileMoves(
      events.filter(({ written }) => !written),
      model,
      this.compiler,
      this.held,
    );
    const moves = [...changing, ...idle].map((move) => this.simplified(move));
    this.machine = new Machine({ ...space, care: this.reachable }, moves, this.held);
    this.fromInitial = new Search(
      this.machine,
      this.initial,
      this.reachable,
      PATIENCE + bdds.work,
      this.held,
    );
  }

  private initialStates(): Bdd {
    const { exact: compiler, bdds, model } = this;
    const given = flatten('and', [...model.initial, ...model.invariants]).map((term) =>
      compiler.condition(term),
    );
    const valid = model.variables
      .filter(({ role }) => role !== 'input')
      .map((each) => compiler.validity(each, 0));
    // Most conjuncts fix one variable. Those go first, since they keep the others from multiplying out.
    const isSmall = (f: Bdd): boolean => bdds.size(f) <= 32;
    const start = bdds.and(bdds.all(given.filter(isSmall)), bdds.all(valid));
    return given.filter((f) => !isSmall(f)).reduce((states, f) => bdds.and(states, f), start);
  }

  /** Searching backwards through a product would otherwise spend most of its time on unreachable states. */
  private simplified(move: Move): Move {
    const { bdds, compiler, reachable } = this;
    if (move.parts.length === 1) return move;
    const parts = move.parts.map((part) => bdds.simplify(part, reachable));
    return { ...move, parts: cluster(bdds, parts, compiler.layout.levelCount) };
  }

  /** Frees the diagrams of terms. */
  forget(): void {
    this.exact.forget();
    this.compiler.forget();
  }

  count(): bigint {
    return count(this.bdds, this.reachable, this.machine.space.stateLevels);
  }

  private recurrence(term: Term, held: Bdd[]): Recurrence {
    const { compiler, bdds, machine, model } = this;
    return bdds.discarding(() =>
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
