import type { Statement } from '../../system/system';
import {
  and,
  anyOf,
  constant,
  FALSE,
  isFalse,
  not,
  read,
  substitute,
  TRUE,
  type Term,
} from '../../system/term';
import type { World } from '../core/world';
import { domainCodes, domainSize, domainValue, isChoosable, type Domain } from '../data/slot';
import { domainOf } from '../data/store';
import { UNKNOWN_VALUE, type Value } from '../data/value';
import { ENVIRONMENT, type Lowered } from '../lowered';
import type { Actor } from './actor';
import { arrival, readsEventData, withAnyData } from './dispatch';
import { bindEventData, readEventData } from './event-data';
import { argumentData, parametersOf } from './signals';

/** Up to this many combinations of parameter values, an event is offered only where one of them fires something. */
const MAX_COMBINATIONS = 256;

function sentByModel(actor: Actor, event: string): boolean {
  const { knowledge } = actor.world;
  if (!actor.isScxml) return knowledge.knows('sent', event);
  return knowledge
    .facts(`sent to ${actor.name}`)
    .some((sent) => sent === event || sent.startsWith(`${event}.`));
}

/** What a class named `environment` lists, if the model has one. */
function listedEvents(world: World): Set<string> | undefined {
  return world.builder.once('listed events', () => {
    const drawn = new Set(world.model.behaviours.map(({ owner }) => owner));
    const listing = world.model.classes.find(
      ({ id, name, operations }) => /^environment$/i.test(name) && operations.length > 0 && !drawn.has(id),
    );
    const incoming = listing?.operations.filter(
      ({ name, stereotypes }) => stereotypes.includes('send') || !world.knowledge.knows('sent', name),
    );
    return incoming && new Set(incoming.map(({ name }) => name));
  });
}

/** When the environment may send the event to this object. */
function offered(actor: Actor, event: string): Term {
  const { offer, withhold } = actor.world.settings.environment;
  if (withhold.includes(event)) return FALSE;
  if (offer.includes(event)) return TRUE;
  const fromHost = actor.conduct.hostEvent?.(event);
  if (fromHost) return fromHost;
  const listed = listedEvents(actor.world);
  return (listed ? listed.has(event) : !sentByModel(actor, event)) ? TRUE : FALSE;
}

function eventsOf(actor: Actor): string[] {
  const { mentions, settings } = actor.world;
  const named = [...mentions, ...settings.environment.offer].filter((event) => actor.conduct.handles(event));
  return [...new Set([...actor.conduct.awaited(), ...named])];
}

function combinations(world: World, domains: (Domain | undefined)[]): Value[][] {
  return domains.reduce<Value[][]>(
    (heads, domain) => {
      const values = isChoosable(domain)
        ? Array.from({ length: domainSize(domain) }, (_, index) =>
            domainValue(world, domain, constant(domainCodes(domain).min + index)),
          )
        : [UNKNOWN_VALUE];
      return heads.flatMap((head) => values.map((value) => [...head, value]));
    },
    [[]],
  );
}

/** Gives the event every value of its parameters, and tells where some value makes a guard true. */
function parameterValues(actor: Actor, event: string): { bind: Statement[]; forSome: (guard: Term) => Term } {
  const { world, eventData } = actor;
  if (actor.isScxml) {
    const [terms, variables] = [eventData.encode(UNKNOWN_VALUE), eventData.variables()];
    const withUnknownData = (guard: Term): Term =>
      substitute(guard, (variable) => terms[variables.indexOf(variable)] ?? read(variable));
    return {
      bind: bindEventData(actor, event, UNKNOWN_VALUE),
      forSome: (guard) => withAnyData(actor, withUnknownData(guard)),
    };
  }
  const parameters = parametersOf(actor, event);
  const domains = parameters.map(({ type }) => domainOf(world, type));
  const choices: Statement[] = [];
  const values = domains.map((domain, index) => {
    if (!isChoosable(domain)) return UNKNOWN_VALUE;
    const { min, max } = domainCodes(domain);
    const type = domain.kind === 'boolean' ? 'boolean' : 'integer';
    const variable = world.builder.variable(actor.name, `${event} ${parameters[index].name}`, {
      type,
      lifetime: 'scratch',
      role: 'inferred',
    });
    choices.push({ kind: 'choose', variable, min, max });
    return domainValue(world, domain, read(variable));
  });
  const data = argumentData(actor, event, values);
  const count = domains.reduce(
    (product, domain) => product * (isChoosable(domain) ? domainSize(domain) : 1),
    1,
  );
  const forSome = (guard: Term): Term => {
    if (count > MAX_COMBINATIONS || !readsEventData(actor, guard)) return withAnyData(actor, guard);
    const variables = eventData.variables();
    const cases = combinations(world, domains).map((given) => {
      const terms = eventData.encode(argumentData(actor, event, given));
      return substitute(guard, (variable) => terms[variables.indexOf(variable)] ?? read(variable));
    });
    return anyOf([...new Map(cases.map((term) => [JSON.stringify(term), term])).values()]);
  };
  return { bind: [...choices, ...bindEventData(actor, event, data)], forSome };
}

function offerEvent(actor: Actor, event: string, allowed: Term): void {
  const { conduct, mailbox, world } = actor;
  const message = { event, origin: 'environment' } as const;
  const meaning = { cause: 'environment', event } as const;
  const { bind, forSome } = parameterValues(actor, event);
  const prelude = [...bind, ...arrival(actor, message, ENVIRONMENT)];
  const deferred = conduct.defers?.(event) ?? FALSE;
  const open = and(allowed, actor.quiet(), not(conduct.finished()));
  const fires = conduct.reactions(event).map((reaction) => {
    const guard = forSome(reaction.guard);
    const name = reaction.name ? `${event} arrives, ${reaction.name}` : `${event} arrives`;
    actor.command(name, and(guard, open, not(deferred)), [...prelude, ...reaction.body([])], meaning);
    return guard;
  });
  if (!isFalse(deferred)) {
    // One of a kind waits at a time: more could be sent later to the same effect, and would only fill the queue.
    const sent = world.builder.mark({ kind: 'sent', object: ENVIRONMENT, event, to: actor.name });
    const body = [...bind, sent, ...mailbox.post(message, readEventData(actor, [event]))];
    actor.command(
      `${event} arrives and is deferred`,
      and(open, deferred, not(mailbox.contains(message))),
      body,
      { ...meaning, inert: true },
    );
  }
  if (world.mentions.has(event) || world.settings.environment.offer.includes(event)) {
    actor.command(`${event} arrives, no transition`, and(open, not(deferred), not(anyOf(fires))), prelude, {
      ...meaning,
      inert: true,
    });
  }
}

/** The commands by which events from outside reach an object. */
export function environmentCommands(actor: Actor): void {
  for (const event of eventsOf(actor)) {
    const allowed = offered(actor, event);
    if (!isFalse(allowed)) offerEvent(actor, event, allowed);
  }
}

export function describeEvents(world: World): Lowered['events'] {
  const events = new Map<string, Lowered['events'][number]>();
  for (const actor of world.actors.values()) {
    for (const name of actor.conduct.awaited()) {
      const known = events.get(name);
      events.set(name, {
        name,
        offered: known?.offered || !isFalse(offered(actor, name)),
        sentByModel: known?.sentByModel || sentByModel(actor, name),
      });
    }
  }
  return [...events.values()];
}
