import { IDLE, type System } from '../../system/system';
import { variablesIn, type Term } from '../../system/term';
import { Declarations } from './declarations';
import { Elimination } from './elimination';
import { Executor, expressionOf, type Effect, type Surroundings } from './execution';
import { Expressions, type Declaration, type Expression } from './expressions';
import { Frames } from './frames';
import { Updates } from './updates';

export interface EncodedCommand {
  /** Its guard, by name. */
  enabled: Expression;
  effect: Effect;
  /** Its part of the transition relation, by name. */
  relation: Expression;
}

export interface CommandSet {
  name: string;
  commands: number[];
}

/** A path's condition is that of the enclosing branch, and one more test. */
function extendsAny(path: Expression, others: Set<Expression>): boolean {
  while (path.kind === 'and') if (others.has((path = path.operands[0]))) return true;
  return false;
}

/**
 * A System as expressions. The transition relation is one disjunction of commands with frame conditions, which is
 * the fastest form for NuSMV, and lets saturation see each command as a local event. An input names the command
 * only where some property must tell commands apart, and only as finely as it must.
 */
export class Encoding {
  readonly expressions: Expressions;
  readonly declarations: Declarations;
  readonly frames: Frames;
  readonly start: Effect;
  readonly initial: Elimination;
  readonly commands: EncodedCommand[];
  readonly idle: EncodedCommand;
  readonly selector?: Declaration;
  /** The selector's value for each command that is in some set. It is 0 for the others. */
  private readonly selections = new Map<number, number>();
  private readonly updates: Updates;
  private passers?: Map<number, number[]>;

  constructor(
    readonly system: System,
    toldApart: CommandSet[],
    deadline: number,
  ) {
    const expressions = (this.expressions = new Expressions(deadline));
    const declarations = (this.declarations = new Declarations(system));
    this.frames = new Frames(system, expressions, declarations);
    this.selector = this.declareSelector(toldApart);

    const stepping: Surroundings = {
      system,
      expressions,
      before: (variable) =>
        system.variables[variable].lifetime === 'state' ? this.state(variable) : expressions.false,
      pick: (range, nth) => declarations.pick(range, nth),
    };
    const steps = new Executor(stepping);
    const guards = system.commands.map(({ guard }) => this.condition(guard));
    const effects = system.commands.map(({ guard, body }, command) =>
      steps.run(body, guards[command], variablesIn(guard)),
    );
    this.updates = new Updates(expressions, declarations, effects);
    this.commands = system.commands.map(({ name }, command) =>
      this.encode(command, name, guards[command], effects[command]),
    );
    const busy = this.commands.flatMap(({ enabled }, command) =>
      system.commands[command].optional ? [] : [enabled],
    );
    this.idle = this.encode(IDLE, 'idle', expressions.not(expressions.any(busy)), steps.run([]));

    const initialValue = (variable: number): Expression =>
      expressions.constant(system.variables[variable].initial);
    const starting: Surroundings = {
      ...stepping,
      before: initialValue,
      // These are eliminated, and never printed, so each choice can have its own.
      pick: (range) => ({ ...range, name: '', sort: 'integer' }),
    };
    this.start = new Executor(starting).run(system.start);
    const equations = declarations.states.flatMap((declaration, variable) =>
      declaration
        ? [
            expressions.compare(
              '==',
              this.state(variable),
              this.start.values.get(variable) ?? initialValue(variable),
            ),
          ]
        : [],
    );
    this.initial = new Elimination(expressions, expressions.all(equations));
  }

  /** A variable between steps. */
  state(variable: number): Expression {
    const declaration = this.declarations.states[variable];
    if (declaration) return this.expressions.variable('state', declaration);
    const { lifetime, min } = this.system.variables[variable];
    return this.expressions.constant(lifetime === 'scratch' ? 0 : min);
  }

  condition(term: Term): Expression {
    const { expressions } = this;
    const value = expressionOf(term, expressions, (leaf) =>
      leaf.kind === 'variable' ? this.state(leaf.variable) : this.anyEnabled(leaf.commands),
    );
    return expressions.truth(value);
  }

