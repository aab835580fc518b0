import { parseExpression } from '../code/parse';
import type { Model } from '../model/model';
import type { Settings, VariableSetting } from '../model/settings';
import { textsIn, wordsOf } from '../model/texts';
import type { Diagnostic } from '../source/diagnostic';
import { didYouMean } from '../source/suggestion';
import { transitionsByName } from './finish/strong-fairness';
import type { Lowered } from './lowered';
import { parseDelay } from './objects/delay';

/** Every warning about the settings has one of these codes. */
export const SETTINGS_CODES = ['unmatched-setting', 'unreadable-setting', 'start-out-of-range'] as const;

function warning(code: (typeof SETTINGS_CODES)[number], message: string): Diagnostic {
  return { severity: 'warning', code, message };
}

/** A table of replacements that notes which of them the lowering takes. */
function noting(table: Record<string, string>, taken: Set<string>): Record<string, string> {
  const entries = Object.entries(table).map(([key, value]): [string, PropertyDescriptor] => [
    key,
    { enumerable: true, get: () => (taken.add(key), value) },
  ]);
  return Object.defineProperties({}, Object.fromEntries(entries));
}

function unmatched(
  key: string,
  kind: string,
  given: string[],
  isKnown: Set<string>,
  near: Iterable<string> = isKnown,
): Diagnostic[] {
  return given
    .filter((name) => !isKnown.has(name))
    .map((name) =>
      warning(
        'unmatched-setting',
        `"${name}" in the settings' ${key} matches no ${kind}, so it has no effect.${didYouMean(name, near)}`,
      ),
    );
}

