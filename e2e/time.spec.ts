import { expect, test } from './testing/app';
import { chart } from './testing/models';

test('a missed deadline plays with its times, and the assistant asks with the bound that holds', async ({
  app,
  page,
}) => {
  await app.openExample('level-crossing');
  await app.row('within 5 s').click();
  await expect(app.player).toContainText('It can take 6.2 s, and no longer.');
  await app.button('Next step').click();
  await app.button('Next step').click();
  await expect(page.locator('[data-timer]')).toContainText(['in 6 s to 10 s', 'in 1.2 s']);
  await app.button('Next step').click();
  await expect(app.player).toContainText(/1\.2 s\s*Gate times out/);
  await app.button('Sequence').click();
  await expect(page.getByRole('listbox', { name: 'Sequence diagram of the run' })).toContainText('1.2 s');
  await app.button('Table').click();
  await expect(page.getByRole('gridcell', { name: '6.2 s', exact: true }).first()).toBeVisible();

  await app.button('Ask in plain words').click();
  await page.getByLabel('What should be true?').selectOption('within');
  await page.getByLabel('How long?').fill('6.2s');
  await app.state('warning').click();
  await app.state('down').click();
  await app.button('Check this').click();
  await app.expectVerdict('within 6.2 s Gate is in down', 'holds');
});

test('the simulator lets time pass, which decides the timer that comes first, and a link keeps the times', async ({
  app,
  page,
  stranger,
}) => {
  await app.open(
    chart(
      'race',
      `<state id="top"><onentry><send event="late" delay="5s"/></onentry><transition event="late" target="missed"/>
         <state id="idle"><transition event="go" target="busy"/></state>
         <state id="busy"><onentry><send event="done" delay="2s"/></onentry><transition event="done" target="made"/></state>
       </state><final id="made"/><final id="missed"/>`,
    ),
  );
  await app.button('Simulate').click();
  await page.getByLabel('Time to let pass').fill('4s');
  await app.button('Let time pass').click();
  await expect(app.player).toContainText('Nothing happens for 4 s');
  await page.getByRole('button', { name: 'receives go' }).click();
  await expect(page.getByRole('button', { name: /^In 1 s: .*enters missed/ })).toBeVisible();
  await expect(page.getByRole('button', { name: 'enters made' })).toHaveCount(0);

  await stranger.page.goto(await app.share());
  await expect(stranger.player).toContainText(/4 s\s*race receives go/);
});

test('a channel is made lossy in the settings, and strong fairness is one click', async ({ app, page }) => {
  const text = (object, lines) => ({
    name: `${object}.mmd`,
    text: `stateDiagram-v2\n%% @object ${object}\n${lines}\n`,
  });
  await app.open(
    text('Client', '[*] --> asking\nasking --> asking: after 1s / send ask to Server'),
    text(
      'Server',
      '[*] --> waiting\nwaiting --> waiting: ask\nwaiting --> serving: ask\nserving --> serving: ask',
    ),
  );
  await app.ask('F in(serving)');
  await app.expectVerdict('F in(serving)', 'fails');
  await page.getByRole('button', { name: 'not passed over for ever' }).click();
  await app.expectVerdict('F in(serving)', 'holds');

  const response = 'G (sent(ask) -> F[0,500ms] received(ask))';
  await app.ask(response);
  await app.expectVerdict(response, 'holds');
  await app.openSettings('Queues and channels');
  await page.getByText('Faults and delay').click();
  await page.getByLabel('may lose a message').check();
  await page.locator('summary', { hasText: 'Fairness' }).click();
  await app.button('Results').click();
  await app.expectVerdict(response, 'fails');
  await app.row(response).click();
  await app.button('Next step').click();
  await expect(app.player).toContainText('the channel to Server loses ask');
  await app.button('Sequence').click();
});
