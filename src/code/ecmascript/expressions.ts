import type * as acorn from 'acorn';
import { MAX_DEPTH, type ArithmeticOperator, type Expression, type Unreadable } from '../syntax';
import { extentOf, NoForm, unreadable } from './nodes';

function literal(node: acorn.Literal): Expression {
  const { value } = node;
  const at = extentOf(node);
  if (typeof value === 'number') return { kind: 'number', value, ...at };
  if (typeof value === 'string') return { kind: 'string', value, ...at };
  if (typeof value === 'boolean') return { kind: 'boolean', value, ...at };
  return node.regex || node.bigint ? { kind: 'opaque', ...at } : { kind: 'name', name: 'null', ...at };
}

/** Puts acorn's expressions into our tree. */
export abstract class ExpressionConverter {
  private depth = 0;

  protected guarded<T>(node: acorn.Node, convert: () => T): T | Unreadable {
    if (this.depth >= MAX_DEPTH) return unreadable(node);
    this.depth++;
    try {
      return convert();
    } catch (error) {
      if (error instanceof NoForm) return unreadable(node);
      throw error;
    } finally {
      this.depth--;
    }
  }

  expression(node: acorn.AnyNode): Expression {
    return this.guarded(node, () => this.expressionOf(node));
  }

  private expressionOf(node: acorn.AnyNode): Expression {
    const at = extentOf(node);
    const part = (inner: acorn.AnyNode): Expression => this.expression(inner);
    switch (node.type) {
      case 'Literal':
        return literal(node);
      case 'TemplateLiteral':
        return this.template(node);
      case 'Identifier':
        return { kind: 'name', name: node.name, ...at };
      case 'ThisExpression':
        return { kind: 'name', name: 'this', ...at };
      case 'ParenthesizedExpression':
      case 'ChainExpression':
        return part(node.expression);
      case 'MemberExpression': {
        const link = { object: part(node.object), ...(node.optional && { optional: true }), ...at };
        if (node.computed) return { kind: 'index', index: part(node.property), ...link };
        if (node.property.type !== 'Identifier') throw new NoForm();
        return { kind: 'member', name: node.property.name, ...link };
      }
      case 'CallExpression':
      case 'NewExpression': {
        const isCall = node.type === 'CallExpression';
        if ((isCall && node.optional) || node.arguments.some(({ type }) => type === 'SpreadElement'))
          throw new NoForm();
        return {
          kind: isCall ? 'call' : 'new',
          callee: part(node.callee),
          arguments: node.arguments.map(part),
          ...at,
        };
      }
      case 'UnaryExpression':
        return { kind: 'unary', operator: node.operator, operand: part(node.argument), ...at };
      case 'UpdateExpression': {
        const operator = node.operator === '++' ? '+' : '-';
        return { kind: 'update', target: part(node.argument), operator, prefix: node.prefix, ...at };
      }
      case 'BinaryExpression':
        return {
          kind: 'binary',
          operator: node.operator,
          left: part(node.left),
          right: part(node.right),
          ...at,
        };
      case 'LogicalExpression': {
        const operands: acorn.Expression[] = [];
        let rest: acorn.Expression = node;
        for (; rest.type === 'LogicalExpression' && rest.operator === node.operator; rest = rest.left)
          operands.push(rest.right);
        return {
          kind: 'logical',
          operator: node.operator,
          operands: [rest, ...operands.reverse()].map(part),
          ...at,
        };
      }
      case 'ConditionalExpression':
        return {
          kind: 'conditional',
          test: part(node.test),
          whenTrue: part(node.consequent),
          whenFalse: part(node.alternate),
          ...at,
        };
      case 'SequenceExpression':
        return { kind: 'sequence', operands: node.expressions.map(part), ...at };
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'ArrayExpression':
        if (node.elements.includes(null)) throw new NoForm();
        return { kind: 'array', items: node.elements.map((item) => part(item!)), ...at };
      case 'SpreadElement':
        return { kind: 'spread', operand: part(node.argument), ...at };
      case 'ObjectExpression':
        return { kind: 'record', fields: node.properties.map((property) => this.field(property)), ...at };
      case 'FunctionExpression':
      case 'FunctionDeclaration':
      case 'ArrowFunctionExpression':
        return this.function(node);
      default:
        throw new NoForm();
    }
  }

  private template(node: acorn.TemplateLiteral): Expression {
    const at = extentOf(node);
    if (node.expressions.length > MAX_DEPTH / 2) throw new NoForm();
    const parts = node.quasis.flatMap((quasi, index): Expression[] => [
      { kind: 'string', value: quasi.value.cooked ?? '', ...at },
      ...(quasi.tail ? [] : [this.expression(node.expressions[index])]),
    ]);
    return parts.reduce((left, right) => ({ kind: 'binary', operator: '+', left, right, ...at }));
  }

  private assignment(node: acorn.AssignmentExpression): Expression {
    if (node.left.type === 'ObjectPattern' || node.left.type === 'ArrayPattern') throw new NoForm();
    const [target, value, at] = [this.expression(node.left), this.expression(node.right), extentOf(node)];
    const operator = node.operator.slice(0, -1);
    if (operator !== '&&' && operator !== '||' && operator !== '??')
      return {
        kind: 'assign',
        target,
        value,
        ...(operator && { operator: operator as ArithmeticOperator }),
        ...at,
      };
    // The target is evaluated twice, which is harmless for a name or a member of one.
    if ((target.kind === 'member' ? target.object : target).kind !== 'name') throw new NoForm();
    return { kind: 'logical', operator, operands: [target, { kind: 'assign', target, value, ...at }], ...at };
  }

  protected key({ key, computed }: acorn.Property | acorn.AssignmentProperty): Expression {
    if (key.type !== 'Identifier' || computed) return this.expression(key);
    return { kind: 'string', value: key.name, ...extentOf(key) };
  }

  private field(property: acorn.Property | acorn.SpreadElement): { key?: Expression; value: Expression } {
    if (property.type === 'SpreadElement') return { value: this.expression(property.argument) };
    if (property.kind !== 'init') throw new NoForm();
    return { key: this.key(property), value: this.expression(property.value) };
  }

  protected abstract function(node: acorn.Function): Expression;
}
