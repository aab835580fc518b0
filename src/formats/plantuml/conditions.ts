// The values of the preprocessor's expressions, as far as texts, whole numbers and truth go.
import { parseExpression } from '../../code/parse';
import type { BinaryOperator, Expression } from '../../code/syntax';

export type Value = string | number;

export interface Names {
  valueOf(name: string): Value | undefined;
  isDefined(name: string): boolean;
  call(name: string, values: Value[]): Value | undefined;
}

const OPERATORS: Partial<Record<BinaryOperator, (left: Value, right: Value) => Value | boolean>> = {
  '+': (left, right) =>
    typeof left === 'number' && typeof right === 'number' ? left + right : `${left}${right}`,
  '-': (left, right) => Number(left) - Number(right),
  '*': (left, right) => Number(left) * Number(right),
  '==': (left, right) => `${left}` === `${right}`,
  '!=': (left, right) => `${left}` !== `${right}`,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

/** `%name` is spelt `$$name` here, which the parser takes for a name. */
function builtIn(name: string, [first]: Value[], names: Names): Value | undefined {
  if (name === '$$true' || name === '$$false') return Number(name === '$$true');
  if (name === '$$not') return Number(!first);
  return /^\$\$(variable|function)_exists$/.test(name) ? Number(names.isDefined(`${first}`)) : undefined;
}

function valueOf(expression: Expression, names: Names): Value | undefined {
  switch (expression.kind) {
    case 'number':
    case 'string':
      return expression.value;
    case 'name':
      return names.valueOf(expression.name);
    case 'binary': {
      const [left, right] = [valueOf(expression.left, names), valueOf(expression.right, names)];
      const result =
        left === undefined || right === undefined ? undefined : OPERATORS[expression.operator]?.(left, right);
      return typeof result === 'boolean' ? Number(result) : result;
    }
    case 'logical': {
      const values = expression.operands.map((operand) => valueOf(operand, names));
      if (values.includes(undefined)) return undefined;
      return Number(expression.operator === '&&' ? values.every(Boolean) : values.some(Boolean));
    }
    case 'call': {
      const values = expression.arguments.map((argument) => valueOf(argument, names));
      if (expression.callee.kind !== 'name' || !values.every((value) => value !== undefined))
        return undefined;
      return builtIn(expression.callee.name, values, names) ?? names.call(expression.callee.name, values);
    }
    default:
      return undefined;
  }
}

/** Undefined for what takes more of the preprocessor than this, such as JSON data. */
export function evaluate(text: string, names: Names): Value | undefined {
  // PlantUML's texts have no escapes.
  const spelt = text
    .replaceAll('\\', '\\\\')
    .replace(/"[^"]*"|%(?=[a-z])/g, (part) => (part === '%' ? '$$' : part));
  const parsed = parseExpression(spelt);
  return parsed.ok ? valueOf(parsed.expression, names) : undefined;
}
