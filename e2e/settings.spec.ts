import { expect, test } from './testing/app';
import { chart, door, gate } from './testing/models';

test('a verdict that rests on a free guard looks different, until the guard is given', async ({
  app,
  page,
  stranger,
}) => {
  await app.open(gate);
  await app.ask('!in(unlocked)');
  await expect(app.row('!in(unlocked)')).toContainText('may fail');
  await app.row('!in(unlocked)').click();
  await app.stepToEnd();
  await expect(app.player).toContainText('Possible counterexample');
  await expect(app.player).toContainText(/Assumed:.*ticketIsValid/);

  await app.openSettings();
  await page.getByLabel('Reading of the guard ticketIsValid()').fill('coins > 0');
  await app.button('Results').click();
  await app.expectVerdict('!in(unlocked)', 'holds');
  await expect(app.state('unlocked')).toHaveAttribute('data-mark', 'unreachable');

  await stranger.page.goto(await app.share());
  await stranger.expectVerdict('!in(unlocked)', 'holds');

  await app.openSettings();
  const settings = await app.download(() => app.button('Download the settings').click());
  expect(JSON.parse(settings.text)).toMatchObject({ version: 1, guards: { 'ticketIsValid()': 'coins > 0' } });
  await app.button('Reset').click();
  await app.button('Results').click();
  await app.expectVerdict('!in(unlocked)', 'fails');
  await app.drop(settings);
  await app.expectVerdict('!in(unlocked)', 'holds');

  await app.drop({ ...gate, text: gate.text.replace('event="pass"', 'event="leave"') });
  await expect(page.getByText('Model updated')).toBeVisible();
  await app.expectVerdict('!in(unlocked)', 'holds');
});

test('like assumptions are one line, to confirm or replace where the verdict is', async ({ app, page }) => {
  const states = `<state id="shut"><transition event="push" cond="paid()" target="ajar"/></state>
    <state id="ajar"><transition event="push" cond="clear()" target="wide"/></state><final id="wide"/>`;
  await app.open(chart('gate', states));
  await app.ask('!in(wide)');
  await expect(app.row('!in(wide)')).toContainText('may fail');
  await app.row('!in(wide)').click();
  await expect(page.getByText('2 guards cannot be evaluated')).toBeVisible();
  await app.button('Confirm all').click();
  await expect(app.row('!in(wide)')).toContainText('fails');

  await app.openSettings();
  await app.button('Withdraw').last().click();
  await app.button('Results').click();
  await expect(app.row('!in(wide)')).toContainText('may fail');
  await app.button('Replace').click();
  await page.getByLabel('Reading of the guard clear()').filter({ visible: true }).fill('false');
  await page.keyboard.press('Enter');
  await app.expectVerdict('!in(wide)', 'holds');
});

test('one click marks a last state as a valid end', async ({ app, page }) => {
  await app.open(door());
  await page.getByRole('button', { name: /valid end/i }).click();
  await app.expectVerdict('No deadlock', 'holds');
  await app.openSettings('Valid ends');
  await expect(page.getByRole('checkbox', { name: 'jammed' })).toBeChecked();
});

test('the environment and fairness can be changed', async ({ app, page }) => {
  await app.open(door({ repaired: true }));
  await app.ask('G F in(closed)');
  await app.expectVerdict('G F in(closed)', 'fails');
  await app.openSettings('Fairness');
  await page.getByRole('textbox', { name: 'Fairness condition' }).fill('in(closed)');
  await app.button('Assume').click();
  await expect(page.getByRole('checkbox', { name: 'Again and again: in(closed)' })).toBeChecked();
  await page.locator('summary', { hasText: 'Environment' }).click();
  await page.getByRole('checkbox', { name: 'obstacle' }).uncheck();
  await app.button('Results').click();
  await app.expectVerdict('G F in(closed)', 'holds');
  await expect(app.state('jammed')).toHaveAttribute('data-mark', 'unreachable');
});

test('consequences fold beneath their cause', async ({ app, page }) => {
  await app.open(
    chart(
      'cut-off',
      `<state id="a"><transition event="tick" target="a"/><transition event="go" cond="1 > 2" target="b"/></state>
<state id="b"><transition event="on" target="c"/></state>
<state id="c"><transition event="back" target="a"/></state>`,
    ),
  );
  const failures = page.locator('[data-verdict=fails]');
  await expect(failures).toHaveCount(1);
  await expect(failures).toContainText('4 consequences');
  await failures.click();
  await expect(failures).toHaveCount(5);
});
