import { expect, test } from './testing/app';

test('cash machine: “the card is never retained” is asked with the mouse alone, and fails', async ({
  app,
  page,
}) => {
  await app.openExample('cash-machine');
  await app.row('The card is never retained').click();
  await app.button('Remove').click();
  await app.button('Ask in plain words').click();
  await page.getByLabel('Condition P').selectOption('sent(retained)');
  await expect(page.locator('output')).toContainText('never happens that retained is sent');
  await app.button('Check this').click();
  await app.expectVerdict('never happens that retained is sent', 'fails');
  await app.row('never happens that retained is sent').click();
  await app.stepToEnd();

  await app.button('Table').click();
  const table = page.getByRole('grid');
  const column = await table
    .getByRole('columnheader', { name: /errorCounter/ })
    .getAttribute('aria-colindex');
  const arrival = table.getByRole('row', { name: /receives errorPin/ }).last();
  await expect(arrival.locator(`[aria-colindex="${column}"]`)).toHaveText(/^2/);
});

test('interlocking: the run shows as a sequence diagram with all four kinds of event', async ({
  app,
  page,
}) => {
  await app.openExample('interlocking');
  await app.expectVerdict('R1 is reserved only once', 'fails');
  await app.row('R1 is reserved only once').click();
  await app.button('Sequence').click();

  await page.setViewportSize({ width: 1440, height: 4000 });
  const steps = page.getByRole('listbox', { name: 'Sequence diagram of the run' }).getByRole('option');
  await expect(app.pane('Sequence')).toContainText('environment');
  // No object receives show_stop, so it goes to the environment.
  for (const event of [/S1 times out/, /sends to_left/, /P1 receives to_left/, /sends show_stop/]) {
    await expect(steps.and(page.getByLabel(event)).first()).toBeVisible();
  }
  await steps
    .and(page.getByLabel(/sends to_left/))
    .first()
    .click();
  await expect(page.getByRole('list', { name: 'Queue of P1' })).toContainText('to_left');
  await page.getByRole('slider', { name: 'Step' }).fill('0');
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.stepToEnd();
  await page.getByLabel('Diagram', { exact: true }).selectOption('overview');
  await expect(page.locator('[data-object=R1] [data-state=preparing]')).toHaveAttribute(
    'data-active',
    'true',
  );
  await expect(page.locator('[data-object=R2] [data-state=preparing]')).not.toHaveAttribute('data-active');
});

test('shopping site: the payment rule fails, and holds once corrected', async ({ app }) => {
  await app.openExample('shopping1');
  await app.expectVerdict('Confirmation comes before the order', 'holds');
  await app.expectVerdict('No item is missing', 'holds');
  await app.row('The payment method suits the total').click();
  const visited = await app.stepToEnd();
  const last = (pattern) => visited.findLastIndex((names) => names.some((name) => pattern.test(name)));
  expect(last(/address/i)).toBeGreaterThan(0);
  expect(visited.at(-1)).toContain('Check payment');

  await app.openExample('shopping2');
  await app.expectVerdict('The payment method suits the total', 'holds');
});

test('ticket machine: the else branch never verifies the sum, and the choice is flagged', async ({
  app,
  page,
}) => {
  await app.openExample('ticket-machine');
  await app.expectVerdict('No deadlock', 'holds');
  await app.row('The sum is verified in the end').click();
  await expect(app.player).toContainText('Counterexample');
  await app.stepToEnd();
  await page.getByRole('button', { name: /no single lifeline/i }).click();
  await expect(app.player).toContainText('Warning');
  expect((await app.stepToEnd()).length).toBeGreaterThan(1);
});
