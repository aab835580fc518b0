import type { Code } from '../../model/element';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { AssumptionNote } from '../emit/builder';
import type { Owner } from '../emit/owner';
import { entryOf } from '../maps';
import type { Condition } from './condition';

export interface GuardUse {
  /** Its choices outlast the step, because it can be read with no event under way. */
  kept?: boolean;
  /** As `kept`, and `may` and `must` heed the choices made so far. */
  remembered?: boolean;
  /** The branch point: a bare `yes` or `no` answers another question at each. */
  at?: string;
}

/** An unreadable condition, or one unreadable part of it. */
export interface FreeGuard {
  /** What a test would have to make true or false, and whether that is the opposite of the choice. */
  claim?: { text: string; negated?: boolean };
  /** Those with one key are the same condition. */
  key: string;
  text: string;
  /**
   * What its value depends on. Unknown `data` of the model's changes only by an effect, the `outside` may change
   * between steps, and a `call` may give another answer each time.
   */
  source: 'data' | 'outside' | 'call';
  /** No choice is made where this is false. */
  needed: Term;
  /** The code that it is part of, and the whole guard as the settings know it. */
  code: Code;
  written?: Code;
  /** Where in the code it begins. */
  offset?: number;
}

const [UNDECIDED, NO, YES] = [0, 1, 2];
const LABELS: Record<number, string> = { [UNDECIDED]: 'undecided', [NO]: 'no', [YES]: 'yes' };

function is(variable: number, answer: number): Term {
  return equals(variable, answer, LABELS[answer]);
}

/**
 * Keeps the value chosen for each of an object's unreadable guards. By default one text has one value until an
 * event, timer or effect could change it. That is an open question wherever it depends on more than the model's data.
 */
export class FreeGuards {
  private readonly choices = new Map<string, number>();
  private readonly codes = new Map<Code, number>();
  private readonly placesOfKey = new Map<string, Set<string>>();

  constructor(private readonly owner: Owner) {}

  /** Undecides every free guard, after an event, timer or effect that could have changed it. */
  forget(): Statement {
    const { name, builder } = this.owner;
    return builder.callLater(`forget ${name}`, `${name} forgets free guards`, () =>
      [...this.choices.values()].map((variable) => assign(variable, FALSE)),
    );
  }

  choice(guard: FreeGuard, use: GuardUse): Condition {
    const { key, text, claim, source, needed, code, written, offset = 0 } = guard;
    const { name, builder } = this.owner;
    const place = `${entryOf(this.codes, written ?? code, () => this.codes.size)}:${offset}`;
    const changes = source !== 'data' && this.mayChange(guard, place, use);
    const variable = changes
      ? this.variable(`now ${key}${source === 'call' ? ` at ${place}` : ''}`, text, false)
      : this.variable(key, text, use.kept || use.remembered);
    // A guard that is read with no event under way is not asked again once it has said no, or the object could never rest.
    const memory =
      changes && use.remembered ? this.variable(`last ${key} at ${place}`, text, true) : variable;

    const shown = (code.shownAs ?? written?.text ?? text).replace(/\s+/g, ' ').trim();
    const note: AssumptionNote = {
      id: `guard ${shown}`,
      kind: 'guard',
      text: `The guard [${shown}] cannot be evaluated from the model, so it may be true or false.`,
      replaceable: written && { kind: 'guard', text: written.text.trim() },
      position: code.position,
    };
    const choose: Statement = { kind: 'choose', variable, min: NO, max: YES };
    return {
      prepare: when(needed, [
        ...when(is(variable, UNDECIDED), [choose]),
        ...(memory === variable ? [] : [assign(memory, read(variable))]),
        builder.overApproximate(name, note, {
          onlyIf: [variable],
          values: [is(variable, claim?.negated ? NO : YES)],
          claim: claim?.text,
        }),
      ]),
      value: is(variable, YES),
      may: use.remembered ? not(is(memory, NO)) : TRUE,
      must: use.remembered && !changes ? is(variable, YES) : FALSE,
    };
  }

  private variable(key: string, text: string, outlastsStep = false): number {
    const { name, builder } = this.owner;
    const variable = entryOf(this.choices, key, () =>
      builder.variable(name, `guard ${text}`, { labels: LABELS, lifetime: 'scratch', role: 'inferred' }),
    );
    if (outlastsStep) builder.variables[variable].lifetime = 'state';
    return variable;
  }

  /** Whether the guard gets the other reading. The question is asked only where a value can be used twice. */
  private mayChange({ key, text, source, code }: FreeGuard, place: string, use: GuardUse): boolean {
    const { name, builder, context } = this.owner;
    const id = `guard changes ${name} ${key}`;
    const places = entryOf(this.placesOfKey, key, () => new Set<string>()).add(place);
    if (use.kept || use.remembered || (source === 'call' && places.size > 1)) {
      builder.otherReading({
        id,
        kind: 'steady-guard',
        text: `[${text}] is taken to keep its value until the next event, timer or effect.`,
        addsRuns: true,
        object: name,
        position: code.position,
      });
    }
    return context.variant.hasOtherReading(id);
  }
}
