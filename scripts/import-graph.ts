import { dirname, join } from 'node:path/posix';
import ts from 'typescript';

/** For each file, the files that it imports. Paths are relative to the checkout. */
export type ImportGraph = Map<string, string[]>;

/** One import that leads from a file or folder to its neighbour in a cycle. */
export interface Import {
  from: string;
  to: string;
}

const SCRIPT = /<script\b[^>]*>([^]*?)<\/script>/g;

/** Static, dynamic and type imports count alike. Those of packages and of assets are left out. */
export function importGraph(sources: Map<string, string>): ImportGraph {
  const importsOf = (path: string, text: string): string[] => {
    const code = path.endsWith('.svelte')
      ? [...text.matchAll(SCRIPT)].map(([, body]) => body).join('\n')
      : text;
    return ts
      .preProcessFile(code)
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
      .map(({ fileName }) => join(dirname(path), fileName))
      .flatMap(
        (stem) => [stem, `${stem}.ts`, join(stem, 'index.ts')].find((file) => sources.has(file)) ?? [],
      );
  };
  return new Map([...sources].map(([path, text]) => [path, importsOf(path, text)]));
}

/** The two entries of one folder between which an import runs. Each is a file or a folder. */
function siblingsOf({ from, to }: Import): [string, string] {
  const [source, target] = [from.split('/'), to.split('/')];
  const depth = source.findIndex((name, index) => name !== target[index]) + 1;
  return [source.slice(0, depth).join('/'), target.slice(0, depth).join('/')];
}

/** Breadth first, so that the cycle is a shortest one. */
function cycleThrough(start: string, edges: Map<string, Map<string, Import>>): Import[] | undefined {
  const paths = new Map<string, Import[]>([[start, []]]);
  for (const [entry, path] of paths) {
    for (const [next, edge] of edges.get(entry) ?? []) {
      if (next === start) return [...path, edge];
      if (!paths.has(next)) paths.set(next, [...path, edge]);
    }
  }
  return undefined;
}

/**
 * Cycles among the entries of each folder, where a folder stands for all that is in it. A cycle among files
 * shows in the innermost folder that holds them all. Every entry that lies on a cycle is in one of those given.
 */
export function importCycles(graph: ImportGraph): Import[][] {
  const edges = new Map<string, Map<string, Import>>();
  for (const [from, targets] of graph) {
    for (const to of targets.filter((target) => target !== from)) {
      const [source, target] = siblingsOf({ from, to });
      edges.set(source, (edges.get(source) ?? new Map<string, Import>()).set(target, { from, to }));
    }
  }
  const covered = new Set<string>();
  return [...edges.keys()].flatMap((entry) => {
    const cycle = covered.has(entry) ? undefined : cycleThrough(entry, edges);
    for (const edge of cycle ?? []) covered.add(siblingsOf(edge)[0]);
    return cycle ? [cycle] : [];
  });
}

export function describeCycle(cycle: Import[]): string {
  const entries = cycle.map((edge) => siblingsOf(edge)[0]);
  const imports = cycle.map(({ from, to }) => `  ${from} imports ${to}`);
  return [`Import cycle: ${[...entries, entries[0]].join(' -> ')}`, ...imports].join('\n');
}
