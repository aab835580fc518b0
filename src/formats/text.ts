import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { chardet } from 'jschardet';
import { refuse, type Outcome } from '../source/diagnostic';
import type { InputFile } from './input-file';

const includeEncodings = [
  ...[
    'utf-8',
    'utf-8-sig',
    'utf-16',
    'windows-1250',
    'windows-1251',
    'windows-1252',
    'iso-8859-1',
    'iso-8859-2',
  ],
  ...['iso-8859-15', 'koi8-r', 'shift_jis', 'euc-jp', 'euc-kr', 'gb18030', 'big5'],
];

/** A file's text, with every line ending as a line feed. */
export function decodeText({ name, bytes }: InputFile): Outcome<string> {
  const { encoding } = chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length + 1 });
  try {
    return {
      ok: true,
      value: legacyHookDecode(bytes, encoding ?? '').replace(/\r\n?/g, '\n'),
      diagnostics: [],
    };
  } catch {
    return refuse('not-text', `${name} is not text in a known encoding. If it is a model, save it as UTF-8.`);
  }
}
