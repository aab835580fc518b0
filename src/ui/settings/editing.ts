import type { Settings, VariableSetting } from '../../model/settings';

/** The list with the item in it or out of it. */
export function including(list: string[], item: string, included: boolean): string[] {
  const others = list.filter((other) => other !== item);
  return included ? [...others, item] : others;
}

/** The table with this entry, or without it when there is no value. */
export function withEntry<Value>(
  table: Record<string, Value>,
  key: string,
  value: Value | undefined,
): Record<string, Value> {
  const others = Object.entries(table).filter(([other]) => other !== key);
  return Object.fromEntries(value === undefined ? others : [...others, [key, value]]);
}

export function withVariable(
  { variables }: Settings,
  variable: VariableSetting,
): Pick<Settings, 'variables'> {
  const at = variables.findIndex(({ name }) => name === variable.name);
  return { variables: at < 0 ? [...variables, variable] : variables.with(at, variable) };
}

export function describeVariable({ type, min, max, literals, initial }: VariableSetting): string {
  const values = {
    boolean: 'boolean',
    integer: `${min ?? ''}..${max ?? ''}`,
    enumeration: `{${literals?.join(', ')}}`,
  };
  return values[type] + (initial ? ` = ${initial}` : '');
}
