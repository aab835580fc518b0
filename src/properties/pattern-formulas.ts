import type { Formula } from '../system/question';
import { atom, binary, formulaText, unary } from '../system/formula/formula';
import { durationText } from '../system/time/duration-text';
import {
  blanksOf,
  hasDuration,
  hasScope,
  templateOf,
  type Blank,
  type BuiltProperty,
  type PatternChoice,
  type ScopedPatternId,
  type TimedPatternId,
} from './patterns';
import { timeBound } from './timed-rule';

type Text = Formula<string>;
type Blanks = Record<Blank, Text>;

export const MAX_TIMES = 20;

const not = (operand: Text): Text => unary('not', operand);
const and = (...parts: Text[]): Text => parts.reduce((left, right) => binary(left, 'and', right));
const implies = (left: Text, right: Text): Text => binary(left, 'implies', right);
const next = (operand: Text): Text => unary('X', operand);

/** Operators on the stretch of a run from now up to, and not including, the first `end`. */
class Stretch {
  constructor(private readonly end?: Text) {}

  always(operand: Text): Text {
    return this.end ? binary(operand, 'W', this.end) : unary('G', operand);
  }

  eventually(operand: Text): Text {
    return this.end ? binary(not(this.end), 'U', and(operand, not(this.end))) : unary('F', operand);
  }

  until(left: Text, right: Text): Text {
    if (!this.end) return binary(left, 'U', right);
    return binary(and(left, not(this.end)), 'U', and(right, not(this.end)));
  }

  unless(left: Text, right: Text): Text {
    return binary(left, 'W', this.end ? binary(this.end, 'or', right) : right);
  }
}

/** An event counts each time that it occurs; any other condition once for each unbroken spell. */
function atMost(times: number, P: Text, stretch: Stretch): Text {
  if (times === 0) return stretch.always(not(P));
  const rest = atMost(times - 1, P, stretch);
  const isEvent = P.kind === 'atom' && /^(sent|received|fired|called)\(("[^"]*"|[^()"])*\)$/.test(P.atom);
  return isEvent ? stretch.unless(not(P), and(P, next(rest))) : binary(not(P), 'W', binary(P, 'W', rest));
}

function within(pattern: ScopedPatternId, { P, S, T, Z }: Blanks, times: number, stretch: Stretch): Text {
  const sThenT = and(S, next(stretch.eventually(T)));
  switch (pattern) {
    case 'absence':
      return stretch.always(not(P));
    case 'never-both':
      return stretch.always(not(and(P, S)));
    case 'at-most-one':
    case 'universality':
      return stretch.always(P);
    case 'existence':
      return stretch.eventually(P);
    case 'bounded-existence':
      return atMost(times, P, stretch);
    case 'precedence':
      return stretch.unless(not(P), S);
    case 'response':
      return stretch.always(implies(P, stretch.eventually(S)));
    case 'chain-precedence-2-1':
      return stretch.unless(not(P), and(S, not(P), next(stretch.unless(not(P), T))));
    case 'chain-precedence-1-2':
      return stretch.unless(not(sThenT), P);
    case 'chain-response-2-1':
      return stretch.always(implies(sThenT, next(stretch.eventually(and(T, stretch.eventually(P))))));
    case 'chain-response-1-2':
      return stretch.always(implies(P, stretch.eventually(sThenT)));
    case 'constrained-chain':
      return stretch.always(implies(P, stretch.eventually(and(S, not(Z), next(stretch.until(not(Z), T))))));
  }
}

/** What ends after exactly the duration has lasted for at least that long, so those bounds leave their last moment out. */
function timedFormula(pattern: TimedPatternId, { P, S }: Blanks, duration: number): Text {
  const holds = (operand: Text): Text => ({ kind: 'G', operand, bound: timeBound(duration, true) });
  switch (pattern) {
    case 'within':
      return unary('G', implies(P, { kind: 'F', operand: S, bound: timeBound(duration, false) }));
    case 'then-for':
      return unary('G', implies(P, holds(S)));
    case 'lasts':
      return and(implies(P, holds(P)), unary('G', implies(not(P), next(implies(P, holds(P))))));
  }
}

function patternFormula({ pattern, scope, duration }: PatternChoice, blanks: Blanks, times: number): Text {
  if (hasDuration(pattern)) return timedFormula(pattern, blanks, duration!);
  const { P, Q, R } = blanks;
  if (!hasScope(pattern)) {
    const possible = unary('E', unary('F', P));
    if (pattern === 'again-and-again') return unary('G', unary('F', P));
    return pattern === 'can-happen' ? possible : unary('A', unary('G', possible));
  }
  const body = within(
    pattern,
    blanks,
    times,
    new Stretch(scope === 'global' || scope === 'after' ? undefined : R),
  );
  switch (scope) {
    case 'global':
      return body;
    case 'before':
      return implies(unary('F', R), body);
    case 'after':
      // What holds throughout from the first Q holds from every later one too.
      return body.kind === 'G' ? unary('G', implies(Q, body)) : binary(not(Q), 'W', and(Q, body));
    case 'between':
      return unary('G', implies(and(Q, not(R), unary('F', R)), body));
    case 'after-until':
      return unary('G', implies(and(Q, not(R)), body));
  }
}

export function buildProperty(choice: PatternChoice): BuiltProperty {
  const times = Math.min(MAX_TIMES, Math.max(0, Math.trunc(choice.times ?? 2) || 0));
  const template = templateOf(choice.pattern, choice.scope).replace(
    '{duration}',
    choice.duration ? durationText(choice.duration) : '…',
  );
  const words = template.replace(/\{(\w+)\}/g, (_, blank: Blank | 'times') =>
    blank === 'times' ? (times === 1 ? 'once' : `${times} times`) : (choice.blanks[blank]?.phrase ?? '…'),
  );
  const sentence = `${words[0].toUpperCase()}${words.slice(1)}.`;
  if (hasDuration(choice.pattern) && !choice.duration) return { sentence };
  if (blanksOf(choice.pattern, choice.scope).some((blank) => !choice.blanks[blank])) return { sentence };
  const filled = (blank: Blank): Text => atom(choice.blanks[blank]?.text.trim() ?? '');
  const blanks = {
    P: filled('P'),
    S: filled('S'),
    T: filled('T'),
    Z: filled('Z'),
    Q: filled('Q'),
    R: filled('R'),
  };
  return { sentence, formula: formulaText(patternFormula(choice, blanks, times), (text) => text) };
}
