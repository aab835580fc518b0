import { gzipSync } from 'node:zlib';
import type { Page, Response } from '@playwright/test';
import { type Context, figure, median, type Row } from '../measure';

const STATES = 30;

const roundsOf = ({ quick }: Context): number => (quick ? 1 : 5);

/** A script for the page, whose `window.shown` gives the time at which the condition first holds. */
function watchFor(condition: string): string {
  return `void (window.shown = new Promise((resolve) =>
    new MutationObserver(() => (${condition}) && resolve(performance.now()))
      .observe(document, { subtree: true, childList: true, attributes: true })))`;
}

async function linkToDeadlock(page: Page, address: string): Promise<string> {
  await page.goto(address);
  await page.getByText('Copier deadlock', { exact: true }).click();
  await page.locator('[data-verdict]', { hasText: 'Deadlock in' }).click();
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.waitForURL(/#v/);
  return page.url();
}

interface Visit {
  milliseconds: number;
  bytes: number;
}

async function visit(page: Page, link: string): Promise<Visit> {
  const responses: Response[] = [];
  page.context().on('response', (response) => responses.push(response));
  await page.addInitScript(watchFor(`document.querySelector('[data-state][data-active]')`));
  await page.goto(link, { waitUntil: 'commit' });
  const milliseconds = await page.evaluate<number>('window.shown');
  const end = milliseconds + (await page.evaluate<number>('performance.timeOrigin'));
  const before = responses.filter(
    (response) => response.ok() && response.request().timing().startTime <= end,
  );
  const sizes = await Promise.all(
    [...new Set(before.map((response) => response.url()))].map(
      async (url) => gzipSync(await (await page.request.get(url)).body()).length,
    ),
  );
  return { milliseconds, bytes: sizes.reduce((sum, size) => sum + size, 0) };
}

/** The two builds take turns, so that they share whatever else the machine is doing. */
export async function firstVisit(context: Context): Promise<Row> {
  const { harness, earlier } = context;
  const addresses = [await harness.productAddress(), ...(earlier ? [await harness.addressOf(earlier)] : [])];
  const builds = [];
  for (const address of addresses)
    builds.push({
      link: await harness.withPage((page) => linkToDeadlock(page, address)),
      visits: [] as Visit[],
    });
  for (let round = 0; round < roundsOf(context); round++)
    for (const { link, visits } of builds) visits.push(await harness.withPage((page) => visit(page, link)));
  const [now, then] = builds.map(({ visits }) => ({
    milliseconds: median(visits.map(({ milliseconds }) => milliseconds)),
    bytes: median(visits.map(({ bytes }) => bytes)),
  }));
  const share = then && now.milliseconds / then.milliseconds;
  return {
    measure: "a first visit by a link to the copier's deadlock, until its trace shows",
    target: '900 kB gzipped, in half the time of release 0.1.0',
    result: `${figure(now.bytes / 1000)} kB in ${figure(now.milliseconds)} ms${
      then ? `; ${figure(share)} of the time, against ${figure(then.bytes / 1000)} kB` : ''
    }`,
    met: now.bytes > 900_000 ? false : then && share <= 0.5,
  };
}

/** Each key changes the name of an unreachable state, which both the picture and a verdict show. */
export async function typing(context: Context): Promise<Row> {
  const arrows = Array.from({ length: STATES * 1.5 }, (_, at) => {
    const [from, to] = at < STATES - 1 ? [at - (at % 3), at + 1] : [(at * 7) % STATES, (at * 5) % STATES];
    return `S${from} --> S${to}: e${at}`;
  });
  const address = await context.harness.productAddress();
  const times = await context.harness.withPage(async (page) => {
    await page.goto(address);
    await page.getByRole('button', { name: 'New model' }).click();
    let name = 'Lost';
    const text = ['stateDiagram-v2', '[*] --> S0', ...arrows, `state "${name}" as L`].join('\n');
    await page.getByRole('textbox', { name: /^Source of/ }).fill(text);
    await page.locator(`[data-state="${name}"]`).waitFor();
    for (let left = 0; left < '" as L'.length; left++) await page.keyboard.press('ArrowLeft');
    const measured = [];
    for (let round = 0; round < roundsOf(context); round++) {
      name += 't';
      const drawn = `document.querySelector('[data-state="${name}"]')`;
      await page.waitForTimeout(500);
      await page.evaluate(`addEventListener('keydown', () => (window.pressed = performance.now()), true)`);
      await page.evaluate(
        watchFor(`${drawn} && document.querySelector('aside').textContent.includes('${name} is never')`),
      );
      await page.keyboard.press('t');
      measured.push(await page.evaluate<number>('window.shown.then((end) => end - window.pressed)'));
    }
    return measured;
  });
  return {
    measure: `a key in the editor to diagram and verdicts, Mermaid chart of ${STATES} states`,
    target: '300 ms',
    result: `${figure(median(times))} ms`,
    met: median(times) <= 300,
  };
}
