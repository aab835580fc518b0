import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { limits, megabytes } from '../formats/limits';
import { refuse, type Outcome } from '../source/diagnostic';
import { projectEntries, type Project } from './project';
import { savedRunSchema } from './saved-run';

// A fragment is `v1.LENGTH.DATA`. DATA is deflated: one line of JSON, then the bytes of each file in turn.
const VERSION = 1;
const NEWLINE = 10;

/** Chat and mail programs cut longer links. */
export const COMFORTABLE_LINK_LENGTH = 8000;
/** Browsers refuse longer addresses. */
export const MAX_LINK_LENGTH = 1_000_000;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const pixels = v.pipe(v.number(), v.minValue(-1000), v.maxValue(20_000));
const pair = v.tuple([pixels, pixels]);
const planSchema = v.object({
  size: pair,
  boxes: v.array(v.tuple([pixels, pixels, pixels, pixels])),
  lines: v.array(v.array(pair)),
});
const placeSchema = v.object({
  chart: v.optional(v.string()),
  result: v.optional(v.string()),
  step: v.optional(count, 0),
  ...v.partial(savedRunSchema).entries,
  /** They only save time, so a link opens without them. */
  plans: v.fallback(v.optional(v.record(v.string(), planSchema)), undefined),
});
const headerSchema = v.object({
  ...projectEntries,
  files: v.pipe(
    v.array(v.object({ name: v.string(), size: count, encoding: v.optional(v.string()) })),
    v.nonEmpty(),
  ),
  place: placeSchema,
});

/** What the sender was looking at. */
export type Place = v.InferOutput<typeof placeSchema>;

export interface Linked {
  project: Project;
  place: Place;
}

export function isLink(fragment: string): boolean {
  return /^v\d+(\.|$)/.test(fragment);
}

/** What mail programs put into a long line: breaks, spaces, quoting signs and soft hyphens, raw or as a browser escapes them. */
const WRAPPING = /[\s>=\u00ad\u200b]|%(?:0A|0D|20|3E|C2%A0)/gi;

/** The fragment of a text that begins with a link, whether or not it has been broken into lines. */
export function linkIn(text: string): string | undefined {
  if (!/^[\s<>]*https?:/.test(text)) return undefined;
  const fragment = /^[^#]{0,2000}#(.*)/.exec(text.replace(WRAPPING, ''))?.[1];
  return fragment && isLink(fragment) ? fragment : undefined;
}

export async function encodeLink({ project, place }: Linked): Promise<string> {
  const files = project.files.map(({ name, bytes, encoding }) => ({ name, size: bytes.length, encoding }));
  const header = JSON.stringify({ ...project, draft: undefined, simulation: undefined, files, place });
  const plain = new Blob([header, '\n', ...project.files.map(({ bytes }) => bytes.slice())]);
  const packed = await new Response(
    plain.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const data = toBase64url(new Uint8Array(packed));
  return `v${VERSION}.${data.length}.${data}`;
}

/** Gives nothing once the result passes the limit. */
async function inflate(packed: Uint8Array): Promise<Uint8Array | undefined> {
  const reader = new Blob([packed.slice()])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > limits.fileBytes) return void reader.cancel();
    chunks.push(chunk.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

function unpack(plain: Uint8Array): Linked {
  let end = plain.indexOf(NEWLINE) + 1;
  const { files, place, ...rest } = v.parse(
    headerSchema,
    JSON.parse(new TextDecoder().decode(plain.subarray(0, end))),
  );
  const contents = files.map(({ size, ...file }) => ({ ...file, bytes: plain.slice(end, (end += size)) }));
  return { project: { ...rest, files: contents }, place };
}

export async function decodeLink(fragment: string): Promise<Outcome<Linked>> {
  const askAgain = 'Ask the sender for the whole link, or for the project file.';
  const [tag, length, data = ''] = fragment.replace(WRAPPING, '').split('.');
  if (tag !== `v${VERSION}`) {
    return refuse(
      'link-version',
      `This link begins with “${tag}”, but this page reads “v${VERSION}” links. Open it with a newer Counterplay.`,
    );
  }
  if (fragment.length > MAX_LINK_LENGTH) {
    return refuse(
      'link-too-long',
      `This link passes the limit of ${MAX_LINK_LENGTH} characters. ${askAgain}`,
    );
  }
  if (data === '' || data.length < Number(length)) {
    const place = data ? `after ${data.length} of the ${length} characters of its data` : 'before its data';
    const rejoin = 'If a mail program broke it into lines, copy them all and paste them on this page.';
    return refuse('link-cut-off', `This link is cut off: it ends ${place}. ${rejoin} ${askAgain}`);
  }
  try {
    // Whatever follows the data, such as the full stop of a sentence, is no part of the link.
    const plain = await inflate(fromBase64url(data.slice(0, Number(length))));
    return plain
      ? { ok: true, value: unpack(plain), diagnostics: [] }
      : refuse(
          'link-too-large',
          `This link unpacks to more than the limit of ${megabytes(limits.fileBytes)}.`,
        );
  } catch {
    return refuse(
      'link-damaged',
      `This link is damaged: the part after “#” was changed on its way. ${askAgain}`,
    );
  }
}
