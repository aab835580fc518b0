// ECMAScript, parsed by acorn and put into our tree. What the tree has no form for becomes `unreadable`.
import * as acorn from 'acorn';
import {
  MAX_DEPTH,
  type ArithmeticOperator,
  type Binding,
  type Expression,
  type Extent,
  type Instruction,
  type Unreadable,
} from './syntax';

export type Parsed<Tree> = { tree: Tree } | { syntaxError: string };

const OPTIONS: acorn.Options = { ecmaVersion: 'latest', preserveParens: true };

/** Unwinds to the nearest statement or expression, which is then unreadable as a whole. */
class NoForm {}

function extentOf({ start, end }: acorn.Node): Extent {
  return { from: start, to: end };
}

function identifiersIn(root: acorn.Node): string[] {
  const parts = new Set<unknown>([root]);
  const names = new Set<string>();
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue;
    if ('type' in part && part.type === 'Identifier') names.add((part as acorn.Identifier).name);
    for (const inner of Object.values(part)) parts.add(inner);
  }
  return [...names];
}

function unreadable(node: acorn.Node): Unreadable {
  return { kind: 'unreadable', mayAssign: identifiersIn(node), ...extentOf(node) };
}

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

class Converter {
  private depth = 0;

  private guarded<T>(node: acorn.Node, convert: () => T): T | Unreadable {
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

  private key({ key, computed }: acorn.Property | acorn.AssignmentProperty): Expression {
    if (key.type !== 'Identifier' || computed) return this.expression(key);
    return { kind: 'string', value: key.name, ...extentOf(key) };
  }

  private field(property: acorn.Property | acorn.SpreadElement): { key?: Expression; value: Expression } {
    if (property.type === 'SpreadElement') return { value: this.expression(property.argument) };
    if (property.kind !== 'init') throw new NoForm();
    return { key: this.key(property), value: this.expression(property.value) };
  }

  private function(node: acorn.Function): Expression {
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

function literal(node: acorn.Literal): Expression {
  const { value } = node;
  const at = extentOf(node);
  if (typeof value === 'number') return { kind: 'number', value, ...at };
  if (typeof value === 'string') return { kind: 'string', value, ...at };
  if (typeof value === 'boolean') return { kind: 'boolean', value, ...at };
  return node.regex || node.bigint ? { kind: 'opaque', ...at } : { kind: 'name', name: 'null', ...at };
}

function attempt<Tree>(parse: () => Tree): Parsed<Tree> {
  try {
    return { tree: parse() };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return { syntaxError: error.message };
    throw error;
  }
}

export function parseEcmascript(text: string): Parsed<Instruction[]> {
  return attempt(() =>
    new Converter().statements(acorn.parse(text, { ...OPTIONS, allowReturnOutsideFunction: true }).body),
  );
}

/** One expression, which a semicolon may follow. */
export function parseEcmascriptExpression(text: string): Parsed<Expression> {
  return attempt(() => {
    const node = acorn.parseExpressionAt(text, 0, OPTIONS);
    for (const token of acorn.tokenizer(text.slice(node.end), OPTIONS))
      if (token.type !== acorn.tokTypes.semi) throw new SyntaxError('Unexpected text after the expression');
    return new Converter().expression(node);
  });
}
