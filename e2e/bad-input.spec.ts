import { zipSync } from 'fflate';
import { expect, test } from './testing/app';
import { chart, door } from './testing/models';

test('each kind of bad input names its cause and place, and the open model stays as it was', async ({
  app,
  page,
}) => {
  await app.open(door());
  await app.row('Deadlock').click();
  await app.button('Next step').click();
  const link = await app.share();

  async function expectRefusal(...messages) {
    for (const message of messages) await expect(app.alert.last()).toContainText(message);
    await app.expectVerdict('Deadlock', 'fails');
    await app.expectActive('opening');
  }

  await app.drop(chart('torn', '<state id="a">\n</stat>'));
  await expectRefusal('not well-formed XML', /torn\.scxml, line [23]/);

  const classes = '<uml:Model xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" name="Empty"/>';
  await app.drop({ name: 'classes.uml', text: classes });
  await expectRefusal('classes.uml', /no state machine|no behaviour/i);

  await app.drop(chart('loose', '<state id="a">\n<transition event="go" target="nowhere"/></state>'));
  await expectRefusal('nowhere', 'loose.scxml, line 3');

  await app.drop({ name: 'broken.smv', text: 'MODULE main\nVAR n : 0..;\n' });
  await expectRefusal('broken.smv, line 2');

  await app.drop({ name: 'door.settings.json', text: '{ "validEnd": [] }' });
  await expectRefusal('door.settings.json', 'validEnd');

  await app.drop({ name: 'huge.xmi', text: Buffer.alloc(51 * 2 ** 20, ' ') });
  await expectRefusal('huge.xmi has 51 MB', 'The limit is 50 MB');

  await app.drop({
    name: 'packed.zip',
    text: zipSync({ 'huge.xmi': new Uint8Array(101 * 2 ** 20) }, { level: 1 }),
  });
  await expectRefusal('packed.zip unpacks to 101 MB', 'the limit is 100 MB');

  await app.drop(chart('deep', '<state>'.repeat(401) + '</state>'.repeat(401)));
  await expectRefusal('deep.scxml', 'more than 400 deep');

  await page.goto(link + 'A'.repeat(1_000_000));
  await expectRefusal('limit of 1000000 characters');

  await page.goto(link.slice(0, -40));
  await expectRefusal('cut off', /after \d+ of the \d+ characters/);

  await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();
  await app.ask('F in(jamed)');
  await expectRefusal('Did you mean "jammed"?', 'column 6');
  await expect(page.locator('.cm-lintRange-error')).toHaveText('jamed');
  await expect(app.row('jamed')).toHaveCount(0);
});

test('names from a model stay text', async ({ app, page }) => {
  const name = '<img src=x onerror=alert(1)>';
  const machine = { id: name, initial: 'a', states: { a: { on: { go: name } }, [name]: {} } };
  await app.open({ name: 'markup.json', text: JSON.stringify(machine) });
  await app.row('Deadlock').click();
  await app.stepToEnd();
  await app.expectActive(name);
  // CodeMirror keeps an empty image of its own beside a placeholder.
  await expect(page.locator(':is(main, aside) img:not(.cm-widgetBuffer)')).toHaveCount(0);
});
