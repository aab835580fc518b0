import type { InputFile } from '../formats/input-file';
import { readModel, type Opening } from '../formats/read-model';
import { withEncoding } from '../formats/text';
import { refuse } from '../source/diagnostic';
import type { Source } from './source';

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
  const { openSmv } = await import('./smv-source');
  return {
    ...openSmv(await withEncoding(smv)),
    files: [{ name: smv.name, format: { id: 'smv', language: 'smv' } }],
  };
}
