import type { Span } from './span';

export interface Diagnostic {
  severity: 'error' | 'warning' | 'info';
  /** Stable and in kebab case, such as `dangling-reference`. */
  code: string;
  /** Names the cause and says what to do. */
  message: string;
  position?: Span;
  /** The id of the model element concerned. */
  element?: string;
}

/** Bad input is returned, never thrown. */
export type Outcome<T> =
  { ok: true; value: T; diagnostics: Diagnostic[] } | { ok: false; diagnostics: Diagnostic[] };

export function refuse(code: string, message: string, position?: Span): Outcome<never> {
  return { ok: false, diagnostics: [{ severity: 'error', code, message, position }] };
}
