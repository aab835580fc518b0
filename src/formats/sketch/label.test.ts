import { describe, expect, test } from 'vitest';
import { triggerLabel } from '../../model/labels';
import { fileOf, read } from '../testing/models';

const puml = (...lines) => read(fileOf(['@startuml', ...lines, '@enduml'].join('\n'), 'm.puml'));

/** `kind:trigger, … [guard] kind:effect` */
function partsOf({ triggers, guard, effect }) {
  return [
    triggers.map((trigger) => `${trigger.kind}:${triggerLabel(trigger)}`).join(', '),
    guard && `[${guard.text}]`,
    ...effect.map((action) => `${action.kind}:${action.code?.text ?? action.text}`),
  ]
    .filter(Boolean)
    .join(' ');
}

test.each([
  ['go [n < 2] / n++', 'event:go [n < 2] code:n++'],
  ['User opens the door', 'event:User opens the door'],
  ['removed (policy is Recycle)', 'event:removed (policy is Recycle)'],
  ['paid, or the order is free', 'event:paid, or the order is free'],
  ['up, down', 'event:up, event:down'],
  ['(UP, DOWN) / beep()', 'event:UP, event:DOWN code:beep()'],
  ['ON/OFF', 'event:ON/OFF'],
  ['n /= 2', 'code:n /= 2'],
  ['Low battery/No connection', 'event:Low battery/No connection'],
  ['stop()/done=true', 'event:stop code:done=true'],
  ['ring / open the door', 'event:ring foreign:open the door'],
  ['ring / add one to n', 'event:ring code:add one to n'],
  ['ask(id) / log()\\n[ready]', 'event:ask(id) [ready] code:log()'],
  ['go / a = b[1]', 'event:go code:a = b[1]'],
  ['[lost] or\\n[found]', '[(lost) or (found)]'],
  ['buffer[0] is full', 'event:buffer[0] is full'],
  ['after 1s..2s', 'time:after 1s..2s'],
  ['After 5 seconds / n = 0', 'time:after 5 seconds code:n = 0'],
  ['[after 5s]', 'time:after 5s'],
  ['after 3 retries', 'event:after 3 retries'],
  ['when n == 2', 'change:when n == 2'],
  ['when the light is red', 'event:when the light is red'],
  ['n > 1', '[n > 1]'],
  ['START = 1', 'event:START = 1'],
  ['n = n / 2', 'code:n = n / 2'],
  ['send ask to Server', 'code:send ask to Server'],
  ['go ^Server.ask', 'event:go code:^Server.ask'],
  ['**bold** <color:red>move</color>', 'event:bold move'],
])('the label %s', (label, parts) => {
  expect(
    partsOf(puml("' @object A", "' @var n: 0..2", 'state a', `a --> b : ${label}`).first.transitions[0]),
  ).toBe(parts);
});

test('each piece of code has its own span', () => {
  const text = '@startuml\n[*] --> a\na --> b : <b>go</b> [x < 2] / x++\n@enduml';
  const { guard, effect, position } = read(fileOf(text, 'm.puml')).first.transitions[1];
  const at = ({ from, to }) => text.slice(from, to);
  expect([position, guard.position, effect[0].code.position].map(at)).toEqual([
    'a --> b : <b>go</b> [x < 2] / x++',
    'x < 2',
    'x++',
  ]);
});

test('the words beside a choice are answers, and no constants', () => {
  const lines = [
    'state c <<choice>>',
    'state d <<choice>>',
    'c --> a : 404',
    'c --> d : ok',
    'd --> a : ok',
    'd --> b : False',
  ];
  expect(
    puml(...lines)
      .first.transitions.slice(0, 4)
      .map(partsOf),
  ).toEqual(['[= 404]', '[ok]', '[d: ok]', '[no]']);
});

describe('directives', () => {
  test('declare variables, ends and checks', () => {
    const { first, checks, diagnostics } = puml(
      ...["' @object Lamp", "' @var n: 2..5", "' @var on: bool = true", "/' @var c: {red, green} = green '/"],
      ...[
        "' @end off",
        "' @check never both: !(in(a) && in(b))",
        '\' @check G !in("a: b")',
        "' @author somebody",
        '[*] --> off',
      ],
    );
    expect(first.name).toBe('Lamp');
    expect(first.attributes.map(({ name, type, value }) => `${name}: ${type} = ${value.text}`)).toEqual([
      'n: 2..5 = 2',
      'on: bool = true',
      'c: {red, green} = green',
    ]);
    expect(checks.map(({ name, formula }) => [name, formula.text])).toEqual([
      ['never both', '!(in(a) && in(b))'],
      ['', 'G !in("a: b")'],
    ]);
    expect(diagnostics).toEqual([]);
  });

  test.each([
    ['@var n: 0..3 = 4', 'unread-line', 'no value of 0..3'],
    ['@var n: colour', 'unread-line', 'A type is a range'],
    ['@object Two words', 'unread-line', 'one word'],
    ['@chek in(a)', 'unknown-directive', 'Did you mean "check"?'],
    ['@end of', 'unknown-end', 'Did you mean "off"?'],
  ])('%s is reported at its line', (directive, code, words) => {
    expect(puml(`' ${directive}`, '[*] --> off').diagnostics).toMatchObject([
      { code, message: expect.stringContaining(words), position: { line: 2 } },
    ]);
  });
});

test.each([
  ['down [n > 0] / n--\\nup [n < 3] / n++', ['event:down [n > 0] code:n--', 'event:up [n < 3] code:n++']],
  ['stop [n > 0]\\nafter 5s / n = 0', ['event:stop [n > 0]', 'time:after 5s code:n = 0']],
  ['go / n = 3\\nn /= 2', ['event:go code:n = 3\nn /= 2']],
  ['go [n > 0]\\n/ n--', ['event:go [n > 0] code:n--']],
])('the lines of %s are a transition each only if each is a whole label', (label, parts) => {
  const [{ transitions }] = puml("' @var n: 0..3", '[*] --> a', `a --> b : ${label}`).behaviours;
  expect(transitions.slice(1).map(partsOf)).toEqual(parts);
});

describe('with no initial arrow', () => {
  test.each([
    [['state a', 'b --> c', 'c --> b', 'a --> b'], 'the diagram starts in a.'],
    [['state b', 'b --> c', 'c --> b', 'x --> y'], 'the diagram starts in b or x.'],
    [
      ['[*] --> P', 'state P {', 'b --> a', '}', 'P --> Q', 'state Q {', 'x --> y', '}'],
      'P starts in b and Q starts in x.',
    ],
  ])('one remark says where %j starts', (lines, reading) => {
    expect(puml(...lines).diagnostics).toMatchObject([
      { severity: 'info', message: expect.stringContaining(reading) },
    ]);
  });

  test('a state that is only entered at a substate needs none', () => {
    expect(puml('[*] --> a', 'state P {', 'state a', 'a --> b', '}').diagnostics).toEqual([]);
  });
});
