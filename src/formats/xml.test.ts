import { describe, expect, it } from 'vitest';
import { limits } from './limits';
import { readText } from './text';
import { parseXml } from './xml';

describe('parseXml', () => {
  it('gives local names, text, comments and places', () => {
    const { value } = parseXml(
      '<!--top--><a xmlns:u="urn:u">\n  <u:b u:k="1 &lt; 2">x<![CDATA[<y>]]><!--in--></u:b></a>',
      'f',
    );
    expect(value.comments.map(({ text }) => text)).toEqual(['top']);
    expect(value.children[0]).toMatchObject({
      name: 'b',
      namespace: 'urn:u',
      attributes: { 'u:k': '1 < 2' },
      text: 'x<y>',
      comments: [{ text: 'in' }],
      position: { file: 'f', line: 2, column: 3 },
    });
  });

  it.each([
    ['a wrong end tag', '<a>\n<b>\n</a>'],
    ['an unquoted attribute', '<a>\n\n<b c=d/></a>'],
    ['a bare less-than sign in a guard', '<a>\n\n<b c="x < 3"/></a>'],
    ['a file that is cut off', '<a>\n\n<b c="'],
    ['an entity, which is never expanded', '<!DOCTYPE a [<!ENTITY e "x">]>\n<a>\n<b>&e;</b></a>'],
  ])('refuses %s, with the line', (_, text) => {
    expect(parseXml(text, 'f')).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'malformed-xml', position: { line: 3 } }],
    });
  });

  it('takes nesting up to the limit and no further', () => {
    const nested = (depth) => parseXml('<a>'.repeat(depth) + '</a>'.repeat(depth), 'f');
    expect(nested(limits.nesting).ok).toBe(true);
    expect(nested(limits.nesting + 1).diagnostics).toMatchObject([{ code: 'too-deep' }]);
  });
});

describe('XML as it is saved', () => {
  const name = 'Tür geöffnet';
  const xml = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>\n<a>\n<b name="${name}"/></a>`;
  it.each([
    ['UTF-8', Buffer.from(xml('UTF-8'))],
    ['a byte-order mark', Buffer.from(`\ufeff${xml('UTF-8')}`)],
    ['UTF-16', Buffer.from(`\ufeff${xml('UTF-16')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${xml('UTF-16')}`, 'utf16le').swap16()],
    ['windows-1252', Buffer.from(xml('windows-1252'), 'latin1')],
    ['Latin-1 that claims to be UTF-8', Buffer.from(xml('UTF-8'), 'latin1')],
    ['UTF-8 that claims to be Latin-1', Buffer.from(xml('ISO-8859-1'))],
    ['CRLF', Buffer.from(xml('UTF-8').replaceAll('\n', '\r\n'))],
    ['a blank before the declaration', Buffer.from(` ${xml('UTF-8')}`)],
  ])('reads %s', async (_, bytes) => {
    expect(parseXml((await readText({ name: 'f', bytes })).value, 'f').value.children[0]).toMatchObject({
      attributes: { name },
      position: { line: 3 },
    });
  });
});
