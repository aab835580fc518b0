import { expect, it } from 'vitest';
import { importCycles, importGraph } from './import-graph';
import { forbiddenImports } from './import-rules';

const cyclesIn = (files) =>
  importCycles(importGraph(new Map(Object.entries(files)))).map((cycle) => cycle.map(({ from }) => from));

it('finds a cycle of files that runs through a type import, a dynamic import and a component', () => {
  const cycles = cyclesIn({
    'src/a.ts': "import type { B } from './b';",
    'src/b.ts': "const view = () => import('./C.svelte');",
    'src/C.svelte': '<script lang="ts">export { a } from "./a";</script>',
  });
  expect(cycles).toEqual([['src/a.ts', 'src/b.ts', 'src/C.svelte']]);
});

it('finds two folders that import each other, though no file is on a cycle', () => {
  const cycles = cyclesIn({
    'src/x/high.ts': "import '../y/low';",
    'src/x/low.ts': '',
    'src/y/deep/high.ts': "import '../../x/low';",
    'src/y/low.ts': '',
  });
  expect(cycles).toEqual([['src/x/high.ts', 'src/y/deep/high.ts']]);
});

it('lets a folder lie between two files of its parent', () => {
  const cycles = cyclesIn({
    'src/registry.ts': "import './xmi/read';",
    'src/xmi/read.ts': "import '../xml'; // import '../registry';",
    'src/xml.ts': '',
  });
  expect(cycles).toEqual([]);
});

it('lets the page reach the core through its entry point alone', () => {
  const graph = new Map([
    ['src/ui/a.ts', ['src/index.ts', 'src/ui/properties/b.ts', 'src/properties/parse.ts']],
    ['workers/check.ts', ['src/ui/a.ts']],
  ]);
  expect(forbiddenImports(graph).map((problem) => problem.split(',')[0])).toEqual([
    'src/ui/a.ts imports src/properties/parse.ts',
    'workers/check.ts imports src/ui/a.ts',
  ]);
});
