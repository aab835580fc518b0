import axe from 'axe-core';
import { expect, test } from './testing/app';
import { door, gate } from './testing/models';

async function expectAccessible(page, screen) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
  expect.soft(found, screen).toEqual([]);
}

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await app.open(gate);
    await app.ask('G !in(unlocked)');
    await app.row('G !in(unlocked)').click();
    await app.button('Next step').click();
    for (const pane of ['Sequence', 'Table', 'Formula', 'Source', 'Promela', 'Outline']) {
      await app.button(pane).click();
      await expect(app.pane(pane)).toContainText('unlocked');
      await expectAccessible(page, pane);
    }
    await app.button('Ask in plain words').click();
    await app.button('Simulate').click();
    await expectAccessible(page, 'assistant and simulator');
    await app.openSettings();
    for (const section of ['Variables', 'Environment', 'Valid ends', 'Fairness', 'Objects', 'Limits']) {
      await page.locator('summary', { hasText: section }).click();
    }
    await expectAccessible(page, 'settings');
    await page.getByRole('link', { name: 'Counterplay' }).click();
    await expect(page.getByRole('button', { name: /Cash machine/ })).toBeVisible();
    await expectAccessible(page, 'first screen');
  });
}

test('the main job needs no mouse', async ({ app, page }) => {
  async function tabTo(locator) {
    await locator.waitFor();
    for (let presses = 0; presses < 60; presses++) {
      if (await locator.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error('The Tab key never arrives.');
  }
  await page.goto('./');
  await tabTo(page.getByRole('button', { name: /Copier deadlock/ }));
  await page.keyboard.press('Enter');
  await app.settled();
  await tabTo(page.getByRole('textbox', { name: 'Property' }));
  await page.keyboard.type('!in(scanning)');
  await page.keyboard.press('Enter');
  await tabTo(app.row('!in(scanning)'));
  await page.keyboard.press('Enter');
  await page.keyboard.press('ArrowRight');
  await expect(app.state('scanning')).toHaveAttribute('data-active', 'true');
  await tabTo(app.button('Share'));
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/#v1/);
});

test('at 360 px nothing spills sideways, and the player is in reach', async ({ app, page }) => {
  const spill = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto('./');
  await expect(page.getByRole('button', { name: /Cash machine/ })).toBeVisible();
  expect(await spill()).toBe(0);
  await app.drop(door());
  await app.row('Deadlock').click();
  await expect(app.button('Next step')).toBeInViewport();
  await expect(app.state('closed')).toBeInViewport();
  await app.stepToEnd();
  await app.button('Table').click();
  expect(await spill()).toBe(0);
  await app.openSettings('Variables');
  expect(await spill()).toBe(0);
});

test('with reduced motion no marker travels', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(door());
  await app.row('Deadlock').click();
  await page.getByLabel('Speed').selectOption('0.5');
  await app.button('Next step').click();
  expect(await page.locator('[data-marker]').count()).toBe(0);
  await app.expectActive('opening');
});
