import { describe, expect, test } from 'vitest';
import { checked, findingsOf, resultOf, sourceOf, textFile } from '../../checks/testing/pipeline';
import { read } from '../testing/models';

const block = (lines) => `\`\`\`mermaid\nstateDiagram-v2\n${lines.replaceAll(' | ', '\n')}\n\`\`\`\n`;
const sketches = (...diagrams) => sourceOf(textFile('notes.md', diagrams.map(block).join('\n')));
const verdictOf = (report, subject) => resultOf(report, 'property', subject).verdict;

describe('a start that is guessed', () => {
  const restsOn = async (lines, property, settings) => {
    const report = await checked(sketches(lines), [property], { settings, propertiesOnly: true });
    const { verdict, assumptions } = resultOf(report, 'property');
    return [verdict, ...assumptions];
  };
  const guess = (owner, state) => `With no initial arrow, ${owner} is taken to start in ${state}.`;

  // The author may have meant the cycle to start in `open`.
  test('qualifies the verdicts, until it is confirmed', async () => {
    const [door, text] = ['shut --> open : pull | open --> shut : push', guess('the diagram', 'shut')];
    expect(await restsOn(door, '!in(open) W received(pull)')).toEqual(['holds', text]);
    expect(await restsOn(door, 'G !in(open)')).toEqual(['fails', text]);
    expect(await restsOn(door, '!in(open) W received(pull)', { confirmed: [text] })).toEqual(['holds']);
  });

  test('in a composite state qualifies only what goes through it', async () => {
    const lines = '[*] --> a | a --> b : go | b --> P : on | state P { | x --> y : e | y --> x : f | }';
    expect(await restsOn(lines, 'EF in(b)')).toEqual(['holds']);
    expect(await restsOn(lines, 'EF in(y)')).toEqual(['holds', guess('P', 'x')]);
  });

  test.each([
    ['has one state', '[*] --> P | state P { | x --> x : e | }'],
    ['is only entered at a substate', 'state P { | x --> y : e | y --> x : f | } | [*] --> a | a --> x : go'],
  ])('is none where the region %s', async (_, lines) => {
    expect(await restsOn(lines, 'AG EF in(x)')).toEqual(['holds']);
  });
});

describe('several diagrams', () => {
  const server =
    '%% @object Server | [*] --> idle | idle --> busy : ask | busy --> idle : done | %% @end idle';

  test('a send to an object takes that event from the outside', async () => {
    const client = '%% @object Client | [*] --> a | a --> b : go / send ask to Server | %% @end b';
    const report = await checked(sketches(client, server), ['!(in(a) && in(busy))']);
    expect(verdictOf(report, '!(in(a) && in(busy))')).toBe('holds');
  });

  test.each(['ask', 'ask()', 'send ask', 'send ask to Sever'])(
    'the effect "%s" reaches no other diagram',
    async (effect) => {
      const client = `%% @object Client | [*] --> a | a --> b : go / ${effect} | %% @end b`;
      const report = await checked(sketches(client, server), ['!(in(a) && in(busy))']);
      expect(verdictOf(report, '!(in(a) && in(busy))')).toBe('fails');
      const { codes } = read(textFile('notes.md', block(client) + block(server)));
      expect(codes).toEqual(effect.startsWith('send') ? ['stray-send'] : []);
    },
  );

  test('a check speaks of its own diagram first', async () => {
    const first = '%% @var n: 0..1 = 1 | [*] --> a | a --> [*] | %% @check own: n == 1 && !in(b) | b --> a';
    const second = '%% @var n: 0..1 = 0 | [*] --> b | b --> [*] | %% @check other: n == 0 && !in(b)';
    const { results } = await checked(sketches(first, second));
    const stated = results.filter(({ kind }) => kind === 'property');
    expect(stated.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(['own holds', 'other fails']);
  });

  test('a third diagram still gets the event from outside, and is checked apart', async () => {
    const client = '%% @object Client | [*] --> a | a --> b : go / send ask to Server | %% @end b';
    const report = await checked(sketches(client, server, '[*] --> x | x --> y : ask | y --> x'));
    expect(findingsOf(report)).toEqual([]);
    expect(report.results.filter(({ kind }) => kind === 'deadlock-free')).toHaveLength(2);
  });
});

describe('ends', () => {
  test.each([
    ['[*] --> a | a --> b', 'fails'],
    ['[*] --> a | a --> b | b : All done | %% @end b', 'holds'],
    ['state All { | [*] --> a | a --> [*] | }', 'holds'],
    ['state All { | [*] --> a | a --> [*] | -- | [*] --> b | b --> [*] | }', 'holds'],
    ['state All { | [*] --> a | a --> [*] | -- | [*] --> b | }', 'fails'],
    ['[*] --> a | a : comment / nothing to do here', 'fails'],
  ])('%s: freedom from deadlock %s', async (lines, verdict) => {
    expect(resultOf(await checked(sketches(lines)), 'deadlock-free').verdict).toBe(verdict);
  });
});

describe('variables', () => {
  const lines = '[*] --> a | a : entry / n = 0 | a --> b : tick [n > 0] | a --> a : again | b --> a';

  test('one that is declared is exact', async () => {
    expect(findingsOf(await checked(sketches(`%% @var n: 0..3 | ${lines}`)))).toContain('reachable b');
  });

  test("one that is not declared is the host's, and may change at any time", async () => {
    const reached = resultOf(await checked(sketches(lines)), 'reachable', 'b');
    expect([reached.verdict, reached.assumptions.length]).toEqual(['holds', 1]);
  });

  test('a condition in prose may have changed after an arrow with no label', async () => {
    const choices =
      'state c <<choice>> | state d <<choice>> | [*] --> c | c --> a : ready | c --> [*] : else';
    const report = await checked(
      sketches(`${choices} | a --> d | d --> [*] : ready | d --> b : not ready | b --> [*]`),
    );
    expect(findingsOf(report)).toEqual([]);
  });
});

test('a state goes by its id and by the name that it shows', async () => {
  const source = sketches('state "Door open" as o | [*] --> o | o --> shut | shut --> o');
  const report = await checked(source, ['in(o) == in("Door open")', 'in(o)']);
  expect([verdictOf(report, 'in(o) == in("Door open")'), verdictOf(report, 'in(o)')]).toEqual([
    'holds',
    'fails',
  ]);
});

test('no verdict is plain beside a line that cannot be read', async () => {
  const { results } = await checked(sketches('[*] --> a | a --> b : go | b -> c | c --> a'), ['!in(c)']);
  const plain = results
    .filter(({ kind, assumptions }) => kind !== 'within-bounds' && assumptions.length === 0)
    .map(({ kind, subject }) => `${kind} ${subject}`);
  expect(plain).toEqual([]);
});
