import { browserHost } from '../../src/engines/hosts/browser';
import type { Job } from '../jobs';

// The jobs' module awaits the readers as it loads. Imported above, it would make the worker miss its message.
addEventListener('message', ({ data: { job, page } }: MessageEvent<{ job: Job; page: string }>) => {
  import('../jobs')
    .then(({ runJob }) => runJob(job, browserHost(page)))
    .then(postMessage, (error) => postMessage({ error: String(error) }));
});
