import { readdirSync, readFileSync } from 'node:fs';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

const NUSMV_TESTS = 'src/**/*.nusmv.test.ts';
const TCHECKER_TESTS = 'src/**/*.tchecker.test.ts';

/** The test files that put one model to every engine. */
function onEveryEngine(): string[] {
  return readdirSync('src', { recursive: true, encoding: 'utf8' })
    .map((name) => `src/${name}`)
    .filter((path) => path.endsWith('.test.ts') && readFileSync(path, 'utf8').includes('onEveryEngine'));
}

const unit = {
  name: 'unit',
  include: ['{src,wasm,bench,scripts}/**/*.test.ts'],
  exclude: [NUSMV_TESTS, TCHECKER_TESTS],
  setupFiles: ['src/engines/testing/work-clock.ts'],
};

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The further projects exist only where NUSMV or TCHECKER names the program, so no test is skipped as a matter of course.
    projects: [
      unit,
      ...(process.env.NUSMV
        ? [{ name: 'nusmv', include: [NUSMV_TESTS, ...onEveryEngine()], env: { TESTED_ENGINE: 'nusmv' } }]
        : []),
      ...(process.env.TCHECKER ? [{ name: 'tchecker', include: [TCHECKER_TESTS] }] : []),
    ].map((test) => ({ extends: true as const, test })),
  },
});
