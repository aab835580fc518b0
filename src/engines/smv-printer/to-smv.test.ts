import { describe, expect, test } from 'vitest';
import type { Question } from '../../system/question';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { arithmetic, compare, constant, enabled, equals, FALSE, read, TRUE } from '../../system/term';
import { generousLimits, reportProblems } from '../testing/check-answers';
import { philosophers } from '../testing/families';
import { atom, choose, pass, SystemBuilder, under } from '../testing/system-builder';
import { checkSmv } from '../../smv/checker/check-smv';
import { symbolicEngine } from '../symbolic/symbolic-engine';
import { smvModel, toSmv } from './to-smv';

function door(names = { variable: 'door', shut: 'shut', command: 'push', mark: 'it opens' }) {
  const builder = new SystemBuilder(names.variable);
  const state = builder.enumeration(names.variable, [names.shut, 'open']);
  const mark = builder.mark(names.mark);
  const push = builder.command(names.command, equals(state, 0), [assign(state, constant(1)), pass(mark)]);
  builder.fair(names.command, [push]);
  const opens: Question = { kind: 'ltl', formula: under('F', atom(equals(state, 1))) };
  return { system: builder.system, opens };
}

const countOf = async ({ system }: SystemBuilder) =>
  (await symbolicEngine.answer(system, [], generousLimits())).reachableStates;

describe('the text', () => {
  test("uses the model's names, and says which lines are whose", () => {
    const { system, opens } = door();
    const { text, commandLines, markLines } = toSmv(system, [opens]);
    const linesAt = (numbers: number[]) => numbers.map((line) => text.split('\n')[line - 1]).join('\n');
    expect(text).toContain('door : {shut, open};');
    expect(linesAt(commandLines[0])).toMatch(
      /^-- push\n[^]*can_push := door = shut;[^]*next\(door\) = open;$/,
    );
    expect(linesAt(markLines[0])).toContain('it opens');
    expect(linesAt([smvModel(system, [opens]).properties[0].line])).toBe(
      'LTLSPEC NAME q1 := F (door = open)',
    );
  });

  test('has fairness, and an input for it, unless no question heeds it', () => {
    const { system, opens } = door();
    expect(toSmv(system, [opens]).text).toContain('JUSTICE');
    expect(toSmv(system, []).text).toContain('JUSTICE');
    expect(toSmv(system, [{ kind: 'invariant', condition: TRUE }]).text).not.toMatch(/JUSTICE|IVAR/);
  });

  test('leaves out a check that fairness would spoil, and says so', () => {
    const { system, opens } = door();
    const { text, properties } = smvModel(system, [{ kind: 'acyclic', commands: [0] }, opens]);
    expect(properties.map(({ question }) => question)).toEqual([1]);
    expect(text).toContain('q1 is left out');
  });

  test.each([
    'x\nINIT FALSE',
    'x\rINIT FALSE',
    'x\u2028INIT FALSE',
    '--/ INIT FALSE /--',
    'case',
    'AG',
    '0b1_1',
    'open',
    'q1',
    '門',
    '',
  ])('means the same when every name is %j', async (name) => {
    const { system, opens } = door({ variable: name, shut: name, command: name, mark: name });
    const outcome = await checkSmv(toSmv(system, [opens]).text, generousLimits());
    expect(outcome).toMatchObject({ ok: true, reachableStates: '2', properties: [{ verdict: 'holds' }] });
  });

  test('grows nearly in step with the model', () => {
    const [small, large] = [40, 400].map((count) => toSmv(philosophers(count).system, []).text.length);
    expect(large / small).toBeLessThan(13);
  });

  test('has no chain long enough to overflow the stack of NuSMV', () => {
    const { system } = philosophers(400);
    const { text } = toSmv(system, [{ kind: 'invariant', condition: enabled([...system.commands.keys()]) }]);
    const longest = Math.max(...text.split(/[();]/).map((stretch) => stretch.split('|').length));
    expect(longest).toBeLessThan(100);
  });
});

test('a body of thousands of dependent steps is translated and checked', async () => {
  const builder = new SystemBuilder();
  const x = builder.integer('x', 0, 6);
  const increment = when(
    equals(x, 6),
    [assign(x, constant(0))],
    [assign(x, arithmetic('+', read(x), constant(1)))],
  );
  // 5,000 is 2 modulo 7, so the command visits every value.
  builder.command('leap', TRUE, Array.from({ length: 5000 }, () => increment).flat());
  expect(await countOf(builder)).toBe('7');
});

test('so is a long chain of else-ifs', async () => {
  const builder = new SystemBuilder();
  const x = builder.integer('x', 0, 1000);
  let body: Statement[] = [];
  for (let value = 0; value < 1000; value++)
    body = when(equals(x, value), [assign(x, constant(value + 1))], body);
  builder.command('count', TRUE, body);
  expect(await countOf(builder)).toBe('1001');
});

