import { expect, test } from './testing/app';

test('from New model, by typing, to a counterexample, a fix, a green result and a link', async ({
  app,
  page,
  stranger,
}) => {
  await page.goto('./');
  await app.button('New model').click();
  await app.expectVerdict('Deadlock', 'fails');
  await expect(page.locator('.cm-lintRange-warning')).toHaveText('Waiting');
  await expect(page.getByRole('textbox', { name: /^Source of/ })).toBeFocused();

  // The way out leads to a new state that has none, so the deadlock moves there.
  await page.keyboard.insertText('  Waiting -->');
  await expect(page.locator('.cm-lintRange-error')).toBeVisible();
  await expect(page.getByText('these verdicts are for older text')).toBeVisible();
  await expect(page.locator('[data-state]')).toHaveCount(3);
  await page.keyboard.type(' Failed: giveUp\n');
  await expect(page.locator('.cm-lintRange-warning')).toHaveText('Failed');
  await app.row('Deadlock').click();
  await app.stepToEnd();
  await app.expectActive('Failed');

  await app.state('Sending').click();
  await expect(page.locator('.cm-chosen')).toHaveText('Sending');
  await page.locator('.cm-line').getByText('Idle', { exact: true }).last().click();
  await expect(app.state('Idle').locator('.halo')).toBeAttached();

  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('Failed --> Id');
  await expect(page.getByRole('option', { name: /Idle/ })).toBeVisible();
  await page.keyboard.press('Tab');
  await page.keyboard.type(': reset');
  await expect(page.getByText('Every check holds')).toBeVisible();

  const fetched = [];
  stranger.page.context().on('request', (request) => fetched.push(request.url()));
  await stranger.page.goto(await app.share());
  await stranger.expectVerdict('No deadlock', 'holds');
  await expect(stranger.state('Failed')).toBeVisible();
  expect(fetched.filter((url) => /read-mermaid/.test(url))).not.toEqual([]);
  expect(fetched.filter((url) => /detect-encoding|SourcePane|elk/.test(url))).toEqual([]);

  await page.reload();
  await expect(app.pane('Source').locator('.cm-line').last()).toHaveText('Failed --> Idle: reset');
});
