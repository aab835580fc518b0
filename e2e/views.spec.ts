import { readFileSync } from 'node:fs';
import { expect, test } from './testing/app';
import { chart, door } from './testing/models';

test('case study 3 shows as a sequence diagram with all four kinds of event', async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 2400 });
  await app.openExample('interlocking');
  await app.row('reserved only once').click();
  await app.button('Sequence').click();
  const run = page.getByRole('listbox', { name: 'Sequence diagram of the run' });
  await expect(run.locator('.lifeline')).toHaveCount(8);
  const current = run.locator('[data-fired] > title');
  const choose = (text) =>
    run
      .getByRole('option', { name: text })
      .first()
      .click({ position: { x: 20, y: 8 } });

  await choose(/R1 .*sends to_left/);
  await expect(current).toHaveText(['environment → R1: reserve_route', 'R1 → P1: to_left']);
  await choose(/P1 receives to_left/);
  await expect(current).toHaveText(['R1 → P1: to_left']);
  await expect(app.player).toContainText('P1 receives to_left');
  await choose(/show_stop/);
  await expect(current).toHaveText(['timer → S1: after 1s', 'S1 → environment: show_stop']);
});

test('the sequence diagram and the outline of 5,000 steps draw only what is in view', async ({
  app,
  page,
}) => {
  const counter = chart(
    'long',
    `<datamodel><data id="n" expr="0"/></datamodel>
<state id="counting"><transition event="tick" cond="n &lt; 5000" target="counting"><assign location="n" expr="n + 1"/></transition></state>`,
  );
  const variables = [{ name: 'n', type: 'integer', min: 0, max: 5000 }];
  await app.open(counter, { name: 'settings.json', text: JSON.stringify({ variables }) });
  await app.row('Deadlock').click();
  await app.button('Sequence').click();
  await page.getByRole('slider', { name: 'Step' }).fill('4321');
  const run = page.getByRole('listbox', { name: 'Sequence diagram of the run' });
  await expect(run.locator('[data-step="4321"]')).toBeInViewport();
  expect(await run.locator('*').count()).toBeLessThan(500);
  await run.press('End');
  await expect(app.player).toContainText(/Step 5,?000 of/);
  await expect(run.locator('[data-step="5000"]')).toBeInViewport();

  await app.button('Outline').click();
  await expect(page.locator('[data-step][aria-current]')).toContainText('n is 5000');
  expect(await page.locator('[data-step]').count()).toBeLessThanOrEqual(50);
});

test('each export is saved, and the report opens by itself', async ({ app, page, stranger }) => {
  await app.open(door());
  await app.row('Deadlock').click();
  await expect(app.state('jammed')).toBeVisible();
  const save = async (label) => {
    await app.button('Export').click();
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(label).click()]);
    return readFileSync(await download.path());
  };
  const svg = String(await save('Diagram as SVG'));
  expect(svg).toContain('data-state="jammed"');
  const png = await save('Diagram as PNG');
  expect([String(png.subarray(1, 4)), png.readUInt32BE(16)]).toEqual([
    'PNG',
    2 * Number(/width="(\d+)"/.exec(svg)[1]),
  ]);
  expect(String(await save('Run as SVG'))).toContain('obstacle');
  expect(String(await save('Run as PlantUML'))).toContain('lifeline0 ->> lifeline1 : obstacle');
  expect(String(await save('Run as XMI for Papyrus'))).toContain('door-run.notation');
  expect(String(await save('Table of steps as CSV'))).toMatch(/\r\n2,.*,obstacle,jammed,/);

  await stranger.page.setContent(String(await save('Report as HTML')));
  await stranger.page.getByRole('link', { name: /Deadlock/ }).click();
  await expect(stranger.page.getByRole('heading', { name: /Deadlock/ })).toBeInViewport();
  await expect(stranger.state('jammed')).toBeVisible();
});
