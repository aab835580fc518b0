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
import type { Context } from '../context';
import { domainCodes, domainOf, domainSize, domainValue, isChoosable } from '../data/domain';
import { UNKNOWN_VALUE, type Value } from '../data/value';
import type { Domain } from '../facts/shape';
import type { CodeSite } from '../facts/solver';
import { ENVIRONMENT, type Lowered } from '../lowered';
import { arrival, readsEventData, withAnyData } from './dispatch';
import type { ObjectInstance } from './instance';
import { argumentData, parametersOf } from './signals';

/** Up to this many combinations of parameter values, an event is offered only where one of them fires something. */
const MAX_COMBINATIONS = 256;

function sentByModel(instance: ObjectInstance, event: string): boolean {
  if (instance.freehand) return instance.facts.sentEvents.has(event);
  if (!instance.isScxml) return instance.context.facts.sentEvents.has(event);
  return instance.facts.sentEvents.items().some((sent) => sent === event || sent.startsWith(`${event}.`));
}

/** Whether a class named `environment` lists the event, if the model has such a class. */
function isListed({ model, facts }: Context, event: string): boolean | undefined {
  const listing = model.classes.find(
    ({ id, name, operations }) =>
      /^environment$/i.test(name) &&
      operations.length > 0 &&
      !model.behaviours.some(({ owner }) => owner === id),
  );
  return listing?.operations.some(
    ({ name, stereotypes }) =>
      name === event && (stereotypes.includes('send') || !facts.sentEvents.has(name)),
  );
}

/** When the environment may send the event to this object. */
function offered(instance: ObjectInstance, event: string): Term {
  const { offer, withhold } = instance.context.settings.environment;
  if (withhold.includes(event)) return FALSE;
  if (offer.includes(event)) return TRUE;
  const fromHost = instance.translator.hostEvent?.(event);
  if (fromHost) return fromHost;
  return (isListed(instance.context, event) ?? !sentByModel(instance, event)) ? TRUE : FALSE;
}

function eventsOf(instance: ObjectInstance): string[] {
  const { mentions, settings } = instance.context;
  const named = [...mentions, ...settings.environment.offer].filter((event) =>
    instance.translator.handles(event),
  );
  return [...new Set([...instance.translator.awaited(), ...named])];
}

function combinations(context: Context, domains: (Domain | undefined)[]): Value[][] {
  return domains.reduce<Value[][]>(
    (heads, domain) => {
      const values = isChoosable(domain)
        ? Array.from({ length: domainSize(domain) }, (_, index) =>
            domainValue(context, domain, constant(domainCodes(domain).min + index)),
          )
        : [UNKNOWN_VALUE];
      return heads.flatMap((head) => values.map((value) => [...head, value]));
    },
    [[]],
  );
}

/** Gives the event every value of its parameters, and tells where some value makes a guard true. */
function parameterValues(
  instance: ObjectInstance,
  event: string,
): { bind: Statement[]; forSome: (guard: Term) => Term } {
  const { context, eventData } = instance;
  if (instance.isScxml) {
    const [terms, variables] = [eventData.encode(UNKNOWN_VALUE), eventData.variables()];
    const withUnknownData = (guard: Term): Term =>
      substitute(guard, (variable) => terms[variables.indexOf(variable)] ?? read(variable));
    return {
      bind: instance.eventData.bind(event, UNKNOWN_VALUE),
      forSome: (guard) => withAnyData(instance, withUnknownData(guard)),
    };
  }
  const parameters = parametersOf(instance, event);
  const domains = parameters.map(({ type }) => domainOf(context, type));
  const choices: Statement[] = [];
  const values = domains.map((domain, index) => {
    if (!isChoosable(domain)) return UNKNOWN_VALUE;
    const { min, max } = domainCodes(domain);
    const type = domain.kind === 'boolean' ? 'boolean' : 'integer';
    const variable = instance.builder.variable(instance.name, `${event} ${parameters[index].name}`, {
      type,
      lifetime: 'scratch',
      role: 'inferred',
    });
    choices.push({ kind: 'choose', variable, min, max });
    return domainValue(context, domain, read(variable));
  });
  const data = argumentData(instance, event, values);
  const count = domains.reduce(
    (product, domain) => product * (isChoosable(domain) ? domainSize(domain) : 1),
    1,
  );
  const forSome = (guard: Term): Term => {
    if (count > MAX_COMBINATIONS || !readsEventData(instance, guard)) return withAnyData(instance, guard);
    const variables = eventData.variables();
    const cases = combinations(context, domains).map((given) => {
      const terms = eventData.encode(argumentData(instance, event, given));
      return substitute(guard, (variable) => terms[variables.indexOf(variable)] ?? read(variable));
    });
    return anyOf([...new Map(cases.map((term) => [JSON.stringify(term), term])).values()]);
  };
  return { bind: [...choices, ...instance.eventData.bind(event, data)], forSome };
}

