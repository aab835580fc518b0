import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export function findOnPath(names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The browser for the page's tests. Without one, Playwright uses the copy that it downloaded. */
export function findChromium(): string | undefined {
  return process.env.COUNTERPLAY_BROWSER ?? findOnPath(CHROMIUM_NAMES);
}

/** Where there is no graphics card, emulating one takes the processor from the page under test. */
export function chromiumOptions(): { executablePath?: string; args: string[] } {
  return { executablePath: findChromium(), args: ['--disable-gpu'] };
}
