// TypeScript's types, as far as they tell which values a key of the context or a field of an event can have.
import type { AnyNode } from 'acorn';
import { fieldsOf, isOpen, type DeclaredType, type Value } from '../values/value';
import type { Scope } from './scope';

/** The parser's types cover JavaScript only. */
export interface TypeNode {
  type: string;
  name?: string;
  types?: TypeNode[];
  members?: TypeNode[];
  body?: TypeNode & TypeNode[];
  extends?: TypeNode[];
  key?: TypeNode & { value?: unknown };
  literal?: AnyNode;
  typeName?: TypeNode & { left?: TypeNode; right?: TypeNode };
  expression?: TypeNode;
  typeAnnotation?: TypeNode;
  typeParameters?: { params: TypeNode[] };
  typeArguments?: { params: TypeNode[] };
  optional?: boolean;
  computed?: boolean;
}

export interface TypeSurroundings {
  evaluate(node: AnyNode, scope: Scope): Value;
  /** What a name stands for, as a value or with `TYPE_PREFIX` as a type. */
  lookUp(name: string, scope: Scope): Value;
  spend(): void;
}

/** Types have names of their own, apart from those of values. */
export const TYPE_PREFIX = 'type ';

const ANYTHING: DeclaredType = [{ any: 'value' }];
const MAX_DEPTH = 20;

const KEYWORDS: Record<string, DeclaredType> = {
  TSBooleanKeyword: [{ literal: false }, { literal: true }],
  TSNullKeyword: [{ literal: null }],
  TSUndefinedKeyword: [{ literal: undefined }],
  TSNumberKeyword: [{ any: 'number' }],
  TSStringKeyword: [{ any: 'string' }],
  TSArrayType: [{ fields: new Map() }],
};

export class DeclaredTypes {
  private depth = 0;

  constructor(private readonly surroundings: TypeSurroundings) {}

  /** What is not recognised may be anything. */
  of(node: TypeNode | undefined, scope: Scope): DeclaredType {
    if (!node || this.depth > MAX_DEPTH) return ANYTHING;
    this.surroundings.spend();
    this.depth++;
    const type = KEYWORDS[node.type] ?? this.compound(node, scope);
    this.depth--;
    return type;
  }

  private compound(node: TypeNode, scope: Scope): DeclaredType {
    switch (node.type) {
      case 'TSTypeAnnotation':
      case 'TSParenthesizedType':
        return this.of(node.typeAnnotation, scope);
      case 'TSTypeAliasDeclaration':
        return node.typeParameters ? ANYTHING : this.of(node.typeAnnotation, scope);
      case 'TSInterfaceDeclaration':
        return node.typeParameters ? ANYTHING : this.record(node.body!.body!, scope);
      case 'TSTypeLiteral':
        return this.record(node.members!, scope);
      case 'TSUnionType':
        return node.types!.flatMap((part) => this.of(part, scope));
      case 'TSLiteralType':
        return literalsIn(this.surroundings.evaluate(node.literal!, scope));
      case 'TSTypeReference':
        return this.reference(node.typeName!, scope);
      default:
        return ANYTHING;
    }
  }

  private record(members: TypeNode[], scope: Scope): DeclaredType {
    const fields = members
      .filter(({ type, computed }) => type === 'TSPropertySignature' && !computed)
      .map(({ key, typeAnnotation, optional }): [string, () => DeclaredType] => [
        String(key!.name ?? key!.value),
        () => [...this.of(typeAnnotation, scope), ...(optional ? KEYWORDS.TSUndefinedKeyword : [])],
      ]);
    return [{ fields: new Map(fields) }];
  }

  private reference({ name, left, right }: NonNullable<TypeNode['typeName']>, scope: Scope): DeclaredType {
    const named = this.surroundings.lookUp(TYPE_PREFIX + (name ?? left?.name), scope);
    if (named.kind !== 'object' || isOpen(named)) return ANYTHING;
    if (named.declared) return name ? named.declared() : ANYTHING;
    // An enumeration, or one of its members.
    const members = fieldsOf(named).filter(({ key }) => !right || key === right.name);
    return members.length > 0 ? members.flatMap(({ value }) => literalsIn(value)) : ANYTHING;
  }
}

function literalsIn(value: Value): DeclaredType {
  return value.kind === 'constant' ? [{ literal: value.value }] : ANYTHING;
}
