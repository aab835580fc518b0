import { TIME_BOUND } from '../semantics/lowered';
import type { TimeBound } from '../system/question';
import type { Arithmetic, Comparison } from '../system/term';
import type { TextRange } from './problem';

export const PREDICATES = ['in', 'sent', 'received', 'fired', 'called'] as const;
export type Predicate = (typeof PREDICATES)[number];

export type PrefixOperator = '!' | '-' | 'X' | 'F' | 'G' | 'A' | 'E';
export type InfixOperator = Arithmetic | Comparison | '&&' | '||' | 'xor' | '->' | '<->' | 'U' | 'W' | 'R';

/** A parsed property, before its names are looked up. */
export type Syntax = TextRange & { parenthesised?: boolean } & (
    | { kind: 'number'; value: number }
    | { kind: 'boolean'; value: boolean }
    | { kind: 'string'; value: string }
    /** Such as `count`, `Object.order.total` or `slots[2]`, without quotes. */
    | { kind: 'name'; name: string }
    | { kind: 'predicate'; predicate: Predicate; name: string; argument: TextRange }
    | { kind: 'prefix'; operator: PrefixOperator; operand: Syntax; bound?: TimeBound }
    | { kind: 'infix'; operator: InfixOperator; left: Syntax; right: Syntax }
  );

export function nodesOf(syntax: Syntax, into: Syntax[] = []): Syntax[] {
  into.push(syntax);
  if (syntax.kind === 'prefix') nodesOf(syntax.operand, into);
  if (syntax.kind === 'infix') [syntax.left, syntax.right].forEach((side) => nodesOf(side, into));
  return into;
}

/**
 * The variables, events and numbers that the lowering must provide for. Nothing tells yet where an object's
 * name ends, so each path comes with its tails and its single parts.
 */
export function mentionsIn(syntax: Syntax): string[] {
  const paths = nodesOf(syntax).flatMap((node) => {
    if (node.kind === 'name') return ['deadlock', 'terminated'].includes(node.name) ? [] : [node.name];
    if (node.kind === 'string' || node.kind === 'number') return [String(node.value)];
    const isEvent = node.kind === 'predicate' && (node.predicate === 'sent' || node.predicate === 'received');
    return isEvent ? [node.name] : [];
  });
  const isTimed = nodesOf(syntax).some((node) => node.kind === 'prefix' && node.bound);
  const names = paths.flatMap((path) => {
    const parts = path.split('.');
    return parts.flatMap((part, index) => [parts.slice(index).join('.'), part.replace(/\[.*/, '')]);
  });
  return isTimed ? [...names, TIME_BOUND] : names;
}

/** A name as it has to be written in a property. */
export function quoted(name: string): string {
  return /^[\p{L}_$][\p{L}\p{N}\p{M}_$]*(\.[\p{L}\p{N}\p{M}_$]+|\[\d+\])*$/u.test(name)
    ? name
    : `"${name.replace(/["\\]/g, '\\$&').replace(/\s+/g, ' ')}"`;
}
