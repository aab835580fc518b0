import type { InputFile } from '../formats/input-file';
import { decodeText } from '../formats/text';
import type { FlatModel } from '../smv/language/flat-model';
import { readModel } from '../smv/language/read-model';
import { Refusal } from '../smv/language/source';
import { refuse, type Outcome } from '../source/diagnostic';
import { LineIndex } from '../source/span';
import type { Source } from './source';

export type SmvSource = Source & { kind: 'smv' };

export function readSmv({ name, text }: SmvSource): Outcome<FlatModel> {
  try {
    return { ok: true, value: readModel(text), diagnostics: [] };
  } catch (error) {
    if (error instanceof RangeError) return refuse('smv-refused', `${name} is nested too deeply.`);
    if (!(error instanceof Refusal)) throw error;
    return refuse('smv-refused', error.message, new LineIndex(name, text).span(error.at));
  }
}

export function openSmv(smv: Required<InputFile>): Outcome<Source> {
  const text = decodeText(smv);
  if (!text.ok) return text;
  const source = { kind: 'smv', name: smv.name, text: text.value } as const;
  const read = readSmv(source);
  return read.ok ? { ...text, value: source } : read;
}
