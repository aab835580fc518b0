import type { Question } from '../../../system/question';
import { assign, forEachStatement } from '../../../system/statement';
import type { Statement, System } from '../../../system/system';
import { constant, enabled, FALSE, not, type Term } from '../../../system/term';
import type { Translation } from '../../engine';
import { Bodies, type Piece } from './bodies';
import { addClaims, type LtlClaim, type SystemWithClaims, wholeFormula } from './claims';
import { Data } from './data';
import { Terms } from './terms';
import { comment, Identifiers, type Line, Writer } from './text';

function markWatchers(questions: Question[]): Map<number, number[]> {
  const watchers = new Map<number, number[]>();
  questions.forEach((question, index) => {
    if (question.kind !== 'neverMarked') return;
    for (const mark of new Set(question.marks))
      watchers.set(mark, [...(watchers.get(mark) ?? []), index + 1]);
  });
  return watchers;
}

function announce(text: string): Piece {
  return { kind: 'promela', text: `printf("${text}\\n")` };
}

class Printer {
  private readonly system: System;
  readonly claimed: SystemWithClaims;
  private readonly data: Data;
  private readonly terms: Terms;
  private readonly bodies: Bodies;
  private readonly clearPulses: Statement[] = [];
  private readonly scratchOfProcedure = new Map<number, Set<number>>();

  constructor(
    original: System,
    private readonly questions: Question[],
  ) {
    this.claimed = addClaims(original, questions);
    this.system = this.claimed.system;
    const { variables, procedures } = this.system;
    const body = variables.flatMap(({ lifetime }, index) =>
      lifetime === 'pulse' ? [assign(index, FALSE)] : [],
    );
    if (body.length > 0) {
      this.clearPulses.push({
        kind: 'call',
        procedure: procedures.push({ name: 'forget last step', body }) - 1,
      });
    }
    const identifiers = new Identifiers();
    this.data = new Data(this.system, identifiers, original.variables.length);
    this.terms = new Terms(this.system, this.data, identifiers);
    this.bodies = new Bodies(this.system, this.data, this.terms, identifiers, markWatchers(questions));
  }

  size(): number {
    const { start, commands } = this.system;
    return commands.reduce(
      (sum, { body }) => sum + 4 + this.bodies.extent(body).size,
      this.bodies.extent(start).size,
    );
  }

  /** All but the formulas. */
  modelLines(): Line[] {
    // The process is written first, since the declarations cover only what it uses.
    const process = new Writer();
    process.block('active proctype model() {', () => this.writeProcess(process), '}');
    process.line('');
    const head = new Writer();
    this.writeHeader(head);
    this.data.declare(head);
    if (this.bodies.shiftsQueues) head.line(`int queue_index; ${comment('0 between steps')}`);
    head.line('');
    this.terms.define(head);
    head.line('');
    const lines = [...head.lines, ...this.bodies.inlines.lines, ...process.lines];
    return lines.filter(({ text }, index) => text !== '' || lines[index - 1].text !== '');
  }

  private writeHeader(out: Writer): void {
    const claim = this.claimed.claims.at(0);
    const paragraph = [
      'Each pass through the loop of `model` is one step. In a d_step, `if` takes its first true option.',
      '',
      '  spin -a model.pml',
      '  cc -O2 -DNOCLAIM -DBFS -o pan pan.c && ./pan -m1000000    tests every check(...)',
      ...(claim ? [`  cc -O2 -o pan pan.c && ./pan -a -m1000000 -N ${claim.name}    tests one formula`] : []),
      '  spin -t model.pml    replays a counterexample',
    ];
    out.line(comment(`${this.system.name}, translated by Counterplay.`));
    out.line('/*');
    for (const line of paragraph) out.line(` * ${line}`.trimEnd());
    out.line(' */');
    out.line('');
    if (!this.questions.some(({ kind }) => kind === 'invariant' || kind === 'neverMarked')) return;
    out.line('#ifndef check');
    out.line('#define check(question, condition) assert(condition)');
    out.line('#endif');
    out.line('');
  }

  private scratchIn(body: Statement[]): Set<number> {
    const scratch = new Set<number>();
    forEachStatement(body, (statement) => {
      if (statement.kind === 'call') {
        const { procedure } = statement;
        const called =
          this.scratchOfProcedure.get(procedure) ?? this.scratchIn(this.system.procedures[procedure].body);
        this.scratchOfProcedure.set(procedure, called);
        for (const variable of called) scratch.add(variable);
      } else if (
        'variable' in statement &&
        this.system.variables[statement.variable].lifetime === 'scratch'
      ) {
        scratch.add(statement.variable);
      }
    });
    return scratch;
  }

