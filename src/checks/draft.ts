import type { Bound } from '../semantics/lowered';
import type { Diagnostic } from '../source/diagnostic';
import type { Valuation } from '../system/interpreter';
import type { DraftRemedy } from './remedies';
import type { ListedAssumption, Result, Warning } from './report';

/** A result while the checks still work on it. `publish` words it, and leaves out `notes`. */
export interface DraftResult extends Omit<Result, 'assumptions' | 'restsOn' | 'remedy'> {
  assumptions: ListedAssumption[];
  /** Not tried yet. */
  remedy?: DraftRemedy;
  notes?: {
    /** One run settles the verdict, so further runs cannot change it. */
    isShownByRun?: boolean;
    /** No arrow leads to the state, so no reading of the model's code or events can change the verdict. */
    isOrphan?: boolean;
    /** Where its run ends. */
    lastState?: Valuation;
    bound?: Bound;
  };
}

export interface DraftReport {
  results: DraftResult[];
  warnings: Warning[];
  diagnostics: Diagnostic[];
}

/** The part of a result that comes from the answer to one question. */
export type Judgement = Pick<
  DraftResult,
  | 'verdict'
  | 'engine'
  | 'assumptions'
  | 'reason'
  | 'reasonCode'
  | 'trace'
  | 'decidingStep'
  | 'confirmableBy'
  | 'notes'
>;

/** Made of names, so that an id outlives a new export. Namesakes are numbered. */
export class ResultIds {
  readonly #counts = new Map<string, number>();

  next(kind: Result['kind'] | 'warning', ...names: string[]): string {
    const id = [kind, ...names].join(':');
    const count = (this.#counts.get(id) ?? 0) + 1;
    this.#counts.set(id, count);
    return count === 1 ? id : `${id}#${count}`;
  }
}
