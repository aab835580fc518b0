import { expect, test } from './testing/app';
import { chart, door } from './testing/models';

const nested = chart(
  'nested',
  `<state id="off"><transition event="on" target="running"/></state>
<state id="running"><transition event="off" target="off"/>
  <state id="warming"><transition event="warm" target="working"/></state>
  <state id="working"><state id="grinding"><transition event="ground" target="brewing"/></state><state id="brewing"/></state>
</state>`,
);

/** A row of states with a dead end, far too long to read whole. */
function row(count) {
  const states = Array.from(
    { length: count },
    (_, at) => `<state id="s${at}"><transition event="next" target="s${at + 1}"/></state>`,
  );
  return chart('row', `${states.join('\n')}<state id="s${count}"/>`);
}

const surface = (page) => page.getByRole('application');
const widthOf = async (locator) => (await locator.boundingBox()).width;

test('a composite state folds, stands for what it hides, and unfolds for a search', async ({ app, page }) => {
  await app.open(nested);
  await app.state('working').locator('[data-fold]').click();
  await expect(app.state('brewing')).toHaveCount(0);
  await app.state('running').locator('[data-fold]').click();
  await expect(page.locator('[data-state]')).toHaveCount(2);

  await app.ask('!in(brewing)');
  await app.row('!in(brewing)').click();
  await app.button('Next step').click();
  await app.expectActive('running');

  await page.getByRole('searchbox', { name: 'Find in the diagram' }).fill('BREW');
  await expect(page.getByText('1 of 1', { exact: true })).toBeVisible();
  await expect(app.state('brewing')).toBeInViewport();
  await app.expectActive('running', 'warming');
});

test('the view follows the active state, until it is told not to', async ({ app, page }) => {
  await app.open(row(40));
  await app.row('Deadlock').click();
  const slider = page.getByRole('slider', { name: 'Step' });
  await slider.fill('40');
  await expect(app.state('s40')).toBeInViewport({ ratio: 1 });
  await expect(app.state('s0')).not.toBeInViewport();

  await app.button('Follow the active state').click();
  await slider.fill('0');
  await app.expectActive('s0');
  await expect(app.state('s40')).toBeInViewport();
  await app.button('Follow the active state').click();
  await expect(app.state('s0')).toBeInViewport({ ratio: 1 });
});

test('mouse and keyboard pan and zoom', async ({ app, page }) => {
  await app.open(door());
  const closed = app.state('closed');
  const fitted = await closed.boundingBox();
  const { x, y } = await surface(page).boundingBox();
  await page.mouse.move(x + 30, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 80, y + 200);
  await page.mouse.up();
  await expect.poll(async () => (await closed.boundingBox()).x).toBeCloseTo(fitted.x + 50, 0);
  await page.mouse.wheel(0, 200);
  await expect.poll(() => widthOf(closed)).toBeLessThan(fitted.width * 0.9);

  await surface(page).press('0');
  await expect.poll(async () => (await closed.boundingBox()).x).toBeCloseTo(fitted.x, 1);
  await surface(page).press('ArrowUp');
  await expect.poll(async () => (await closed.boundingBox()).y).toBeGreaterThan(fitted.y + 30);
  await surface(page).press('+');
  await expect.poll(() => widthOf(closed)).toBeGreaterThan(fitted.width * 1.2);
  for (const key of 'nnn') await surface(page).press(key);
  await expect(page.getByText('state closed', { exact: true })).toBeAttached();
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true });

  test('a pinch zooms', async ({ app, page }) => {
    await app.open(door());
    await expect(app.state('closed')).toBeVisible();
    const before = await widthOf(app.state('closed'));
    const devtools = await page.context().newCDPSession(page);
    for (const [type, apart] of [
      ['touchStart', 40],
      ['touchMove', 60],
      ['touchMove', 80],
    ]) {
      const touchPoints = [-apart, apart].map((offset, id) => ({ id, x: 300 + offset, y: 400 }));
      await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await expect.poll(() => widthOf(app.state('closed'))).toBeGreaterThan(before * 1.8);
  });
});

for (const reducedMotion of ['no-preference', 'reduce']) {
  test(`a marker travels along the fired transition unless motion is reduced: ${reducedMotion}`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ reducedMotion });
    await app.open(door());
    await app.row('Deadlock').click();
    await app.expectActive('closed');
    await app.button('Next step').click();
    await expect(page.locator('[data-marker]')).toHaveCount(0);
    await surface(page).evaluate((element) => {
      const look = () => (window.markerSeen ||= element.querySelector('[data-marker]') !== null);
      new MutationObserver(look).observe(element, { childList: true, subtree: true });
    });
    await app.button('Next step').click();
    await expect(page.locator('[data-fired]')).toContainText('opening → jammed');
    expect(await page.evaluate(() => window.markerSeen ?? false)).toBe(reducedMotion !== 'reduce');
  });
}

test('a large chart has all its states, and letters only those that can be read', async ({ app, page }) => {
  await page.goto('./');
  await app.drop(row(600));
  await expect(page.locator('[data-state]')).toHaveCount(601);
  await page.getByRole('searchbox', { name: 'Find in the diagram' }).fill('s333');
  await expect(app.state('s333').locator('text')).toBeInViewport();
  expect(await page.locator('[data-state] text').count()).toBeLessThan(200);
});

test('an activity shows its token, and an interaction the operand taken', async ({ app, page }) => {
  await app.openExample('shopping1');
  await app.row('suits the total').click();
  await page.getByRole('slider', { name: 'Step' }).press('End');
  await expect(app.state('Check payment').locator('.token')).toBeVisible();

  await app.openExample('ticket-machine');
  await app.row('verified in the end').click();
  // Three messages are sent and received, and then the alt is decided.
  await page.getByRole('slider', { name: 'Step' }).fill('7');
  await expect(page.locator('.operand[data-active]')).toHaveText('[else]');
});
