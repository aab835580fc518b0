// The last step of `prepare`. In a global install from a git URL, npm 11 links the package's folder to its temporary
// clone, unpacks the package through that link, and deletes the clone. This puts an empty folder back in time.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const clone = realpathSync('.');
const { npm_config_global: isGlobal, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;

// `prepare` runs twice, and the first run's install still needs the link.
if (isGlobal === 'true' && !isInnerInstall && basename(clone).startsWith('git-clone')) {
  const folder = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'counterplay');
  if (existsSync(folder) && realpathSync(folder) === clone) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}
