import { fileOfText, type InputFile } from '../formats/input-file';
import { isArchive, membersOf } from '../formats/members';
import { readModel } from '../formats/read-model';
import { readText, withEncoding } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';
import { wasRead } from './reading';

export async function sourceText(file: InputFile): Promise<Outcome<string>> {
  return isArchive(file)
    ? refuse(
        'archive',
        `${file.name} is an archive. To edit the model here, unpack it and open the file inside.`,
      )
    : readText(file);
}

const DECLARED_ENCODING = /^(\s*<\?xml\s[^>]*?\bencoding\s*=\s*["'])(?!utf-8["'])[^"']*/i;

/** An edited file is in UTF-8 whatever it once was, and other programs believe its declaration. */
export async function bytesToSave(file: InputFile): Promise<Uint8Array> {
  const { encoding } = await withEncoding(file);
  const text = encoding === 'utf-8' ? new TextDecoder().decode(file.bytes) : '';
  return DECLARED_ENCODING.test(text)
    ? fileOfText(file.name, text.replace(DECLARED_ENCODING, '$1UTF-8')).bytes
    : file.bytes;
}

/** Of an archive, only the members that are read. Each file says its encoding, so the receiver needs no detector. */
export async function filesToShare(files: InputFile[]): Promise<InputFile[]> {
  const members = await membersOf(files);
  const all = await Promise.all((members.ok ? members.value : files).map(withEncoding));
  if (!files.some(isArchive)) return all;
  const opening = await readModel(all);
  return all.filter(({ name }) => wasRead(opening, name));
}
