import { parseInstructions } from './parse-instructions';
import type { Instruction } from './syntax';

/** The trees of a model's code. Each text is parsed once. */
export class Program {
  private readonly effects = new Map<string, Instruction[]>();

  instructions(text: string): Instruction[] {
    if (!this.effects.has(text)) this.effects.set(text, parseInstructions(text));
    return this.effects.get(text)!;
  }
}
