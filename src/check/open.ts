import type { InputFile } from '../formats/input-file';
import { readModel } from '../formats/read-model';
import { decodeText } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';
import type { Source } from './request';
import { readSmv } from './smv-source';

export function openFiles(files: InputFile[]): Outcome<Source> {
  const smv = files.find(({ name }) => /\.smv$/i.test(name));
  if (!smv) {
    const read = readModel(files);
    return read.ok ? { ...read, value: { kind: 'model', model: read.value } } : read;
  }
  if (files.length > 1)
    return refuse('smv-not-alone', `${smv.name} is a whole model by itself. Open it without other files.`);
  const text = decodeText(smv);
  if (!text.ok) return text;
  const source = { kind: 'smv', name: smv.name, text: text.value } as const;
  const read = readSmv(source);
  return read.ok ? { ...text, value: source } : read;
}
