/** The specification patterns of Dwyer, Avrunin and Corbett, and some everyday questions beside them. */

export const SCOPED_PATTERNS = [
  'absence',
  'never-both',
  'at-most-one',
  'universality',
  'existence',
  'bounded-existence',
  'precedence',
  'response',
  'chain-precedence-2-1',
  'chain-precedence-1-2',
  'chain-response-2-1',
  'chain-response-1-2',
  'constrained-chain',
] as const;
export const UNSCOPED_PATTERNS = ['can-happen', 'can-get-back', 'again-and-again'] as const;
export const TIMED_PATTERNS = ['within', 'lasts', 'then-for'] as const;
export const SCOPES = ['global', 'before', 'after', 'between', 'after-until'] as const;

export type ScopedPatternId = (typeof SCOPED_PATTERNS)[number];
export type TimedPatternId = (typeof TIMED_PATTERNS)[number];
export type PatternId = ScopedPatternId | (typeof UNSCOPED_PATTERNS)[number] | TimedPatternId;
export type ScopeId = (typeof SCOPES)[number];

/** P, S, T and Z belong to the pattern. Q opens a scope and R closes it. */
export type Blank = 'P' | 'S' | 'T' | 'Z' | 'Q' | 'R';

export interface CatalogueEntry {
  title: string;
  /** English, with each blank written as `{P}`. */
  template: string;
}

export const PATTERN_CATALOGUE: Record<PatternId, CatalogueEntry> = {
  absence: { title: 'Never (absence)', template: 'it never happens that {P}' },
  'never-both': { title: 'Never both at once', template: 'it never happens that {P} while {S}' },
  'at-most-one': {
    title: 'At most one of these at once',
    template: 'at most one of these is true at once: {P}',
  },
  universality: { title: 'Always (universality)', template: 'it is always true that {P}' },
  existence: { title: 'Sooner or later (existence)', template: 'sooner or later {P}' },
  'bounded-existence': {
    title: 'At most so many times (bounded existence)',
    template: 'it happens at most {times} that {P}',
  },
  precedence: { title: 'Only after (precedence)', template: 'before {P}, first {S}' },
  response: { title: 'Leads to (response)', template: 'whenever {P}, sooner or later {S}' },
  'chain-precedence-2-1': {
    title: 'Only after two things in order (chain precedence 2-1)',
    template: 'before {P}, first {S} and then {T}',
  },
  'chain-precedence-1-2': {
    title: 'Two things in order only after (chain precedence 1-2)',
    template: 'before {S} and then {T}, first {P}',
  },
  'chain-response-2-1': {
    title: 'Two things in order lead to (chain response 2-1)',
    template: 'whenever {S} and then {T}, sooner or later {P}',
  },
  'chain-response-1-2': {
    title: 'Leads to two things in order (chain response 1-2)',
    template: 'whenever {P}, sooner or later {S} and then {T}',
  },
  'constrained-chain': {
    title: 'Leads to two things, undisturbed (constrained chain)',
    template:
      'whenever {P}, sooner or later {S} and then {T}, and between those two it never happens that {Z}',
  },
  'can-happen': { title: 'Can happen', template: 'it can happen that {P}' },
  'can-get-back': { title: 'Can always get back to', template: 'it always stays possible that {P}' },
  'again-and-again': { title: 'Happens again and again', template: 'again and again {P}' },
  within: { title: 'Leads to, within a time', template: 'whenever {P}, within {duration} {S}' },
  lasts: { title: 'Lasts for at least a time', template: 'once {P}, that stays so for at least {duration}' },
  'then-for': {
    title: 'Is followed for at least a time by',
    template: 'whenever {P}, for at least {duration} {S}',
  },
};

/** A scope's template leads the sentence. */
export const SCOPE_CATALOGUE: Record<ScopeId, CatalogueEntry> = {
  global: { title: 'Throughout', template: '' },
  before: { title: 'Before', template: 'up to the first time that {R} (if ever), ' },
  after: { title: 'After', template: 'from the first time that {Q}, ' },
  between: { title: 'Between', template: 'between each time that {Q} and the next time that {R}, ' },
  'after-until': { title: 'After, until', template: 'from each time that {Q} until {R} (or for ever), ' },
};

/** A condition in the property syntax, and in words. Every `Word` is one. */
export interface Filling {
  text: string;
  phrase: string;
}

export interface PatternChoice {
  pattern: PatternId;
  /** Ignored by the patterns that have none. */
  scope: ScopeId;
  blanks: Partial<Record<Blank, Filling>>;
  /** For bounded existence; 2 when absent. */
  times?: number;
  /** For the patterns about time, in milliseconds. Without it they are not complete. */
  duration?: number;
}

export interface BuiltProperty {
  /** An empty blank shows as an ellipsis. */
  sentence: string;
  /** Absent until every blank is filled. */
  formula?: string;
}

export function hasScope(pattern: PatternId): pattern is ScopedPatternId {
  return SCOPED_PATTERNS.some((scoped) => scoped === pattern);
}

export function hasDuration(pattern: PatternId): pattern is TimedPatternId {
  return TIMED_PATTERNS.some((timed) => timed === pattern);
}

export function templateOf(pattern: PatternId, scope: ScopeId): string {
  return (hasScope(pattern) ? SCOPE_CATALOGUE[scope].template : '') + PATTERN_CATALOGUE[pattern].template;
}

/**
 * Whether a property's name is a sentence that the assistant wrote for this formula: it fits a pattern, and
 * speaks of something in the formula as the assistant does. Such a name is untrue of any other formula.
 */
export function isPatternSentence(name: string, formula: string, words: Filling[]): boolean {
  const fits = (template: string): boolean =>
    new RegExp(`^${template.replace(/[()]/g, '\\$&').replace(/\{\w+\}/g, '.+')}$`, 'i').test(name);
  const templates = [...SCOPED_PATTERNS, ...UNSCOPED_PATTERNS, ...TIMED_PATTERNS].flatMap((pattern) =>
    SCOPES.map((scope) => templateOf(pattern, scope)),
  );
  const affirmed = name.replaceAll(' is not ', ' is ');
  return (
    templates.some(fits) &&
    words.some(({ text, phrase }) => formula.includes(text) && affirmed.includes(phrase))
  );
}

/** In the order of the sentence. */
export function blanksOf(pattern: PatternId, scope: ScopeId): Blank[] {
  return [...templateOf(pattern, scope).matchAll(/\{([PSTZQR])\}/g)].map((match) => match[1] as Blank);
}
