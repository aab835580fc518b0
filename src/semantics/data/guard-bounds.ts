// What can be said of a guard before its statements have run.
import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  FALSE,
  isFalse,
  isTrue,
  not,
  or,
  subterms,
  TRUE,
  variablesIn,
  type Term,
} from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';
import type { Condition } from './condition';

export class GuardBounds {
  /** The variables that the statements set. */
  private readonly unsettled = new Set<number>();
  private readonly settled = new Map<Term, boolean>();
  private readonly answers = new Map<string, { may: Term; must: Term }>();

  /** `choices` are the free guards that the statements decide. */
  constructor(
    private readonly builder: SystemBuilder,
    private readonly choices: Condition[],
    temporaries: ReadonlySet<number>,
  ) {
    for (const variable of temporaries) this.unsettled.add(variable);
    for (const { value, may, must } of choices) {
      variablesIn(value, this.unsettled);
      this.answers.set(JSON.stringify(value), { may, must });
      this.answers.set(JSON.stringify(not(value)), { may: not(must), must: not(may) });
    }
  }

  private isSettled(term: Term): boolean {
    if (term.kind === 'variable') return !this.unsettled.has(term.variable);
    if (term.kind === 'constant' || this.unsettled.size === 0) return true;
    return entryOf(this.settled, term, () => subterms(term).every((part) => this.isSettled(part)));
  }

  /** True wherever the term may be (`upper`), or only where it must be. */
  bound(term: Term, upper: boolean): Term {
    if (this.isSettled(term)) return term;
    const inner = (part: Term): Term => this.bound(part, upper);
    if (term.kind === 'not') return not(this.bound(term.operand, !upper));
    if (term.kind === 'and' || term.kind === 'or')
      return (term.kind === 'and' ? allOf : anyOf)(term.operands.map(inner));
    if (term.kind === 'conditional')
      return or(and(inner(term.test), inner(term.then)), and(inner(not(term.test)), inner(term.otherwise)));
    const answer = this.answers.get(JSON.stringify(term));
    return upper ? (answer?.may ?? TRUE) : (answer?.must ?? FALSE);
  }

  /** True wherever the statements may do something that outlasts them. Up to the first such, they read the state as it was. */
  acts(statements: Statement[], counts: 'changes' | 'doubts too'): Term {
    const { variables, markMeanings, assumptions } = this.builder;
    const chosen = new Set(this.choices.flatMap(({ may }) => [...variablesIn(may)]));
    const acts = (statement: Statement): Term => {
      switch (statement.kind) {
        case 'if': {
          const [then, otherwise] = [statement.then, statement.otherwise].map((side) =>
            anyOf(side.map(acts)),
          );
          if (isTrue(then) && isTrue(otherwise)) return TRUE;
          if (isFalse(then) && isFalse(otherwise)) return FALSE;
          return or(
            and(this.bound(statement.test, true), then),
            and(this.bound(not(statement.test), true), otherwise),
          );
        }
        case 'assign':
        case 'choose': {
          const { variable } = statement;
          return variables[variable].lifetime === 'scratch' ||
            this.unsettled.has(variable) ||
            chosen.has(variable)
            ? FALSE
            : TRUE;
        }
        case 'mark': {
          const meaning = markMeanings[statement.mark];
          const hides =
            meaning.kind === 'assumed' && assumptions.get(meaning.assumption)?.effect === 'hides-runs';
          return counts === 'doubts too' && (hides || meaning.kind === 'assertion') ? TRUE : FALSE;
        }
        default:
          return TRUE;
      }
    };
    return anyOf(statements.map(acts));
  }
}
