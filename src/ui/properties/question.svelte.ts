import { buildProperty } from '../../properties/pattern-formulas';
import {
  blanksOf,
  type Blank,
  type BuiltProperty,
  type Filling,
  type PatternId,
  type ScopeId,
} from '../../properties/patterns';
import type { Word } from '../../properties/vocabulary';

export const COMPARISONS = {
  '==': 'is',
  '!=': 'is not',
  '<': 'is below',
  '<=': 'is at most',
  '>': 'is above',
  '>=': 'is at least',
} as const;

/** What fills a blank. The comparison and value count only for an attribute. */
export interface Condition {
  word: Word;
  comparison: keyof typeof COMPARISONS;
  value: string;
  negated: boolean;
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

/** A property in the making: a pattern, a scope, and a condition for each blank. */
export class Question {
  pattern = $state<PatternId>('absence');
  scope = $state<ScopeId>('global');
  times = $state(2);
  conditions = $state<Partial<Record<Blank, Condition>>>({});
  #focused = $state<Blank>();

  readonly blanks: Blank[] = $derived(blanksOf(this.pattern, this.scope));
  /** An empty blank shows as its letter. */
  readonly built: BuiltProperty = $derived.by(() => {
    const { pattern, scope, times, conditions } = this;
    const fillings = this.blanks.map((blank) => [
      blank,
      conditions[blank] ? fillingOf(conditions[blank]) : { text: blank, phrase: `‹${blank}›` },
    ]);
    const built = buildProperty({ pattern, scope, times, blanks: Object.fromEntries(fillings) });
    return this.blanks.every((blank) => conditions[blank]) ? built : { sentence: built.sentence };
  });

  /** The blank that a click on the diagram fills. */
  get target(): Blank {
    const focused = this.blanks.find((blank) => blank === this.#focused);
    return (
      focused ?? this.blanks.find((blank) => !this.conditions[blank]) ?? this.blanks[this.blanks.length - 1]
    );
  }

  set target(blank: Blank) {
    this.#focused = blank;
  }

  fill(blank: Blank, word: Word): void {
    this.conditions[blank] = { word, comparison: '==', value: word.values?.[0] ?? '0', negated: false };
    this.#focused = undefined;
  }
}
