import { expect, test } from './testing/app';
import { chart, counterSmv, door } from './testing/models';

test('the assistant takes its blanks from clicks on the diagram', async ({ app, page }) => {
  await app.open(door());
  await app.button('Ask in plain words').click();
  await page.getByLabel('What should be true?').selectOption('precedence');
  await app.state('jammed').click();
  await app.state('opening').click();
  await expect(page.locator('output')).toContainText('Before door is in jammed, first door is in opening');
  await app.button('Check this').click();
  await app.expectVerdict('Before door is in jammed', 'holds');
});

test('the assistant joins conditions, and neither overwrites a name nor leaves a wrong one', async ({
  app,
  page,
}) => {
  await app.open(door());
  const build = async () => {
    await app.button('Ask in plain words').click();
    await app.state('jammed').click();
    await app.button('P or…').click();
    await app.state('opening').click();
    await expect(page.locator('output')).toContainText('G !(in(jammed) || in(opening))');
    await app.button('Check this').click();
  };
  const edit = async (title, field, text) => {
    await app.row(title).click();
    await app.button('Edit').click();
    await page.getByRole('textbox', { name: field }).fill(text);
    await app.button('Save').click();
  };
  await build();
  await edit('(door is in jammed or door is in opening)', 'Formula', 'EF in(jammed)');
  await app.expectVerdict('EF in(jammed)', 'holds');
  await expect(app.row('never happens')).toHaveCount(0);

  await build();
  await edit('never happens', 'Name of the property', 'My rule');
  await build();
  await app.expectVerdict('My rule', 'fails');
});

test('the formula editor completes names, and a property can be named', async ({ app, page }) => {
  await app.open(door());
  await page.getByRole('textbox', { name: 'Property' }).pressSequentially('EF in(jam');
  await page.getByRole('option', { name: 'in(jammed)' }).click();
  await app.button('Check').click();
  await app.row('EF in(jammed)').click();
  await expect(app.player).toContainText('Witness');
  expect((await app.stepToEnd()).at(-1)).toEqual(['jammed']);

  await app.button('Edit').click();
  await page.getByLabel('Name of the property').fill('It can jam');
  await app.button('Save').click();
  await app.expectVerdict('It can jam', 'holds');
});

test('a property whose premise never occurs is flagged', async ({ app }) => {
  await app.open(door());
  await app.ask('G (in(open) && in(closed) -> F in(jammed))');
  await expect(app.row('G (in(open)')).toContainText('vacuously');
});

test('the deciding step, the parts of the formula and a watch all show the same step', async ({
  app,
  page,
}) => {
  await app.open(door());
  await app.ask('G (in(opening) -> X !in(jammed))');
  await app.row('G (in(opening)').click();
  await app.button('Deciding step').click();
  await expect(app.player).toContainText(/Step [12] of/);

  await app.button('Formula').click();
  const cells = page.getByRole('row', { name: /^in\(opening\) (true|false)/ }).getByRole('img');
  await expect(cells.nth(0)).toHaveAccessibleName('false');
  await expect(cells.nth(1)).toHaveAccessibleName('true');

  await app.button('Table').click();
  await page.getByLabel('Watch expression').fill('in(jammed) || in(open)');
  await app.button('Watch').click();
  await expect(page.locator('[role=row][data-step="2"]')).toContainText('true');
  await page.locator('[role=row][data-step="2"]').click();
  await app.expectActive('jammed');
});

test('the simulator goes on from any step, goes back, and travels in a link', async ({
  app,
  page,
  stranger,
}) => {
  await app.open(door());
  await app.row('Deadlock').click();
  await app.button('Next step').click();
  await app.button('Explore from here').click();
  const next = page.getByRole('group', { name: 'What happens next?' });
  await expect(next.getByRole('button')).toHaveCount(2);
  await next.getByRole('button', { name: /obstacle/ }).click();
  await expect(next).toContainText('Nothing can happen');
  await app.button('Previous step').click();
  await next.getByRole('button', { name: /opened/ }).click();
  await app.expectActive('open');

  await stranger.page.goto(await app.share());
  await stranger.expectActive('open');
  // A second click goes on with the run.
  await app.button('Simulate').click();
  await app.expectActive('open');
  await app.button('Previous step').click();
  await app.expectActive('opening');
});

test('a trace of 5,000 steps draws only the rows in view', async ({ app, page }) => {
  await page.goto('./');
  await app.drop(
    chart(
      'long',
      `<datamodel><data id="n" expr="0"/></datamodel>
<state id="counting"><transition event="tick" cond="n &lt; 5000"><assign location="n" expr="n + 1"/></transition></state>`,
    ),
    {
      name: 'settings.json',
      text: JSON.stringify({ variables: [{ name: 'n', type: 'integer', min: 0, max: 5000 }] }),
    },
  );
  await app.row('Deadlock').click();
  await app.button('Table').click();
  await page.getByRole('slider', { name: 'Step' }).fill('4321');
  await expect(page.locator('[role=row][aria-selected=true]')).toHaveAttribute('data-step', '4321');
  await expect(app.player).toContainText('4320 → 4321');
  expect(await page.getByRole('row').count()).toBeLessThan(60);
});

test('an SMV file gets verdicts and a table of values, and takes typed properties and a NuSMV trace', async ({
  app,
  page,
}) => {
  await app.open(counterSmv);
  await app.expectVerdict('AG AF n = 0', 'holds');
  await app.row('n < 3').click();
  await expect(page.getByRole('grid').getByRole('row')).toHaveCount(5);
  await app.ask('G (n = 1 -> X n = 2)');
  await app.expectVerdict('G (n = 1', 'holds');

  const states = [0, 1, 2, 3].map((n) => `  -> State: 1.${n + 1} <-\n    n = ${n}\n`).join('');
  await app.drop({
    name: 'run.txt',
    text: `Trace Description: AG alpha Counterexample\nTrace Type: Counterexample\n${states}`,
  });
  await expect(app.player).toContainText('NuSMV trace run.txt');
  await app.stepToEnd();
  await expect(app.player).toContainText('2 → 3');
});

test('a state machine is exported as SCXML that opens again', async ({ app, page, stranger }) => {
  await app.openExample('client-server');
  await page.getByRole('button', { name: 'Export' }).click();
  const file = await app.download(() => page.getByRole('button', { name: /SCXML/ }).click());
  expect(file.text).toContain('<parallel');
  await stranger.open(file);
  await expect(stranger.state('stoped')).toBeVisible();
});
