// Whole checks with `auto`, from the file to the last verdict, of models that have too many states to visit.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Measurement } from '../jobs';
import {
  figure,
  geometricMean,
  isDecided,
  medianRun,
  secondsOf,
  statesOf,
  type Context,
  type Row,
} from '../measure';
import type { ModelFile } from '../models/families';
import { MESSAGE_FAMILIES } from '../models/messages';
import { hasNativeSpin, runSpinWithReduction } from '../peers';

const TIMEOUT_SECONDS = 20;
const SIZES: Record<keyof typeof MESSAGE_FAMILIES, [quick: number, full: number]> = {
  commit: [3, 12],
  election: [3, 12],
  server: [2, 7],
  pipeline: [2, 16],
  echo: [3, 15],
};
const OPTIMISATIONS = ['-O0', '-O2'];

function modelText(path: string): string {
  return readFileSync(new URL(`../models/${path}`, import.meta.url), 'utf8');
}

function hardFile(name: string): ModelFile {
  return { name, text: modelText(`hard/${name}`) };
}

function check(context: Context, file: ModelFile, property?: string): Promise<Measurement> {
  return medianRun(context, () => context.run({ kind: 'check', file, property, seconds: TIMEOUT_SECONDS }));
}

function tally({ verdicts }: Measurement): string {
  const count = (verdict: string): number => verdicts.filter((each) => each === verdict).length;
  return `${count('holds')} hold, ${count('fails')} fail, ${count('unknown')} unknown`;
}

export async function messagePassing(context: Context): Promise<Row> {
  const row = {
    measure:
      'all automatic checks of message passing, against native SPIN on hand-written Promela with its reduction',
    target: 'half its time in geometric mean, compiling included',
  };
  if (!hasNativeSpin()) return { ...row, result: 'not run: it needs spin and gcc' };
  const levels = OPTIMISATIONS.map((level) => `SPIN with ${level} (s)`);
  const details = [['model', 'results', 'auto (s)', ...levels, "pan's states", 'share of the quicker']];
  const shares: number[] = [];
  let undecided = 0;
  for (const [family, make] of Object.entries(MESSAGE_FAMILIES)) {
    const size = SIZES[family as keyof typeof SIZES][context.quick ? 0 : 1];
    const file = make(size);
    if (!context.wants(file.name)) continue;
    const ours = await check(context, file);
    // These take seconds, most of them gcc's, and vary little, so each is run once.
    const peers = OPTIMISATIONS.map((level) =>
      runSpinWithReduction(modelText(`promela/${family}.pml`), size, level),
    );
    if (peers.some(({ verdicts }) => verdicts[0] !== 'holds'))
      throw new Error(`pan does not verify ${family}.pml.`);
    if (!isDecided(ours)) undecided++;
    shares.push(ours.seconds / Math.min(...peers.map(({ seconds }) => seconds)));
    details.push([
      file.name,
      tally(ours),
      ...[ours, ...peers].map(secondsOf),
      statesOf(peers[0]),
      figure(shares.at(-1)!),
    ]);
  }
  const mean = geometricMean(shares);
  const open = undecided > 0 ? `; ${undecided} not decided` : '';
  return {
    ...row,
    result: `${figure(mean)} times its time over ${shares.length} families; at worst ${figure(Math.max(...shares))}${open}`,
    met: mean <= 0.5 && undecided === 0,
    details,
  };
}

const DECIDED_IN_TIME = `decided within ${TIMEOUT_SECONDS} s`;

async function decidedInTime(context: Context, file: ModelFile): Promise<Pick<Row, 'result' | 'met'>> {
  const ours = await check(context, file);
  return {
    result: `${tally(ours)}; ${figure(ours.seconds)} s`,
    met: isDecided(ours) && ours.seconds <= TIMEOUT_SECONDS,
  };
}

export async function largeElection(context: Context): Promise<Row> {
  const nodes = context.quick ? 4 : 20;
  const row = {
    measure: `all automatic checks of an election among ${nodes} nodes`,
    target: DECIDED_IN_TIME,
  };
  return { ...row, ...(await decidedInTime(context, MESSAGE_FAMILIES.election(nodes))) };
}

export async function realSystem(context: Context): Promise<Row> {
  const row = { measure: 'all automatic checks of a real system of objects', target: DECIDED_IN_TIME };
  if (!context.system) return { ...row, result: 'not run: it needs --system FILE' };
  const name = basename(context.system);
  const { result, met } = await decidedInTime(context, { name, text: readFileSync(context.system, 'utf8') });
  return { ...row, result: `${name}: ${result}`, met };
}

export async function shallowFailure(context: Context): Promise<Row> {
  const ours = await check(context, hardFile('wide-40.scxml'), 'G !in(bad)');
  return {
    measure: 'a failure six steps deep among 40 counters',
    target: 'found within 2 s',
    result: `${secondsOf(ours)} s`,
    met: ours.verdicts.join() === 'fails' && ours.seconds <= 2,
  };
}

export async function hardModels(context: Context): Promise<Row> {
  const names = context.quick
    ? ['actfork-50.uml']
    : ['actfork-50.uml', 'fragments-60.uml', 'prodcons-24.scxml'];
  const details = [['model', 'states', 'results', 'auto (s)']];
  const runs: Measurement[] = [];
  for (const name of names.filter(context.wants)) {
    const ours = await check(context, hardFile(name));
    runs.push(ours);
    details.push([name, statesOf(ours), tally(ours), secondsOf(ours)]);
  }
  const decided = runs.filter(isDecided).length;
  const slowest = Math.max(...runs.map(({ seconds }) => seconds));
  return {
    measure: 'a fork into 50 actions, a sequence of 60 fragments, and a ring buffer of 24 places',
    target: 'each decided within 10 s',
    result: `${decided} of ${runs.length} decided; the slowest took ${figure(slowest)} s`,
    met: decided === runs.length && slowest <= 10,
    details,
  };
}
