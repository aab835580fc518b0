import type * as acorn from 'acorn';
import type { Binding, Expression, Instruction } from '../syntax';
import { ExpressionConverter } from './expressions';
import { extentOf, NoForm } from './nodes';

/** A variable that no author can spell, for the value that a pattern takes apart. */
function holderOf(node: acorn.Node): Extract<Expression, { kind: 'name' }> {
  return { kind: 'name', name: `value at ${node.start}`, ...extentOf(node) };
}

function isMissing(value: Expression): Expression {
  const { from, to } = value;
  const nothing: Expression = {
    kind: 'unary',
    operator: 'void',
    operand: { kind: 'opaque', from, to },
    from,
    to,
  };
  return { kind: 'binary', operator: '===', left: value, right: nothing, from, to };
}

const BINDINGS: Partial<Record<acorn.VariableDeclaration['kind'], Binding>> = {
  var: 'var',
  let: 'block',
  const: 'constant',
};

/** Adds statements and patterns, and the functions that contain them. */
export class Converter extends ExpressionConverter {
  protected function(node: acorn.Function): Expression {
    if (node.async || node.generator) throw new NoForm();
    const parameters = node.params.map(
      (pattern) => (pattern.type === 'Identifier' ? pattern : holderOf(pattern)).name,
    );
    const unpacking = node.params.flatMap((pattern) =>
      pattern.type === 'Identifier' ? [] : this.unpack(pattern, holderOf(pattern), 'var'),
    );
    const body: Instruction[] =
      node.body.type === 'BlockStatement'
        ? this.statements(node.body.body)
        : [{ kind: 'return', value: this.expression(node.body), ...extentOf(node.body) }];
    const arrow = node.type === 'ArrowFunctionExpression';
    return {
      kind: 'function',
      name: node.id?.name,
      parameters,
      body: [...unpacking, ...body],
      arrow,
      ...extentOf(node),
    };
  }

  /** Destructuring, as a declaration for each name, or with no `binding` as an assignment to each place. */
  private unpack(pattern: acorn.Pattern, value: Expression, binding: Binding | undefined): Instruction[] {
    const at = extentOf(pattern);
    if (pattern.type === 'RestElement') throw new NoForm();
    if (pattern.type === 'Identifier' && binding)
      return [{ kind: 'declare', name: pattern.name, binding, value, ...at }];
    if (pattern.type === 'AssignmentPattern') {
      const whenTrue = this.expression(pattern.right);
      return this.unpack(
        pattern.left,
        { kind: 'conditional', test: isMissing(value), whenTrue, whenFalse: value, ...at },
        binding,
      );
    }
    if (pattern.type !== 'ObjectPattern' && pattern.type !== 'ArrayPattern')
      return [
        {
          kind: 'expression',
          expression: { kind: 'assign', target: this.expression(pattern), value, ...at },
          ...at,
        },
      ];

    const object = { ...holderOf(pattern), name: `parts at ${pattern.start}` };
    const whole: Expression =
      pattern.type === 'ArrayPattern'
        ? { kind: 'array', items: [{ kind: 'spread', operand: value, ...at }], ...at }
        : value;
    const take = (inner: acorn.Pattern, index: Expression): Instruction[] =>
      this.unpack(inner, { kind: 'index', object, index, ...extentOf(inner) }, binding);
    const parts =
      pattern.type === 'ArrayPattern'
        ? pattern.elements.flatMap((item, index) =>
            item ? take(item, { kind: 'number', value: index, ...at }) : [],
          )
        : pattern.properties.flatMap((property) => {
            if (property.type === 'RestElement') throw new NoForm();
            return take(property.value, this.key(property));
          });
    return [{ kind: 'declare', name: object.name, binding: 'constant', value: whole, ...at }, ...parts];
  }

  statements(nodes: acorn.AnyNode[]): Instruction[] {
    return nodes.flatMap((node) => this.guarded(node, () => this.statement(node)));
  }

  private body(node: acorn.Statement | null | undefined): Instruction[] {
    return this.statements(node?.type === 'BlockStatement' ? node.body : node ? [node] : []);
  }

  private optional(node: acorn.Expression | null | undefined): Expression | undefined {
    return node ? this.expression(node) : undefined;
  }

