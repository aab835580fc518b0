import { networkChart, reachableInTchecker } from '../../src/checks/testing/timed-networks';
import { LIMIT_SECONDS, type Measurement } from '../jobs';
import {
  assertAgreement,
  figure,
  geometricMean,
  isDecided,
  medianRun,
  secondsOf,
  statesOf,
  type Context,
  type Row,
} from '../measure';
import { csmaCd, fischer, trainGate, type TimedBenchmark } from '../models/timed';

function runTchecker({ network, exclusive }: TimedBenchmark, order: string): Measurement {
  const start = performance.now();
  try {
    const isReachable = reachableInTchecker(network, exclusive, ['-s', order], 1000 * LIMIT_SECONDS);
    return { seconds: (performance.now() - start) / 1000, verdicts: [isReachable ? 'fails' : 'holds'] };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ETIMEDOUT') throw error;
    return { seconds: LIMIT_SECONDS, verdicts: ['unknown'] };
  }
}

export async function zonesAgainstTchecker(context: Context): Promise<Row> {
  const row = {
    measure: 'timed charts against native TChecker, where it needs 1 s or more',
    target: 'no slower in geometric mean',
  };
  if (!process.env.TCHECKER) return { ...row, result: 'not run: it needs TChecker' };
  const benchmarks = context.quick
    ? [fischer(3), csmaCd(3), trainGate(3)]
    : [fischer(7), csmaCd(10), trainGate(8)];
  const details = [['model', 'states', 'explicit (s)', 'TChecker (s)', 'its order', 'times faster']];
  const speeds: number[] = [];
  for (const timed of benchmarks.filter(({ network }) => context.wants(network.name))) {
    const [request, answer] = timed.exclusive.map((place) => `in(${place})`);
    const benchmark = {
      name: `${timed.network.name}.scxml`,
      text: networkChart(timed.network),
      request,
      answer,
    };
    const ours = await medianRun(context, () =>
      context.run({ kind: 'engine', engine: 'explicit', benchmark, asked: ['exclusion'], fromFile: true }),
    );
    const trials = ['bfs', 'dfs'].map((order) => ({ order, run: runTchecker(timed, order) }));
    const { order, run } = trials.reduce((best, trial) =>
      trial.run.seconds < best.run.seconds ? trial : best,
    );
    const peer = await medianRun(context, () => runTchecker(timed, order), run);
    assertAgreement(benchmark.name, ours, peer);
    const speed = isDecided(ours) ? peer.seconds / ours.seconds : 0;
    const counts = context.quick || peer.seconds >= 1;
    if (counts) speeds.push(speed);
    details.push([
      benchmark.name,
      statesOf(ours),
      secondsOf(ours),
      secondsOf(peer),
      order,
      counts ? figure(speed) : 'not counted',
    ]);
  }
  const mean = geometricMean(speeds);
  return {
    ...row,
    result: `${figure(mean)} times its speed over ${speeds.length} models; at worst ${figure(Math.min(...speeds))}`,
    met: mean >= 1,
    details,
  };
}
