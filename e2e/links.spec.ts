import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { examples, exampleText, expect, test } from './testing/app';
import { chart, door } from './testing/models';

const noise = (seed) => createHash('sha512').update(String(seed)).digest('hex');
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

test('every example fits in a link of 8,000 characters', async ({ app, page }) => {
  await page.goto('./');
  for (const { title } of examples) {
    await page.getByRole('region', { name: 'Try an example' }).getByText(title, { exact: true }).click();
    expect((await app.share()).length, title).toBeLessThanOrEqual(8000);
    await page.getByRole('link', { name: 'Counterplay' }).click();
  }
});

test('a link leaves out what the readers ignore', async ({ app, stranger }) => {
  const text = exampleText('cash-machine.uml');
  const remarks = Array.from({ length: 200 }, (_, at) => `<!-- ${noise(at)} -->`).join('\n');
  await app.open({ name: 'cash-machine.uml', text: text + remarks });
  const link = await app.share();
  expect(link.length).toBeLessThan(8000);
  await stranger.page.goto(link);
  await expect(stranger.state('checkingPin')).toBeVisible();
});

test('a long link comes with a warning and the project file', async ({ app, page }) => {
  await app.open(
    chart('wordy', Array.from({ length: 120 }, (_, at) => `<state id="s${noise(at)}"/>`).join('')),
  );
  await app.share();
  await expect(page.getByText('chat and mail programs may cut it')).toBeVisible();
  expect((await app.download(() => app.button('Download the project').click())).name).toBe(
    'wordy.counterplay.json',
  );
});

test('the embed code shows only the diagram and the player, for a property that holds too', async ({
  app,
  page,
  stranger,
}) => {
  const embed = async () => {
    await app.share();
    await app.button('Copy embed code').click();
    await expect(page.getByText('Embed code copied')).toBeVisible();
    const code = await page.evaluate(() => navigator.clipboard.readText());
    await stranger.page.goto('about:blank');
    await stranger.page.goto(/^<iframe src="(.*?)".*<\/iframe>$/.exec(code)[1]);
  };
  await app.open(door());
  await app.row('Deadlock').click();
  await embed();
  await stranger.button('Next step').click();
  await stranger.expectActive('opening');
  await expect(stranger.page.locator('header, aside, input[type=file]')).toHaveCount(0);

  await app.ask('!(in(open) && in(closed))');
  await app.expectVerdict('!(in(open)', 'holds');
  await app.row('!(in(open)').click();
  await embed();
  await stranger.expectVerdict('!(in(open)', 'holds');
  await stranger.player.getByRole('button', { name: /press/ }).click();
  await stranger.expectActive('opening');
});

// The fixtures were written by earlier versions of the page. Add new ones beside them, and never change them.
test('a version 1 link still opens', async ({ app, page }) => {
  await page.goto(`./#${fixture('link-v1.txt').trim()}`);
  await app.expectVerdict('Never jams', 'fails');
  await app.expectActive('opening');
});

test('an embedded simulation of version 0.1 says that it comes from numbers', async ({ app, page }) => {
  const links = JSON.parse(
    readFileSync(new URL('../src/ui/testing/0.1.0/links.json', import.meta.url), 'utf8'),
  );
  await page.goto(`./?embed#${links['cash simulation'].fragment}`);
  await expect(app.player.getByText('only the numbers of its steps')).toBeVisible();
});

test('a version 1 project file still opens', async ({ app }) => {
  await app.open({ name: 'door.counterplay.json', text: fixture('project-v1.json') });
  await app.expectVerdict('Never jams', 'fails');
});

test('a version 1 stored project still opens', async ({ app, page }) => {
  await app.open(chart('other', '<state id="a"/>'));
  await app.saved();
  await page.evaluate(
    async (record) => {
      for (const file of record.project.files) file.bytes = new TextEncoder().encode(file.bytes);
      const database = await new Promise(
        (resolve) => (indexedDB.open('counterplay').onsuccess = ({ target }) => resolve(target.result)),
      );
      const transaction = database.transaction('projects', 'readwrite');
      transaction.objectStore('projects').put(record, record.id);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    JSON.parse(fixture('stored-v1.json')),
  );
  await page.getByRole('link', { name: 'Counterplay' }).click();
  await page.getByRole('button', { name: /^door/ }).click();
  await app.expectVerdict('Never jams', 'fails');
});