function startProblem({ name, type, min, max, literals = [] }: VariableSetting, start: string): Diagnostic[] {
  const [least, most] =
    min === undefined && max === undefined ? [-Infinity, Infinity] : [min ?? 0, max ?? 255];
  const isNumber = /^[-+]?\d+$/.test(start);
  const isLiteral = isNumber || start === 'true' || start === 'false';
  const [fits, values] = {
    boolean: [!isLiteral || /^(true|false|0|1)$/.test(start), 'true or false'],
    enumeration: [literals.includes(start.replace(/^.*\.|["']/g, '')), `one of ${literals.join(', ')}`],
    integer: [
      !isLiteral || (Number(start) >= least && Number(start) <= most),
      least > -Infinity ? `within ${least}..${most}` : 'a number',
    ],
  }[type];
  return fits
    ? []
    : [
        warning(
          'start-out-of-range',
          `${name} starts as ${start}, but the settings say that it is ${values}.`,
        ),
      ];
}

/** Finds the settings that do not do what their author meant. Lower the model with `settings`, and then ask for `problems`. */
export class SettingsReview {
  readonly settings: Settings;
  private readonly taken = { guards: new Set<string>(), effects: new Set<string>() };
  private texts?: string[];

  constructor(
    private readonly model: Model,
    private readonly given: Settings,
  ) {
    const { guards, effects } = this.taken;
    this.settings = {
      ...given,
      guards: noting(given.guards, guards),
      effects: noting(given.effects, effects),
    };
  }

  problems(lowered: Lowered): Diagnostic[] {
    const { diagrams, queues, validEnds, environment, fairness, variables } = this.given;
    const { objects, events, commands, fairnessNames } = lowered;
    const eventNames = new Set([
      ...events.map(({ name }) => name),
      ...commands.flatMap(({ event }) => event ?? []),
    ]);
    const states = objects.flatMap(({ name: object, places }) =>
      places.flatMap(({ name }) => [name, `${object}.${name}`]),
    );
    const holders = objects.map(({ name }) => name);
    // A channel of an activity has a queue too.
    const channels = Object.keys(queues).filter((name) => !holders.includes(name) && this.isWritten(name));
    return [
      ...unmatched('diagrams', 'diagram', diagrams, new Set(this.model.behaviours.map(({ name }) => name))),
      ...this.replacementProblems('guard', lowered),
      ...this.replacementProblems('effect', lowered),
      ...variables.flatMap((variable) => this.variableProblems(variable, lowered)),
      ...unmatched('queues', 'object', Object.keys(queues), new Set([...holders, ...channels])),
      ...unmatched('environment.offer', 'event', environment.offer, eventNames),
      ...unmatched(
        'environment.withhold',
        'event',
        environment.withhold.filter((name) => !this.isWritten(name)),
        eventNames,
      ),
      ...unmatched('validEnds', 'state', validEnds, new Set(states)),
      ...unmatched('fairness.off', 'built-in assumption', fairness.off, new Set(fairnessNames)),
      ...unmatched(
        'fairness.strong',
        'transition or event',
        fairness.strong ?? [],
        new Set(fairness.strong?.length ? transitionsByName(objects).keys() : []),
      ),
      ...this.channelProblems(lowered),
    ];
  }

  private channelProblems({ bounds }: Lowered): Diagnostic[] {
    const channels = Object.entries(this.given.channels ?? {});
    const receivers = bounds.flatMap(({ object, limit }) =>
      limit.kind === 'queue' && !limit.grows ? object : [],
    );
    const unreadable = channels.flatMap(([name, { delay }]) =>
      delay === undefined || parseDelay(delay)
        ? []
        : warning(
            'unreadable-setting',
            `"${delay}", the delay of the channel to ${name}, is no duration such as 50ms or 0ms..2s. Any delay is allowed for.`,
          ),
    );
    return [
      ...unmatched(
        'channels',
        'object that others send to',
        channels.map(([name]) => name),
        new Set(receivers),
      ),
      ...unreadable,
    ];
  }

  private isWritten(text: string): boolean {
    return (this.texts ??= textsIn(this.model)).includes(text);
  }

  private replacementProblems(kind: 'guard' | 'effect', { assumptions }: Lowered): Diagnostic[] {
    const key = kind === 'guard' ? 'guards' : 'effects';
    const open = assumptions.filter(({ replaceable }) => replaceable?.kind === kind);
    const unreadable = [...this.taken[key]].flatMap((text) => {
      const code = this.given[key][text];
      const parsed = kind === 'guard' ? parseExpression(code) : undefined;
      const left = open.find(
        (assumption) => assumption.replaceable?.text === text && assumption.kind === kind,
      );
      const cause = parsed?.ok === false ? 'is no expression.' : left && `cannot be worked out. ${left.text}`;
      return cause
        ? warning(
            'unreadable-setting',
            `"${code}", which the settings give for the ${kind} "${text}", ${cause}`,
          )
        : [];
    });
    const near = open.map(({ replaceable }) => replaceable!.text);
    return [...unmatched(key, kind, Object.keys(this.given[key]), this.taken[key], near), ...unreadable];
  }

  private variableProblems(variable: VariableSetting, { objects }: Lowered): Diagnostic[] {
    const { name, initial } = variable;
    const owner = objects.find((object) => name.startsWith(`${object.name}.`));
    const local = owner ? name.slice(owner.name.length + 1) : name;
    const code = [
      ...(this.texts ??= textsIn(this.model)),
      ...Object.values(this.given.guards),
      ...Object.values(this.given.effects),
    ];
    const words = wordsOf(code);
    const root = owner ? local.split(/[.[]/)[0] : local;
    if (!words.has(root)) {
      const near = objects.flatMap(({ name: object, attributes }) =>
        attributes.flatMap((each) => [each.name, `${object}.${each.name}`]),
      );
      return unmatched(
        'variables',
        'variable',
        [name],
        new Set(),
        near.filter((other) => !other.endsWith(local) || other.includes('.') === name.includes('.')),
      );
    }
    const declared = [...this.model.classes, ...this.model.behaviours]
      .flatMap((each) => ('attributes' in each ? each.attributes : []))
      .filter((attribute) => attribute.name === local);
    const start =
      initial?.trim() ||
      (declared.length === 1 && variable.type === 'integer' && declared[0].value?.text.trim());
    return start ? startProblem(variable, start) : [];
  }
}
