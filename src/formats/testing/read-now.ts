import type { Model } from '../../model/model';
import type { Outcome } from '../../source/diagnostic';
import type { InputFile } from '../input-file';
import { membersOf } from '../members';
import { loadReaders, readSniffed, sniff } from '../read-model';
import { formats } from '../registry';
import { decodeText } from '../text';

const readers = await loadReaders(formats);

/** `readModel` with every reader loaded beforehand, so that tests and benchmarks need not wait. */
export function readModelNow(files: InputFile[]): Outcome<Model> {
  const members = membersOf(files);
  if (!members.ok) return members;
  const sniffed = members.value.map((member) => sniff(member, decodeText(member)));
  return readSniffed(files, sniffed, readers);
}
