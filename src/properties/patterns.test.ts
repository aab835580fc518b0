import { expect, test } from 'vitest';
import { Random } from '../engines/testing/random';
import { variablesIn } from '../system/term';
import { truthsOnPath } from '../trace/truth';
import { buildProperty } from './pattern-formulas';
import { blanksOf, isPatternSentence, SCOPED_PATTERNS, SCOPES } from './patterns';
import { readProperty } from './resolve';
import { flagsLowering } from './testing/flags';

// The meanings are stated here with quantifiers over positions, and use no temporal operator.

function some(from, to, holds) {
  for (let index = from; index < to; index++) if (holds(index)) return true;
  return false;
}

function every(from, to, holds) {
  return !some(from, to, (index) => !holds(index));
}

/** Each is about the positions from `a` up to `b`. What begins after `c` repeats something before it. */
const MEANINGS = {
  absence: ({ P }, a, b) => !some(a, b, P),
  'never-both': ({ P, S }, a, b) => !some(a, b, (i) => P(i) && S(i)),
  'at-most-one': ({ P }, a, b) => every(a, b, P),
  universality: ({ P }, a, b) => every(a, b, P),
  existence: ({ P }, a, b) => some(a, b, P),
  'bounded-existence': ({ P }, a, b) => {
    const begins = (i) => P(i) && (i === a || !P(i - 1));
    return !some(a, b, (i) => begins(i) && some(i + 1, b, (j) => begins(j) && some(j + 1, b, begins)));
  },
  precedence: ({ P, S }, a, b, c) => every(a, c, (p) => !P(p) || some(a, p + 1, S)),
  response: ({ P, S }, a, b, c) => every(a, c, (p) => !P(p) || some(p, b, S)),
  'chain-precedence-2-1': ({ P, S, T }, a, b, c) =>
    every(a, c, (p) => !P(p) || some(a, p, (s) => S(s) && some(s + 1, p + 1, T))),
  'chain-precedence-1-2': ({ P, S, T }, a, b, c) =>
    every(a, c, (s) => !(S(s) && some(s + 1, b, T)) || some(a, s + 1, P)),
  'chain-response-2-1': ({ P, S, T }, a, b, c) =>
    every(a, c, (s) => !(S(s) && some(s + 1, b, T)) || some(s + 1, b, (t) => T(t) && some(t, b, P))),
  'chain-response-1-2': ({ P, S, T }, a, b, c) =>
    every(a, c, (p) => !P(p) || some(p, b, (s) => S(s) && some(s + 1, b, T))),
  'constrained-chain': ({ P, S, T, Z }, a, b, c) =>
    every(a, c, (p) => !P(p) || some(p, b, (s) => S(s) && some(s + 1, b, (t) => T(t) && !some(s, t, Z)))),
};

function meaning(pattern, scope, at, length) {
  const first = (holds, from) => {
    for (let index = from; index < from + length; index++) if (holds(index)) return index;
    return Infinity;
  };
  const on = (a, b) => MEANINGS[pattern](at, a, Math.min(b, a + 5 * length), Math.min(b, a + length));
  const opens = (q) => at.Q(q) && !at.R(q);
  switch (scope) {
    case 'global':
      return on(0, Infinity);
    case 'before':
      return first(at.R, 0) === Infinity || on(0, first(at.R, 0));
    case 'after':
      return first(at.Q, 0) === Infinity || on(first(at.Q, 0), Infinity);
    case 'between':
      return every(0, length, (q) => !opens(q) || first(at.R, q) === Infinity || on(q, first(at.R, q)));
    default:
      return every(0, length, (q) => !opens(q) || on(q, first(at.R, q)));
  }
}

const MOST_WORDS = 1300;

/** Every word over these letters, of each length for which there are few enough, and at least up to two. */
function* wordsOver(letters) {
  let words = [[]];
  while (words[0].length < 2 || words.length * letters.length <= MOST_WORDS) {
    words = words.flatMap((word) => letters.map((letter) => [...word, letter]));
    yield* words;
  }
}

