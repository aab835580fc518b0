import { expect, test } from 'vitest';
import { checked, sourceOf, textFile } from './testing/pipeline';

test("a model's own properties are checked by name, and a fault in one is located in the file", async () => {
  const text = `stateDiagram-v2
%% @check stays shut: G in(shut)
%% @check misspelt: F in(wdie)
[*] --> shut
shut --> wide: open
wide --> shut: close
`;
  const { results, diagnostics } = await checked(sourceOf(textFile('door.mmd', text)));
  expect(results.filter(({ kind }) => kind === 'property')).toMatchObject([
    { name: 'stays shut', subject: 'G in(shut)', verdict: 'fails', position: { line: 2 } },
    { name: 'misspelt', verdict: 'unknown', reasonCode: 'unreadable-property' },
  ]);
  const { position } = diagnostics.find(({ severity }) => severity === 'error');
  expect([position.file, position.line, text.slice(position.from, position.to)]).toEqual([
    'door.mmd',
    3,
    'wdie',
  ]);
});
