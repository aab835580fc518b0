// The detector's tables are larger than all the readers together, so only text.ts loads this, and only at need.
import { chardet } from 'jschardet';

/** Where the detector's name for an encoding is no label of the Encoding Standard. */
const LABELS: Record<string, string> = {
  'UTF-8-SIG': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'iso8859-16': 'iso-8859-16',
  CP874: 'windows-874',
  CP932: 'shift_jis',
  CP949: 'euc-kr',
};

// With the DOS and Mac code pages on offer too, short Western files are taken for them.
const encodingEra = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO;

/** Empty for bytes that are no text. */
export function detectEncoding(bytes: Uint8Array): string {
  const name = chardet.detect(bytes, { encodingEra, maxBytes: bytes.length + 1 }).encoding ?? '';
  return LABELS[name] ?? name;
}
