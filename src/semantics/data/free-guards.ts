import type { Code } from '../../model/element';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, FALSE, not, TRUE, type Term } from '../../system/term';
import type { AssumptionNote } from '../emit/builder';
import type { Owner } from '../emit/owner';
import type { Condition } from './condition';

export interface GuardUse {
  /** Its choices outlast the step, because it can be read with no event under way. */
  kept?: boolean;
  /** As `kept`, and `may` and `must` heed the choices made so far. */
  remembered?: boolean;
  /** The branch point: a bare `yes` or `no` answers another question at each. */
  at?: string;
}

const [UNDECIDED, NO, YES] = [0, 1, 2];

/** Keeps the value chosen for each of an object's unreadable guards. */
export class FreeGuards {
  private readonly choices = new Map<string, number>();

  constructor(private readonly owner: Owner) {}

  /** Undecides every free guard, after an event, timer or effect that could have changed it. */
  forget(): Statement {
    const { name, builder } = this.owner;
    return builder.callLater(`forget ${name}`, `${name} forgets free guards`, () =>
      [...this.choices.values()].map((variable) => assign(variable, FALSE)),
    );
  }

  /** Guards with one key share a choice, which is made only where it is `needed`. */
  choice(key: string, text: string, needed: Term, use: GuardUse, written?: Code, code = written): Condition {
    const { name, builder } = this.owner;
    const labels = { [UNDECIDED]: 'undecided', [NO]: 'no', [YES]: 'yes' };
    const variable =
      this.choices.get(key) ??
      builder.variable(name, `guard ${text}`, { labels, lifetime: 'scratch', role: 'inferred' });
    this.choices.set(key, variable);
    if (use.kept || use.remembered) builder.variables[variable].lifetime = 'state';

    const is = (answer: number): Term => equals(variable, answer, labels[answer]);
    const shown = (written?.text ?? text).replace(/\s+/g, ' ').trim();
    const note: AssumptionNote = {
      id: `guard ${shown}`,
      kind: 'guard',
      text: `The guard [${shown}] cannot be evaluated from the model, so it may be true or false.`,
      replaceable: written && { kind: 'guard', text: written.text.trim() },
      position: code?.position,
    };
    const choose: Statement = { kind: 'choose', variable, min: NO, max: YES };
    return {
      prepare: when(needed, [
        ...when(is(UNDECIDED), [choose]),
        builder.overApproximate(name, note, { onlyIf: [variable], values: [is(YES)] }),
      ]),
      value: is(YES),
      may: use.remembered ? not(is(NO)) : TRUE,
      must: use.remembered ? is(YES) : FALSE,
    };
  }
}
