import { App, examplePath, expect, test } from './testing/app';
import { chart, door } from './testing/models';

async function openWithProperty(app) {
  await app.open(door());
  await app.ask('AG EF in(closed)');
  await app.expectVerdict('AG EF in(closed)', 'fails');
  await app.saved();
}

const goHome = (page) => page.getByRole('link', { name: 'Counterplay' }).click();
const projects = (page) => page.getByRole('region', { name: 'Your projects' }).getByRole('listitem');

test('a project survives a reload, and can be renamed, deleted, restored, exported and imported', async ({
  app,
  page,
  stranger,
}) => {
  await openWithProperty(app);
  await page.reload();
  await app.expectVerdict('AG EF in(closed)', 'fails');

  await goHome(page);
  await app.button('Rename door').click();
  await page.getByLabel('Project name').fill('Garage');
  await page.keyboard.press('Enter');
  await app.button('Delete Garage').click();
  await expect(projects(page)).toHaveCount(0);
  await page.reload();
  await page.getByText('Bin (1)').click();
  await app.button('Restore Garage').click();
  const file = await app.download(() => app.button('Download Garage').click());
  await page.getByRole('button', { name: /^Garage/ }).click();
  await app.expectVerdict('AG EF in(closed)', 'fails');

  await stranger.open(file);
  await expect(stranger.page.getByRole('heading', { level: 1 })).toHaveText('Garage');
  await stranger.expectVerdict('AG EF in(closed)', 'fails');
});

test('opening an old link overwrites nothing', async ({ app, page }) => {
  await openWithProperty(app);
  const link = await app.share();
  await app.ask('EF in(open)');
  await app.expectVerdict('EF in(open)', 'holds');
  await app.saved();
  expect(page.url()).not.toContain('#');
  await page.goto(link);
  await expect(app.row('EF in(open)')).toHaveCount(0);
  await app.saved();
  await goHome(page);
  await expect(projects(page)).toContainText(['1 property', '2 properties']);
});

test('two tabs that change one project both keep their work', async ({ app, page, context }) => {
  await openWithProperty(app);
  const second = new App(await context.newPage());
  await second.page.goto('./');
  await second.page.getByRole('button', { name: /^door/ }).click();
  await second.ask('EF in(open)');
  await second.expectVerdict('EF in(open)', 'holds');
  await second.saved();

  await app.ask('EF in(jammed)');
  await expect(page.getByText('Another tab changed this project')).toBeVisible();
  await Promise.all([page.reload(), second.page.reload()]);
  await app.expectVerdict('EF in(jammed)', 'holds');
  await second.expectVerdict('EF in(open)', 'holds');
});

test('on a full disk the work stays in the tab, and is offered as a file', async ({ app, page }) => {
  await openWithProperty(app);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The quota has been exceeded.', 'QuotaExceededError');
    };
  });
  await app.ask('EF in(open)');
  await expect(page.getByText('could not save this project')).toBeVisible();
  await app.expectVerdict('EF in(open)', 'holds');
  const file = await app.download(() => app.button('Download the project').click());
  expect(JSON.parse(file.text).properties).toHaveLength(2);

  await goHome(page);
  await page.getByRole('button', { name: /^door.*2 properties · Not saved/ }).click();
  await app.expectVerdict('EF in(open)', 'holds');
  const warned = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  expect((await warned).type()).toBe('beforeunload');
});

test('a newer export keeps the properties and shows what changed, and another model starts afresh', async ({
  app,
  page,
}) => {
  await openWithProperty(app);
  await app.drop({ ...door({ repaired: true }), name: 'door (1).scxml' });
  await app.expectVerdict('AG EF in(closed)', 'holds');
  await expect(app.row('AG EF in(closed)')).toContainText('was: fails');
  await expect(app.row('No deadlock')).toContainText('was: fails');

  await app.drop(chart('door', '<state id="on"><transition event="flip" target="on"/></state>'));
  await expect(app.state('on')).toBeVisible();
  await expect(app.row('AG EF')).toHaveCount(0);
  await page.goBack();
  await app.expectVerdict('AG EF in(closed)', 'holds');

  await page.reload();
  await app.button('Earlier versions').click();
  await app.pane('Earlier versions').getByRole('button', { name: 'Restore' }).click();
  await app.expectVerdict('AG EF in(closed)', 'fails');

  await goHome(page);
  await expect(projects(page)).toHaveCount(2);
  await app.button('Delete door').first().dblclick();
  await expect(page.getByText('Bin (1)')).toBeVisible();
  await expect(projects(page)).toHaveCount(1);
});

test('a folder is called a folder', async ({ app, page }) => {
  await page.goto('./');
  await app.drop(examplePath(''));
  await expect(app.alert).toContainText('It is a folder');
});

test('the chart and the verdicts follow the source, and a broken edit is kept', async ({ app, page }) => {
  await openWithProperty(app);
  await app.button('Source').click();
  const line = page.locator('.cm-line', { hasText: '<state id="jammed">' });
  await line.click();
  await expect(app.state('jammed').locator('.halo')).toBeAttached();
  await app.state('open').click();
  await expect(page.locator('.cm-pointed')).toContainText('<state id="open">');

  await line.click();
  await page.keyboard.press('End');
  for (let left = 0; left < '</state>'.length; left++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.insertText('<transition event="reset" target="closd"/>');
  await expect(app.alert).toContainText(/closd.*line 5/s);
  await expect(page.locator('.cm-lintRange-error').first()).toBeVisible();
  await expect(page.getByText('these verdicts are for older text')).toBeVisible();
  expect((await app.download(() => app.button('Download').click())).text).toContain('target="closd"');
  await app.saved();

  await page.reload();
  await app.expectVerdict('AG EF in(closed)', 'fails');
  await line.click();
  await page.keyboard.press('End');
  for (let left = 0; left < 'd"/></state>'.length; left++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('e');
  await app.expectVerdict('AG EF in(closed)', 'holds');
  await expect(app.alert).toHaveCount(0);
});
