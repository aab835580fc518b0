import type { InputFile } from './input-file';
import { membersOf } from './members';
import { readModel, sniff } from './read-model';
import { decodeText, withEncoding } from './text';

/** The same Model and diagnostics from fewer bytes, for a link. Positions are those of the new text. */
export async function trimFiles(files: InputFile[]): Promise<InputFile[]> {
  const members = await membersOf(files);
  if (!members.ok) return files;
  const texts = (await Promise.all(members.value.map(withEncoding)))
    .map((member) => sniff(member, decodeText(member)))
    .filter(({ format }) => format);
  if (texts.some(({ format }) => format?.id !== 'xmi')) return files;
  const { trimXmi } = await import('./xmi/trim');
  const trimmed = trimXmi(texts);
  return trimmed.length > 0 && (await meaningOf(trimmed)) === (await meaningOf(files)) ? trimmed : files;
}

async function meaningOf(files: InputFile[]): Promise<string> {
  const opening = { ...(await readModel(files)), files: undefined };
  return JSON.stringify(opening, (key, value: unknown) => (key === 'position' ? undefined : value));
}
