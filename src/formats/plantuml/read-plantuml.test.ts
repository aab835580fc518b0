import { describe, expect, test } from 'vitest';
import { checked, findingsOf } from '../../checks/testing/pipeline';
import { arrows, behavioursOf, fileOf, outline, read, stateNamed, tree } from '../testing/models';

const fileWith = (lines, name = 'm.puml') =>
  fileOf(`@startuml\n${lines.replaceAll(' ¦ ', '\n')}\n@enduml\n`, name);
const puml = (lines, ...others) => read(fileWith(lines), ...others);

describe('a state diagram', () => {
  test.each([
    'a -> b',
    'a ---> b',
    'b <-- a',
    'a -left-> b',
    'a -d[#red,bold]-> b',
    'a -[dashed]-> b #red',
    'a-u->b',
  ])('%s', (arrow) => {
    const { first, diagnostics } = puml(`[*] --> a ¦ ${arrow} : go`);
    expect([arrows(first), diagnostics]).toEqual([['initial > a', 'a > b go'], []]);
  });

  test('puts a state where it is declared, even further down, and else where it is first named', () => {
    const { first } = puml('[*] --> a ¦ a --> b ¦ state P { ¦ state a ¦ [*] --> b ¦ b --> c ¦ }');
    expect(tree(first)).toBe('P{a, initial, c}, initial, b');
  });

  test('tells namesakes apart by their paths', () => {
    const { first } = puml('state A.Idle ¦ state B.Idle ¦ [*] --> A.Idle ¦ A.Idle --> B.Idle');
    expect(tree(first)).toBe('A{Idle, initial}, B{Idle, initial}, initial');
  });

  test('has a [*] and a history for each region', () => {
    const { first } = puml(
      '[*] --> P ¦ state P { ¦ [*] --> a ¦ a --> [*] ¦ || ¦ [*] --> [H*] ¦ [H*] --> b ¦ } ¦ P --> P[H]',
    );
    expect(tree(first)).toBe('P{initial, a, final, shallowHistory | initial, deepHistory, b}, initial');
  });

  test('reads the lines in a state', () => {
    const lines =
      'state "Door\\nopen" as o #pink : entry / light()\\nexit: dark() ¦ o : knock / defer ¦ o : on ring / chime ¦ o : see / the manual';
    const { first } = puml(`${lines} ¦ [*] --> o`);
    const state = stateNamed(first, 'Door open');
    expect(behavioursOf(state)).toEqual(['light()', '', 'dark()']);
    expect(state).toMatchObject({ deferred: [{ name: 'knock' }], description: ['see / the manual'] });
    expect(arrows(first)).toContain('Door open > ring / chime');
  });

  test('passes over notes, styles, legends, comments and hidden arrows', () => {
    const decoration = [
      'skinparam state { ¦ FontColor red ¦ } ¦ <style> ¦ a --> x ¦ </style> ¦ legend right ¦ a --> x ¦ endlegend',
      'note left of a [[http://a.example]] ¦ a --> x ¦ end note ¦ note "why" as N ¦ N .. a ¦ /\' ¦ a --> x ¦ \'/ ¦ a -[hidden]-> a',
    ];
    const { first, diagnostics } = puml(
      `title Door ¦ [*] --> a ¦ ${decoration.join(' ¦ ')} ¦ a --> Note ¦ Note : entry / hum()`,
    );
    expect([first.name, arrows(first), diagnostics]).toEqual(['Door', ['initial > a', 'a > Note'], []]);
    expect(behavioursOf(stateNamed(first, 'Note'))[0]).toBe('hum()');
  });

  test.each(['Two Words --> a', 'a <--> b', 'note left of a', 'remove a', '}', '!while $x'])(
    'reports %s',
    (line) => {
      const { first, diagnostics } = puml(`[*] --> a ¦ ${line}`);
      expect([diagnostics, first.omissions.length]).toMatchObject([
        [{ code: 'unread-line', position: { line: 3 } }],
        1,
      ]);
    },
  );
});

describe('the preprocessor', () => {
  test.each([
    '!define NEXT b ¦ a --> NEXT : go',
    '!define STEP(from, to) from --> to : go ¦ STEP(a, b)',
    '!$event = "g" + "o" ¦ a --> b : $event',
    '!procedure $step($to, $on = "go") ¦ a --> $to : $on ¦ !endprocedure ¦ $step("b")',
    '!function $next($n) ¦ !if $n > 1 ¦ !return "b" ¦ !endif ¦ !return "c" ¦ !endfunction ¦ a --> $next(2) : go',
    '!ifdef X ¦ a --> c ¦ !elseif %true() ¦ a --> b : go ¦ !else ¦ a --> d ¦ !endif',
    'a --> \\ ¦ b : go',
  ])('%s', (lines) => {
    const { first, diagnostics } = puml(`[*] --> a ¦ ${lines}`);
    expect([arrows(first), diagnostics]).toEqual([['initial > a', 'a > b go'], []]);
  });

  test('includes a file that is opened with it, which is then no diagram of its own', () => {
    const { behaviours, diagnostics } = puml(
      '[*] --> a ¦ !include parts/rest.puml',
      fileWith('state b ¦ a --> b ¦ !include m.puml!9', 'rest.puml'),
    );
    expect(behaviours.map(arrows)).toEqual([['initial > a', 'a > b']]);
    expect(behaviours[0].transitions[1].position).toMatchObject({ file: 'rest.puml', line: 3 });
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('has no part "9"') }]);
  });

  test.each(['rest.iuml', 'https://styles.example/other.iuml'])(
    'assumes that %s, which is not at hand, holds only styles',
    (address) => {
      const { first, codes } = puml(`[*] --> a ¦ !include ${address}`, fileOf('a --> b', 'other.iuml'));
      expect([arrows(first), first.omissions.length]).toEqual([['initial > a'], 1]);
      expect(codes).toContain('missing-file');
    },
  );

  test('refuses macros that grow without measure', () => {
    const doubling = Array.from({ length: 40 }, (_, index) => `!$v${index + 1} = $v${index} + $v${index}`);
    expect(() => puml(`!$v0 = "x" ¦ ${doubling.join(' ¦ ')}`)).toThrow('more than 4 million characters');
    expect(() => puml('!procedure $p() ¦ $p() ¦ !endprocedure ¦ $p()')).toThrow('nests more than 400 deep');
  });
});