  private tidied(body: Statement[]): Statement[] {
    return [...body, ...[...this.scratchIn(body)].map((variable) => assign(variable, FALSE))];
  }

  private writeProcess(out: Writer): void {
    const { variables, queues, start } = this.system;
    const { afterStep } = this.claimed;
    const filledSlots = queues
      .flatMap(({ slots }) => slots.flat())
      .filter((slot) => variables[slot].initial !== 0)
      .map((slot) => assign(slot, constant(variables[slot].initial)));
    const opening = [announce('start'), ...filledSlots, ...this.tidied(start), ...afterStep];
    if (this.bodies.isOneDStep(opening))
      out.block('d_step {', () => this.bodies.writePlain(out, opening), '};');
    else out.block('atomic {', () => this.bodies.writeMixed(out, opening), '};');
    out.line('end:');
    out.line('do');
    if (afterStep.length === 0) this.writeSteps(out, 'atomic {');
    else {
      out.option('atomic {', () => {
        out.line('if');
        this.writeSteps(out, '{');
        out.line('fi;');
        this.bodies.writeMixed(out, afterStep);
      });
    }
    this.questions.forEach((question, index) => {
      if (question.kind !== 'invariant') return;
      out.line(comment(`Question ${index + 1}: an invariant`));
      out.line(
        `:: d_step { ${this.terms.condition(not(question.condition))} -> check(${index + 1}, false) }`,
      );
    });
    out.line('od');
  }

  private writeSteps(out: Writer, sequence: string): void {
    const writeStep = (name: string, guard: Term, body: Piece[]): void => {
      const plain = this.bodies.isOneDStep(body);
      out.line(comment(name));
      out.option(plain ? 'd_step {' : sequence, () => {
        out.line(`${this.terms.condition(guard)} ->`);
        if (plain) this.bodies.writePlain(out, body);
        else this.bodies.writeMixed(out, body);
      });
    };
    const { commands } = this.system;
    commands.forEach(({ name, guard, body }, command) => {
      const first = out.lines.length;
      writeStep(name, guard, [announce(`step ${command}`), ...this.clearPulses, ...this.tidied(body)]);
      for (const line of out.lines.slice(first)) line.command = command;
    });
    const required = commands.flatMap(({ optional }, command) => (optional ? [] : [command]));
    // Without pulses an idle step changes nothing, so only a claim can tell that it happened.
    const onlyChecks = this.questions.length > 0 && this.claimed.claims.length === 0;
    if (onlyChecks && this.clearPulses.length === 0 && commands.length > 0) return;
    writeStep('Nothing has to happen', not(enabled(required)), [announce('idle'), ...this.clearPulses]);
  }

  claimLines(): Line[] {
    const out = new Writer();
    if (this.claimed.claims.length > 0)
      out.line(comment('The first state precedes the start, so formulas skip it.'));
    for (const claim of this.claimed.claims) {
      if (claim.formula.includes('(X ')) out.line(comment('X needs a spin that was compiled with -DNXT.'));
      out.line(`ltl ${claim.name} { ${wholeFormula(claim)} }`);
    }
    this.questions.forEach(({ kind }, index) => {
      if (kind !== 'ctl' && kind !== 'recoverable') return;
      out.line(comment(`Question ${index + 1} is about branching time, which SPIN cannot check.`));
    });
    return out.lines;
  }
}

function textOf(lines: Line[]): string {
  return `${lines
    .map(({ text }) => text)
    .join('\n')
    .trimEnd()}\n`;
}

export interface PromelaModel {
  /** About how many statements SPIN sees once it has expanded the inlines. */
  statements: number;
  claims: LtlClaim[];
  /** What `toPromela` prints before the formulas. */
  print(): string;
}

export function promelaModel(system: System, questions: Question[]): PromelaModel {
  const printer = new Printer(system, questions);
  return {
    statements: printer.size(),
    claims: printer.claimed.claims,
    print: () => textOf(printer.modelLines()),
  };
}

/** The System, which has no sliced variables, as one Promela process. Questions are numbered from 1. */
export function toPromela(system: System, questions: Question[]): Translation {
  const printer = new Printer(system, questions);
  const lines = [...printer.modelLines(), ...printer.claimLines()];
  const commandLines = system.commands.map((): number[] => []);
  const markLines = system.marks.map((): number[] => []);
  lines.forEach(({ command, mark }, index) => {
    if (command !== undefined) commandLines[command].push(index + 1);
    if (mark !== undefined) markLines[mark]?.push(index + 1);
  });
  return { text: textOf(lines), commandLines, markLines };
}
