import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { expect, it, vi } from 'vitest';
import { fileOfText } from './input-file';
import { readText } from './text';

const loads = vi.hoisted(() => ({ count: 0 }));
vi.mock('./detect-encoding', (original) => (loads.count++, original()));

it('text that we encoded ourselves needs no detector', async () => {
  expect((await readText(fileOfText('a', 'fermée\r\n'))).value).toBe('fermée\n');
  expect(loads.count).toBe(0);
});

it.each([
  ['windows-1253', 'κλειστή'],
  ['windows-1257', 'uždaryta'],
  ['ISO-8859-9', 'sıkışmış'],
  ['ISO-8859-16', 'închisă și'],
  ['windows-874', 'ปิด'],
  ['KOI8-R', 'закрыто'],
])('a file that declares %s is read so', async (encoding, name) => {
  const text = `<?xml version="1.0" encoding="${encoding}"?>\n<scxml><state id="${name}"/></scxml>`;
  const bytes = createSinglebyteEncoder(encoding.toLowerCase())(text);
  expect((await readText({ name: 'a', bytes })).value).toBe(text);
});

it.each(['año', 'größe', 'fermée'])('a short Western sketch keeps its %s', async (name) => {
  const text = `stateDiagram-v2\n [*] --> ${name}\n ${name} --> b: press\n`;
  expect((await readText({ name: 'a', bytes: Buffer.from(text, 'latin1') })).value).toBe(text);
});