  anyEnabled(commands: number[]): Expression {
    return this.expressions.any(commands.map((command) => this.commandAt(command).enabled));
  }

  commandAt(command: number): EncodedCommand {
    return command === IDLE ? this.idle : this.commands[command];
  }

  selectionOf(command: number): number {
    return this.selections.get(command) ?? 0;
  }

  /** The step that leaves this state is one of these commands, which must be a set that is told apart. */
  taken(commands: number[]): Expression {
    return this.expressions.any(commands.map((command) => this.selected(command)));
  }

  /**
   * For each command that can pass one of the marks, the condition on the state and the inputs under which it does.
   * `rewrite` is applied to the condition of each path.
   */
  passing(marks: number[], rewrite = (path: Expression): Expression => path): Map<number, Expression> {
    const { expressions } = this;
    const passers = (this.passers ??= this.findPassers());
    const paths = new Map<number, Set<Expression>>();
    for (const mark of marks)
      for (const command of passers.get(mark) ?? []) {
        const known = paths.get(command) ?? new Set<Expression>();
        for (const path of this.commands[command].effect.passes.get(mark)!) known.add(path);
        paths.set(command, known);
      }
    return new Map(
      [...paths].map(([command, all]) => {
        const needed = all.has(expressions.true)
          ? [expressions.true]
          : [...all].filter((path) => !extendsAny(path, all));
        return [
          command,
          expressions.all([this.commands[command].enabled, expressions.any(needed.map(rewrite))]),
        ];
      }),
    );
  }

  /** The choices with which `start` passes one of the marks. */
  passingAtStart(marks: number[]): Elimination {
    const { expressions } = this;
    return new Elimination(
      expressions,
      expressions.any(marks.flatMap((mark) => this.start.passes.get(mark) ?? [])),
    );
  }

  private findPassers(): Map<number, number[]> {
    const passers = new Map(this.system.marks.map((_, mark): [number, number[]] => [mark, []]));
    this.commands.forEach(({ effect }, command) =>
      effect.passes.forEach((_, mark) => passers.get(mark)!.push(command)),
    );
    return passers;
  }

  private selected(command: number): Expression {
    const { expressions, selector } = this;
    if (!selector) return expressions.true;
    return expressions.compare(
      '==',
      expressions.variable('input', selector),
      expressions.constant(this.selectionOf(command)),
    );
  }

  /** Commands that belong to the same sets share a value. */
  private declareSelector(sets: CommandSet[]): Declaration | undefined {
    const memberships = this.system.commands.map((): number[] => []);
    sets.forEach(({ commands }, set) =>
      new Set(commands).forEach((command) => memberships[command].push(set)),
    );
    const labels = ['other'];
    const values = new Map<string, number>();
    memberships.forEach((membership, command) => {
      if (membership.length === 0) return;
      const key = membership.join();
      if (!values.has(key)) values.set(key, labels.push(`by ${sets[membership[0]].name}`) - 1);
      this.selections.set(command, values.get(key)!);
    });
    if (labels.length === 1) return undefined;
    const sort = this.declarations.enumeration(0, labels);
    return this.declarations.input(
      'step',
      { min: 0, max: labels.length - 1 },
      sort,
      'who takes the next step',
    );
  }

  private encode(command: number, name: string, guard: Expression, effect: Effect): EncodedCommand {
    const { expressions, declarations } = this;
    const enabled = expressions.named(declarations.names.make(`can ${name}`), guard);
    const changed = [...effect.values.keys()]
      .filter((variable) => declarations.states[variable])
      .sort((first, second) => first - second);
    const updates = this.updates.of(changed, effect.values);
    const parts = [enabled, this.selected(command), ...updates, ...this.frames.allBut(changed)];
    return {
      enabled,
      effect,
      relation: expressions.named(declarations.names.make(`do ${name}`), expressions.all(parts)),
    };
  }
}
