import { describe, expect, test } from 'vitest';
import { assign } from '../../../system/statement';
import { constant, equals, TRUE } from '../../../system/term';
import { randomQuestions, randomSystem } from '../../testing/random-systems';
import { Reference } from '../../testing/reference';
import { call, pass, send, SystemBuilder } from '../../testing/system-builder';
import { hasNativeSpin, withNativeSpin } from '../testing/native-spin';
import { toPromela } from './print';

function door(name = (text: string) => text) {
  const builder = new SystemBuilder(name('Door'));
  const state = builder.enumeration(name('door.state'), [name('shut'), name('wide open')]);
  const inbox = builder.queue(name('inbox'), 2, [1]);
  const enter = builder.procedure(name('enter open'), [
    assign(state, constant(1)),
    pass(builder.mark(name('entered open'))),
  ]);
  builder.command(name('knock'), equals(builder.system.queues[inbox].length, 0), [send(inbox, TRUE)]);
  builder.command(name('shut → open'), equals(state, 0), [call(enter)]);
  return builder.system;
}

test("uses the model's names, and inlines for procedures and queues", () => {
  const { text } = toPromela(door(), []);
  expect(text).toContain('#define K_wide_open 1');
  expect(text).toContain('v_door_state == K_shut ->');
  expect(text).toContain('inline do_enter_open() {');
  expect(text).toContain('send_inbox(1);');
});

test('says which lines belong to each command and mark', () => {
  const { text, commandLines, markLines } = toPromela(door(), []);
  const shown = (numbers: number[]) => numbers.map((number) => text.split('\n')[number - 1].trim());
  expect(shown(markLines[0])).toEqual(['/* entered open */']);
  expect(shown(commandLines[1])).toEqual([
    '/* shut → open */',
    ':: d_step {',
    'v_door_state == K_shut ->',
    'printf("step 1\\n");',
    'do_enter_open();',
    '}',
  ]);
});

describe.skipIf(!hasNativeSpin)('native SPIN', () => {
  test.each([
    '*/ assert(false) /*',
    'a\\\n#error no',
    '*\\\n/ x',
    '"%s\u0000\u2028',
    '??/',
    'len',
    'x'.repeat(5000),
  ])('sees the same program whatever the names hold (%#)', (text) => {
    const skeleton = (system) =>
      withNativeSpin(toPromela(system, []).text, (run) =>
        run('gcc', '-E', '-P', '-x', 'c', 'model.pml')
          .replace(/\b(v|q|do|send)_\w+/g, 'name')
          .replace(/\s+/g, ' '),
      );
    expect(skeleton(door((name) => text + name + text))).toBe(skeleton(door()));
  });

  test('accepts a step that ends in a call which ends in a call', () => {
    const system = door();
    const outer = system.procedures.push({ name: 'outer', body: [assign(0, TRUE), call(0)] }) - 1;
    system.commands.push({ name: 'nested', guard: TRUE, body: [call(outer)], optional: false });
    expect(withNativeSpin(toPromela(system, []).text, (_, said) => said)).toBe('');
  });

  test('accepts random Systems without an error', () => {
    for (let seed = 0; seed < 25; seed++) {
      const system = randomSystem(seed);
      const { text } = toPromela(
        system,
        randomQuestions(seed, system, undefined, 1, { next: false, depth: 1 }),
      );
      expect(
        withNativeSpin(text, (_, said) => said),
        `seed ${seed}`,
      ).not.toMatch(/error/i);
    }
  });

  test.each([1, 5])('gives the right verdicts on the formulas of random System %i', (seed) => {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system, ['ltl', 'acyclic'], 8, { next: false, depth: 1 });
    const holding = withNativeSpin(toPromela(system, questions).text, (run) => {
      run('gcc', '-w', '-o', 'pan', 'pan.c');
      return questions.map((_, index) =>
        run('./pan', '-a', '-w16', '-N', `question_${index + 1}`).includes('errors: 0'),
      );
    });
    const reference = new Reference(system);
    expect(holding).toEqual(questions.map((question) => reference.holds(question)));
    expect(new Set(holding).size).toBe(2);
  });
});
