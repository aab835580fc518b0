import type { Diagnostic, Outcome } from '../source/diagnostic';

/** What a command has to say, for people and for programs. */
export interface Output {
  code: number;
  text: () => string;
  json?: object;
}

export function answer(output: Output, diagnostics: Diagnostic[] = []): Outcome<Output> {
  return { ok: true, value: output, diagnostics };
}
