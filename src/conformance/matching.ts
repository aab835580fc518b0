import { placePaths } from '../properties/names';
import type { Lowered } from '../semantics/lowered';
import { anyOf, type Term } from '../system/term';
import type { Observation } from './log';
import type { Receipt } from './state-graph';

/** The ways to read an event's name: whole, and as `Object.event`. */
export function addressesOf({ objects }: Lowered, event: string): { object?: string; event: string }[] {
  const owners = objects.filter(({ name }) => event.startsWith(`${name}.`));
  return [{ event }, ...owners.map(({ name }) => ({ object: name, event: event.slice(name.length + 1) }))];
}

function unquoted(text: string): string {
  return text.replace(/^(["'])(.*)\1$/s, '$2');
}

/** A value that the model does not know, or does not keep, fits any argument. */
function fitsArguments(given: string[], values: string[]): boolean {
  return given.every((text, index) => {
    const value = unquoted(values.at(index) ?? 'unknown');
    return value === 'unknown' || value === unquoted(text) || text.endsWith(`.${value}`);
  });
}

/** A line of a log in the terms of one lowering. */
export class Matcher {
  readonly events: string[];
  /** For each observed state: when it is active. Undefined for a name that the model lacks. */
  readonly conditions: (Term | undefined)[];
  readonly #addresses: ReturnType<typeof addressesOf>;

  constructor(
    lowered: Lowered,
    readonly says: Observation,
  ) {
    const { event, object, states } = says;
    this.#addresses =
      event === undefined ? [] : object === undefined ? addressesOf(lowered, event) : [{ object, event }];
    this.events = this.#addresses.map(({ event }) => event);
    const owners = lowered.objects.filter(({ name }) => object === undefined || name === object);
    this.conditions = states.map((state) => {
      const fitting = lowered.objects.flatMap((owner) =>
        owner.places.filter((_, index) =>
          placePaths(owner, index).some(
            (path) => (path === state && owners.includes(owner)) || `${owner.name}.${path}` === state,
          ),
        ),
      );
      return fitting.length > 0 ? anyOf(fitting.map(({ active }) => active)) : undefined;
    });
  }

  matches(receipt: Receipt): boolean {
    return this.#addresses.some(
      ({ object = receipt.object, event }) =>
        object === receipt.object &&
        (event === receipt.event || (receipt.isTimer && event.startsWith('xstate.after'))) &&
        (receipt.data === undefined || receipt.data === (this.says.data ?? null)) &&
        fitsArguments(this.says.arguments, receipt.values),
    );
  }
}
