import type { System } from '../../../system/system';
import type { Term } from '../../../system/term';
import { type Data, integer } from './data';
import type { Identifiers, Writer } from './text';

/** clang recurses once for each operand of a flat chain, and a worker's stack is small. */
const LONGEST_CHAIN = 16;

function chain(operands: string[], separator: string): string {
  if (operands.length <= LONGEST_CHAIN) return operands.join(separator);
  const size = Math.ceil(operands.length / LONGEST_CHAIN);
  const groups = Array.from({ length: Math.ceil(operands.length / size) }, (_, group) =>
    chain(operands.slice(group * size, (group + 1) * size), separator),
  );
  return groups.map((group) => `(${group})`).join(separator);
}

interface Macro {
  name: string;
  body: string;
}

/** Prints terms. Which commands are enabled is said through macros. */
export class Terms {
  /** How many characters the macros printed so far will expand to. */
  expansion = 0;
  private readonly guards = new Map<number, Macro>();
  private readonly sets = new Map<string, Macro>();

  constructor(
    private readonly system: System,
    private readonly data: Data,
    private readonly identifiers: Identifiers,
  ) {}

  /** `beside` is a variable whose labels a constant should borrow. */
  print(term: Term, beside?: number): string {
    switch (term.kind) {
      case 'constant':
        if (term.label !== undefined) return this.data.labelled(term.value, term.label);
        return beside === undefined ? integer(term.value) : this.data.valueOf(beside, term.value);
      case 'variable':
        return this.data.variable(term.variable);
      case 'not':
        return `!${term.operand.kind === 'not' ? `(${this.print(term.operand)})` : this.operand(term.operand)}`;
      case 'and':
      case 'or': {
        if (term.operands.length === 0) return `${term.kind === 'and'}`;
        if (term.operands.length === 1) return `${this.operand(term.operands[0])} != 0`;
        const operands = term.operands.map((operand) =>
          operand.kind === 'compare' ? this.print(operand) : this.operand(operand),
        );
        return chain(operands, term.kind === 'and' ? ' && ' : ' || ');
      }
      case 'compare': {
        const variable = term.left.kind === 'variable' ? term.left.variable : undefined;
        return `${this.operand(term.left)} ${term.operator} ${this.operand(term.right, variable)}`;
      }
      case 'arithmetic':
        return `${this.operand(term.left)} ${term.operator} ${this.operand(term.right)}`;
      case 'conditional':
        return `(${this.print(term.test)} -> ${this.print(term.then, beside)} : ${this.print(term.otherwise, beside)})`;
      case 'enabled':
        return this.enabled(term.commands);
    }
  }

  /** As a statement that blocks while the term is 0. */
  condition(term: Term): string {
    return term.kind === 'constant' ? `${term.value !== 0}` : this.print(term);
  }

  define(out: Writer): void {
    for (const { name, body } of [...this.guards.values(), ...this.sets.values()]) {
      const lines = `#define ${name} (${body})`.split('\n');
      lines.forEach((line, index) => out.line(index < lines.length - 1 ? `${line} \\` : line));
    }
  }

  private operand(term: Term, beside?: number): string {
    const text = this.print(term, beside);
    return ['and', 'or', 'compare', 'arithmetic'].includes(term.kind) ? `(${text})` : text;
  }

  private guard(command: number): string {
    const { name, guard } = this.system.commands[command];
    const macro = this.guards.get(command) ?? {
      name: this.identifiers.make('can', name),
      body: `${this.isTruthValue(guard) ? this.condition(guard) : `${this.operand(guard)} != 0`}`,
    };
    this.guards.set(command, macro);
    this.expansion += 2 * macro.body.length + 8;
    return macro.name;
  }

  private isTruthValue(term: Term): boolean {
    if (term.kind === 'variable') return this.system.variables[term.variable].type === 'boolean';
    return term.kind !== 'arithmetic' && term.kind !== 'conditional';
  }

  private enabled(commands: number[]): string {
    const guards = commands.map((command) => this.guard(command));
    if (guards.length <= 1) return guards[0] ?? 'false';
    const key = commands.join();
    const macro = this.sets.get(key) ?? {
      name: `any_enabled_${this.sets.size + 1}`,
      body: chain(guards, '\n  || '),
    };
    this.sets.set(key, macro);
    return macro.name;
  }
}
