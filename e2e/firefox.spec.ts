import { expect, firefox, test } from '@playwright/test';
import { findOnPath } from '../scripts/browser';
import { hasSpin } from '../src/engines/spin/testing/built-spin';
import { App, examplePath } from './testing/app';

const executablePath = findOnPath(['firefox-esr']);

test('the main job runs in Firefox', async ({ baseURL }) => {
  test.skip(!executablePath, 'firefox-esr is not on PATH');
  test.slow();
  // This channel drives an ordinary Firefox through WebDriver BiDi.
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath });
  try {
    const page = await browser.newPage({ permissions: [], serviceWorkers: 'allow' });
    const app = new App(page);
    await page.goto(baseURL);
    await page.locator('input[type=file]').setInputFiles(examplePath('client-server.xmi'));
    await app.expectVerdict('No deadlock', 'holds');
    await app.chooseEngine(hasSpin ? 'spin' : 'symbolic');
    await app.ask('F in(stoped)');
    await app.expectVerdict('F in(stoped)', 'fails', { timeout: 200_000 });
    await app.row('F in(stoped)').click();
    expect((await app.stepToEnd()).flat()).toContain('working');
    await app.button('Confirm with another engine').click();
    await expect(page.getByText('Explicit search agrees.')).toBeVisible();
    await app.button('Share').click();
    await expect.poll(() => page.evaluate(() => location.hash)).toMatch(/^#v1/);
  } finally {
    await browser.close();
  }
});
