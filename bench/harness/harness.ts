import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Browser, chromium, type Page } from '@playwright/test';
import { build, type InlineConfig, preview, type PreviewServer } from 'vite';
import { chromiumOptions } from '../../scripts/browser';
import { spinAssets } from '../../wasm/spin/vite-plugin';
import type { Job, Measurement } from '../jobs';
import type { HarnessWindow, Reply } from './page';

const HERE = fileURLToPath(new URL('.', import.meta.url));

/** A new window keeps one core busy for about half a second with the browser's own address bar. */
const WINDOW_OPENING_MILLISECONDS = 700;

function unwrap(reply: Reply): Measurement {
  if ('error' in reply) throw new Error(reply.error);
  return reply;
}

export async function inNode(job: Job): Promise<Measurement> {
  const child = fork(join(HERE, 'child.ts'));
  child.send(job);
  const died = once(child, 'close').then(([code]) => [{ error: `Node ended with code ${code}.` }]);
  const [reply] = await Promise.race([once(child, 'message'), died]);
  return unwrap(reply);
}

/** Builds, serves on localhost and opens what the benchmarks need, each on first use. */
export class Harness {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'counterplay-bench-'));
  private readonly servers: PreviewServer[] = [];
  private browser?: Browser;
  private jobs?: string;
  private product?: string;

  async chromium(): Promise<Browser> {
    return (this.browser ??= await chromium.launch(chromiumOptions()));
  }

  /** A page with no cache and no service worker. */
  async withPage<Result>(use: (page: Page) => Promise<Result>): Promise<Result> {
    const context = await (
      await this.chromium()
    ).newContext({ serviceWorkers: 'block', viewport: { width: 1440, height: 900 } });
    try {
      const page = await context.newPage();
      await page.waitForTimeout(WINDOW_OPENING_MILLISECONDS);
      return await use(page);
    } finally {
      await context.close();
    }
  }

  /** The address of a fresh production build of the page. */
  async productAddress(): Promise<string> {
    return (this.product ??= await this.serve('product', { root: join(HERE, '../..') }));
  }

  /** The address of a page that is built already. */
  addressOf(outDir: string): Promise<string> {
    return this.preview({ configFile: false, logLevel: 'error', build: { outDir } });
  }

  async inChromium(job: Job): Promise<Measurement> {
    const address = (this.jobs ??= await this.serve('jobs', {
      root: HERE,
      configFile: false,
      plugins: [spinAssets()],
      worker: { format: 'es' },
    }));
    return this.withPage(async (page) => {
      await page.goto(address);
      return unwrap(
        await page.evaluate((sent) => (window as unknown as HarnessWindow).runInWorker(sent), job),
      );
    });
  }

  async close(): Promise<void> {
    await this.browser?.close();
    await Promise.all(this.servers.map((server) => server.close()));
    rmSync(this.scratch, { recursive: true });
  }

  private async serve(name: string, settings: InlineConfig): Promise<string> {
    const config: InlineConfig = {
      ...settings,
      logLevel: 'error',
      build: { outDir: join(this.scratch, name) },
    };
    await build(config);
    return this.preview(config);
  }

  private async preview(config: InlineConfig): Promise<string> {
    const server = await preview({ ...config, preview: { host: 'localhost', port: 0 } });
    this.servers.push(server);
    return server.resolvedUrls!.local[0];
  }
}
