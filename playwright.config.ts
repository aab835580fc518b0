import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './scripts/browser';

const port = Number(process.env.COUNTERPLAY_PORT ?? 4317);
// The tests run on the production build, under a sub-path as on most static hosts.
const base = '/tools/counterplay/';
const baseURL = `http://localhost:${port}${base}`;

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  outputDir: `test-results/${port}`,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  reporter: 'list',
  use: {
    baseURL,
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    // Only the tests of offline use and privacy pay for the service worker's downloads.
    serviceWorkers: 'block',
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: chromiumOptions(),
  },
  webServer: { command: `npx vite preview --base ${base} --port ${port} --strictPort`, url: baseURL },
});
