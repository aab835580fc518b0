import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findNusmv } from '../../src/engines/nusmv/process-runner';
import { toSmv } from '../../src/engines/smv/translate/to-smv';
import { LIMIT_SECONDS, type Measurement } from '../jobs';
import {
  assertAgreement,
  type Context,
  figure,
  geometricMean,
  isDecided,
  medianRun,
  type Row,
  secondsOf,
  statesOf,
} from '../measure';
import { FAMILIES, type Family } from '../models/families';
import { runNusmv } from '../peers';
import { problemOf } from '../problem';

/** For the full run, about the least size at which NuSMV needs a second or two; then for the quick run. */
const SIZES: Record<Family, [full: number, quick: number]> = {
  philosophers: [24, 6],
  ring: [10, 4],
  interlocking: [4, 2],
  regions: [24, 5],
  hierarchy: [30, 4],
  forkJoin: [40, 5],
  protocol: [64, 8],
};

const NUSMV_FLAGS = [[], ['-mono'], ['-dynamic']];

/** NuSMV with the flags that suit this model best. Each trial ends once it is slower than the best so far. */
async function bestNusmv(
  context: Context,
  text: string,
): Promise<{ flags: string[]; run: Measurement } | undefined> {
  let best: { flags: string[]; run: Measurement } | undefined;
  for (const flags of NUSMV_FLAGS) {
    const run = await runNusmv(text, flags, best?.run.seconds);
    if (run && run.seconds < (best?.run.seconds ?? Infinity)) best = { flags, run };
  }
  if (!best) return undefined;
  const { flags, run } = best;
  return { flags, run: await medianRun(context, async () => (await runNusmv(text, flags)) ?? run, run) };
}

interface Comparison {
  details: string[][];
  /** How many times faster we are, on each model that takes NuSMV long enough. One that we gave up on is 0. */
  speedUps: number[];
}

async function compare(
  context: Context,
  models: { name: string; text: string }[],
  leastSeconds: number,
): Promise<Comparison> {
  const comparison: Comparison = {
    details: [['model', 'states', 'symbolic (s)', 'NuSMV (s)', 'its flags', 'times faster']],
    speedUps: [],
  };
  for (const { name, text } of models) {
    const ours = await medianRun(context, () => context.run({ kind: 'smv', text }));
    const peer = findNusmv() ? await bestNusmv(context, text) : undefined;
    if (peer) assertAgreement(name, ours, peer.run);
    const seconds = peer?.run.seconds ?? LIMIT_SECONDS;
    const counts = findNusmv() !== undefined && seconds >= leastSeconds;
    const speedUp = isDecided(ours) ? seconds / ours.seconds : 0;
    if (counts) comparison.speedUps.push(speedUp);
    const peerTime = peer ? figure(seconds) : findNusmv() ? `over ${LIMIT_SECONDS}` : 'not run';
    comparison.details.push([
      name,
      statesOf(ours),
      secondsOf(ours),
      peerTime,
      peer?.flags.join(' ') ?? '',
      counts ? figure(speedUp) : 'not counted',
    ]);
  }
  return comparison;
}

function summary(
  { details, speedUps }: Comparison,
  meets: (mean: number, least: number) => boolean,
): Omit<Row, 'measure' | 'target'> {
  if (speedUps.length === 0)
    return { result: findNusmv() ? 'no model took NuSMV long enough' : 'not run', details };
  const [mean, least] = [geometricMean(speedUps), Math.min(...speedUps)];
  return {
    result: `${figure(mean)} times its speed over ${speedUps.length} models; at worst ${figure(least)}`,
    met: meets(mean, least),
    details,
  };
}

export async function symbolicOnOurSmv(context: Context): Promise<Row> {
  const benchmarks = Object.entries(SIZES).map(([family, sizes]) =>
    FAMILIES[family as Family](sizes[Number(context.quick)]),
  );
  const models = benchmarks
    .filter(({ name }) => context.wants(name))
    .map((benchmark) => {
      const { system, questions } = problemOf(benchmark, ['deadlock', 'ctl']);
      return { name: benchmark.name, text: toSmv(system, questions).text };
    });
  return {
    measure: '`symbolic` against NuSMV on our SMV, where NuSMV needs 1 s or more',
    target: '10 times faster in geometric mean, never more than 2 times slower',
    ...summary(await compare(context, models, 1), (mean, least) => mean >= 10 && least >= 0.5),
  };
}

export async function symbolicOnCorpus(context: Context): Promise<Row> {
  const row = {
    measure: '`symbolic` against NuSMV on the SMV corpus, where NuSMV needs 0.5 s or more',
    target: 'no slower in geometric mean',
  };
  const manifest = join(context.corpus, 'manifest.json');
  if (!existsSync(manifest)) return { ...row, result: 'not run: there is no corpus' };
  const entries: { file: string; cpuSeconds: number }[] = JSON.parse(readFileSync(manifest, 'utf8'));
  const models = entries
    .filter(
      ({ file, cpuSeconds }) =>
        context.wants(file) && cpuSeconds >= 0.25 && (!context.quick || cpuSeconds < 2),
    )
    .map(({ file }) => ({ name: file, text: readFileSync(join(context.corpus, file), 'utf8') }));
  return { ...row, ...summary(await compare(context, models, 0.5), (mean) => mean >= 1) };
}

export async function manyPhilosophers(context: Context): Promise<Row> {
  const count = context.quick ? 20 : 200;
  const benchmark = FAMILIES.philosophers(count);
  const ours = await medianRun(context, () =>
    context.run({ kind: 'engine', engine: 'symbolic', benchmark, asked: ['deadlock'], fromFile: true }),
  );
  if (ours.verdicts[0] === 'fails')
    throw new Error('The philosophers have no deadlock, but one was reported.');
  return {
    measure: `${count} philosophers, from XMI to state count and deadlock verdict`,
    target: '2 s',
    result: `${secondsOf(ours)} s${ours.states ? ` for ${statesOf(ours)} states` : ''}`,
    met: isDecided(ours) && ours.seconds <= 2,
  };
}
