import type { Progress } from '../engines/engine';
import type { EngineChoice } from '../engines/host';
import type { Report } from './report';

export const DEFAULT_TIMEOUT_SECONDS = 60;

/** What to check, and within which limits. It is plain data, so it can be sent to a worker. */
export interface CheckRequest {
  /** Property texts. One that cannot be read gets an `unknown` result and an error diagnostic. */
  properties?: string[];
  engine?: EngineChoice;
  /** For the whole request. */
  timeoutSeconds?: number;
  memoryMegabytes?: number;
  /** Leaves out the automatic checks, and the properties that the model states itself. */
  propertiesOnly?: boolean;
}

export interface CheckOptions extends CheckRequest {
  /** The `Date.now()` from which the time limit counts, where reading the files is to count too. */
  began?: number;
  /** Once it is aborted, the check throws its reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** While the automatic checks take long: the failures so far that have a run. The report words them afresh. */
  onFailures?: (report: Report) => void;
}
