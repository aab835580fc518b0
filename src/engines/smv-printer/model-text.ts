import type { Translation } from '../engine';
import { atomsOf } from '../../system/formula/formula';
import type { EncodedCommand, Encoding } from './encoding';
import type { Effect } from './execution';
import { ExpressionPrinter, literal, wrapped } from './expression-printer';
import type { Declaration, Expression } from './expressions';
import { comment } from './names';
import { formulaText, type Specification } from './specifications';

const MOST_MARKS_LISTED = 24;

export interface ModelText extends Translation {
  /** For each specification: the line of its keyword. */
  specificationLines: number[];
}

export interface ModelParts {
  encoding: Encoding;
  fair: boolean;
  specifications: (Specification & { name: string })[];
  /** Comments for the end. */
  remarks: string[];
}

function declarationLines({ name, sort, min, max, note }: Declaration): string[] {
  const range = sort === 'boolean' ? 'boolean' : `${literal(min, 'integer')}..${max}`;
  const type = typeof sort === 'object' ? `{${sort.names.join(', ')}}`.split(' ') : [range];
  return wrapped(`  ${name} : `, type, note ? `;  ${comment(note)}` : ';', true);
}

function justiceOf(encoding: Encoding): { note: string; condition: Expression }[] {
  const { system, expressions } = encoding;
  const weak = system.fairness
    .filter(({ commands }) => commands.length > 0)
    .map(({ name, commands }) => ({
      note: `${name}: it cannot stay enabled for ever without a step`,
      condition: expressions.any([encoding.taken(commands), expressions.not(encoding.anyEnabled(commands))]),
    }));
  const assumed = system.justice.map((term) => ({
    note: 'Assumed again and again',
    condition: encoding.condition(term),
  }));
  return [...weak, ...assumed];
}

class ModelWriter {
  private readonly lines: string[] = [];
  private readonly printer: ExpressionPrinter;
  private readonly encoding: Encoding;
  private readonly markLines: number[][];

  constructor(private readonly parts: ModelParts) {
    this.encoding = parts.encoding;
    this.printer = new ExpressionPrinter(this.encoding.declarations.names, this.encoding.expressions.count);
    this.markLines = this.encoding.system.marks.map(() => []);
  }

  write(): ModelText {
    const { encoding, printer } = this;
    const { system, declarations, commands, idle, frames, initial, start } = encoding;
    const { fair, specifications, remarks } = this.parts;
    const transitions = encoding.expressions.any([...commands, idle].map(({ relation }) => relation));
    const justice = fair ? justiceOf(encoding) : [];
    const named = [...commands, idle].flatMap(({ enabled, relation }) => [enabled, relation]);
    const roots = [
      ...[...named, ...frames.definitions].map(({ operands }) => operands[0]),
      initial.condition,
      transitions,
      ...justice.map(({ condition }) => condition),
      ...specifications.flatMap(({ formula }) => atomsOf(formula)),
    ];
    for (const root of roots) printer.announce(root);

    this.add([
      comment(`${system.name}, translated by Counterplay.`),
      comment('Each step runs one command c: can_c is its guard, and do_c is what it does.'),
      'MODULE main',
    ]);
    this.section(
      'VAR',
      declarations.states.flatMap((declaration) => (declaration ? declarationLines(declaration) : [])),
    );
    this.section('IVAR', declarations.inputs.flatMap(declarationLines));
    this.add(['', comment('The initial states')]);
    this.marks(start, '');
    this.statement(printer.statement('INIT ', initial.condition, ''));

    const commandLines = commands.map((command, index) => {
      const { name, optional } = system.commands[index];
      return this.command(command, optional ? `${name} (it may never happen)` : name);
    });
    this.command(idle, 'When nothing has to happen the state may repeat, so every state has a successor');
    this.add(['']);
    this.statement(printer.statement('TRANS ', transitions, ''));
    if (frames.definitions.length > 0) {
      this.add(['', comment('keep_i_to_j: the ith to the jth lasting variable stay as they are.')]);
      this.add([
        comment('clear_i_to_j: the ith to the jth of those that last for one step are reset.'),
        'DEFINE',
      ]);
      for (const frame of frames.definitions) this.definition(frame);
    }

    for (const { note, condition } of justice) {
      this.add(['', comment(note)]);
      this.statement(printer.statement('JUSTICE ', condition, ''));
    }
    const specificationLines = specifications.map(({ kind, name, note, formula }) => {
      this.add(note ? ['', comment(note)] : ['']);
      const head = `${kind} NAME ${name} := `;
      return this.statement(
        formula.kind === 'atom'
          ? printer.statement(head, formula.atom, '')
          : [head + formulaText(formula, (condition) => printer.operand(condition))],
      );
    });
    for (const remark of remarks) this.add(['', comment(remark)]);
    return {
      text: `${this.lines.join('\n')}\n`,
      commandLines,
      markLines: this.markLines,
      specificationLines,
    };
  }

  private add(lines: string[]): void {
    for (const line of lines) this.lines.push(line);
  }

  private section(keyword: string, lines: string[]): void {
    if (lines.length > 0) this.add(['', keyword, ...lines]);
  }

  /** Puts the DEFINEs that the statement needs before it, and returns its first line's number. */
  private statement(lines: string[]): number {
    const definitions = this.printer.takeDefinitions();
    if (definitions.length > 0) this.add(['DEFINE', ...definitions]);
    const first = this.lines.length + 1;
    this.add(lines);
    return first;
  }

  private definition(named: Expression): void {
    const lines = this.printer.statement(`  ${this.printer.operand(named)} := `, named.operands[0], ';');
    this.add([...this.printer.takeDefinitions(), ...lines]);
  }

  /** A step that may pass very many marks lists those that no other has, so that a deep nest is not listed at each level. */
  private marks({ passes }: Effect, margin: string): void {
    const listed = [...passes.keys()].filter(
      (mark) => passes.size <= MOST_MARKS_LISTED || this.markLines[mark].length === 0,
    );
    for (const mark of listed)
      this.markLines[mark].push(this.lines.push(margin + comment(`· ${this.encoding.system.marks[mark]}`)));
    if (listed.length < passes.size)
      this.add([margin + comment(`· ${passes.size - listed.length} more, as listed above`)]);
  }

  /** Returns the numbers of its lines. */
  private command({ enabled, effect, relation }: EncodedCommand, heading: string): number[] {
    const first = this.lines.push('') + 1;
    this.add([comment(heading), 'DEFINE']);
    this.definition(enabled);
    this.marks(effect, '  ');
    this.definition(relation);
    return Array.from({ length: this.lines.length + 1 - first }, (_, index) => first + index);
  }
}

export function modelText(parts: ModelParts): ModelText {
  return new ModelWriter(parts).write();
}
