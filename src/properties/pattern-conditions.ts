import type { Filling } from './patterns';
import type { Word } from './vocabulary';

export const COMPARISONS = {
  '==': 'is',
  '!=': 'is not',
  '<': 'is below',
  '<=': 'is at most',
  '>': 'is above',
  '>=': 'is at least',
} as const;

/** One of the conditions in a blank. */
export interface Condition {
  /** How it is joined to the one before. `and` binds tighter. */
  join: 'and' | 'or';
  word: Word;
  /** For an attribute. */
  comparison: keyof typeof COMPARISONS;
  value: string;
  /** For any other word. */
  negated: boolean;
}

export function conditionOf(word: Word, join: Condition['join'] = 'and'): Condition {
  return { join, word, comparison: '==', value: word.values?.[0] ?? '0', negated: false };
}

function fillingOf({ word, comparison, value, negated }: Condition): Filling {
  if (word.kind === 'attribute') {
    return {
      text: `${word.text} ${comparison} ${value}`,
      phrase: `${word.phrase} ${COMPARISONS[comparison]} ${value}`,
    };
  }
  if (!negated) return word;
  const denial = word.phrase.replace(/ is (?=in |sent|received|called)/, ' is not ');
  return { text: `!${word.text}`, phrase: denial === word.phrase ? `it is not so that ${denial}` : denial };
}

function joined(parts: Filling[], sign: string, conjunction: string): Filling {
  if (parts.length === 1) return parts[0];
  return {
    text: parts.map(({ text }) => text).join(` ${sign} `),
    phrase: `(${parts.map(({ phrase }) => phrase).join(` ${conjunction} `)})`,
  };
}

/** The conditions with their `and` and `or`. The phrase has brackets, so that it reads in only one way. */
export function joinedFilling(conditions: Condition[]): Filling {
  const alternatives: Filling[][] = [];
  for (const condition of conditions) {
    if (condition.join === 'or' || alternatives.length === 0) alternatives.push([]);
    alternatives[alternatives.length - 1].push(fillingOf(condition));
  }
  return joined(
    alternatives.map((parts) => joined(parts, '&&', 'and')),
    '||',
    'or',
  );
}

/** No two of the conditions are true together. Only states can be counted; anything else goes pair by pair. */
export function atMostOneFilling(conditions: Condition[]): Filling {
  const parts = conditions.map(fillingOf);
  const phrase = parts.map(({ phrase }) => phrase).join('; ');
  const texts = parts.map(({ text }) => text);
  if (conditions.every(({ word, negated }) => word.kind === 'state' && !negated))
    return { text: `${texts.join(' + ')} <= 1`, phrase };
  const pairs = texts.flatMap((first, at) => texts.slice(at + 1).map((second) => `!(${first} && ${second})`));
  return { text: pairs.join(' && '), phrase };
}
