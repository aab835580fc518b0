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
