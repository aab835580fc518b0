import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sessionOf } from '../checks/testing/pipeline';
import { chartText, checked, propertyResult, sourceOf, textFile } from '../checks/testing/pipeline';
import { example, exampleFiles, exampleProperties, examples } from '../formats/testing/examples';
import { defaultSettings } from '../model/settings';
import { lower } from '../semantics/lower';
import { PropertyCompiler } from './compile';
import { formulaText } from '../system/formula/formula';
import { mentionsOf, readProperty } from './resolve';

const settings = defaultSettings();
const lamp = (name, colour) =>
  textFile(
    `${name}.scxml`,
    chartText(
      `<state id="off"><transition event="press_${name}" target="lit-${name}">
        <assign location="colour" expr="'${colour}'"/></transition></state>
      <state id="lit-${name}"><transition event="release" target="off"/></state>`,
      { colour: "'none'", [`${name}_size`]: 2, [`${name}_new`]: true },
      name,
    ),
  );
const lamps = sourceOf(lamp('left', 'red'), lamp('right', 'green'));

test.each([
  ['in(off)', 'ambiguous-name', 'off', 'left.off or right.off'],
  ['colour == red', 'ambiguous-name', 'colour', 'left.colour or right.colour'],
  ['in(left.of)', 'unknown-name', 'left.of', 'Did you mean "left.off"?'],
  ['G left_sise < 3', 'unknown-name', 'left_sise', 'Did you mean "left_size"?'],
  ['F received(relase)', 'unknown-name', 'relase', 'Did you mean "release"?'],
  ['F release', 'unknown-name', 'release', 'Write received(release)'],
  ['F left.off', 'unknown-name', 'left.off', 'Write in(left.off)'],
  ['F left_size', 'property-type', 'left_size', 'a condition is needed'],
  ['!left_size == 1', 'property-type', 'left_size', 'binds tightest'],
  ['left_size / 0 == 1', 'property-type', '0', 'divide'],
  ['left_size * 2000000000 > 1', 'property-type', 'left_size * 2000000000', 'may exceed'],
  ['AG F left_new', 'mixed-logics', 'AG F left_new', 'CTL'],
])('%s is refused', (text, code, place, words) => {
  const problems = sessionOf(lamps, settings).validateProperty(text);
  expect(problems).toMatchObject([{ severity: 'error', code, message: expect.stringContaining(words) }]);
  expect(text.slice(problems[0].from, problems[0].to)).toBe(place);
});

test.each([
  ['in(left.off) + in(lit-left) == 1', 'holds'],
  ['in(left.off) == !in("lit-left")', 'holds'],
  ['in(left.off) xor in(right.off)', 'fails'],
  ['in(lit-left) -> left.colour == "red"', 'holds'],
  ['left.colour != "red"', 'fails'],
  ['left.colour == right.colour -> in(left.off)', 'holds'],
  ['left_new && left_new = TRUE && -left_size + 7 % 4 == 1', 'holds'],
  ['sent(press_left) <-> received(left.press_left)', 'holds'],
  ['fired(left.release) -> in(left.off)', 'holds'],
  ['fired(release) -> in(left.off)', 'fails'],
])('%s %s', async (text, verdict) => {
  const result = await propertyResult(lamps, text);
  expect([result.verdict, result.reason]).toEqual([verdict, undefined]);
});

test('an enumeration is compared with its own literals', async () => {
  const variables = [
    { name: 'left.mood', type: 'enumeration', literals: ['calm', 'cross'], initial: 'cross' },
  ];
  const texts = ['mood == cross', 'Mood::calm != mood', 'mood == crass', 'mood == 1', 'mood < cross'];
  const { results } = await checked(lamps, texts, { settings: { variables }, propertiesOnly: true });
  expect(results.map(({ verdict }) => verdict)).toEqual(['holds', 'holds', 'unknown', 'unknown', 'unknown']);
  expect(results[2].reason).toContain('Did you mean "cross"?');
});

describe.each(examples.map(({ id }) => id))('on the example %s', (id) => {
  const { model } = sourceOf(...exampleFiles(id));
  const own = { ...settings, ...example(id).settings };

  test('every word of the vocabulary can be used as it is', () => {
    const texts = sessionOf({ kind: 'model', model }, own)
      .summary()
      .words.map(({ kind, text, values }) =>
        kind === 'attribute' ? `${text} == ${values?.[0] ?? 0}` : text,
      );
    const lowered = lower(model, own, { mentions: mentionsOf(texts) });
    expect(
      texts.flatMap((text) =>
        readProperty(lowered, text).problems.map(({ message }) => `${text}: ${message}`),
      ),
    ).toEqual([]);
  });

  test('a mutated property is read or refused, and what is read prints back to itself', () => {
    const texts = exampleProperties(id);
    const lowered = lower(model, own, { mentions: mentionsOf(texts) });
    const piece = fc.oneof(
      fc.constantFrom(
        '',
        '(',
        ')',
        '!',
        '"',
        ' U ',
        'G ',
        'AG ',
        'E[',
        ']',
        ' -> ',
        ' <-> ',
        '.',
        ' == 1',
        '-',
        ' / 0',
        '__proto__',
      ),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(4), piece), { minLength: 1, maxLength: 3 });
    const printed = (property) => formulaText(property, ({ text }) => text);
    const mutate = (text, [at, length, inserted]) => {
      const from = at % (text.length + 1);
      return text.slice(0, from) + inserted + text.slice(from + length);
    };
    fc.assert(
      fc.property(fc.constantFrom(...texts), edits, (original, changes) => {
        const text = changes.reduce(mutate, original);
        const read = readProperty(lowered, text);
        for (const { from, to } of read.problems) expect(from <= to && to <= text.length).toBe(true);
        if (!read.ok) return void expect(read.problems[0].severity).toBe('error');
        new PropertyCompiler(lowered, [read.value], []).question(read.value);
        expect(printed(readProperty(lowered, printed(read.value)).value)).toBe(printed(read.value));
      }),
      { seed: 7, numRuns: 400 },
    );
  });
});
