import type { Settings } from '../model/settings';
import { MAX_OWN_QUEUE, type Bound, type Edge, type Lowered } from '../semantics/lowered';
import { evaluate, type Valuation } from '../system/interpreter';
import { listed } from '../trace/narrate';
import type { Wait } from '../trace/waiting';

/** Settings that may remove a finding, and what they change. */
export interface DraftRemedy {
  settings: Settings;
  offered?: string[];
  validEnds?: string[];
  strong?: string[];
  /** A clause, such as `widen count to 0..31`. */
  bound?: string;
}

type Remedy = DraftRemedy | undefined;

/** `next` was found under the settings of `first`, so its settings include those. */
export function followedBy(first: DraftRemedy, next: DraftRemedy): DraftRemedy {
  const both = (key: 'offered' | 'validEnds'): string[] => [
    ...new Set([...(first[key] ?? []), ...(next[key] ?? [])]),
  ];
  return {
    settings: next.settings,
    offered: both('offered'),
    validEnds: both('validEnds'),
    bound: next.bound ?? first.bound,
  };
}

export function remedyLabel({ offered = [], validEnds = [], strong = [], bound }: DraftRemedy): string {
  const label = [
    offered.length > 0 && `let the environment send ${listed(offered)}`,
    validEnds.length > 0 && `mark ${listed(validEnds)} as a valid end`,
    strong.length > 0 &&
      `assume that ${listed(strong)} ${strong.length > 1 ? 'are' : 'is'} not passed over for ever`,
    bound,
  ]
    .filter(Boolean)
    .join(', and ');
  return label[0].toUpperCase() + label.slice(1);
}

/** The events that these edges wait for and the environment could offer, but does not. A timer is not the environment's. */
export function withheldEvents(lowered: Lowered, edges: Edge[]): string[] {
  const awaited = new Set(edges.flatMap(({ events }) => events));
  for (const { cause, event } of lowered.commands) if (cause === 'timer' && event) awaited.delete(event);
  return lowered.events
    .filter(({ name, offered }) => awaited.has(name) && !offered && !/^(done|error)(\.|$)/.test(name))
    .map(({ name }) => name);
}

export function offerRemedy(settings: Settings, events: string[]): Remedy {
  if (events.length === 0) return undefined;
  const { offer, withhold } = settings.environment;
  const environment = {
    ...settings.environment,
    offer: [...new Set([...offer, ...events])],
    withhold: withhold.filter((event) => !events.includes(event)),
  };
  return { offered: events, settings: { ...settings, environment } };
}

/** For objects that stand in states with no way out, which the author may have meant as ends. */
export function validEndRemedy(settings: Settings, waits: Wait[]): Remedy {
  const ends = waits
    .filter(({ object, edges }) => object.kind === 'stateMachine' && edges.length === 0)
    .flatMap(({ object, places }) => places.map(({ name }) => ({ name, path: `${object.name}.${name}` })));
  if (ends.length === 0) return undefined;
  return {
    validEnds: [...new Set(ends.map(({ name }) => name))],
    settings: { ...settings, validEnds: [...settings.validEnds, ...ends.map(({ path }) => path)] },
  };
}

/** A range grows by more than this only where that doubles it. */
const LARGEST_LEAP = 2 ** 24;

/** `before` is the state from which the step was cut. A range in the model itself is not ours to lift. */
export function boundRemedy(
  lowered: Lowered,
  settings: Settings,
  bound: Bound,
  before?: Valuation,
  rangeGrowth = 2,
): Remedy {
  const { limit, object } = bound;
  if (limit.kind === 'queue' && !limit.grows && limit.capacity < MAX_OWN_QUEUE) {
    const capacity = Math.min(MAX_OWN_QUEUE, Math.max(1, 2 * limit.capacity));
    return {
      bound: `let the queue of ${object} hold ${capacity}`,
      settings: { ...settings, queues: { ...settings.queues, [object]: capacity } },
    };
  }
  if (limit.kind !== 'range') return undefined;
  const name = limit.variable.startsWith(`${object}.`) ? limit.variable : `${object}.${limit.variable}`;
  const setting = settings.variables.find((variable) =>
    [name, name.slice(object.length + 1)].includes(variable.name),
  );
  if (limit.declared && !setting) return undefined;
  const owner = lowered.objects.find((candidate) => candidate.name === object);
  const attribute = owner?.attributes.find((candidate) => `${object}.${candidate.name}` === name);
  const value = attribute && before ? evaluate(lowered.system, attribute.value, before) : limit.max;
  const size = limit.max - limit.min + 1;
  const width = Math.max(size, Math.min(size * (rangeGrowth - 1), LARGEST_LEAP));
  const isFalling = value - limit.min < limit.max - value;
  const [min, max] = isFalling ? [limit.min - width, limit.max] : [limit.min, limit.max + width];
  if (Math.max(-min, max) >= 2 ** 31) return undefined;
  const widened = { ...setting, name: setting?.name ?? name, type: 'integer' as const, min, max };
  const variables = [...settings.variables.filter((variable) => variable !== setting), widened];
  return { bound: `widen ${limit.variable} to ${min}..${max}`, settings: { ...settings, variables } };
}