test('independent choices at the start do not multiply the text', async () => {
  const builder = new SystemBuilder();
  const coin = builder.boolean('coin', { lifetime: 'scratch' });
  for (let index = 0; index < 100; index++) {
    const side = builder.integer('side', 0, 9);
    builder.system.start.push(choose(coin, 0, 1), ...when(read(coin), [assign(side, constant(7))]));
  }
  builder.system.start.push(choose(builder.integer('wide', 0, 2 ** 20), 1, 2 ** 20));
  expect(await countOf(builder)).toBe(String(2n ** 120n));
});

test('a mark behind wide choices is found with its choices, and only recovery through it is unknown', async () => {
  const builder = new SystemBuilder();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => builder.integer(name, 0, 99, { lifetime: 'scratch' }));
  const total = builder.integer('total', 0, 300, { initial: 297 });
  const mark = builder.mark('exact');
  const sum = arithmetic('+', arithmetic('+', read(a), read(b)), arithmetic('*', read(c), read(a)));
  const choices = [a, b, c].map((variable) => choose(variable, 0, 99));
  builder.command('pay', TRUE, [...choices, ...when(compare('==', sum, read(total)), [pass(mark)])]);
  const questions: Question[] = [
    { kind: 'neverMarked', marks: [mark] },
    { kind: 'recoverable', goal: FALSE, marks: [mark] },
  ];
  const [found, recovery] = (await symbolicEngine.answer(builder.system, questions, generousLimits()))
    .answers;
  if (found.verdict !== 'fails') throw new Error('The mark was missed.');
  const [first, second, third] = found.run!.moves[0].choices;
  expect(first + second + third * first).toBe(297);
  expect(recovery).toEqual({ verdict: 'unknown', reason: expect.stringContaining('too many combinations') });
});

test('a System with no variables has one state', async () => {
  const { system } = new SystemBuilder();
  const questions: Question[] = [
    { kind: 'invariant', condition: FALSE },
    { kind: 'ltl', formula: under('F', atom(FALSE)) },
  ];
  const report = await symbolicEngine.answer(system, questions, generousLimits());
  expect(reportProblems(system, questions, report)).toEqual([]);
});

test('translation stops at the deadline', async () => {
  const report = await symbolicEngine.answer(
    philosophers(400).system,
    [{ kind: 'invariant', condition: TRUE }],
    { deadline: 0 },
  );
  expect(report.answers).toEqual([{ verdict: 'unknown', reason: 'The time limit was reached.' }]);
});

test('a trace that is no path of the model is not decoded', () => {
  const { decode } = smvModel(door().system, []);
  const trace = (...states: string[]) => ({
    stateVariables: ['door'],
    inputVariables: [],
    steps: states.map((state) => ({ state: [state] })),
  });
  expect(decode(trace('shut', 'open'))).toEqual({ startChoices: [], moves: [{ command: 0, choices: [] }] });
  for (const states of [['open'], ['shut', 'shut'], ['shut', 'open', 'shut'], ['shut', 'ajar'], []])
    expect(decode(trace(...states))).toBeUndefined();
});

describe('a chain of else-ifs that each write a cell of their own', () => {
  const cellsAt = (count) => {
    const builder = new SystemBuilder();
    const [index, seen, pick] = [
      builder.integer('i', 0, count),
      builder.boolean('seen'),
      builder.boolean('pick', { lifetime: 'scratch' }),
    ];
    const cells = Array.from({ length: count }, (_, cell) => builder.boolean(`cell ${cell}`));
    const next = assign(index, arithmetic('+', read(index), constant(1)));
    // Each side changes the index that the later tests read, and the last ones choose and read back what they wrote.
    const body = cells.reduceRight((otherwise, cell, at) => {
      const value = at < count - 3 ? [assign(cell, TRUE)] : [choose(pick, 0, 1), assign(cell, read(pick))];
      return when(
        equals(index, at),
        [next, ...value, ...when(read(cell), [], [assign(seen, TRUE)])],
        otherwise,
      );
    }, []);
    builder.command('put', compare('<', read(index), constant(count)), body);
    const conditions = [
      equals(seen, 0),
      equals(cells.at(-1), 0),
      compare('>=', read(cells[14]), read(cells[15])),
    ];
    return {
      system: builder.system,
      questions: conditions.map((condition) => ({ kind: 'invariant', condition })),
    };
  };

  test('means what the interpreter says', async () => {
    const { system, questions } = cellsAt(20);
    const report = await symbolicEngine.answer(system, questions, generousLimits());
    expect(reportProblems(system, questions, report)).toEqual([]);
  });

  test('has a text that grows in step with it', () => {
    const [small, large] = [40, 400].map((count) => toSmv(cellsAt(count).system, []).text.length);
    expect(large).toBeLessThan(15 * small);
  });
});
