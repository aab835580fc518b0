export type BinaryOperator =
  '+' | '-' | '*' | '/' | '%' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '&&' | '||';

/** `from` and `to` are offsets in the parsed text. Word operators arrive as their C spellings. */
export type Expression = { from: number; to: number } &
  /** May have a fraction; the reader of the tree decides what that means. */
  (
    | { kind: 'number'; value: number }
    | { kind: 'boolean'; value: boolean }
    | { kind: 'string'; value: string }
    /** `null`, `undefined` or `nil`. */
    | { kind: 'nothing' }
    | { kind: 'name'; name: string }
    /** `a.b`, `a->b` or `A::b`. */
    | { kind: 'member'; object: Expression; name: string }
    | { kind: 'index'; object: Expression; index: Expression }
    | { kind: 'call'; callee: Expression; arguments: Expression[] }
    | { kind: 'unary'; operator: '!' | '-' | 'typeof'; operand: Expression }
    /** `===`, `!==` and a lone `=` arrive as `==` and `!=`, with their `spelling`. */
    | {
        kind: 'binary';
        operator: BinaryOperator;
        spelling?: '===' | '!==' | '=';
        left: Expression;
        right: Expression;
      }
    | { kind: 'conditional'; test: Expression; whenTrue: Expression; whenFalse: Expression }
    | { kind: 'array'; items: Expression[] }
    | { kind: 'record'; fields: { name: string; value: Expression }[] }
  );

export type Instruction = { from: number; to: number } &
  /** `x++` and `x += e` arrive as `x = x + e`. */
  (
    | { kind: 'assign'; target: Expression; value: Expression }
    /** `int x = 1`, `var x`, `byte a[3]`. `type` is absent for `var`, `let` and `const`. */
    /** `hoisted`: declared with `var`, which leaves a variable that exists as it is. */
    | { kind: 'declare'; name: string; type?: string; length?: number; value?: Expression; hoisted?: true }
    | { kind: 'if'; test: Expression; whenTrue: Instruction[]; whenFalse: Instruction[] }
    /** Promela's `if :: guard -> ... fi`. An option with no guard is always open. */
    | { kind: 'select'; options: { guard?: Expression | 'else'; body: Instruction[] }[] }
    | { kind: 'assert'; test: Expression }
    /** `send sig(args) to ref`, `^ref.sig`, `port.sig().send()`, `SEND(...)`. */
    | { kind: 'send'; signal: string; arguments: Expression[]; target?: Expression }
    /** Promela's `channel!a,b` and `channel?a,b`. */
    | { kind: 'channel'; direction: 'send' | 'receive'; channel: string; arguments: Expression[] }
    /** A call or a bare name. Only the model can tell whether it is a send, an operation or a host's function. */
    | { kind: 'expression'; expression: Expression }
    /** Prose or host code. `mayAssign` has the names that it appears to write, without `this.` or indices. */
    | {
        kind: 'unreadable';
        text: string;
        mayAssign: string[];
        /** It is one function's definition, and nothing else. */ defines?: true;
      }
  );

export type ParsedExpression =
  { ok: true; expression: Expression } | { ok: false; message: string; offset: number };
