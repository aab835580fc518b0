import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findNusmv } from '../../src/engines/nusmv/process-runner';
import { toSmv } from '../../src/engines/smv-printer/to-smv';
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
import { type Benchmark, FAMILIES, type Family } from '../models/families';
import { runNusmv } from '../peers';
import { problemOf } from '../problem';

/** Each family is measured at the first of its sizes at which NuSMV needs long enough. */
const SIZES: Record<Family, number[]> = {
  philosophers: [10, 14, 16, 18, 22, 28],
  ring: [4, 8, 10, 12],
  interlocking: [2, 3, 4, 5],
  regions: [6, 8, 9, 10, 11, 12, 13, 14, 16],
  hierarchy: [8, 18, 22, 28, 36],
  forkJoin: [6, 8, 10, 11, 12, 13, 14, 16, 18],
  protocol: [16, 64, 96, 128, 192],
};

interface SmvFile {
  name: string;
  text(): string;
}

interface NusmvRun {
  flags: string[];
  run: Measurement;
}

/** Each list begins with what is usually best, since the first trial has no better time to stop at. */
const FLAGS_FOR_OUR_SMV = [['-mono'], [], ['-dynamic']];
const FLAGS_FOR_CORPUS = [[], ['-mono'], ['-dynamic']];
const FLAGS_FOR_EXAMPLES = [['-dynamic'], [], ['-mono']];

/** NuSMV with the flags that suit this model best. Each trial ends once it is slower than the best so far. */
async function bestNusmv(text: string, trials: string[][]): Promise<NusmvRun | undefined> {
  let best: NusmvRun | undefined;
  for (const flags of trials) {
    const run = await runNusmv(text, flags, best?.run.seconds);
    if (run && run.seconds < (best?.run.seconds ?? Infinity)) best = { flags, run };
  }
  return best;
}

/** The first of the files that takes NuSMV `leastSeconds`, or else the last. No `peer`: it is absent or gave up. */
async function firstHardEnough(
  context: Context,
  files: SmvFile[],
  trials: string[][],
  leastSeconds: number,
): Promise<{ name: string; text: string; peer?: NusmvRun }> {
  const [file, ...larger] = findNusmv() ? files : files.slice(-1);
  const [name, text] = [file.name, file.text()];
  const best = findNusmv() ? await bestNusmv(text, trials) : undefined;
  if (!best) return { name, text };
  if (best.run.seconds < leastSeconds && larger.length > 0)
    return firstHardEnough(context, larger, trials, leastSeconds);
  const run = await medianRun(context, async () => (await runNusmv(text, best.flags)) ?? best.run, best.run);
  return { name, text, peer: { ...best, run } };
}

interface Comparison {
  details: string[][];
  /** How many times faster we are, on each model that takes NuSMV long enough. One that we gave up on is 0. */
  speedUps: number[];
}

async function compare(
  context: Context,
  models: SmvFile[][],
  trials: string[][],
  leastSeconds: number,
): Promise<Comparison> {
  const comparison: Comparison = {
    details: [['model', 'states', 'symbolic (s)', 'NuSMV (s)', 'its flags', 'times faster']],
    speedUps: [],
  };
  for (const files of models) {
    const { name, text, peer } = await firstHardEnough(context, files, trials, leastSeconds);
    const ours = await medianRun(context, () => context.run({ kind: 'smv', text }));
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

function ourSmv(benchmark: Benchmark): SmvFile {
  return {
    name: benchmark.name,
    text() {
      const { system, questions } = problemOf(benchmark, ['deadlock', 'ctl']);
      return toSmv(system, questions).text;
    },
  };
}

export async function symbolicOnOurSmv(context: Context): Promise<Row> {
  const models = Object.entries(SIZES)
    .map(([family, sizes]) =>
      sizes.slice(0, context.quick ? 1 : undefined).map((size) => ourSmv(FAMILIES[family as Family](size))),
    )
    .filter(([{ name }]) => context.wants(name));
  return {
    measure: '`symbolic` against NuSMV on our SMV, where NuSMV needs 1 s or more',
    target: '10 times faster in geometric mean, never more than 2 times slower',
    ...summary(
      await compare(context, models, FLAGS_FOR_OUR_SMV, 1),
      (mean, least) => mean >= 10 && least >= 0.5,
    ),
  };
}

/** Some that take `NuSMV -dynamic` seconds, and two with COMPUTE, whose answers are compared too. */
const NUSMV_EXAMPLES = [
  'msi/msi_wtrans',
  'reactor/idle',
  'guidance/guidance',
  'smv-dist/pci4p',
  'smv-dist/robot',
];

export async function symbolicOnNusmvExamples(context: Context): Promise<Row> {
  const folder = process.env.NUSMV_EXAMPLES;
  const models = NUSMV_EXAMPLES.filter((name) => folder && context.wants(name)).map((name) => [
    { name: `${name}.smv`, text: () => readFileSync(join(folder!, `${name}.smv`), 'utf8') },
  ]);
  const row = {
    measure: "`symbolic` against NuSMV on NuSMV's own examples, where it needs 1 s or more",
    target: 'never slower',
  };
  if (!folder) return { ...row, result: 'not run' };
  return {
    ...row,
    ...summary(await compare(context, models, FLAGS_FOR_EXAMPLES, 1), (_, least) => least >= 1),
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
    .map(({ file }) => [{ name: file, text: () => readFileSync(join(context.corpus, file), 'utf8') }]);
  return { ...row, ...summary(await compare(context, models, FLAGS_FOR_CORPUS, 0.5), (mean) => mean >= 1) };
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
