// Runs one job in a process of its own, where its memory can be measured.
import { readFileSync } from 'node:fs';
import { nodeHost } from '../../src/engines/hosts/node';
import { BUILT_SPIN } from '../../wasm/spin/folder';
import { type Job, runJob } from '../jobs';
import type { Reply } from './page';

/** Linux's own figure, because `maxRSS` starts from that of the parent process. */
function peakBytes(): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
}

process.once('message', async (job: Job) => {
  let before = process.memoryUsage.rss();
  const reply: Reply = await runJob(
    job,
    nodeHost(BUILT_SPIN),
    () => (before = process.memoryUsage.rss()),
  ).then(
    (measurement) => ({ ...measurement, bytes: peakBytes() - before }),
    (error) => ({ error: String(error) }),
  );
  process.send!(reply, () => process.exit());
});
