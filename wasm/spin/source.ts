import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Of Debian's spin_6.5.2+dfsg.orig.tar.xz. */
const TARBALL_SHA256 = '5f54157828908fdddc0175721628b51ba91f64ae725b2d4cf81dba2eee38930a';

function run(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): string {
  return execFileSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: 'pipe',
    encoding: 'utf8',
  });
}

/** An `apt-get` with the system's archives, but lists of its own in `scratch`: it needs no root. */
function privateApt(scratch: string, kind: 'deb' | 'deb-src'): (...args: string[]) => void {
  const format = '$(REPO_URI) $(RELEASE) $(COMPONENT)';
  const archives = run(
    'apt-get',
    ['indextargets', '--no-release-info', '--format', format, 'Created-By: Packages'],
    scratch,
  )
    .split('\n')
    .filter((line) => / (main|universe)$/.test(line) && !/-(updates|security|backports) /.test(line));
  const home = join(scratch, kind);
  for (const folder of ['parts', 'lists/partial', 'cache/archives/partial']) {
    mkdirSync(join(home, folder), { recursive: true });
  }
  writeFileSync(
    join(home, 'sources.list'),
    [...new Set(archives)].map((line) => `${kind} ${line}\n`).join(''),
  );
  const options = Object.entries({
    'Dir::Etc::SourceList': 'sources.list',
    'Dir::Etc::SourceParts': 'parts',
    'Dir::State::Lists': 'lists',
    'Dir::Cache': 'cache',
  }).flatMap(([option, path]) => ['-o', `${option}=${join(home, path)}`]);
  const apt = (...args: string[]): void => void run('apt-get', [...options, ...args], scratch);
  try {
    apt('update');
  } catch {
    // A third-party archive often offers no sources. The download fails if the one that matters is missing.
  }
  return apt;
}

function downloadSource(scratch: string): string {
  privateApt(scratch, 'deb-src')('source', '--download-only', 'spin');
  const tarball = join(scratch, 'spin_6.5.2+dfsg.orig.tar.xz');
  if (createHash('sha256').update(readFileSync(tarball)).digest('hex') !== TARBALL_SHA256) {
    throw new Error('The source package is not the expected SPIN 6.5.2.');
  }
  run('tar', ['-xf', tarball, '--strip-components=1'], scratch);
  return join(scratch, 'Src');
}

/** The folder with SPIN's C files: in `named`, or else downloaded into `scratch`. */
export function findSource(named: string | undefined, scratch: string): string {
  if (!named) return downloadSource(scratch);
  const folder = [resolve(named), resolve(named, 'Src')].find((path) => existsSync(join(path, 'spin.y')));
  if (!folder) throw new Error(`SPIN_SOURCE names ${named}, which holds neither spin.y nor Src/spin.y.`);
  return folder;
}

/** Writes y.tab.c and y.tab.h into `scratch`, with a private copy of bison if none is installed. */
export function generateParser(source: string, scratch: string): void {
  writeFileSync(join(scratch, 'spin.y'), readFileSync(join(source, 'spin.y')));
  const args = ['-y', '-d', 'spin.y'];
  try {
    run('bison', args, scratch);
  } catch {
    privateApt(scratch, 'deb')('download', 'bison', 'm4');
    for (const name of readdirSync(scratch)) {
      if (name.endsWith('.deb')) run('dpkg-deb', ['-x', name, 'tools'], scratch);
    }
    const usr = join(scratch, 'tools/usr');
    run(join(usr, 'bin/bison'), args, scratch, {
      M4: join(usr, 'bin/m4'),
      BISON_PKGDATADIR: join(usr, 'share/bison'),
    });
  }
}
