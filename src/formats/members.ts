import { refuse, type Outcome } from '../source/diagnostic';
import { isArchive, unpack } from './archive';
import type { InputFile } from './input-file';
import { limits, megabytes } from './limits';

/** A file that was given, or a member of an archive that was. */
export interface Member extends InputFile {
  /** The name of the given file. */
  given: string;
}

export function membersOf(files: InputFile[]): Outcome<Member[]> {
  if (files.length === 0) return refuse('no-file', 'No file was given. Choose a file that holds a model.');
  const members: Member[] = [];
  for (const file of files) {
    if (file.bytes.length > limits.fileBytes) {
      const sizes = `${megabytes(file.bytes.length)}, and the limit is ${megabytes(limits.fileBytes)}`;
      return refuse('too-large', `${file.name} is ${sizes}. Export only the part to check.`);
    }
    const unpacked = isArchive(file) ? unpack(file) : undefined;
    if (unpacked && !unpacked.ok) return unpacked;
    for (const member of unpacked?.value ?? [file]) members.push({ ...member, given: file.name });
  }
  return { ok: true, value: members, diagnostics: [] };
}
