#!/usr/bin/env node
import { runCommand } from './run-command';
import { EXIT } from './surroundings';

// Left to Node, a failed write would exit with 1, which says that the model fails a check.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as `head`, is no error.
  if (error.code === 'EPIPE') return;
  process.stderr.write(
    `counterplay: error: The output cannot be written: ${error.message} [unwritable-file]\n`,
  );
  process.exit(EXIT.refused);
});
process.stderr.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exit(EXIT.refused);
});

process.exitCode = await runCommand(process.argv.slice(2), {
  out: (text) => process.stdout.write(text),
  error: (text) => process.stderr.write(text),
  hasColours: process.stdout.isTTY && process.stdout.hasColors(),
  columns: process.stderr.isTTY ? process.stderr.columns || 80 : undefined,
  // The bundle is dist/cli/counterplay.js, and the page is the rest of dist.
  pageFolder: new URL(/* @vite-ignore */ '../', import.meta.url),
});
