// Which variables of a file may not keep their first value. It goes by name alone, whatever the scope.
import type { AnyNode, CallExpression } from 'acorn';
import { ARRAY_CHANGERS, isFunction, nameIn, namesIn, nodesIn, untyped } from './parse';

export interface ChangedNames {
  /** They get another value. */
  assigned: Set<string>;
  /** What they hold is changed in place. */
  mutated: Set<string>;
}

type Part = AnyNode | null | undefined;

const CHANGES_FIRST_ARGUMENT = /^(Object\.(assign|definePropert|setPrototype)|Reflect\.(set|de))/;

/** The variables whose objects the value may be, hold or lie in. A function stands for what it returns. */
function holdersOf(written: Part): string[] {
  const node = written && untyped(written);
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'MemberExpression':
      return holdersOf(node.object);
    case 'ChainExpression':
      return holdersOf(node.expression);
    case 'CallExpression':
      // `Object.values(x)` and `Array.from(x)` give the parts of x.
      return holdersOf(/^(Object|Array)$/.test(holdersOf(node.callee)[0]) ? node.arguments[0] : node.callee);
    case 'ArrayExpression':
      return node.elements.flatMap(holdersOf);
    case 'ObjectExpression':
      return node.properties.flatMap((part) => (part.type === 'Property' ? holdersOf(part.value) : []));
    case 'ConditionalExpression':
      return [node.consequent, node.alternate].flatMap(holdersOf);
    case 'LogicalExpression':
      return [node.left, node.right].flatMap(holdersOf);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      if (node.body.type !== 'BlockStatement') return holdersOf(node.body);
      return nodesIn(node.body, (part) => !isFunction(part)).flatMap((part) =>
        part.type === 'ReturnStatement' ? holdersOf(part.argument) : [],
      );
    default:
      return [];
  }
}

/** The variables and the members that a pattern assigns to. */
function leavesOf(written: Part): AnyNode[] {
  const node = written && untyped(written);
  if (node?.type === 'ObjectPattern')
    return node.properties.flatMap((part) => leavesOf(part.type === 'Property' ? part.value : part));
  if (node?.type === 'ArrayPattern') return node.elements.flatMap(leavesOf);
  if (node?.type === 'RestElement') return leavesOf(node.argument);
  if (node?.type === 'AssignmentPattern') return leavesOf(node.left);
  return node ? [node] : [];
}

function targetsOf(node: AnyNode): AnyNode[] {
  if (
    node.type === 'AssignmentExpression' ||
    node.type === 'ForOfStatement' ||
    node.type === 'ForInStatement'
  )
    return leavesOf(node.left);
  const changes =
    node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete');
  return changes ? leavesOf(node.argument) : [];
}

function changedByCall({ callee, arguments: [first] }: CallExpression): Part {
  if (callee.type !== 'MemberExpression') return undefined;
  const { object, property } = callee;
  if (ARRAY_CHANGERS.test(nameIn(property))) return object;
  const isBorrowed = object.type === 'MemberExpression' && ARRAY_CHANGERS.test(nameIn(object.property));
  return isBorrowed || CHANGES_FIRST_ARGUMENT.test(`${nameIn(object)}.${nameIn(property)}`)
    ? first
    : undefined;
}

/** The name of an object whose own methods may change it. */
function changesItself(node: AnyNode): string[] {
  const init = node.type === 'VariableDeclarator' && node.init && untyped(node.init);
  if (!init || init.type !== 'ObjectExpression') return [];
  const methods = init.properties.flatMap((part) =>
    part.type === 'Property' && part.value.type === 'FunctionExpression' ? [part.value] : [],
  );
  return methods.some((method) => nodesIn(method).some(({ type }) => type === 'ThisExpression'))
    ? namesIn(node.id)
    : [];
}

/** For each variable and each parameter: the variables that it may be another name for. */
function aliasesIn(nodes: AnyNode[]): Map<string, Set<string>> {
  const parameters = new Map<string, AnyNode[]>();
  for (const node of nodes) {
    const value = node.type === 'VariableDeclarator' ? node.init : node;
    if (value && 'params' in value && isFunction(value) && 'id' in node)
      parameters.set(namesIn(node.id ?? null)[0], value.params);
  }
  const pairs = nodes.flatMap((node): [pattern: Part, value: Part][] => {
    if (node.type === 'VariableDeclarator') return [[node.id, node.init]];
    if (node.type === 'FunctionDeclaration') return [[node.id, node]];
    if (node.type === 'AssignmentExpression') return [[node.left, node.right]];
    if (node.type === 'ForOfStatement')
      return [
        [node.left.type === 'VariableDeclaration' ? node.left.declarations[0].id : node.left, node.right],
      ];
    if (node.type !== 'CallExpression') return [];
    const { callee } = node;
    // A callback gets the items of the receiver.
    if (callee.type === 'MemberExpression')
      return node.arguments.flatMap((part) =>
        'params' in part ? part.params.map((parameter): [Part, Part] => [parameter, callee.object]) : [],
      );
    const own = parameters.get(nameIn(callee));
    return node.arguments.map((value, place) => [own?.[place], value]);
  });
  const owners = new Map<string, Set<string>>();
  for (const [pattern, value] of pairs) {
    const holders = holdersOf(value);
    for (const name of namesIn(pattern ?? null)) {
      const known = owners.get(name) ?? new Set();
      owners.set(name, known);
      for (const holder of holders) known.add(holder);
    }
  }
  return owners;
}

/** A `var` in a block is the file's own variable of that name. */
function redeclared(root: AnyNode): string[] {
  const seen = new Set<string>();
  return nodesIn(root, (node) => !isFunction(node))
    .flatMap((node) => (node.type === 'VariableDeclaration' && node.kind === 'var' ? node.declarations : []))
    .flatMap(({ id }) => namesIn(id))
    .filter((name) => seen.has(name) || !seen.add(name));
}

export function changedNames(root: AnyNode): ChangedNames {
  const nodes = nodesIn(root);
  const targets = nodes.flatMap(targetsOf);
  const assigned = targets.flatMap((target) => (target.type === 'Identifier' ? target.name : []));
  const mutated = new Set([
    ...targets.flatMap((target) => (target.type === 'Identifier' ? [] : holdersOf(target))),
    ...nodes.flatMap((node) => (node.type === 'CallExpression' ? holdersOf(changedByCall(node)) : [])),
    ...nodes.flatMap(changesItself),
  ]);
  const owners = aliasesIn(nodes);
  for (const name of mutated) for (const owner of owners.get(name) ?? []) mutated.add(owner);
  return { assigned: new Set([...assigned, ...redeclared(root)]), mutated };
}
