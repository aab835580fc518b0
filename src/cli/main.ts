#!/usr/bin/env node
import { runCommand } from './run-command';

// A reader that has had enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await runCommand(process.argv.slice(2), {
  out: (text) => process.stdout.write(text),
  error: (text) => process.stderr.write(text),
  hasColours: process.stdout.isTTY && process.stdout.hasColors(),
  // The bundle is dist/cli/counterplay.js, and the page is the rest of dist.
  pageFolder: new URL(/* @vite-ignore */ '../', import.meta.url),
});