/** A letter has a bit for each blank. Longer words have one blank true at a time, or are drawn at random. */
function* wordsFor(blanks) {
  const letters = Array.from({ length: 2 ** blanks }, (_, letter) => letter);
  const single = letters.filter((letter) => (letter & (letter - 1)) === 0);
  yield* wordsOver(letters);
  yield* wordsOver(single);
  const random = new Random(blanks);
  for (let count = 0; count < 300; count++) {
    yield Array.from({ length: 7 }, () => random.pick(single) | (count % 2 && random.pick(single)));
  }
}

test.each(SCOPED_PATTERNS.flatMap((pattern) => SCOPES.map((scope) => [pattern, scope])))(
  '%s, %s: the formula means what the pattern does',
  (pattern, scope) => {
    const blanks = blanksOf(pattern, scope);
    const names = blanks.map((blank) => blank.toLowerCase());
    const fillings = Object.fromEntries(
      blanks.map((blank, bit) => [blank, { text: names[bit], phrase: names[bit] }]),
    );
    const { value: property, problems } = readProperty(
      flagsLowering(names),
      buildProperty({ pattern, scope, blanks: fillings }).formula,
    );
    expect(problems).toEqual([]);
    const bits = new Map();
    const bitOf = (atom) => bits.get(atom) ?? bits.set(atom, [...variablesIn(atom.term)][0]).get(atom);
    let lasso;
    const letterAt = (index) => {
      const { word, loopStart } = lasso;
      return word[
        index < word.length ? index : loopStart + ((index - loopStart) % (word.length - loopStart))
      ];
    };
    const at = Object.fromEntries(
      blanks.map((blank, bit) => [blank, (index) => ((letterAt(index) >> bit) & 1) === 1]),
    );
    const verdicts = new Set();
    for (const word of wordsFor(blanks.length)) {
      for (let loopStart = 0; loopStart < word.length; loopStart++) {
        lasso = { word, loopStart };
        const closed = [...word, word[loopStart]];
        const truths = truthsOnPath(
          property,
          (atom) => closed.map((letter) => (letter >> bitOf(atom)) & 1),
          loopStart,
        );
        const holds = truths.get(property)[0] === 1;
        if (holds !== meaning(pattern, scope, at, word.length))
          expect.fail(`${holds} on ${JSON.stringify(lasso)}`);
        verdicts.add(holds);
      }
    }
    expect(verdicts.size).toBe(2);
  },
);

const retained = { text: 'sent(retained)', phrase: 'retained is sent' };

test('the sentence and the formula are in the words of the blanks', () => {
  expect(buildProperty({ pattern: 'absence', scope: 'global', blanks: { P: retained } })).toEqual({
    sentence: 'It never happens that retained is sent.',
    formula: 'G !sent(retained)',
  });
  expect(buildProperty({ pattern: 'response', scope: 'after', blanks: { P: retained } })).toEqual({
    sentence: 'From the first time that …, whenever retained is sent, sooner or later ….',
  });
});

test.each([
  ['can-happen', 'EF (a || n < 2)'],
  ['can-get-back', 'AG EF (a || n < 2)'],
  ['again-and-again', 'G F (a || n < 2)'],
])('%s has no scope, and keeps a compound blank whole', (pattern, formula) => {
  const blanks = { P: { text: 'a || n < 2', phrase: '' } };
  expect(buildProperty({ pattern, scope: 'between', blanks }).formula).toBe(formula);
});

test('an event in two steps running counts twice', () => {
  const { formula } = buildProperty({
    pattern: 'bounded-existence',
    scope: 'global',
    times: 1,
    blanks: { P: retained },
  });
  const { value: property } = readProperty(flagsLowering(['p']), formula.replaceAll(retained.text, 'p'));
  const truthOn = (word) => truthsOnPath(property, () => [...word, 0, 0], word.length).get(property)[0];
  expect(
    [
      [0, 1],
      [1, 1],
      [1, 0, 1],
    ].map(truthOn),
  ).toEqual([1, 0, 0]);
});

test("the assistant's sentence is told from a name that the user gave", () => {
  const words = [{ text: 'in(open)', phrase: 'door is in open' }];
  const isSentence = (name) => isPatternSentence(name, 'G !in(open)', words);
  expect(isSentence('It never happens that door is in open')).toBe(true);
  expect(isSentence('Up to the first time that x is 1 (if ever), sooner or later door is not in open')).toBe(
    true,
  );
  expect(isSentence('It never happens that we freeze')).toBe(false);
  expect(isSentence('Rule 4: door is in open')).toBe(false);
});
