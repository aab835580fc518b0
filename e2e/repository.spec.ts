import { expect, test } from './testing/app';
import { door } from './testing/models';

test('a finding is accepted and saved, a state shows the way to it, and a log plays', async ({
  app,
  page,
}) => {
  await app.open(door());
  await app.row('Deadlock').click();
  await app.button('This is intended').click();
  await page.getByLabel('Why it is intended').fill('A jammed door waits for help');
  await app.button('Accept').click();
  await expect(app.row('Deadlock')).toContainText('A jammed door waits for help');

  await app.button('Export').click();
  const saved = await app.download(() => app.button('Run as a Vitest test').click());
  expect(saved.text).toMatch(/"event":"obstacle","configuration":\["jammed"\]/);
  await page.keyboard.press('Escape');

  await app.button('Close the trace').click();
  await app.state('opening').click();
  await app.button('Show me how').click();
  await expect(app.player).toContainText('Shortest way to opening');
  await app.expectActive('opening');

  await app.drop({ name: 'door.log', text: 'press\nobstacle\npress\n' });
  await expect(app.player).toContainText('Line 3 of door.log is impossible');
  await app.expectActive('jammed');

  await app.openSettings();
  const config = await app.download(() => app.button('Download counterplay.json').click());
  expect(JSON.parse(config.text).models[0].accept).toMatchObject([{ kind: 'deadlock-free' }]);
});
