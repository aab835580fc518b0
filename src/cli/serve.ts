import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { messageOf } from '../source/error-message';
import { refuse, type Outcome } from '../source/diagnostic';

/** Serves the page to this machine alone. Port 0 takes any free one. */
export async function serve(pageFolder: URL, port: number): Promise<Outcome<Server>> {
  if (!existsSync(new URL('index.html', pageFolder))) {
    return refuse('page-not-built', 'The page has not been built. Run "npm run build" first.');
  }
  // `dev` looks for each file when it is asked for, so the folder may be built again meanwhile.
  const server = createServer(sirv(fileURLToPath(pageFolder), { etag: true, dev: true }));
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return { ok: true, value: server, diagnostics: [] };
  } catch (error) {
    return refuse(
      'port-unavailable',
      `Port ${port} cannot be used (${messageOf(error)}). Choose another with --port.`,
    );
  }
}
