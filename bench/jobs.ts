// What is timed of Counterplay. Each job runs alike in a Chromium worker and in Node.
import type { EngineHost } from '../src/engines/host';
import { layoutBehaviour } from '../src/diagram/layout';
import type { EngineLimits, EngineName } from '../src/engines/engine';
import { checkSmv } from '../src/smv/checker/check-smv';
import { toSmv } from '../src/engines/smv-printer/to-smv';
import { toPromela } from '../src/engines/spin/promela/print';
import { loadDetector } from '../src/formats/text';
import { defaultSettings } from '../src/model/settings';
import { Session } from '../src/session/session';
import type { Benchmark, ModelFile } from './models/families';
import { type Asked, problemOf, readBenchmark } from './problem';

export interface Measurement {
  seconds: number;
  verdicts: string[];
  states?: string;
  /** The rise in the process's peak resident memory. Only Node can tell. */
  bytes?: number;
  /** The length of a translation. */
  characters?: number;
}

export type Job =
  | { kind: 'smv'; text: string }
  | {
      kind: 'engine';
      engine: EngineName;
      benchmark: Benchmark;
      asked: Asked[];
      /** Whether reading and lowering count too. */
      fromFile?: boolean;
      /** Checked first and not timed, so that SPIN's compiler is loaded. */
      warmUp?: Benchmark;
    }
  /** As `check` does it with `auto`, from the file: the automatic checks, or else one property. */
  | { kind: 'check'; file: ModelFile; property?: string; seconds: number }
  | { kind: 'front' | 'toSmv'; benchmark: Benchmark; warmUp: Benchmark };

/** A job that takes longer is reported as unknown. */
export const LIMIT_SECONDS = 40;
const MEMORY_BYTES = 2 ** 30;

function limits(): EngineLimits {
  return { deadline: Date.now() + 1000 * LIMIT_SECONDS, memoryBytes: MEMORY_BYTES };
}

async function timed(work: () => Promise<Omit<Measurement, 'seconds'>>): Promise<Measurement> {
  const start = performance.now();
  const result = await work();
  return { ...result, seconds: (performance.now() - start) / 1000 };
}

async function readLayOutAndTranslate(benchmark: Benchmark): Promise<void> {
  const model = readBenchmark(benchmark);
  await layoutBehaviour(model, model.behaviours[0].id);
  const { system, questions } = problemOf(benchmark, ['deadlock'], model);
  toSmv(system, questions);
  toPromela(system, questions);
}

function smvOf(benchmark: Benchmark): string {
  const { system, questions } = problemOf(benchmark, ['deadlock']);
  return toSmv(system, questions).text;
}

/** `beforeTiming` is called when all preparation is done. */
export async function runJob(
  job: Job,
  host: EngineHost,
  beforeTiming = (): void => {},
): Promise<Measurement> {
  switch (job.kind) {
    case 'smv':
      return timed(async () => {
        const outcome = await checkSmv(job.text, limits(), { traces: 'none' });
        if (!outcome.ok) throw new Error(outcome.refusal.message);
        return {
          verdicts: outcome.properties.map((result) =>
            String(('distance' in result ? result.distance : undefined) ?? result.verdict),
          ),
          states: outcome.reachableStates,
        };
      });
    case 'engine': {
      const engine = await host.loadEngine(job.engine);
      if (job.warmUp) {
        const { system, questions } = problemOf(job.warmUp, job.asked);
        await engine.answer(system, questions, limits());
      }
      const prepared = job.fromFile ? undefined : problemOf(job.benchmark, job.asked);
      beforeTiming();
      return timed(async () => {
        const { system, questions } = prepared ?? problemOf(job.benchmark, job.asked);
        const report = await engine.answer(system, questions, {
          ...limits(),
          runsNotNeeded: [...questions.keys()],
        });
        return { verdicts: report.answers.map(({ verdict }) => verdict), states: report.reachableStates };
      });
    }
    case 'check':
      await loadDetector();
      return timed(async () => {
        const session = new Session(
          { kind: 'model', model: readBenchmark(job.file) },
          defaultSettings(),
          host,
        );
        const asked = job.property === undefined ? {} : { properties: [job.property], propertiesOnly: true };
        const { results, reachableStates } = await session.report({ ...asked, timeoutSeconds: job.seconds });
        return { verdicts: results.map(({ verdict }) => verdict), states: reachableStates ?? undefined };
      });
    case 'toSmv':
      smvOf(job.warmUp);
      return timed(async () => ({ verdicts: [], characters: smvOf(job.benchmark).length }));
    case 'front':
      await readLayOutAndTranslate(job.warmUp);
      return timed(() => readLayOutAndTranslate(job.benchmark).then(() => ({ verdicts: [] })));
  }
}
