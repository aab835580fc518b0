import { refuse, type Outcome } from '../source/diagnostic';
import type { InputFile } from './input-file';
import { limits, megabytes } from './limits';

/** A file that was given, or a member of an archive that was. */
export interface Member extends InputFile {
  /** The name of the given file. */
  given: string;
}

export function isArchive({ bytes }: InputFile): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8;
}

/** The unzipper takes a while to start, so it is loaded only for an archive. */
export async function membersOf(files: InputFile[]): Promise<Outcome<Member[]>> {
  return unpackAll(files, files.some(isArchive) ? (await import('./archive')).unpack : undefined);
}

export function unpackAll(
  files: InputFile[],
  unpack?: (archive: InputFile) => Outcome<InputFile[]>,
): Outcome<Member[]> {
  if (files.length === 0) return refuse('no-file', 'No file was given. Choose a file that holds a model.');
  const members: Member[] = [];
  for (const file of files) {
    if (file.bytes.length > limits.fileBytes) {
      const sizes = `${megabytes(file.bytes.length)}, and the limit is ${megabytes(limits.fileBytes)}`;
      return refuse('too-large', `${file.name} is ${sizes}. Export only the part to check.`);
    }
    const unpacked = isArchive(file) ? unpack?.(file) : undefined;
    if (unpacked && !unpacked.ok) return unpacked;
    for (const member of unpacked?.value ?? [file]) members.push({ ...member, given: file.name });
  }
  return { ok: true, value: members, diagnostics: [] };
}
