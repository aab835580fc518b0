import type { Harness } from './harness/harness';
import type { Job, Measurement } from './jobs';

/** One run that takes longer than this is not repeated. */
const LONG_SECONDS = 4;

export interface Context {
  harness: Harness;
  /** Runs a job in Chromium, or in Node if that was asked for. */
  run(job: Job): Promise<Measurement>;
  /** Small models, each run once: it shows that everything works, and measures little. */
  quick: boolean;
  corpus: string;
  /** The `dist` folder of the release that a first visit is compared with. */
  earlier?: string;
  /** A real system of objects, from another project. */
  system?: string;
  /** Whether the model with this name was asked for. */
  wants(name: string): boolean;
}

export interface Row {
  measure: string;
  target: string;
  result: string;
  /** Undefined when it could not be measured. */
  met?: boolean;
  /** A table of the single models, with its heading first. */
  details?: string[][];
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The middle one of three runs. `first` is a run that has been made already. */
export async function medianRun<Run extends { seconds: number }>(
  { quick }: Context,
  run: () => Promise<Run> | Run,
  first?: Run,
): Promise<Run> {
  const runs = [first ?? (await run())];
  while (!quick && runs.length < 3 && runs[0].seconds < LONG_SECONDS) runs.push(await run());
  const seconds = median(runs.map((each) => each.seconds));
  return runs.find((each) => each.seconds === seconds)!;
}

export function isDecided({ verdicts }: Measurement): boolean {
  return !verdicts.includes('unknown');
}

/**
 * Throws when two finished runs differ in a verdict or a count. NuSMV prints its verdicts in an order of its own,
 * and its counts to six digits.
 */
export function assertAgreement(model: string, ours: Measurement, peer: Measurement): void {
  if (!isDecided(ours) || !isDecided(peer)) return;
  const summary = ({ verdicts }: Measurement): string => verdicts.toSorted().join();
  const tolerance = peer.states?.includes('e') ? 1e-5 : 0;
  const countsDiffer =
    peer.states !== undefined && !(Math.abs(Number(ours.states) / Number(peer.states) - 1) <= tolerance);
  if (summary(ours) !== summary(peer) || countsDiffer) {
    throw new Error(`Disagreement on ${model}: ${JSON.stringify(ours)} against ${JSON.stringify(peer)}`);
  }
}

export function figure(value: number): string {
  if (value >= 1e9) return value.toExponential(1).replace('+', '');
  return value.toLocaleString(
    'en',
    value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: value < 1 ? 2 : 3 },
  );
}

export function secondsOf(measurement: Measurement): string {
  return isDecided(measurement)
    ? figure(measurement.seconds)
    : `gave up after ${figure(measurement.seconds)}`;
}

export function statesOf({ states }: Measurement): string {
  return states ? figure(Number(states)) : '';
}

export function megabytes(bytes: number): string {
  return figure(bytes / 2 ** 20);
}
