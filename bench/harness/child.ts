// Runs one job in a process of its own, where its memory can be measured.
import { nodeHost } from '../../src/cli/node-host';
import { BUILT_SPIN } from '../../wasm/spin/folder';
import { type Job, runJob } from '../jobs';
import type { Reply } from './page';

process.once('message', async (job: Job) => {
  let before = process.memoryUsage.rss();
  const reply: Reply = await runJob(
    job,
    nodeHost(BUILT_SPIN),
    () => (before = process.memoryUsage.rss()),
  ).then(
    (measurement) => ({ ...measurement, bytes: 1024 * process.resourceUsage().maxRSS - before }),
    (error) => ({ error: String(error) }),
  );
  process.send!(reply, () => process.exit());
});
