// One tree for the guards and effects of every language. What a node means is up to the data model.

/** Offsets in the parsed text. */
export interface Extent {
  from: number;
  to: number;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '**' | '&' | '|' | '^' | '<<' | '>>' | '>>>';
export type ComparisonOperator = '==' | '!=' | '===' | '!==' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | 'in' | 'instanceof';
export type LogicalOperator = '&&' | '||' | '??';
export type UnaryOperator = '!' | '-' | '+' | '~' | '&' | 'typeof' | 'void' | 'delete';

/** Prose, or code that the tree has no form for. `mayAssign` has the variables that it appears to write. */
export type Unreadable = Extent & { kind: 'unreadable'; mayAssign: string[] };

/** Word operators arrive as their C spellings. `null`, `undefined`, `this` and their kin are plain names. */
export type Expression =
  | Unreadable
  | (Extent &
      /** `type` is that of a C or Java literal other than an `int`: `unsigned long`, `double`, `char`. */
      (
        | { kind: 'number'; value: number; type?: string }
        | { kind: 'boolean'; value: boolean }
        | { kind: 'string'; value: string }
        /** A literal with no form here, such as a regular expression. */
        | { kind: 'opaque' }
        | { kind: 'name'; name: string }
        /** `a.b`, `a->b` or `A::b`. An `optional` link is one with `?.`. */
        | { kind: 'member'; object: Expression; name: string; optional?: boolean; arrow?: boolean }
        | { kind: 'index'; object: Expression; index: Expression; optional?: boolean }
        | { kind: 'call'; callee: Expression; arguments: Expression[] }
        | { kind: 'new'; callee: Expression; arguments: Expression[] }
        | { kind: 'unary'; operator: UnaryOperator; operand: Expression }
        | { kind: 'cast'; type: string; operand: Expression }
        | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
        /** A whole chain, so that a long guard makes no deep tree. */
        | { kind: 'logical'; operator: LogicalOperator; operands: Expression[] }
        | { kind: 'conditional'; test: Expression; whenTrue: Expression; whenFalse: Expression }
        | { kind: 'sequence'; operands: Expression[] }
        /** `x += e` has an `operator`. */
        | { kind: 'assign'; target: Expression; operator?: ArithmeticOperator; value: Expression }
        | { kind: 'update'; target: Expression; operator: '+' | '-'; prefix: boolean }
        | { kind: 'array'; items: Expression[] }
        /** `...a` among the items of an array. */
        | { kind: 'spread'; operand: Expression }
        /** A field with no key spreads its value. */
        | { kind: 'record'; fields: { key?: Expression; value: Expression }[] }
        | { kind: 'function'; name?: string; parameters: string[]; body: Instruction[]; arrow: boolean }
      ));

/**
 * `var` and `function` are ECMAScript's, and belong to the enclosing function. `reference` is C++'s `int &r = x`.
 */
export type Binding = 'block' | 'constant' | 'var' | 'function' | 'static' | 'reference';

export type Instruction =
  | Unreadable
  | (Extent &
      /** Only the model can tell whether a call or a bare name is a send, an operation or a host's function. */
      (
        | { kind: 'expression'; expression: Expression }
        | {
            kind: 'declare';
            name: string;
            binding: Binding;
            type?: string;
            length?: number;
            value?: Expression;
          }
        | { kind: 'block'; body: Instruction[] }
        | { kind: 'if'; test: Expression; whenTrue: Instruction[]; whenFalse: Instruction[] }
        /** `while`, `do` and `for`, whose first clause stands before it in a block. */
        | { kind: 'loop'; test?: Expression; step?: Expression; body: Instruction[]; testsLast?: boolean }
        /** `for (item of array)`. Each round declares `name`. */
        | { kind: 'each'; name: string; source: Expression; body: Instruction[] }
        | { kind: 'switch'; subject: Expression; cases: { test?: Expression; body: Instruction[] }[] }
        | { kind: 'break' | 'continue' }
        | { kind: 'return' | 'throw'; value?: Expression }
        | { kind: 'try'; body: Instruction[]; name?: string; handler: Instruction[] }
        /** Promela's `if :: guard -> ... fi`. An option with no guard is always open. */
        | { kind: 'select'; options: { guard?: Expression | 'else'; body: Instruction[] }[] }
        | { kind: 'assert'; test: Expression }
        /** `send sig(args) to ref`, `^ref.sig`, `port.sig().send()`, `SEND(...)`. */
        | { kind: 'send'; signal: string; arguments: Expression[]; target?: Expression }
        /** Promela's `channel!a,b` and `channel?a,b`. */
        | { kind: 'channel'; direction: 'send' | 'receive'; channel: string; arguments: Expression[] }
      ));

export type Node = Expression | Instruction;
export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

export type ParsedExpression =
  { ok: true; expression: Expression } | { ok: false; message: string; offset: number };

/** Longer chains of operators make trees too deep for their readers, which recurse. */
export const MAX_DEPTH = 500;
