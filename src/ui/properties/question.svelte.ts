import {
  atMostOneFilling,
  blanksOf,
  buildProperty,
  conditionOf,
  joinedFilling,
  parseDuration,
  type Blank,
  type BuiltProperty,
  type Condition,
  type PatternId,
  type ScopeId,
  type Word,
} from '../../index';

/** A property in the making: a pattern, a scope, and the conditions in each blank. */
export class Question {
  pattern = $state<PatternId>('absence');
  scope = $state<ScopeId>('global');
  times = $state(2);
  duration = $state('5 s');
  conditions = $state<Record<Blank, Condition[]>>({ P: [], S: [], T: [], Z: [], Q: [], R: [] });
  /** The blank that has been given room for one more condition. */
  growing = $state<{ blank: Blank; join: Condition['join'] }>();
  #focused = $state<Blank>();

  readonly blanks: Blank[] = $derived(blanksOf(this.pattern, this.scope));
  /** An empty blank shows as its letter. */
  readonly built: BuiltProperty = $derived.by(() => {
    const { pattern, scope, times, conditions } = this;
    const fillings = this.blanks.map((blank) => {
      if (conditions[blank].length === 0) return [blank, { text: blank, phrase: `‹${blank}›` }];
      return [blank, (this.isList(blank) ? atMostOneFilling : joinedFilling)(conditions[blank])];
    });
    const built = buildProperty({
      pattern,
      scope,
      times,
      duration: this.milliseconds,
      blanks: Object.fromEntries(fillings),
    });
    return this.blanks.some((blank) => this.#lacks(blank)) ? { sentence: built.sentence } : built;
  });

  /** Undefined unless the duration has its unit. */
  get milliseconds(): number | undefined {
    return /\p{L}/u.test(this.duration) ? parseDuration(this.duration) : undefined;
  }

  /** The blank that a click on the diagram fills. */
  get target(): Blank {
    const { blanks } = this;
    return (
      blanks.find((blank) => blank === this.#focused) ??
      blanks.find((blank) => this.#lacks(blank)) ??
      blanks[blanks.length - 1]
    );
  }

  set target(blank: Blank) {
    this.#focused = blank;
  }

  /** Its conditions stand side by side, with no `and` or `or`. */
  isList(blank: Blank): boolean {
    return this.pattern === 'at-most-one' && blank === 'P';
  }

  hasRoom(blank: Blank): boolean {
    return this.conditions[blank].length === 0 || this.isList(blank) || this.growing?.blank === blank;
  }

  grow(blank: Blank, join: Condition['join']): void {
    this.growing = { blank, join };
    this.#focused = blank;
  }

  /** With no position, the word goes where there is room, or else replaces the last condition. */
  fill(blank: Blank, word: Word, position?: number): void {
    const conditions = this.conditions[blank];
    const at = position ?? conditions.length - (this.hasRoom(blank) ? 0 : 1);
    conditions[at] = conditionOf(word, (conditions.at(at) ?? this.growing)?.join);
    [this.growing, this.#focused] = [undefined, undefined];
  }

  remove(blank: Blank, position: number): void {
    this.conditions[blank].splice(position, 1);
  }

  #lacks(blank: Blank): boolean {
    return this.conditions[blank].length < (this.isList(blank) ? 2 : 1);
  }
}
