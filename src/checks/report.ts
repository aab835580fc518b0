import type { EngineName } from '../engines/engine';
import type { NoAnswer } from '../engines/portfolio';
import type { Diagnostic } from '../source/diagnostic';
import type { Span } from '../source/span';
import type { ElementId } from '../model/element';
import type { Settings } from '../model/settings';
import type { Assumption } from '../semantics/lowered';
import type { Trace, TruthRow } from '../trace/trace';

export type ResultKind =
  | 'reachable'
  | 'fires'
  | 'deadlock-free'
  | 'never-stuck'
  | 'livelock-free'
  | 'within-bounds'
  | 'assertion'
  | 'property';

export type ReasonCode =
  NoAnswer | 'unreadable-property' | 'no-fair-run' | 'too-many-orders' | 'trace-rejected';

export interface Result {
  /** The same for the same question about a changed model. */
  id: string;
  kind: ResultKind;
  subject: string;
  /** The name of a property that the model states itself. */
  name?: string;
  verdict: 'holds' | 'fails' | 'unknown';
  engine: EngineName;
  /** Sentences. With any, the verdict is only as good as they are. */
  assumptions: string[];
  /** Why the verdict is `unknown`. */
  reason?: string;
  reasonCode?: ReasonCode;
  vacuous?: boolean;
  /** A counterexample, or the witness of an existential property. */
  trace?: Trace;
  /** A few plain sentences in the author's names. */
  explanation?: string[];
  decidingStep?: number;
  truth?: TruthRow[];
  /** The verdict says that something can happen, so assumptions make it "possible" rather than conditional. */
  existential?: boolean;
  /** The id of the result that this one is a consequence of. */
  causedBy?: string;
  /** Where a default of ours is the cause: the settings that would lift it. */
  remedy?: { label: string; settings: Settings };
  object?: string;
  element?: ElementId;
  position?: Span;
  /** From an `.smv` file. */
  line?: number;
  instance?: string;
}

/** A finding that breaks no rule, and does not change the exit code. */
export interface Warning {
  id: string;
  code: string;
  message: string;
  object: string;
  element?: ElementId;
  trace?: Trace;
}

export interface Report {
  results: Result[];
  warnings: Warning[];
  assumptions: Assumption[];
  reachableStates: string | null;
  diagnostics: Diagnostic[];
}

export function emptyReport(diagnostics: Diagnostic[]): Report {
  return { results: [], warnings: [], assumptions: [], reachableStates: null, diagnostics };
}
