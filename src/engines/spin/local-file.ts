import { readFile } from 'node:fs/promises';

/** What `fetch` is for a page: opens a `file:` URL in Node. */
export async function openLocalFile(url: URL): Promise<Response> {
  return readFile(url).then(
    (bytes) => new Response(bytes),
    () => new Response(null, { status: 404 }),
  );
}