describe('a sequence diagram', () => {
  test('is what arrows alone make', () => {
    const { first } = puml(
      'A -> B : a ¦ A <-- B : b ¦ A -[#red]>> "Long name" as L : c ¦ [-> A : d ¦ A ->x B : e ¦ A -> B ++ : f ¦ return g',
    );
    const name = (id) => first.lifelines.find((lifeline) => lifeline.id === id)?.name ?? '';
    expect(first.messages.map(({ from, to, sort }) => `${name(from)}>${name(to)} ${sort}`)).toEqual([
      ...['A>B synchronous', 'B>A reply', 'A>Long name asynchronous', '>A synchronous', 'A> synchronous'],
      ...['A>B synchronous', 'B>A reply'],
    ]);
  });

  test('has fragments, and refers to another by its name', () => {
    const lines =
      'alt ok ¦ A -> B : a ¦ else ¦ group neg ¦ A -> B : b ¦ end ¦ end ¦ == Later == ¦ loop ¦ A -> B : c ¦ else ¦ ref over A, B : Login ¦ end';
    const { behaviours, diagnostics } = puml(`${lines} ¦ @enduml ¦ @startuml Login ¦ A -> B : d`);
    expect(outline(behaviours[0])).toBe('alt([ok] !a ?a | [else] neg(!b ?b)) loop(alt(!c ?c | ref(Login)))');
    expect(behaviours[0].fragments[1].operands[0].fragments[0].operands[1].fragments[0].interaction).toBe(
      behaviours[1].id,
    );
    expect(diagnostics).toEqual([]);
  });
});

describe('an activity', () => {
  const findings = async (lines) => findingsOf(await checked({ kind: 'model', model: puml(lines) }));

  test('has branches and loops', () => {
    const lines =
      'start ¦ while (more?) is (yes) ¦ :take ¦ one; ¦ if (bad?) then ¦ break ¦ endif ¦ endwhile (no) ¦ repeat :wait; ¦ backward :sigh; ¦ repeat while (late?) ¦ stop';
    expect(arrows(puml(lines).first)).toEqual([
      ...[
        'initial > more?',
        'more? > take one [yes]',
        'take one > bad?',
        'bad? > more? [else]',
        'more? > wait [no]',
        'bad? > wait [yes]',
      ],
      ...['wait > late?', 'late? > sigh [yes]', 'sigh > wait', 'late? > activityFinal [else]'],
    ]);
  });

  test('joins each branch of a fork once, however many ways lead to it or through it', async () => {
    const either = 'if (x) then (ok) ¦ :a; ¦ endif';
    expect(await findings(`${either} ¦ fork ¦ ${either} ¦ fork again ¦ :b; ¦ end fork ¦ :c; ¦ stop`)).toEqual(
      [],
    );
  });

  test('finds a join that waits for a branch which has ended', async () => {
    expect(
      await findings('start ¦ fork ¦ if (x) then ¦ end ¦ endif ¦ fork again ¦ :b; ¦ end fork ¦ stop'),
    ).toContain('deadlock-free m');
  });

  test('follows declared variables', async () => {
    const lines =
      "' @var n: 0..3 ¦ start ¦ while (n < 3) ¦ :n++; ¦ endwhile ¦ if (n == 3) then (no) ¦ :odd; ¦ endif ¦ stop";
    expect((await findings(lines)).filter((finding) => finding.startsWith('reachable'))).toEqual([
      'reachable odd',
    ]);
  });

  test('may be in the older notation', () => {
    const lines = '(*) --> "Ask" as a ¦ if "ok?" then ¦ -->[yes] ===B=== ¦ --> (*) ¦ else ¦ ->[no] a ¦ endif';
    expect(arrows(puml(lines).first)).toEqual([
      'initial > Ask',
      'Ask > ok?',
      'ok? > join [yes]',
      'join > activityFinal',
      'ok? > Ask [no]',
    ]);
  });
});

test.each([
  ['class A ¦ A --> B', 'class'],
  ['actor U ¦ U --> (pay)', 'use case'],
  ['[web] --> [db]', 'component or deployment'],
  ['@enduml ¦ @startmindmap ¦ * a', 'mindmap'],
])('%s is named as another kind', (lines, kind) => {
  expect(() => puml(lines)).toThrow(`a PlantUML ${kind} diagram`);
});
