import type { Expression, Node } from './syntax';

function present(nodes: (Node | undefined)[]): Node[] {
  return nodes.filter((node) => node !== undefined);
}

export function childrenOf(node: Node): Node[] {
  switch (node.kind) {
    case 'number':
    case 'boolean':
    case 'string':
    case 'opaque':
    case 'name':
    case 'unreadable':
    case 'break':
    case 'continue':
      return [];
    case 'member':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'call':
    case 'new':
      return [node.callee, ...node.arguments];
    case 'unary':
    case 'cast':
    case 'spread':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'logical':
    case 'sequence':
      return node.operands;
    case 'conditional':
      return [node.test, node.whenTrue, node.whenFalse];
    case 'assign':
      return [node.target, node.value];
    case 'update':
      return [node.target];
    case 'array':
      return node.items;
    case 'record':
      return present(node.fields.flatMap(({ key, value }) => [key, value]));
    case 'function':
    case 'block':
      return node.body;
    case 'expression':
      return [node.expression];
    case 'declare':
    case 'return':
    case 'throw':
      return present([node.value]);
    case 'if':
      return [node.test, ...node.whenTrue, ...node.whenFalse];
    case 'loop':
      return present([node.test, node.step, ...node.body]);
    case 'each':
      return [node.source, ...node.body];
    case 'switch':
      return present([node.subject, ...node.cases.flatMap(({ test, body }) => [test, ...body])]);
    case 'try':
      return [...node.body, ...node.handler];
    case 'select':
      return present(
        node.options.flatMap(({ guard, body }) => [guard === 'else' ? undefined : guard, ...body]),
      );
    case 'assert':
      return [node.test];
    case 'send':
      return present([node.target, ...node.arguments]);
    case 'channel':
      return node.arguments;
  }
}

/** These nodes and all inside them, but for the inside of those that `enter` turns down. */
export function descendantsOf(nodes: Node[], enter: (node: Node) => boolean = () => true): Node[] {
  const found = [...nodes];
  for (const node of found) if (enter(node)) for (const child of childrenOf(node)) found.push(child);
  return found;
}

/** The names along a place, such as `this`, `a` and `b` in `this.a[i].b`. */
export function namesAlong(place: Expression): string[] {
  if (place.kind === 'member') return [...namesAlong(place.object), place.name];
  if (place.kind === 'index') return namesAlong(place.object);
  return place.kind === 'name' ? [place.name] : [];
}

/** The names that the code assigns, takes the address of or calls a method on. */
export function namesWrittenIn(nodes: Node[]): string[] {
  const names = descendantsOf(nodes).flatMap((node) => {
    if (node.kind === 'assign' || node.kind === 'update') return namesAlong(node.target);
    if (node.kind === 'unary' && (node.operator === 'delete' || node.operator === '&'))
      return namesAlong(node.operand);
    if (node.kind === 'call' && node.callee.kind === 'member') return namesAlong(node.callee.object);
    if (node.kind === 'declare' && node.binding === 'var') return [node.name];
    return node.kind === 'unreadable' ? node.mayAssign : [];
  });
  return [...new Set(names)];
}

const withEffects = new WeakMap<Expression, boolean>();

/** Whether evaluating it could change a variable, as far as its form tells. */
export function mayHaveEffects(expression: Expression): boolean {
  if (expression.kind === 'name' || expression.kind === 'number') return false;
  if (!withEffects.has(expression)) withEffects.set(expression, containsEffect(expression));
  return withEffects.get(expression)!;
}

function containsEffect(expression: Expression): boolean {
  return descendantsOf([expression], ({ kind }) => kind !== 'function').some(
    (node) =>
      ['assign', 'update', 'call', 'new', 'unreadable'].includes(node.kind) ||
      (node.kind === 'unary' && (node.operator === 'delete' || node.operator === '&')),
  );
}
