import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import { MANIFEST } from '../../src/engines/spin/manifest';
import { BUILT_SPIN, builtManifest } from './folder';

function builtFiles(): Map<string, () => Buffer | string> {
  const names = existsSync(BUILT_SPIN) ? readdirSync(BUILT_SPIN) : [];
  return new Map<string, () => Buffer | string>([
    ...names.map((name) => [name, () => readFileSync(new URL(name, BUILT_SPIN))] as const),
    [MANIFEST, () => JSON.stringify(builtManifest())],
  ]);
}

/** Puts SPIN, its licence and its compiler in `spin/` beside the page. */
export function spinAssets(): Plugin {
  return {
    name: 'spin-assets',
    generateBundle() {
      for (const [name, read] of builtFiles()) {
        this.emitFile({ type: 'asset', fileName: `spin/${name}`, source: read() });
      }
    },
    configureServer(server) {
      server.middlewares.use(`${server.config.base}spin/`, (request, response, next) => {
        const name = (request.url ?? '').slice(1).split('?')[0];
        const read = builtFiles().get(name);
        if (!read) return next();
        response.setHeader(
          'Content-Type',
          name.endsWith('.js') ? 'text/javascript' : 'application/octet-stream',
        );
        response.end(read());
      });
    },
  };
}
