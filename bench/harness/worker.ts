import { browserHost } from '../../src/engines/hosts/browser';
import { type Job, runJob } from '../jobs';

addEventListener('message', ({ data: { job, page } }: MessageEvent<{ job: Job; page: string }>) => {
  runJob(job, browserHost(page)).then(postMessage, (error) => postMessage({ error: String(error) }));
});
