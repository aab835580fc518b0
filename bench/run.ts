// `npm run bench`: measures Counterplay beside native SPIN, NuSMV and TChecker, and prints Markdown. See docs/performance.md.
import { cpus, loadavg, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Harness, inNode } from './harness/harness';
import type { Context, Row } from './measure';
import { longLogs } from './rows/logs';
import { hardModels, messagePassing, largeElection, realSystem, shallowFailure } from './rows/reductions';
import { dropToVerdicts, firstLoad, largeCharts } from './rows/page';
import { explicitAgainstPan, explicitCapacity, spinAgainstNative } from './rows/search';
import {
  manyPhilosophers,
  symbolicOnCorpus,
  symbolicOnNusmvExamples,
  symbolicOnOurSmv,
} from './rows/symbolic';
import { zonesAgainstTchecker } from './rows/timed';
import { translationGrowth } from './rows/translation';
import { firstVisit, typing } from './rows/visit';

const ROWS: Record<string, (context: Context) => Promise<Row>> = {
  symbolic: symbolicOnOurSmv,
  corpus: symbolicOnCorpus,
  examples: symbolicOnNusmvExamples,
  translation: translationGrowth,
  philosophers: manyPhilosophers,
  explicit: explicitAgainstPan,
  capacity: explicitCapacity,
  spin: spinAgainstNative,
  messages: messagePassing,
  election: largeElection,
  system: realSystem,
  shallow: shallowFailure,
  hard: hardModels,
  timed: zonesAgainstTchecker,
  drop: dropToVerdicts,
  load: firstLoad,
  visit: firstVisit,
  typing,
  scale: largeCharts,
  logs: longLogs,
};

function table([heading, ...rows]: string[][]): string {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: 'boolean', default: false },
    node: { type: 'boolean', default: false },
    earlier: { type: 'string' },
    system: { type: 'string' },
    model: { type: 'string', default: '' },
    corpus: { type: 'string', default: fileURLToPath(new URL('../../shared/corpus/smv', import.meta.url)) },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  console.error(`There is no row "${unknown}". The rows are: ${Object.keys(ROWS).join(', ')}.`);
  process.exit(2);
}

const harness = new Harness();
const context: Context = {
  harness,
  run: (job) => (values.node ? inNode(job) : harness.inChromium(job)),
  quick: values.quick,
  corpus: values.corpus,
  earlier: values.earlier,
  system: values.system,
  wants: (name) => name.includes(values.model),
};
const load = loadavg()[0].toFixed(1);
const rows: Row[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const start = Date.now();
  const row = await ROWS[name](context).catch((error: Error): Row => {
    process.exitCode = 1;
    console.error(error);
    return { measure: name, target: '', result: `error: ${error.message.split('\n')[0]}`, met: false };
  });
  rows.push(row);
  console.error(`${name}: ${row.result} (measured in ${Math.round((Date.now() - start) / 1000)} s)`);
}
const runtime = values.node
  ? `Node ${process.versions.node}`
  : `Chromium ${(await harness.chromium()).version()}`;
await harness.close();

const command = ['npm run bench', ...(process.argv.length > 2 ? ['--', ...process.argv.slice(2)] : [])].join(
  ' ',
);
const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
const verdict = ({ met }: Row): string => (met === undefined || values.quick ? '' : met ? 'met' : 'missed');
console.log(
  [
    `\`${command}\` in ${runtime}, on ${machine}, with a load average of ${load} at the start.`,
    table([
      ['measure', 'target', 'result', ''],
      ...rows.map((row) => [row.measure, row.target, row.result, verdict(row)]),
    ]),
    ...rows.flatMap(({ measure, details }) => (details ? [`### ${measure}`, table(details)] : [])),
  ].join('\n\n'),
);
