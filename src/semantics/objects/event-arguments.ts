import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, constant, equals, read, substitute, type Term } from '../../system/term';
import type { Context } from '../context';
import { domainCodes, domainOf, domainSize, domainValue, isChoosable } from '../data/domain';
import { pureValue } from '../data/block';
import { UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { Domain } from '../facts/shape';
import { readsEventData, withAnyData } from './dispatch';
import type { ObjectInstance } from './instance';
import { argumentData, parametersOf } from './signals';

/** Up to this many combinations of parameter values, an event is offered only where one of them fires something. */
const MAX_COMBINATIONS = 256;

interface EventData {
  bind: Statement[];
  forSome: (guard: Term) => Term;
  /** A signal's arguments, once they are bound. */
  values?: SymbolicValue[];
  choosesData?: boolean;
}

function combinations(context: Context, domains: (Domain | undefined)[]): SymbolicValue[][] {
  return domains.reduce<SymbolicValue[][]>(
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

/** A chart's event has unknown data, unless its types list the cases. */
function chartData(instance: ObjectInstance, event: string): EventData {
  const { builder, eventData, name, translator } = instance;
  const cases = translator.outsideData?.(event) ?? [UNKNOWN_VALUE];
  const binds = cases.map((data) => eventData.bind(event, data));
  const forSome = (guard: Term): Term => {
    if (!readsEventData(instance, guard)) return guard;
    const variables = eventData.variables();
    const withData = (terms: Term[]): Term =>
      substitute(guard, (variable) => terms[variables.indexOf(variable)] ?? read(variable));
    return anyOf(cases.map((data) => withAnyData(instance, withData(eventData.encode(data)))));
  };
  if (binds.length === 1) return { bind: binds[0], forSome };
  const max = binds.length - 1;
  const variable = builder.variable(name, `data of ${event}`, { max, lifetime: 'scratch', role: 'inferred' });
  const choice: Statement = { kind: 'choose', variable, min: 0, max };
  return { bind: [choice, ...binds.flatMap((bind, place) => when(equals(variable, place), bind))], forSome };
}

function signalData(instance: ObjectInstance, event: string): EventData {
  const { context, eventData } = instance;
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
      // A log is held against each argument, even one on which nothing depends.
      role: context.options.loggedData ? 'control' : 'inferred',
      ...(context.options.loggedData && { min: Math.min(min, 0), max: Math.max(max, 0) }),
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
  return { bind: [...choices, ...instance.eventData.bind(event, data)], forSome, values };
}

/** The logged value takes the place of whatever the model leaves unknown. */
function loggedValue(
  instance: ObjectInstance,
  event: string,
  json: string,
  { values = [] }: EventData,
): SymbolicValue | undefined {
  const valueOf = (text: string): SymbolicValue => pureValue({ instance, quiet: true }, { text });
  const isList = json.startsWith('[');
  if (instance.isScxml) return isList ? undefined : valueOf(`(${json})`);
  const given: string[] = isList ? JSON.parse(json) : [];
  const known = Array.from({ length: Math.max(values.length, given.length) }, (_, index) => {
    const value = values.at(index) ?? UNKNOWN_VALUE;
    return value === UNKNOWN_VALUE && /^(-?\d{1,9}|true|false)$/.test(given[index])
      ? valueOf(given[index])
      : value;
  });
  return argumentData(instance, event, known);
}

/** Gives the event every value of its parameters, and tells where some value makes a guard true. */
export function parameterValues(instance: ObjectInstance, event: string): EventData {
  const { context, builder, eventData, name } = instance;
  const usual = instance.isScxml ? chartData(instance, event) : signalData(instance, event);
  const [, cases] = context.options.loggedData?.find(([logged]) => logged === event) ?? [];
  if (!cases) return usual;
  const max = cases.length;
  const variable = builder.variable(name, `logged data of ${event}`, {
    max,
    lifetime: 'scratch',
    role: 'control',
  });
  const overrides = cases.flatMap((json, place) => {
    const value = loggedValue(instance, event, json, usual);
    return value ? when(equals(variable, place + 1), eventData.bind(event, value)) : [];
  });
  return {
    bind: [{ kind: 'choose', variable, min: 0, max }, ...usual.bind, ...overrides],
    forSome: (guard) => withAnyData(instance, guard),
    choosesData: true,
  };
}