  private statement(node: acorn.AnyNode): Instruction[] {
    const at = extentOf(node);
    switch (node.type) {
      case 'EmptyStatement':
      case 'DebuggerStatement':
        return [];
      case 'ExpressionStatement':
        return this.effect(node.expression);
      case 'VariableDeclaration':
        return node.declarations.flatMap(({ id, init }): Instruction[] => {
          const binding = BINDINGS[node.kind];
          if (!binding) throw new NoForm();
          if (init)
            return this.unpack(id, this.expression(init), binding).map((part) => ({
              ...part,
              from: id.start,
              to: init.end,
            }));
          return [{ kind: 'declare', name: (id as acorn.Identifier).name, binding, ...extentOf(id) }];
        });
      case 'FunctionDeclaration':
        return [
          { kind: 'declare', name: node.id!.name, binding: 'function', value: this.expression(node), ...at },
        ];
      case 'BlockStatement':
        return [{ kind: 'block', body: this.body(node), ...at }];
      case 'IfStatement':
        return [
          {
            kind: 'if',
            test: this.expression(node.test),
            whenTrue: this.body(node.consequent),
            whenFalse: this.body(node.alternate),
            ...at,
          },
        ];
      case 'WhileStatement':
      case 'DoWhileStatement':
        return [
          {
            kind: 'loop',
            test: this.expression(node.test),
            body: this.body(node.body),
            testsLast: node.type === 'DoWhileStatement',
            ...at,
          },
        ];
      case 'ForStatement': {
        const { init } = node;
        const first = !init
          ? []
          : init.type === 'VariableDeclaration'
            ? this.statement(init)
            : this.effect(init);
        const loop: Instruction = {
          kind: 'loop',
          test: this.optional(node.test),
          step: this.optional(node.update),
          body: this.body(node.body),
          ...at,
        };
        return [{ kind: 'block', body: [...first, loop], ...at }];
      }
      case 'ForOfStatement':
        return [this.each(node)];
      case 'SwitchStatement': {
        const cases = node.cases.map(({ test, consequent }) => ({
          test: this.optional(test),
          body: this.statements(consequent),
        }));
        return [{ kind: 'switch', subject: this.expression(node.discriminant), cases, ...at }];
      }
      case 'BreakStatement':
      case 'ContinueStatement':
        if (node.label) throw new NoForm();
        return [{ kind: node.type === 'BreakStatement' ? 'break' : 'continue', ...at }];
      case 'ReturnStatement':
      case 'ThrowStatement':
        return [
          {
            kind: node.type === 'ReturnStatement' ? 'return' : 'throw',
            value: this.optional(node.argument),
            ...at,
          },
        ];
      case 'TryStatement': {
        const caught = node.handler?.param;
        if (node.finalizer || (caught && caught.type !== 'Identifier')) throw new NoForm();
        return [
          {
            kind: 'try',
            body: this.body(node.block),
            name: caught?.name,
            handler: this.body(node.handler?.body),
            ...at,
          },
        ];
      }
      default:
        throw new NoForm();
    }
  }

  private effect(node: acorn.Expression): Instruction[] {
    if (node.type === 'ParenthesizedExpression') return this.effect(node.expression);
    if (
      node.type === 'AssignmentExpression' &&
      (node.left.type === 'ObjectPattern' || node.left.type === 'ArrayPattern')
    )
      return [
        {
          kind: 'block',
          body: this.unpack(node.left, this.expression(node.right), undefined),
          ...extentOf(node),
        },
      ];
    return [{ kind: 'expression', expression: this.expression(node), ...extentOf(node) }];
  }

  private each(node: acorn.ForOfStatement): Instruction {
    const { left } = node;
    const item = holderOf(left);
    const bind =
      left.type === 'VariableDeclaration'
        ? this.unpack(left.declarations[0].id, item, BINDINGS[left.kind])
        : this.unpack(left, item, undefined);
    const body: Instruction[] = [
      ...bind,
      { kind: 'block', body: this.body(node.body), ...extentOf(node.body) },
    ];
    return { kind: 'each', name: item.name, source: this.expression(node.right), body, ...extentOf(node) };
  }
}
