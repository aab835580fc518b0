import type { InputFile } from '../formats/input-file';
import { readModel, type Opening } from '../formats/read-model';
import { decodeText, withEncoding } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';
import type { Source } from './source';
import { readSmv } from './smv-source';

export async function openFiles(files: InputFile[]): Promise<Opening<Source>> {
  const smv = files.find(({ name }) => /\.smv$/i.test(name));
  if (!smv) {
    const read = await readModel(files);
    return read.ok ? { ...read, value: { kind: 'model', model: read.value } } : read;
  }
  if (files.length > 1) {
    const message = `${smv.name} is a whole model by itself. Open it without other files.`;
    return { ...refuse('smv-not-alone', message), files: files.map(({ name }) => ({ name })) };
  }
  return {
    ...openSmv(await withEncoding(smv)),
    files: [{ name: smv.name, format: { id: 'smv', language: 'smv' } }],
  };
}

export function openSmv(smv: Required<InputFile>): Outcome<Source> {
  const text = decodeText(smv);
  if (!text.ok) return text;
  const source = { kind: 'smv', name: smv.name, text: text.value } as const;
  const read = readSmv(source);
  return read.ok ? { ...text, value: source } : read;
}