function offerEvent(instance: ObjectInstance, event: string, allowed: Term): void {
  const { translator, mailbox, context } = instance;
  const message = { event, origin: 'environment' } as const;
  const meaning = { cause: 'environment', event } as const;
  const { bind, forSome } = parameterValues(instance, event);
  const prelude = [...bind, ...arrival(instance, message, ENVIRONMENT)];
  const deferred = translator.defers?.(event) ?? FALSE;
  const open = and(allowed, instance.quiet(), not(translator.finished()));
  const fires = translator.reactions(event).map((reaction) => {
    const guard = forSome(reaction.guard);
    const name = reaction.name ? `${event} arrives, ${reaction.name}` : `${event} arrives`;
    instance.command(name, and(guard, open, not(deferred)), [...prelude, ...reaction.body([])], meaning);
    return guard;
  });
  if (!isFalse(deferred)) {
    // One of a kind waits at a time: more could be sent later to the same effect, and would only fill the queue.
    const sent = instance.builder.mark({ kind: 'sent', object: ENVIRONMENT, event, to: instance.name });
    const body = [...bind, sent, ...mailbox.post(message, instance.eventData.readFor([event]))];
    instance.command(
      `${event} arrives and is deferred`,
      and(open, deferred, not(mailbox.contains(message))),
      body,
      { ...meaning, inert: true },
    );
  }
  if (context.mentions.has(event) || context.settings.environment.offer.includes(event)) {
    instance.command(
      `${event} arrives, no transition`,
      and(open, not(deferred), not(anyOf(fires))),
      prelude,
      {
        ...meaning,
        inert: true,
      },
    );
  }
}

/** What the events from outside add to the facts. */
export function environmentSite(instance: ObjectInstance): CodeSite {
  const { translator, mailbox, eventData } = instance;
  return () => {
    for (const event of eventsOf(instance).filter((name) => !isFalse(offered(instance, name)))) {
      const message = { event, origin: 'environment' } as const;
      parameterValues(instance, event);
      arrival(instance, message, ENVIRONMENT);
      const deferred = translator.mayDefer?.(event) ?? translator.defers?.(event) ?? FALSE;
      if (!isFalse(deferred)) mailbox.post(message, eventData.readFor([event]));
    }
  };
}

/** The commands by which events from outside reach an object. */
export function environmentCommands(instance: ObjectInstance): void {
  for (const event of eventsOf(instance)) {
    const allowed = offered(instance, event);
    if (!isFalse(allowed)) offerEvent(instance, event, allowed);
  }
}

export function describeEvents(instances: ObjectInstance[]): Lowered['events'] {
  const events = new Map<string, Lowered['events'][number]>();
  for (const instance of instances) {
    for (const name of instance.translator.awaited()) {
      const known = events.get(name);
      events.set(name, {
        name,
        offered: known?.offered || !isFalse(offered(instance, name)),
        sentByModel: known?.sentByModel || sentByModel(instance, name),
      });
    }
  }
  return [...events.values()];
}
