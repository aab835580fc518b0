import { test } from './testing/app';
import { chart } from './testing/models';

const saves = [
  {
    how: 'as UTF-16 with a byte-order mark',
    names: ['закрыто', '故障'],
    encode: (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  },
  { how: 'as UTF-8 with a byte-order mark', names: ['κλειστή', 'معطل'], encode: (text) => `\uFEFF${text}` },
  // Latin-1 and windows-1252 give these letters the same bytes.
  { how: 'as windows-1252', names: ['fermée', 'bloquée'], encode: (text) => Buffer.from(text, 'latin1') },
  { how: 'with CRLF', names: ['closed', 'jammed'], encode: (text) => text.replaceAll('\n', '\r\n') },
];

for (const { how, names, encode } of saves) {
  test(`a chart saved ${how} keeps its names and verdicts`, async ({ app }) => {
    const [first, last] = names;
    const { name, text } = chart(
      'door',
      `<state id="${first}"><transition event="press" target="${last}"/></state>\n<state id="${last}"/>`,
    );
    await app.open({ name, text: encode(text) });
    await app.ask(`AG EF in(${last})`);
    await app.expectVerdict('AG EF', 'holds');
    await app.expectVerdict('Deadlock', 'fails');
    await app.row('Deadlock').click();
    await app.expectActive(first);
    await app.stepToEnd();
    await app.expectActive(last);
  });
}
