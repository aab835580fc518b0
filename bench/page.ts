// Times the built page in Chromium: a first visit by a shared link, and a key in the editor.
// Usage: tsx bench/page.ts [DIST...]. Several builds are measured in turn, so that they share the machine's load.
import { chromium, type Browser, type Page } from '@playwright/test';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sirv from 'sirv';
import { chromiumOptions } from '../scripts/browser';

const ROUNDS = 5;
const STATES = 30;

interface Site {
  folder: string;
  server: Server;
  address: string;
  requests: { path: string; at: number }[];
}

async function serve(folder: string): Promise<Site> {
  const server = createServer(sirv(folder, { maxAge: 600 }));
  const requests: Site['requests'] = [];
  server.on('request', ({ url = '' }) =>
    requests.push({ path: url === '/' ? 'index.html' : url, at: Date.now() }),
  );
  await new Promise<void>((resolve) => server.listen(0, 'localhost', resolve));
  return { folder, server, requests, address: `http://localhost:${(server.address() as AddressInfo).port}/` };
}

async function withNewBrowser<T>(browser: Browser, job: (page: Page) => Promise<T>): Promise<T> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: 'block',
  });
  try {
    return await job(await context.newPage());
  } finally {
    await context.close();
  }
}

/** A script for the page, whose `window.shown` gives the time at which the condition first holds. */
function watchFor(condition: string): string {
  return `void (window.shown = new Promise((resolve) =>
    new MutationObserver(() => (${condition}) && resolve(Date.now()))
      .observe(document, { subtree: true, childList: true, attributes: true })))`;
}

async function linkToDeadlock(page: Page, { address }: Site): Promise<string> {
  await page.goto(address);
  await page.getByText('Copier deadlock', { exact: true }).click();
  await page.locator('[data-verdict]', { hasText: 'Deadlock in' }).click();
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.waitForURL(/#v/);
  return page.url();
}

async function firstVisit(
  page: Page,
  site: Site,
  link: string,
): Promise<{ milliseconds: number; kilobytes: number }> {
  await page.addInitScript(watchFor(`document.querySelector('[data-state][data-active]')`));
  site.requests.length = 0;
  await page.goto(link, { waitUntil: 'commit' });
  const end = await page.evaluate<number>('window.shown');
  const files = site.requests.filter(({ at }) => at <= end).map(({ path }) => join(site.folder, path));
  const bytes = files.filter(existsSync).reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  return { milliseconds: end - site.requests[0].at, kilobytes: bytes / 1000 };
}

/** From a key that renames an unreachable state, until both the picture and the verdicts have its new name. */
async function keys(page: Page, { address }: Site): Promise<number[]> {
  await page.goto(address);
  await page.getByRole('button', { name: 'New model' }).click();
  const arrows = Array.from({ length: STATES * 1.5 }, (_, at) =>
    at < STATES - 1
      ? `S${at - (at % 3)} --> S${at + 1}: e${at}`
      : `S${(at * 7) % STATES} --> S${(at * 5) % STATES}: e${at}`,
  );
  let name = 'Lost';
  await page
    .getByRole('textbox', { name: /^Source of/ })
    .fill(['stateDiagram-v2', '[*] --> S0', ...arrows, `S0 --> S1: x`, `state "${name}" as L`].join('\n'));
  await page.locator(`[data-state="${name}"]`).waitFor();
  for (let left = 0; left < '" as L'.length; left++) await page.keyboard.press('ArrowLeft');
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    name += 't';
    await page.waitForTimeout(500);
    await page.evaluate(
      `addEventListener('keydown', () => (window.pressed = Date.now()), { capture: true, once: true })`,
    );
    await page.evaluate(
      watchFor(
        `document.querySelector('[data-state="${name}"]') && document.querySelector('aside').textContent.includes('${name} is never')`,
      ),
    );
    await page.keyboard.press('t');
    times.push(await page.evaluate<number>('window.shown.then((end) => end - window.pressed)'));
  }
  return times;
}

function median(values: number[]): number {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : ['dist'];
const sites = await Promise.all(folders.map(serve));
const browser = await chromium.launch(chromiumOptions());
try {
  const rows = [];
  for (const site of sites) {
    const link = await withNewBrowser(browser, (page) => linkToDeadlock(page, site));
    rows.push({ site, link, visits: [] as Awaited<ReturnType<typeof firstVisit>>[] });
  }
  for (let round = 0; round < ROUNDS; round++)
    for (const { site, link, visits } of rows)
      visits.push(await withNewBrowser(browser, (page) => firstVisit(page, site, link)));
  for (const { site, link, visits } of rows) {
    const [time, size] = (['milliseconds', 'kilobytes'] as const).map((key) =>
      median(visits.map((visit) => visit[key])),
    );
    console.log(
      `${site.folder}: a first visit by a link of ${link.length} characters takes ${time} ms and ${size} kB gzipped`,
    );
  }
  const times = await withNewBrowser(browser, (page) => keys(page, sites[0]));
  console.log(
    `${sites[0].folder}: diagram and verdicts follow a key in ${median(times)} ms, with ${STATES} states`,
  );
} finally {
  await browser.close();
  for (const { server } of sites) server.close();
}
