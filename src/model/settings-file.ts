import * as v from 'valibot';
import { refuse, type Outcome } from '../source/diagnostic';
import { defaultSettings, WHEN_FULL, type Settings } from './settings';

const texts = v.optional(v.array(v.string()), () => []);
const replacements = v.optional(v.record(v.string(), v.string()), () => ({}));
const integer = v.pipe(v.number(), v.integer(), v.minValue(-(2 ** 31) + 1), v.maxValue(2 ** 31 - 1));
const { environment } = defaultSettings();

const MAX_QUEUE_CAPACITY = 256;

const variableSchema = v.pipe(
  v.strictObject({
    name: v.string(),
    type: v.picklist(['boolean', 'integer', 'enumeration']),
    min: v.optional(integer),
    max: v.optional(integer),
    literals: v.optional(v.array(v.string())),
    initial: v.optional(v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String))),
  }),
  v.check(
    ({ min, max }) => min === undefined || max === undefined || min <= max,
    '"min" is greater than "max"',
  ),
);

const channelSchema = v.strictObject({
  loses: v.optional(v.boolean()),
  duplicates: v.optional(v.boolean()),
  reorders: v.optional(v.boolean()),
  delay: v.optional(v.string()),
  whenFull: v.optional(v.picklist(WHEN_FULL)),
});

/** What is left out takes its default. An unknown key is refused, since it is most likely a misspelling. */
export const settingsSchema: v.GenericSchema<unknown, Settings> = v.strictObject({
  version: v.optional(v.literal(1, 'only version 1 is known; use a newer Counterplay'), 1),
  diagrams: texts,
  guards: replacements,
  effects: replacements,
  variables: v.optional(v.array(variableSchema), () => []),
  queues: v.optional(
    v.record(v.string(), v.pipe(integer, v.minValue(1), v.maxValue(MAX_QUEUE_CAPACITY))),
    () => ({}),
  ),
  channels: v.optional(v.record(v.string(), channelSchema)),
  environment: v.optional(
    v.strictObject({
      offer: texts,
      withhold: texts,
      pace: v.optional(v.picklist(['any', 'quiet']), environment.pace),
      mayStaySilent: v.optional(v.boolean(), environment.mayStaySilent),
    }),
    {},
  ),
  validEnds: texts,
  confirmed: v.optional(v.array(v.string())),
  scenario: v.optional(v.string(), ''),
  fairness: v.optional(
    v.strictObject({ off: texts, extra: texts, strong: v.optional(v.array(v.string())) }),
    {},
  ),
});

export function parseSettings(text: string, fileName: string): Outcome<Settings> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), settingsSchema), text);
  if (parsed.success) return { ok: true, value: parsed.output, diagnostics: [] };
  const [issue] = parsed.issues;
  const path = v.getDotPath(issue);
  const problem = issue.expected === 'never' ? 'there is no such setting' : issue.message;
  return refuse(
    'invalid-settings',
    `${fileName} is no valid settings file${path ? ` at "${path}"` : ''}: ${problem}.`,
  );
}
