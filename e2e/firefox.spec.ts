import { expect, test } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { findOnPath } from '../scripts/browser';
import { hasSpin } from '../src/engines/spin/testing/built-spin';
import { examplePath } from './testing/app';

const executablePath = findOnPath(['firefox-esr']);

// Playwright sends commands that Firefox ESR lacks, so Puppeteer drives this one test.
test('the main job runs in Firefox', async ({ baseURL }) => {
  test.skip(!executablePath, 'firefox-esr is not on PATH');
  test.slow();
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(200_000);
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(baseURL);
    await (await page.waitForSelector('input[type=file]')).uploadFile(examplePath('client-server.xmi'));
    await page.waitForSelector('[data-verdict=holds]');
    await page.waitForSelector('[data-state=working]');
    await page.select('aside select', hasSpin ? 'spin' : 'symbolic');
    await (await page.waitForSelector('[aria-label=Property]')).type('F in(stoped)');
    await page.keyboard.press('Enter');
    await page.locator('[data-verdict=fails]').click();
    expect(await page.$eval('aside', (panel) => panel.textContent)).toContain(
      hasSpin ? 'Engine: SPIN' : 'Engine: Symbolic',
    );
    await page.locator('button.play').click();
    await page.waitForSelector('[data-state=working][data-active=true]');
    await page.locator('header button.primary').click();
    await page.waitForFunction(() => location.hash.startsWith('#v1.'));
  } finally {
    await browser.close();
  }
});
