import { expect, test } from './testing/app';
import { door, switches } from './testing/models';

/** Leaves a check running that would not end by itself. */
async function startEndlessCheck(app) {
  await app.open(switches);
  await app.chooseEngine('explicit');
  await expect(app.page.getByRole('progressbar')).toBeVisible();
}

async function expectUnknownThenRecovery(app, reason) {
  await expect(app.page.locator('[data-verdict=unknown]').first()).toContainText(reason, { timeout: 90_000 });
  await expect(app.row(/No deadlock/)).toHaveCount(0);
  await app.drop(door());
  await app.expectVerdict('Deadlock in door', 'fails');
}

test('Cancel ends the worker and gives unknown', async ({ app, page }) => {
  await startEndlessCheck(app);
  await expect(page.getByText(/configurations so far/)).toBeVisible();
  const ended = Promise.race(page.workers().map((worker) => worker.waitForEvent('close')));
  await app.button('Cancel').click();
  await ended;
  await expectUnknownThenRecovery(app, 'cancelled');
});

for (const [limit, value, reason] of [
  ['Time for each check, in seconds', '1', /time/i],
  ['Memory, in MB', '16', /memory/i],
]) {
  test(`the limit “${limit}” gives unknown`, async ({ app, page }) => {
    await startEndlessCheck(app);
    await app.openSettings('Limits');
    await page.getByLabel(limit).fill(value);
    await app.button('Results').click();
    await expectUnknownThenRecovery(app, reason);
  });
}

test('a worker that is killed in mid-check gives unknown', async ({ app, page }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      postMessage(message, ...rest) {
        if (message.path?.[0] === 'check') window.checkWorker = this;
        super.postMessage(message, ...rest);
      }
    };
  });
  await startEndlessCheck(app);
  await page.evaluate(() => window.checkWorker.terminate());
  await expectUnknownThenRecovery(app, 'stopped unexpectedly');
});

// The sum is 5,400 at most and 5,370 at the next best, but no engine finds that out soon among 31^12 states.
test('a failure shows while the check goes on, and stays when it is cancelled', async ({ app, page }) => {
  const counters = Array.from({ length: 12 }, (_, index) => `v${index}`);
  const sum = counters
    .slice(0, 6)
    .map((counter, index) => `${counter} * v${11 - index}`)
    .join(' + ');
  const text = [
    'stateDiagram-v2',
    ...counters.map((counter) => `%% @var ${counter}: 0..30 = 0`),
    '[*] --> counting',
    ...counters.map(
      (counter) => `counting --> counting: up_${counter} [${counter} < 30] / ${counter} = ${counter} + 1`,
    ),
    `counting --> rare: add [${sum} == 5399]`,
    'counting --> jammed: jam',
  ].join('\n');
  await page.goto('./');
  await app.drop({ name: 'counters.mmd', text });
  await app.expectVerdict(/Deadlock/, 'fails');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await app.row(/Deadlock/).click();
  await app.stepToEnd();
  await app.expectActive('jammed');
  await app.button('Cancel').click();
  await expect(page.locator('[data-verdict=unknown]').first()).toContainText('cancelled');
  await app.expectVerdict(/Deadlock/, 'fails');
});
