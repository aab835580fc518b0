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

/** Something that a verdict rests on: an assumption of the lowering, a bound, or a reading of an open question. */
export interface ListedAssumption extends Assumption {
  /** The name to give as an example when it is folded with others. */
  about?: string;
  /** The event that the settings must offer to make it true. */
  offers?: string;
}

export interface Result {
  /** The same for the same question about a changed model. */
  id: string;
  kind: ResultKind;
  subject: string;
  /** The name of a property that the model states itself. */
  name?: string;
  verdict: 'holds' | 'fails' | 'unknown';
  engine: EngineName;
  /** The engines that can answer the same question. */
  confirmableBy?: EngineName[];
  /** At most three sentences, with like assumptions folded into one. The verdict is only as good as they are. */
  assumptions: string[];
  /** For each of those sentences, the ids of the report's assumptions that it stands for. */
  restsOn?: string[][];
  /** Why the verdict is `unknown`. */
  reason?: string;
  reasonCode?: ReasonCode;
  vacuous?: boolean;
  /** For a failed time bound: the nearest one that holds. */
  tightestBound?: { milliseconds: number; formula: string };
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
  /** For a transition that never fires: the ids of the results that say that its targets are never reached. */
  leadsTo?: string[];
  /** Where a default of ours is the cause: settings under which the check was repeated, and found nothing. */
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
  assumptions: ListedAssumption[];
  reachableStates: string | null;
  diagnostics: Diagnostic[];
}

export function emptyReport(diagnostics: Diagnostic[]): Report {
  return { results: [], warnings: [], assumptions: [], reachableStates: null, diagnostics };
}
