import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Page, Response } from '@playwright/test';
import { type Context, figure, medianRun, type Row } from '../measure';
import { largeChart } from '../models/families';

interface TextFile {
  name: string;
  text: string;
}

interface Opening {
  seconds: number;
  /** The longest task on the main thread. The browser reports those over 50 ms. */
  longestTask: number;
}

const EXAMPLES = new URL('../../static/examples/', import.meta.url);

/** Runs in the page, so it may use nothing outside itself. It is done when the check has ended and the diagram is new. */
async function dropInPage(files: TextFile[]): Promise<Opening> {
  let longestTask = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longestTask = Math.max(longestTask, duration);
  }).observe({ type: 'longtask' });
  const dataTransfer = new DataTransfer();
  for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
  const start = performance.now();
  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  await new Promise<void>((resolve, reject) => {
    setTimeout(() => reject(new Error(`${files[0].name} did not open.`)), 90_000);
    new MutationObserver((_, observer) => {
      const isOld = document.querySelector('[data-state^="placeholder"]');
      if (isOld || !document.querySelector('svg [data-element]')) return;
      if (!document.querySelector('[data-verdict]') || document.querySelector('progress')) return;
      observer.disconnect();
      resolve();
    }).observe(document.body, { childList: true, subtree: true, attributes: true });
  });
  await new Promise(requestAnimationFrame);
  const seconds = (performance.now() - start) / 1000;
  await new Promise((resolve) => setTimeout(resolve, 100));
  return { seconds, longestTask };
}

/** Opens a chart that no benchmark resembles, so that what appears next belongs to the next drop. */
async function clear(page: Page): Promise<void> {
  const text =
    '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><final id="placeholder"/></scxml>';
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'placeholder.scxml', mimeType: 'text/xml', buffer: Buffer.from(text) });
  await page.locator('[data-state="placeholder"]').waitFor();
  await page.locator('[data-verdict]').first().waitFor({ state: 'attached' });
  await page.locator('progress').waitFor({ state: 'detached' });
}

async function withProduct<Result>(
  { harness }: Context,
  use: (drop: (files: TextFile[]) => Promise<Opening>) => Promise<Result>,
): Promise<Result> {
  const address = await harness.productAddress();
  return harness.withPage(async (page) => {
    await page.goto(address);
    return use(async (files) => {
      await clear(page);
      return page.evaluate(dropInPage, files);
    });
  });
}

export async function dropToVerdicts(context: Context): Promise<Row> {
  const read = (name: string): TextFile => ({ name, text: readFileSync(new URL(name, EXAMPLES), 'utf8') });
  const examples: { id: string; files: string[] }[] = JSON.parse(read('index.json').text);
  const times = await withProduct(context, async (drop) => {
    const measured: [string, number][] = [];
    for (const { id, files } of examples.filter(({ id }) => context.wants(id))) {
      await drop(files.map(read));
      measured.push([id, 1000 * (await medianRun(context, () => drop(files.map(read)))).seconds]);
    }
    return measured;
  });
  const [slowest, longest] = times.reduce((worst, entry) => (entry[1] > worst[1] ? entry : worst));
  const quickEnough = times.filter(([, milliseconds]) => milliseconds <= 300).length;
  return {
    measure: 'drop to diagram and all automatic verdicts, each built-in example, warm page',
    target: '300 ms',
    result: `${quickEnough} of ${times.length} within it; the slowest, ${slowest}, ${figure(longest)} ms`,
    met: quickEnough === times.length,
    details: [['example', 'ms'], ...times.map(([id, milliseconds]) => [id, figure(milliseconds)])],
  };
}

export async function firstLoad({ harness }: Context): Promise<Row> {
  const address = await harness.productAddress();
  const bytes = await harness.withPage(async (page) => {
    const responses: Response[] = [];
    page.context().on('response', (response) => responses.push(response));
    await page.goto(address, { waitUntil: 'networkidle' });
    const bodies = await Promise.all(
      responses.filter((response) => response.ok()).map((response) => response.body()),
    );
    return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  });
  return {
    measure: 'first load, before any engine or editor',
    target: '150 kB gzipped',
    result: `${figure(bytes / 1000)} kB`,
    met: bytes <= 150_000,
  };
}

export async function largeCharts(context: Context): Promise<Row> {
  const sizes = context.quick ? [20, 200] : [200, 2000];
  const details = [
    ['states', 'read, lay out and translate (s)', 'drop to verdicts (s)', 'longest main-thread task (ms)'],
  ];
  const measured: { seconds: number; longestTask: number }[] = [];
  for (const states of sizes) {
    const benchmark = largeChart(states);
    const { seconds } = await medianRun(context, () =>
      context.run({ kind: 'front', benchmark, warmUp: largeChart(100) }),
    );
    const opening = await withProduct(context, (drop) => medianRun(context, () => drop([benchmark])));
    measured.push({ seconds, longestTask: opening.longestTask });
    details.push([
      `${states}`,
      figure(seconds),
      figure(opening.seconds),
      opening.longestTask ? figure(opening.longestTask) : 'under 50',
    ]);
  }
  const growth = measured[1].seconds / measured[0].seconds;
  const longest = Math.max(...measured.map(({ longestTask }) => longestTask));
  return {
    measure: `read, lay out and translate at ${sizes.map(figure).join(' and ')} states`,
    target: 'at most 15 times the time; no main-thread task over 100 ms',
    result: `${figure(growth)} times; longest task ${longest ? figure(longest) : 'under 50'} ms`,
    met: growth <= 15 && longest <= 100,
    details,
  };
}
