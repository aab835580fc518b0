import { tsPlugin } from '@sveltejs/acorn-typescript';
import { Parser, type AnyNode, type Program, type Token } from 'acorn';
import { refuse, type Outcome } from '../../../source/diagnostic';
import type { LineIndex } from '../../../source/span';

/** `<T>value` is a cast in a .ts file and markup in a .tsx file. Pasted text may be either. */
const [plain, withMarkup] = [Parser.extend(tsPlugin()), Parser.extend(tsPlugin({ jsx: true }))];

/** The parser recurses, and reaches this depth within the stack of a browser's worker. */
const MAX_BRACKETS = 120;

export function parseSource(lines: LineIndex): Outcome<Program> {
  const faults: (Error & { pos?: number; brackets: number })[] = [];
  for (const parser of /x$/.test(lines.file) ? [withMarkup, plain] : [plain, withMarkup]) {
    let [brackets, end] = [0, 0];
    // The parser may go back and read tokens again.
    const onToken = (token: Token): void => {
      if (token.start < end) return;
      end = token.end;
      brackets += Number(/^(\$?\{|[[(])$/.test(token.type.label)) - Number(/^[\])}]$/.test(token.type.label));
    };
    try {
      const value = parser.parse(lines.text, {
        ecmaVersion: 'latest',
        sourceType: 'module',
        locations: true,
        onToken,
        allowReturnOutsideFunction: true,
      });
      return { ok: true, value, diagnostics: [] };
    } catch (error) {
      faults.push(Object.assign(error as Error, { brackets }));
    }
  }
  const { message, pos = 0, brackets } = faults.sort((one, other) => (other.pos ?? 0) - (one.pos ?? 0))[0];
  if (brackets > MAX_BRACKETS)
    return refuse(
      'too-deep',
      `${lines.file} nests brackets more than ${MAX_BRACKETS} deep, which is the limit.`,
      lines.span(pos),
    );
  const cause = message.replace(/ \(\d+:\d+\)$/, '');
  return refuse(
    'malformed-source',
    `${lines.file} is not valid TypeScript or JavaScript: ${cause}.`,
    lines.span(pos),
  );
}

const TYPE_WRAPPERS =
  /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ParenthesizedExpression)$/;

/** The expression inside `as`, `satisfies`, `!` and the like. */
export function untyped(node: AnyNode): AnyNode {
  return TYPE_WRAPPERS.test(node.type)
    ? untyped((node as unknown as { expression: AnyNode }).expression)
    : node;
}

export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child: unknown): child is AnyNode => typeof (child as AnyNode | null)?.type === 'string');
}

/** The node and all below it, parents first. */
export function nodesIn(root: AnyNode, descends: (node: AnyNode) => boolean = () => true): AnyNode[] {
  const nodes = [root];
  for (const node of nodes)
    if (node === root || descends(node)) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export function isFunction({ type }: AnyNode): boolean {
  return (
    type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression'
  );
}

/** The names that a pattern binds, or the variables at the roots of what it assigns to. */
export function namesIn(pattern: AnyNode | null): string[] {
  const node = pattern && untyped(pattern);
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'ObjectPattern':
      return node.properties.flatMap((part) => namesIn(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return node.elements.flatMap(namesIn);
    case 'RestElement':
      return namesIn(node.argument);
    case 'AssignmentPattern':
      return namesIn(node.left);
    case 'MemberExpression':
      return namesIn(node.object);
    case 'ChainExpression':
      return namesIn(node.expression);
    default:
      return node && 'parameter' in node ? namesIn(node.parameter as AnyNode) : [];
  }
}

export const ARRAY_CHANGERS = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin)$/;

export function nameIn(node: AnyNode | null | undefined): string {
  return node?.type === 'Identifier' ? node.name : node?.type === 'Literal' ? String(node.value) : '';
}

export function exportedNames(node: AnyNode): string[] {
  if (node.type === 'ExportDefaultDeclaration') return ['default'];
  if (node.type === 'ExportAllDeclaration') return node.exported ? [nameIn(node.exported)] : [];
  if (node.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers } = node;
  if (declaration?.type === 'VariableDeclaration')
    return declaration.declarations.flatMap(({ id }) => namesIn(id));
  return declaration ? namesIn(declaration.id) : specifiers.map(({ exported }) => nameIn(exported));
}
