import type { Model } from '../../model/model';
import type { Outcome } from '../../source/diagnostic';
import { unpack } from '../archive';
import { detectEncoding } from '../detect-encoding';
import type { InputFile } from '../input-file';
import { unpackAll } from '../members';
import { loadReaders, readSniffed, sniff } from '../read-model';
import { formats } from '../registry';
import { decodeText } from '../text';

const readers = await loadReaders(formats);

export function decodeNow(file: InputFile): Outcome<string> {
  return decodeText({ ...file, encoding: file.encoding ?? detectEncoding(file.bytes) });
}

/** `readModel` with every reader loaded beforehand, so that tests and benchmarks need not wait. */
export function readModelNow(files: InputFile[]): Outcome<Model> {
  const members = unpackAll(files, unpack);
  if (!members.ok) return members;
  const sniffed = members.value.map((member) => sniff(member, decodeNow(member)));
  return readSniffed(files, sniffed, readers);
}
