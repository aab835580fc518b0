import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { type Context, figure, megabytes, type Row } from '../measure';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const TARGET_SECONDS = 10;
/** Memory is flat if four times the lines need no more than this much of it. */
const FLAT = 1.25;

const toggle = (n: number): string => `<state id="r${n}">
  <state id="off${n}"><transition event="e${n}" target="on${n}"/></state>
  <state id="on${n}"><transition event="e${n}" cond="host.ok${n}()" target="off${n}"/><transition event="e${n}" target="off${n}"/></state></state>`;

/** The same irregular numbers below `count` in each run. */
const scattered = (line: number, count: number): number =>
  (Math.imul(line ^ (line >>> 3), 2654435761) >>> 8) % count;

interface LogCase {
  name: string;
  states: string;
  /** Makes the lines of a log that conforms, in order. */
  lines: () => (line: number) => string;
}

const CASES: LogCase[] = [
  {
    name: 'event names; 8 regions with free guards',
    states: `<parallel id="all">${[...Array(8).keys()].map(toggle).join('')}</parallel>`,
    lines: () => (line) => `e${scattered(line, 8)}`,
  },
  {
    name: 'JSON with states and dates; the same chart',
    states: `<parallel id="all">${[...Array(8).keys()].map(toggle).join('')}</parallel>`,
    lines() {
      const isOn = new Array<boolean>(8).fill(false);
      return (line) => {
        const n = scattered(line, 8);
        isOn[n] = !isOn[n];
        return JSON.stringify({
          time: new Date(1.8e12 + line).toISOString(),
          event: `e${n}`,
          state: `${isOn[n] ? 'on' : 'off'}${n}`,
        });
      };
    },
  },
  {
    name: 'JSON with times; a timer that often runs out',
    states: `<state id="dark"><transition event="press" target="lit"/></state>
      <state id="lit"><onentry><send id="t" event="fade" delay="1s"/></onentry><onexit><cancel sendid="t"/></onexit>
        <transition event="fade" target="dark"/><transition event="hold" target="lit"/></state>`,
    lines() {
      let time = 0;
      return (line) => {
        const pause = 1 + 2 * scattered(line, 1000);
        return JSON.stringify({
          time: (time += pause),
          event: line === 0 || pause > 1000 ? 'press' : 'hold',
        });
      };
    },
  },
  {
    name: 'event names; a counter, so that no state comes twice',
    states: `<datamodel><data id="n" expr="0"/></datamodel>
      <state id="a"><transition event="up" cond="n != -1"><assign location="n" expr="n + 1"/></transition></state>`,
    lines: () => () => 'up',
  },
];

const PEAK_AT_EXIT = `data:text/javascript,import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1].split('kB')[0]));`;

function measured(
  folder: string,
  { states, lines }: LogCase,
  count: number,
): { seconds: number; bytes: number } {
  const [chart, log] = [join(folder, 'chart.scxml'), join(folder, 'run.log')];
  writeFileSync(chart, `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">${states}</scxml>`);
  writeFileSync(log, '');
  const lineAt = lines();
  for (let from = 0; from < count; from += 1000)
    appendFileSync(log, Array.from({ length: 1000 }, (_, at) => `${lineAt(from + at)}\n`).join(''));
  const command = [
    '--import',
    PEAK_AT_EXIT,
    join(ROOT, 'dist/cli/counterplay.js'),
    'conform',
    chart,
    '--log',
    log,
    '--json',
  ];
  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  const seconds = (performance.now() - began) / 1000;
  const { conforms, entries } = JSON.parse(stdout || '{}');
  if (!conforms || entries !== count) throw new Error(`The log does not conform: ${stdout}${stderr}`);
  return { seconds, bytes: 1024 * Number(stderr) };
}

/** The whole command, from the start of Node to its exit. */
export async function longLogs({ quick, wants }: Context): Promise<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'counterplay-bench-'));
  const count = quick ? 8000 : 1_000_000;
  try {
    await build({
      root: ROOT,
      configFile: join(ROOT, 'vite.cli.config.ts'),
      logLevel: 'silent',
    });
    const runs = CASES.filter(({ name }) => wants(name)).map((each) => ({
      name: each.name,
      short: measured(folder, each, count / 4),
      long: measured(folder, each, count),
    }));
    const slowest = Math.max(...runs.map(({ long }) => long.seconds));
    const growth = Math.max(...runs.map(({ short, long }) => long.bytes / short.bytes));
    return {
      measure: `\`conform\` on a log of ${figure(count)} lines`,
      target: `${TARGET_SECONDS} s, in at most ${FLAT} times the memory for a quarter of the lines`,
      result: `at worst ${figure(slowest)} s, and ${figure(growth)} times the memory`,
      met: slowest <= TARGET_SECONDS && growth <= FLAT,
      details: [
        ['log', 'time (s)', 'memory (MB)', 'for a quarter (MB)'],
        ...runs.map(({ name, short, long }) => [
          name,
          figure(long.seconds),
          megabytes(long.bytes),
          megabytes(short.bytes),
        ]),
      ],
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
