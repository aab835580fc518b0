// Fails on an import cycle among files or folders, and on an import that points the wrong way.
// Arguments keep only the problems that name those paths.
import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { describeCycle, importCycles, importGraph } from './import-graph';
import { forbiddenImports } from './import-rules';

const SOURCE = /\.(ts|svelte)$/;
const TEST = /\.test\.ts$|\/testing\//;

const files = ['src', 'workers']
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => `${root}/${name}`),
  )
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => SOURCE.test(path) && !TEST.test(path));
const graph = importGraph(new Map(files.map((path) => [path, readFileSync(path, 'utf8')])));
// The page starts the workers, and they use the rest of src: that is no cycle.
const withinSrc = new Map([...graph].filter(([path]) => path.startsWith('src/')));
const under = process.argv.slice(2);
const problems = [...importCycles(withinSrc).map(describeCycle), ...forbiddenImports(graph)].filter(
  (problem) => under.length === 0 || under.some((path) => problem.includes(path)),
);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
