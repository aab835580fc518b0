import { test as base, expect } from '@playwright/test';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const examplePath = (name) => fileURLToPath(new URL(`../../static/examples/${name}`, import.meta.url));
export const exampleText = (name) => readFileSync(examplePath(name), 'utf8');
export const examples = JSON.parse(exampleText('index.json'));

/** The page as a user sees it. */
export class App {
  constructor(page) {
    this.page = page;
    this.player = page.getByRole('region', { name: 'Trace' });
    this.alert = page.getByRole('alert');
  }

  button = (name) => this.page.getByRole('button', { name, exact: true });
  state = (name) => this.page.locator(`[data-state="${name}"]`);
  row = (text) => this.page.locator('[data-verdict]').filter({ hasText: text });
  pane = (name) => this.page.getByRole('region', { name, exact: true });

  async activeStates() {
    const states = this.page.locator('[data-state][data-active="true"]');
    return (await states.evaluateAll((all) => all.map((state) => state.dataset.state))).sort();
  }

  async expectActive(...names) {
    await expect.poll(() => this.activeStates()).toEqual(names.sort());
  }

  async expectVerdict(text, verdict, options) {
    await expect(this.row(text)).toHaveAttribute('data-verdict', verdict, options);
  }

  async settled() {
    await expect(this.page.locator('[data-verdict]').first()).toBeVisible();
    await expect(this.button('Cancel')).toBeHidden();
  }

  async openExample(id) {
    // Going to the same address again is a reload, which comes back to the open project.
    await this.page.goto('about:blank');
    await this.page.goto('./');
    const { title } = examples.find((example) => example.id === id);
    await this.page.getByText(title, { exact: true }).last().click();
    await this.settled();
  }

  /** Drags files from the disk onto the page, as the desktop does. A file is a path, or `{ name, text }`. */
  async drop(...files) {
    const folder = base.info().outputPath(String(Date.now()));
    const paths = files.map((file) => {
      if (typeof file === 'string') return file;
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, file.name), file.text);
      return join(folder, file.name);
    });
    await expect(this.page.locator('input[type=file]')).toHaveCount(1);
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 300, y: 400, data });
    }
    await devtools.detach();
  }

  async open(...files) {
    await this.page.goto('./');
    await this.drop(...files);
    await this.settled();
  }

  async ask(property) {
    const field = this.page.getByRole('textbox', { name: 'Property', exact: true });
    await field.fill(property);
    await field.press('Enter');
  }

  async chooseEngine(engine) {
    await this.page.getByLabel('Engine').selectOption(engine);
  }

  async openSettings(section) {
    await this.page.getByRole('button', { name: /^Settings/ }).click();
    if (section) await this.page.locator('summary', { hasText: section }).click();
  }

  /** Presses "Next step" up to the last step, and gives the active states of every step on the way. */
  async stepToEnd() {
    await expect(this.page.getByText('Drawing…')).toHaveCount(0);
    const last = Number(await this.page.getByRole('slider', { name: 'Step' }).getAttribute('max'));
    const visited = [await this.activeStates()];
    for (let step = 1; step <= last; step++) {
      await this.button('Next step').click();
      await expect(this.player).toContainText(`Step ${step} of ${last}`);
      visited.push(await this.activeStates());
    }
    await expect(this.button('Next step')).toBeDisabled();
    return visited;
  }

  async share() {
    await this.button('Share').click();
    await expect(this.page.getByText('Link copied')).toBeVisible();
    return this.page.url();
  }

  async download(click) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), click()]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
  }

  async saved() {
    await expect(this.page.getByText('Saved in this browser')).toBeVisible();
  }
}

/** Any test fails on an uncaught error or a breach of the content security policy. */
export const test = base.extend({
  app: async ({ page, context }, use) => {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on(
      'console',
      (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
    );
    await use(new App(page));
    expect(faults).toEqual([]);
  },
  /** The page in another browser, which shares nothing with the first. */
  stranger: async ({ browser }, use) => {
    const context = await browser.newContext();
    await use(new App(await context.newPage()));
    await context.close();
  },
});

export { expect };
