import { execSync } from 'node:child_process';
import { findChromium, findOnPath } from './browser';

function run(command: string): void {
  console.log(`No Chromium on PATH or in COUNTERPLAY_BROWSER. Running: ${command}`);
  execSync(command, { stdio: 'inherit' });
}

if (!findChromium()) {
  if (findOnPath(['apt-get']) && process.getuid?.() === 0) {
    run('apt-get update && apt-get install --yes --no-install-recommends chromium');
  } else {
    run('npx playwright install chromium');
  }
}
