import { expect, it } from 'vitest';
import { companionsOf, pastedFile } from './receiving';

const file = (name) => ({ name, bytes: new Uint8Array() });
const missing = { severity: 'warning', code: 'missing-file', message: 'The model refers to types.uml.' };

it('a layout or a missing file joins the open model, and anything else stands alone', () => {
  const open = [file('door.uml')];
  expect(companionsOf([file('door.notation')], open, [])).toEqual(open);
  expect(companionsOf([file('types.uml')], open, [missing])).toEqual(open);
  expect(companionsOf([file('gate.notation')], open, [])).toEqual([]);
  expect(companionsOf([file('gate.uml')], open, [missing])).toEqual([]);
});

it('pasted text is named after its kind', () => {
  const texts = ['\n <scxml/>', '{"states": {}}', '-- A counter\nMODULE main\n', 'hello'];
  expect(texts.map((text) => pastedFile(text).name)).toEqual([
    'pasted.xml',
    'pasted.json',
    'pasted.smv',
    'pasted.txt',
  ]);
});
