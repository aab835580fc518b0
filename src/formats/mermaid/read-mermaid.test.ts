import { describe, expect, test } from 'vitest';
import { arrows, behavioursOf, fileOf, outline, read, stateNamed, tree } from '../testing/models';

const chart = (lines) => read(fileOf(`stateDiagram-v2\n${lines.replaceAll(' | ', '\n')}\n`, 'm.mmd'));

describe('a state diagram', () => {
  test('has composites, regions and pseudostates', () => {
    const { first } = chart(
      'state c <<choice>> | [*] --> P | state P { | [*] --> a | -- | [*] --> b | } | P --> c : go | c --> [*] : yes | c --> P : no',
    );
    expect(tree(first)).toBe('c, initial, P{initial, a | initial, b}, final');
    expect(arrows(first).slice(3)).toEqual(['P > c go', 'c > final [yes]', 'c > P [no]']);
  });

  test('shows the first description as the name, unless it says what the state does', () => {
    const { first } = chart(
      '[*] --> a | a : Door<br>open | a : for now | b : entry / x = 1#59; y = 2 | state "Shut" as c | c : exit / beep()',
    );
    expect(stateNamed(first, 'Door open')).toMatchObject({ alias: 'a', description: ['for now'] });
    expect([stateNamed(first, 'b'), stateNamed(first, 'Shut')].map(behavioursOf)).toEqual([
      ['x = 1; y = 2', '', ''],
      ['', '', 'beep()'],
    ]);
  });

  test('keeps its ids when a line is put in above', () => {
    const ids = ({ first }) => first.transitions.map(({ id }) => id);
    expect(ids(chart('[*] --> z | z --> a | a --> b'))).toContain(ids(chart('a --> b'))[0]);
  });

  test.each([
    ['a --> b : go / x = 1; y = 2', 'ends a label at ";"'],
    ['Two Words --> a', 'each word'],
    ['a --> b;', 'Leave out the semicolon'],
    ['a --> a[H]', 'no history states'],
    ['state lonely', 'draws nothing'],
    ['state a <<choice>>', 'used before this line'],
    ['a --> b : go %% why', 'begins no comment'],
    ['state P { x --> y | } | state Q { | x --> z | }', 'draws one state, in Q'],
  ])('warns where Mermaid misreads %s', (line, words) => {
    const warnings = chart(`[*] --> a | ${line}`).diagnostics.filter(
      ({ severity }) => severity === 'warning',
    );
    expect(warnings).toMatchObject([
      { code: 'misread-by-mermaid', message: expect.stringContaining(words), position: { line: 3 } },
    ]);
  });

  test('reports a broken line, and reads the rest', () => {
    const { first, diagnostics } = chart('[*] --> a | a -> b | a --> c');
    expect(diagnostics).toMatchObject([
      { severity: 'error', code: 'unread-line', position: { line: 3, from: 26, to: 32 } },
    ]);
    expect([arrows(first), first.omissions.length]).toEqual([['initial > a', 'a > c'], 1]);
  });

  test('may be larger than Mermaid would draw, but not deeper than the limit', () => {
    const steps = Array.from({ length: 1500 }, (_, index) => `s${index} --> s${index + 1}`);
    expect(chart(`[*] --> s0 | ${steps.join(' | ')}`).first.transitions).toHaveLength(1501);
    const nested = Array.from({ length: 401 }, (_, index) => `state s${index} {`).join(' | ');
    expect(() => chart(`${nested} | a${' | }'.repeat(401)}`)).toThrow('nests more than 400 deep');
  });
});

test('a sequence diagram', () => {
  const text = `sequenceDiagram
    actor U as The user
    U->>+S: ask(1)
    rect red
      alt 200
        S-->>U: ok
      else
        S--)U: sorry
      end
    end
    loop 3 times
      par
        U-)S: a
      and
        U-)S: b
      end
    end
    critical connect
      U->>S: c
    option timeout
      U->>U: d
    end`;
  const { first, diagnostics } = read(fileOf(text, 'm.txt'));
  expect(outline(first)).toBe(
    '!ask ?ask alt([= 200] !ok ?ok | [else] !sorry ?sorry) loop(par(!a ?a | !b ?b)) alt([connect] !c ?c | [timeout] !d ?d)',
  );
  expect(first.lifelines).toMatchObject([{ name: 'The user', actor: true }, { name: 'S' }]);
  expect(first.messages.slice(0, 3).map(({ sort }) => sort)).toEqual([
    'synchronous',
    'reply',
    'asynchronous',
  ]);
  expect([first.fragments[3].iterations, diagnostics]).toEqual([{ min: 3, max: 3 }, []]);
});

test('another kind of diagram is named', () => {
  expect(() => read(fileOf('%% a comment\nflowchart LR\na --> b', 'm.mmd'))).toThrow(
    'only a Mermaid flowchart',
  );
});
