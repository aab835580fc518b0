// Fails when files or folders import each other in a circle. Arguments keep only the cycles under those paths.
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { describeCycle, importCycles, importGraph } from './import-graph';

const SOURCE = /\.(ts|svelte)$/;
const TEST = /\.test\.ts$|\/testing\//;

const files = ['src']
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => `${root}/${name}`),
  )
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => SOURCE.test(path) && !TEST.test(path));
const under = process.argv.slice(2);
const cycles = importCycles(
  importGraph(new Map(files.map((path) => [path, readFileSync(path, 'utf8')]))),
).filter(
  (cycle) => under.length === 0 || cycle.some(({ from }) => under.some((path) => from.startsWith(path))),
);
for (const cycle of cycles) console.error(describeCycle(cycle));
process.exitCode = cycles.length > 0 ? 1 : 0;
