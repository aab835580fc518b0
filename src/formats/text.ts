import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { refuse, type Outcome } from '../source/diagnostic';
import type { InputFile } from './input-file';

/** Bytes from outside have their encoding detected. Text that we encoded ourselves says what it is. */
export async function withEncoding<File extends InputFile>(file: File): Promise<File & { encoding: string }> {
  return {
    ...file,
    encoding: file.encoding ?? (await import('./detect-encoding')).detectEncoding(file.bytes),
  };
}

/** The detector unpacks its tables on first use, which takes longer than reading most models. */
export async function loadDetector(): Promise<void> {
  await withEncoding({ name: '', bytes: new TextEncoder().encode('text') });
}

/** A file's text, with every line ending as a line feed. */
export function decodeText({ name, bytes, encoding }: Required<InputFile>): Outcome<string> {
  try {
    return { ok: true, value: legacyHookDecode(bytes, encoding).replace(/\r\n?/g, '\n'), diagnostics: [] };
  } catch {
    return refuse('not-text', `${name} is not text in a known encoding. If it is a model, save it as UTF-8.`);
  }
}

export async function readText(file: InputFile): Promise<Outcome<string>> {
  return decodeText(await withEncoding(file));
}
