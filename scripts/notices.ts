import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const RULE = '='.repeat(78);

function noticeOf(folder: string): string {
  const manifest: { name: string; version: string; license?: string } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  const texts = readdirSync(folder)
    .filter((name) => /^(licen[cs]e|notice|copying)/i.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8').trim());
  return [`${RULE}\n${manifest.name} ${manifest.version} (${manifest.license})\n${RULE}`, ...texts].join(
    '\n\n',
  );
}

/**
 * Writes notices.txt, with the licence of every package whose code is in the build. Workers are bundled apart
 * from the page, so `collect` goes into their plugins too. `unbundled` names packages that are copied as they are.
 */
export function thirdPartyNotices(
  preface: string,
  unbundled: string[],
): { collect: () => Plugin; emit: Plugin } {
  const folders = new Set(unbundled.map((name) => join(process.cwd(), 'node_modules', name)));
  return {
    collect: () => ({
      name: 'collect-notices',
      generateBundle(_options, bundle): void {
        const ids = Object.values(bundle).flatMap((output) =>
          output.type === 'chunk' ? output.moduleIds : [],
        );
        for (const id of ids) {
          const folder = PACKAGE_FOLDER.exec(id)?.[1];
          if (folder && !id.startsWith('\0')) folders.add(folder);
        }
      },
    }),
    emit: {
      name: 'emit-notices',
      generateBundle(): void {
        const source = [preface, ...[...folders].sort().map(noticeOf)].join('\n\n');
        this.emitFile({ type: 'asset', fileName: 'notices.txt', source });
      },
    },
  };
}
