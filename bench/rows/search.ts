import { toPromela } from '../../src/engines/spin/promela/print';
import { builtManifest } from '../../wasm/spin/folder';
import { inNode } from '../harness/harness';
import type { Job } from '../jobs';
import {
  assertAgreement,
  type Context,
  figure,
  geometricMean,
  isDecided,
  medianRun,
  megabytes,
  type Row,
  secondsOf,
  statesOf,
} from '../measure';
import { type Benchmark, FAMILIES } from '../models/families';
import { hasNativeSpin, type PanMeasurement, type PanSettings, runNativeSpin } from '../peers';
import { type Asked, problemOf } from '../problem';

const { philosophers, ring, interlocking, protocol } = FAMILIES;

function explicitJob(benchmark: Benchmark): Job {
  return { kind: 'engine', engine: 'explicit', benchmark, asked: ['deadlock'] };
}

/** Tries each setting, and repeats the quickest. `leanest` is the least memory that any of them took. */
async function bestPan(
  context: Context,
  promela: string,
  settings: PanSettings[],
  timeOf: (run: PanMeasurement) => number,
): Promise<{ run: PanMeasurement; flags: string; leanest: number }> {
  const attempt = (setting: PanSettings): PanMeasurement => {
    const run = runNativeSpin(promela, setting);
    return { ...run, seconds: timeOf(run) };
  };
  const trials = settings
    .map((setting) => ({ setting, run: attempt(setting) }))
    .filter(({ run }) => isDecided(run));
  const { setting, run } = trials.reduce((best, trial) =>
    trial.run.seconds < best.run.seconds ? trial : best,
  );
  return {
    run: await medianRun(context, () => attempt(setting), run),
    flags: setting.compilerFlags.join(' '),
    leanest: Math.min(...trials.map((trial) => trial.run.bytes!)),
  };
}

function promelaOf(benchmark: Benchmark, asked: Asked): string {
  const { system, questions } = problemOf(benchmark, [asked]);
  return toPromela(system, questions).text;
}

export async function explicitAgainstPan(context: Context): Promise<Row> {
  const row = {
    measure: '`explicit` against native pan, over 1 million states',
    target: '2 times its states a second, in half its memory',
  };
  if (!hasNativeSpin()) return { ...row, result: 'not run: it needs spin and gcc' };
  const benchmarks = context.quick ? [philosophers(8)] : [philosophers(11), ring(12), protocol(96)];
  const details = [['model', 'states', 'explicit (s)', 'pan (s)', 'its flags', 'explicit (MB)', 'pan (MB)']];
  const speeds: number[] = [];
  const memories: number[] = [];
  for (const benchmark of benchmarks.filter(({ name }) => context.wants(name))) {
    const ours = await medianRun(context, () => context.run(explicitJob(benchmark)));
    const bytes = ours.bytes ?? (await inNode(explicitJob(benchmark))).bytes!;
    // `-DNOCOMP` trades memory for time, and pan is owed its best on each.
    const settings = [[], ['-DBFS'], ['-DNOCOMP'], ['-DBFS', '-DNOCOMP']].map((flags) => ({
      compilerFlags: ['-O2', ...flags],
      states: Number(ours.states),
    }));
    const pan = await bestPan(
      context,
      promelaOf(benchmark, 'deadlock'),
      settings,
      ({ searchSeconds }) => searchSeconds,
    );
    assertAgreement(benchmark.name, ours, pan.run);
    speeds.push(pan.run.seconds / ours.seconds);
    memories.push(bytes / pan.leanest);
    details.push([
      benchmark.name,
      statesOf(ours),
      secondsOf(ours),
      secondsOf(pan.run),
      pan.flags,
      megabytes(bytes),
      megabytes(pan.leanest),
    ]);
  }
  const [speed, memory] = [geometricMean(speeds), geometricMean(memories)];
  return {
    ...row,
    result: `${figure(speed)} times its speed, in ${figure(memory)} of its memory`,
    met: speed >= 2 && memory <= 0.5,
    details,
  };
}

export async function explicitCapacity(context: Context): Promise<Row> {
  const benchmark = protocol(context.quick ? 32 : 224);
  const ours = await inNode(explicitJob(benchmark));
  return {
    measure: '`explicit` on a large state space',
    target: '20 million states within 1 GB',
    result: `${statesOf(ours) || 'not all'} states of ${benchmark.name} in ${megabytes(ours.bytes!)} MB and ${secondsOf(ours)} s`,
    met: context.quick ? undefined : Number(ours.states) >= 20e6 && ours.bytes! <= 1e9,
  };
}

export async function spinAgainstNative(context: Context): Promise<Row> {
  const row = {
    measure: '`spin` against native `spin -a`, gcc and pan, end to end',
    target: 'within 2 times',
  };
  if (!hasNativeSpin() || !builtManifest().available)
    return { ...row, result: 'not run: it needs both SPINs and gcc' };
  const cases: [Benchmark, Asked][] = context.quick
    ? [[ring(4), 'ltl']]
    : [
        [interlocking(2), 'deadlock'],
        [ring(8), 'ltl'],
        [philosophers(11), 'deadlock'],
        // Long enough for our verifier to be compiled again, with optimisation.
        [philosophers(12), 'deadlock'],
      ];
  const details = [['model', 'question', 'states', 'spin (s)', 'native (s)', 'its flags', 'ratio']];
  const ratios: number[] = [];
  for (const [benchmark, asked] of cases.filter(([{ name }]) => context.wants(name))) {
    const size = await context.run(explicitJob(benchmark));
    const ours = await medianRun(context, () =>
      context.run({ kind: 'engine', engine: 'spin', benchmark, asked: [asked], warmUp: ring(2) }),
    );
    const claim = asked === 'ltl' ? 'question_1' : undefined;
    const settings = ['-O0', '-O2'].map((level) => ({
      compilerFlags: claim ? [level] : [level, '-DBFS', '-DNOCOMP'],
      states: Number(size.states) * (claim ? 4 : 1),
      claim,
    }));
    const native = await bestPan(context, promelaOf(benchmark, asked), settings, ({ seconds }) => seconds);
    assertAgreement(benchmark.name, ours, native.run);
    ratios.push(isDecided(ours) ? ours.seconds / native.run.seconds : Infinity);
    details.push([
      benchmark.name,
      asked,
      statesOf(size),
      secondsOf(ours),
      secondsOf(native.run),
      native.flags,
      figure(ratios.at(-1)!),
    ]);
  }
  const worst = Math.max(...ratios);
  return {
    ...row,
    result: `${figure(geometricMean(ratios))} times its time; at worst ${figure(worst)}`,
    met: worst <= 2,
    details,
  };
}
