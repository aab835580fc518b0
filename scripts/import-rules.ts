import type { ImportGraph } from './import-graph';

/** What the page, the workers, the command and the library may use. The checking core is behind `index.ts`. */
const OUTSIDE_THE_CORE = ['index.ts', 'source', 'model', 'formats', 'diagram'];
const FRONT_END = ['source', 'model', 'code', 'system', 'semantics'];

/** For each entry of src, and for the workers: the others that it may import. */
const MAY_IMPORT: Record<string, string[]> = {
  source: [],
  model: ['source'],
  code: ['source', 'model'],
  formats: ['source', 'model', 'code'],
  diagram: ['source', 'model'],
  system: [],
  smv: [],
  engines: ['source', 'system', 'smv'],
  semantics: ['source', 'model', 'code', 'system'],
  properties: FRONT_END,
  trace: [...FRONT_END, 'properties'],
  checks: [...FRONT_END, 'properties', 'trace', 'engines'],
  conformance: [...FRONT_END, 'properties', 'trace', 'checks'],
  testgen: [...FRONT_END, 'properties', 'trace', 'engines', 'checks'],
  session: [
    ...FRONT_END,
    'properties',
    'trace',
    'engines',
    'checks',
    'conformance',
    'testgen',
    'smv',
    'formats',
  ],
  'index.ts': [...FRONT_END, 'properties', 'trace', 'engines', 'checks', 'conformance', 'testgen', 'session'],
  'node.ts': ['engines'],
  project: OUTSIDE_THE_CORE,
  export: [...OUTSIDE_THE_CORE, 'project'],
  library: [...OUTSIDE_THE_CORE, 'node.ts'],
  cli: [...OUTSIDE_THE_CORE, 'node.ts', 'project', 'export'],
  workers: [...OUTSIDE_THE_CORE, 'project', 'export'],
  ui: [...OUTSIDE_THE_CORE, 'project', 'export', 'workers'],
};

function entryOf(path: string): string {
  return path.replace(/^src\//, '').split('/')[0];
}

/** A sentence for each import that points the wrong way. */
export function forbiddenImports(graph: ImportGraph): string[] {
  return [...graph].flatMap(([from, targets]) => {
    const own = entryOf(from);
    const allowed = MAY_IMPORT[own] ?? [];
    return targets
      .filter((to) => entryOf(to) !== own && !allowed.includes(entryOf(to)))
      .map((to) => `${from} imports ${to}, but ${own} may import only: ${allowed.join(', ') || 'itself'}.`);
  });
}
